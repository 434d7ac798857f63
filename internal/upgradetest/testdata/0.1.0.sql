SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA postrider;


CREATE TYPE postrider.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);


CREATE FUNCTION postrider.check_name(field text, value text, required boolean) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    bytes integer := octet_length(btrim(value, ' '));
BEGIN
    IF required AND coalesce(bytes, 0) = 0 THEN
        RAISE invalid_parameter_value USING MESSAGE = field || ' is required';
    ELSIF bytes > 255 THEN
        RAISE invalid_parameter_value USING MESSAGE = format('%s is %s bytes long, and the limit is 255', field, bytes);
    ELSIF value COLLATE "C" ~ '[\u0001-\u001f\u007f-\u009f\u2028\u2029]' THEN
        RAISE invalid_parameter_value USING MESSAGE = field || ' holds a control character or line break: remove it';
    END IF;
END $$;


CREATE FUNCTION postrider.note_backlog_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF TG_OP = 'UPDATE' THEN
        INSERT INTO postrider.backlog_changes
        SELECT array_agg(endpoint_id), array_agg(change)
        FROM (SELECT endpoint_id, 1 AS change FROM changed_rows WHERE status = 'pending'
              UNION ALL
              SELECT endpoint_id, -1 FROM old_rows WHERE status = 'pending') AS changed
        HAVING count(*) > 0;
    ELSE
        INSERT INTO postrider.backlog_changes
        SELECT array_agg(endpoint_id), array_agg(CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END)
        FROM changed_rows WHERE status = 'pending'
        HAVING count(*) > 0;
    END IF;
    RETURN NULL;
END $$;


CREATE FUNCTION postrider.publish(tenant text, type text, payload text, idempotency_key text, tags text[] DEFAULT NULL::text[], correlation_id text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    max_payload integer := (SELECT limits.max_payload FROM postrider.limits);
BEGIN
    PERFORM postrider.check_name('tenant', tenant, true), postrider.check_name('type', type, true),
        postrider.check_name('idempotency_key', idempotency_key, true), postrider.check_name('correlation_id', correlation_id, false);
    PERFORM postrider.check_name('a tag', tag, false) FROM unnest(tags) AS tag;
    IF btrim(tenant, ' ') = '_system' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'tenant "_system" is reserved for Postrider''s own alerts: use another';
    ELSIF cardinality(tags) > 20 THEN
        RAISE invalid_parameter_value USING MESSAGE = format('tags has %s entries, and the limit is 20', cardinality(tags));
    ELSIF payload IS NULL OR btrim(payload, E' \t\r\n') IN ('', 'null') THEN
        RAISE invalid_parameter_value USING MESSAGE = 'payload is required: give the JSON that subscribers receive';
    ELSIF octet_length(payload) > max_payload THEN
        RAISE program_limit_exceeded USING MESSAGE = format('payload is %s bytes, and the limit is %s', octet_length(payload), max_payload);
    END IF;
    -- The block writes nothing, so it takes no transaction id of its own.
    DECLARE
        fault text;
    BEGIN
        PERFORM payload::json;
    EXCEPTION WHEN invalid_text_representation THEN
        GET STACKED DIAGNOSTICS fault = PG_EXCEPTION_DETAIL;
        RAISE invalid_text_representation USING MESSAGE = 'payload is not valid JSON: ' || fault;
    END;

    INSERT INTO postrider.outbox (tenant, type, idempotency_key, correlation_id, tags, payload)
    VALUES (btrim(tenant, ' '), type, idempotency_key, correlation_id,
        ARRAY(SELECT tag FROM unnest(tags) AS tag WHERE tag IS NOT NULL), convert_to(payload, 'UTF8'));
END $$;


CREATE FUNCTION postrider.river_job_state_in_bitmask(bitmask bit, state postrider.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE postrider.activity (
    minute timestamp with time zone NOT NULL,
    writer integer NOT NULL,
    delivered integer NOT NULL,
    retried integer NOT NULL,
    dead integer NOT NULL
)
WITH (fillfactor='70');


CREATE TABLE postrider.alerts (
    kind text NOT NULL,
    subject text NOT NULL,
    since timestamp with time zone NOT NULL
);


CREATE TABLE postrider.api_keys (
    id uuid NOT NULL,
    name text NOT NULL,
    sha256 bytea NOT NULL,
    scopes text[] NOT NULL,
    tenant text,
    created_at timestamp with time zone NOT NULL
);


CREATE TABLE postrider.attempts (
    delivery_id uuid NOT NULL,
    started_at timestamp with time zone NOT NULL,
    number integer NOT NULL,
    duration_ms integer NOT NULL,
    status_code smallint,
    maybe_received boolean NOT NULL,
    url text NOT NULL,
    cause text,
    error text,
    requested_by text,
    response_headers json,
    response_body bytea
)
WITH (autovacuum_vacuum_scale_factor='0.05', autovacuum_vacuum_insert_scale_factor='0.05');


CREATE TABLE postrider.audit (
    id uuid NOT NULL,
    created_at timestamp with time zone NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    tenant text,
    subject text NOT NULL,
    detail text,
    note text
);


CREATE TABLE postrider.backlog_changes (
    endpoint_ids uuid[] NOT NULL,
    changes integer[] NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
ALTER TABLE ONLY postrider.backlog_changes ALTER COLUMN endpoint_ids SET STORAGE EXTERNAL;
ALTER TABLE ONLY postrider.backlog_changes ALTER COLUMN changes SET STORAGE EXTERNAL;


CREATE TABLE postrider.backlogs (
    endpoint_id uuid NOT NULL,
    pending bigint NOT NULL
)
WITH (fillfactor='50', autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000');


CREATE TABLE postrider.compatible_migrations (
    version bigint NOT NULL
);


CREATE VIEW postrider.current_backlogs AS
 SELECT parts.endpoint_id,
    (sum(parts.pending))::bigint AS pending
   FROM ( SELECT backlogs.endpoint_id,
            backlogs.pending
           FROM postrider.backlogs
        UNION ALL
         SELECT unnest(backlog_changes.endpoint_ids) AS unnest,
            unnest(backlog_changes.changes) AS unnest
           FROM postrider.backlog_changes) parts
  GROUP BY parts.endpoint_id;


CREATE SEQUENCE postrider.delivery_order
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


CREATE TABLE postrider.deliveries (
    id uuid NOT NULL,
    event_id uuid NOT NULL,
    endpoint_id uuid NOT NULL,
    seq bigint DEFAULT nextval('postrider.delivery_order'::regclass) NOT NULL,
    created_at timestamp with time zone NOT NULL,
    next_attempt_at timestamp with time zone,
    last_attempt_at timestamp with time zone,
    status_since timestamp with time zone NOT NULL,
    budget_started_at timestamp with time zone,
    budget_attempts integer DEFAULT 0 NOT NULL,
    attempt_count integer DEFAULT 0 NOT NULL,
    generation integer DEFAULT 0 NOT NULL,
    payload_size integer NOT NULL,
    priority smallint NOT NULL,
    test boolean DEFAULT false NOT NULL,
    suspect boolean DEFAULT false NOT NULL,
    maybe_received boolean DEFAULT false NOT NULL,
    interrupted boolean DEFAULT false NOT NULL,
    erased boolean DEFAULT false NOT NULL,
    run_id uuid,
    tenant text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    status text NOT NULL,
    reason text,
    cause text,
    requested_by text,
    note text,
    CONSTRAINT deliveries_check CHECK (((status = 'pending'::text) = (next_attempt_at IS NOT NULL))),
    CONSTRAINT deliveries_status_check CHECK ((status = ANY (ARRAY['pending'::text, 'delivered'::text, 'dead'::text, 'discarded'::text, 'skipped'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_threshold='20000', autovacuum_vacuum_cost_limit='1000');


CREATE TABLE postrider.endpoints (
    id uuid NOT NULL,
    tenant text NOT NULL COLLATE pg_catalog."C",
    name text,
    url text NOT NULL,
    sealed bytea NOT NULL,
    description text NOT NULL,
    event_types text[] NOT NULL,
    filter text,
    state text NOT NULL,
    disabled_reason text,
    timeout interval NOT NULL,
    max_concurrency integer NOT NULL,
    rate_limit double precision,
    ordered boolean NOT NULL,
    retry jsonb NOT NULL,
    retry_statuses integer[] NOT NULL,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    subscribed_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT endpoints_state_check CHECK ((state = ANY (ARRAY['active'::text, 'paused'::text, 'disabled'::text, 'deleted'::text])))
);


CREATE TABLE postrider.event_types (
    id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL,
    schema bytea,
    example bytea,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL
);


CREATE TABLE postrider.events (
    id uuid NOT NULL,
    created_at timestamp with time zone NOT NULL,
    delivery_count integer NOT NULL,
    payload_size integer NOT NULL,
    tenant text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    idempotency_key text NOT NULL COLLATE pg_catalog."C",
    correlation_id text NOT NULL COLLATE pg_catalog."C",
    copy_of uuid,
    only_endpoint uuid,
    tags text[],
    passed_over jsonb,
    payload_sha256 bytea NOT NULL,
    traceparent text,
    payload bytea
)
WITH (autovacuum_vacuum_scale_factor='0.05', autovacuum_vacuum_insert_scale_factor='0.05');


CREATE TABLE postrider.lanes (
    endpoint_id uuid NOT NULL,
    state text DEFAULT 'asleep'::text NOT NULL,
    job_id bigint,
    node_id uuid,
    version bigint DEFAULT 0 NOT NULL,
    revision bigint DEFAULT 0 NOT NULL,
    resets bigint DEFAULT 0 NOT NULL,
    wake_at timestamp with time zone,
    closed_until timestamp with time zone,
    interrupted_at timestamp with time zone,
    held_until timestamp with time zone,
    probe_at timestamp with time zone,
    failing_since timestamp with time zone,
    catching_up boolean DEFAULT false NOT NULL,
    pace jsonb DEFAULT '{}'::jsonb NOT NULL,
    CONSTRAINT lanes_state_check CHECK ((state = ANY (ARRAY['asleep'::text, 'queued'::text, 'running'::text])))
)
WITH (fillfactor='50', autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000');


CREATE TABLE postrider.limits (
    only_row boolean DEFAULT true NOT NULL,
    max_payload integer NOT NULL,
    CONSTRAINT limits_only_row_check CHECK (only_row)
);


CREATE TABLE postrider.migrations (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);


ALTER TABLE postrider.migrations ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME postrider.migrations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE postrider.nodes (
    id uuid NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


CREATE TABLE postrider.outbox (
    id bigint NOT NULL,
    tenant text NOT NULL,
    type text NOT NULL,
    idempotency_key text NOT NULL,
    correlation_id text,
    tags text[],
    payload bytea NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');


ALTER TABLE postrider.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME postrider.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE postrider.portal_links (
    id uuid NOT NULL,
    sha256 bytea NOT NULL,
    tenant text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


CREATE TABLE postrider.refusals (
    id uuid NOT NULL,
    created_at timestamp with time zone NOT NULL,
    tenant text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    idempotency_key text NOT NULL,
    correlation_id text NOT NULL,
    tags text[] NOT NULL,
    code text NOT NULL,
    detail text NOT NULL,
    event_id uuid,
    payload bytea NOT NULL
);


CREATE TABLE postrider.river_job (
    id bigint NOT NULL,
    state postrider.river_job_state DEFAULT 'available'::postrider.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::postrider.river_job_state, 'completed'::postrider.river_job_state, 'discarded'::postrider.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::postrider.river_job_state, 'completed'::postrider.river_job_state, 'discarded'::postrider.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);


CREATE SEQUENCE postrider.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE postrider.river_job_id_seq OWNED BY postrider.river_job.id;


CREATE UNLOGGED TABLE postrider.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);


CREATE TABLE postrider.river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);


CREATE TABLE postrider.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);


CREATE SEQUENCE postrider.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE postrider.river_notification_id_seq OWNED BY postrider.river_notification.id;


CREATE TABLE postrider.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);


CREATE TABLE postrider.run_chunks (
    run_id uuid NOT NULL,
    number bigint NOT NULL,
    event_ids uuid[] NOT NULL,
    delivery_ids uuid[] NOT NULL,
    generations integer[] NOT NULL,
    statuses text[] NOT NULL
);
ALTER TABLE ONLY postrider.run_chunks ALTER COLUMN event_ids SET STORAGE EXTERNAL;
ALTER TABLE ONLY postrider.run_chunks ALTER COLUMN delivery_ids SET STORAGE EXTERNAL;


CREATE TABLE postrider.runs (
    id uuid NOT NULL,
    kind text NOT NULL,
    tenant text,
    endpoint_id uuid,
    fingerprint bytea NOT NULL,
    idempotency_key text,
    state text NOT NULL,
    rate double precision,
    matched jsonb NOT NULL,
    total bigint NOT NULL,
    processed bigint DEFAULT 0 NOT NULL,
    changed bigint DEFAULT 0 NOT NULL,
    requested_by text NOT NULL,
    note text,
    job_id bigint,
    next_step_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone,
    CONSTRAINT runs_kind_check CHECK ((kind = ANY (ARRAY['resend'::text, 'recover'::text, 'discard'::text]))),
    CONSTRAINT runs_state_check CHECK ((state = ANY (ARRAY['running'::text, 'done'::text, 'cancelled'::text])))
);


CREATE TABLE postrider.sign_in_tries (
    who text NOT NULL,
    tries integer NOT NULL,
    ends_at timestamp with time zone NOT NULL
);


CREATE TABLE postrider.sign_ins (
    sha256 bytea NOT NULL,
    user_id uuid NOT NULL,
    expires_at timestamp with time zone NOT NULL
);


CREATE TABLE postrider.users (
    id uuid NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    password_hash text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    CONSTRAINT users_role_check CHECK ((role = ANY (ARRAY['viewer'::text, 'support'::text, 'admin'::text])))
);


ALTER TABLE ONLY postrider.river_job ALTER COLUMN id SET DEFAULT nextval('postrider.river_job_id_seq'::regclass);


ALTER TABLE ONLY postrider.river_notification ALTER COLUMN id SET DEFAULT nextval('postrider.river_notification_id_seq'::regclass);


INSERT INTO postrider.activity (minute, writer, delivered, retried, dead) VALUES
	('2026-12-25 11:44:00+00', 23048, 2, 0, 0),
	('2026-12-25 11:44:00+00', 23047, 0, 1, 1);


INSERT INTO postrider.api_keys (id, name, sha256, scopes, tenant, created_at) VALUES
	('01a2ad04-6ec6-782f-bc09-ce4b6014644c', 'billing', '\x5dc70a33a8c954003150787a8042806e9175caf4be6c15a30ca667d554eb5813', '{publish}', 'healthy', '2026-12-25 11:44:38.598+00');


INSERT INTO postrider.attempts (delivery_id, started_at, number, duration_ms, status_code, maybe_received, url, cause, error, requested_by, response_headers, response_body) VALUES
	('01a2ad04-6ee9-7681-8058-d574fb91ee06', '2026-12-25 11:44:38.645135+00', 1, 0, 200, false, 'http://hooks:****@127.0.0.1:40657/hooks/healthy?version=2', NULL, NULL, NULL, '{"Content-Length":"0","Date":"Fri, 25 Dec 2026 11:44:38 GMT"}', NULL),
	('01a2ad04-6f13-7bbe-9165-bbcdac10cdcc', '2026-12-25 11:44:38.692375+00', 1, 0, 409, false, 'http://hooks:****@127.0.0.1:38131/hooks/suspect?version=2', NULL, NULL, NULL, '{"Content-Length":"0","Date":"Fri, 25 Dec 2026 11:44:38 GMT"}', NULL),
	('01a2ad04-6f38-7869-bd05-7072fc2f6157', '2026-12-25 11:44:38.726987+00', 1, 0, 400, false, 'http://hooks:****@127.0.0.1:45501/hooks/rejecting?version=2', 'http_400', NULL, NULL, '{"Content-Length":"16","Content-Type":"text/plain; charset=utf-8","Date":"Fri, 25 Dec 2026 11:44:38 GMT","X-Content-Type-Options":"nosniff"}', '\x756e6b6e6f776e20696e766f6963650a'),
	('01a2ad04-6f96-7dda-ab77-830e0b6f4607', '2026-12-25 11:44:38.81683+00', 1, 0, 500, false, 'http://hooks:****@127.0.0.1:43643/hooks/retrying?version=2', 'http_500', NULL, NULL, '{"Content-Length":"0","Date":"Fri, 25 Dec 2026 11:44:38 GMT"}', NULL);


INSERT INTO postrider.audit (id, created_at, actor, action, tenant, subject, detail, note) VALUES
	('01a2ad04-6db6-7e6a-8dd2-3a1895ffdab4', '2026-12-25 11:44:38.326+00', 'command line', 'user.add', NULL, 'admin', 'as admin', NULL),
	('01a2ad04-6eb6-7c60-be25-d350c65b2ada', '2026-12-25 11:44:38.582+00', 'command line', 'user.add', NULL, 'operator@example.com', 'as admin', NULL),
	('01a2ad04-6ec8-7446-a660-f36effee9f25', '2026-12-25 11:44:38.6+00', 'key:admin', 'key.create', 'healthy', 'key_01a2ad046ec6782fbc09ce4b6014644c', 'billing [publish]', NULL),
	('01a2ad04-6ecf-720e-8ab0-a191a685a2c0', '2026-12-25 11:44:38.607+00', 'key:admin', 'event_type.put', NULL, 'invoice.paid', NULL, NULL),
	('01a2ad04-6ed5-7508-87c4-e95138d695fa', '2026-12-25 11:44:38.613+00', 'key:admin', 'endpoint.create', 'healthy', 'ep_01a2ad046ed170b1ab852936f2282da1', 'http://hooks:****@127.0.0.1:40657/hooks/healthy?version=2', NULL),
	('01a2ad04-6edc-7be1-9a8c-a8eb25e8127f', '2026-12-25 11:44:38.62+00', 'key:admin', 'endpoint.rotate_secret', 'healthy', 'ep_01a2ad046ed170b1ab852936f2282da1', 'with a grace of 24h', NULL),
	('01a2ad04-6f0e-7039-9e87-4131bd716d18', '2026-12-25 11:44:38.67+00', 'key:admin', 'endpoint.create', 'suspect', 'ep_01a2ad046f0d74399e8c391940ef138a', 'http://hooks:****@127.0.0.1:38131/hooks/suspect?version=2', NULL),
	('01a2ad04-6f35-74c2-88f8-269a090ba7c6', '2026-12-25 11:44:38.709+00', 'key:admin', 'endpoint.create', 'rejecting', 'ep_01a2ad046f34775f82e6ab1d249a0b31', 'http://hooks:****@127.0.0.1:45501/hooks/rejecting?version=2', NULL),
	('01a2ad04-6f57-79e1-80a1-2269bd1a737f', '2026-12-25 11:44:38.743+00', 'key:admin', 'endpoint.create', 'disabled', 'ep_01a2ad046f567c0481cf310fc66aac83', 'http://hooks:****@127.0.0.1:35003/hooks/disabled?version=2', NULL),
	('01a2ad04-6f67-7326-8986-d537a663bdd1', '2026-12-25 11:44:38.759+00', 'key:admin', 'endpoint.create', 'paused', 'ep_01a2ad046f667544b78036fea6da52a7', 'http://hooks:****@127.0.0.1:33707/hooks/paused?version=2', NULL),
	('01a2ad04-6f92-7dd7-bbf4-3919cf550882', '2026-12-25 11:44:38.802+00', 'key:admin', 'endpoint.create', 'retrying', 'ep_01a2ad046f92702f94268f741575dbe9', 'http://hooks:****@127.0.0.1:43643/hooks/retrying?version=2', NULL);


INSERT INTO postrider.backlog_changes (endpoint_ids, changes) VALUES
	('{01a2ad04-6ed1-70b1-ab85-2936f2282da1}', '{1}'),
	('{01a2ad04-6ed1-70b1-ab85-2936f2282da1}', '{-1}'),
	('{01a2ad04-6f0d-7439-9e8c-391940ef138a}', '{1}'),
	('{01a2ad04-6f0d-7439-9e8c-391940ef138a}', '{-1}'),
	('{01a2ad04-6f34-775f-82e6-ab1d249a0b31}', '{1}'),
	('{01a2ad04-6f34-775f-82e6-ab1d249a0b31}', '{-1}'),
	('{01a2ad04-6f66-7544-b780-36fea6da52a7}', '{1}'),
	('{01a2ad04-6f66-7544-b780-36fea6da52a7}', '{1}'),
	('{01a2ad04-6f66-7544-b780-36fea6da52a7}', '{1}'),
	('{01a2ad04-6f92-702f-9426-8f741575dbe9}', '{1}'),
	('{01a2ad04-6f92-702f-9426-8f741575dbe9,01a2ad04-6f92-702f-9426-8f741575dbe9}', '{1,-1}');


INSERT INTO postrider.deliveries (id, event_id, endpoint_id, seq, created_at, next_attempt_at, last_attempt_at, status_since, budget_started_at, budget_attempts, attempt_count, generation, payload_size, priority, test, suspect, maybe_received, interrupted, erased, run_id, tenant, type, status, reason, cause, requested_by, note) VALUES
	('01a2ad04-6ee9-7681-8058-d574fb91ee06', '01a2ad04-6ee0-70b0-a317-7d9f35338581', '01a2ad04-6ed1-70b1-ab85-2936f2282da1', 1, '2026-12-25 11:44:38.633+00', NULL, '2026-12-25 11:44:38.645135+00', '2026-12-25 11:44:38.651692+00', '2026-12-25 11:44:38.645135+00', 1, 1, 0, 48, 2, false, false, true, false, false, NULL, 'healthy', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL),
	('01a2ad04-6f13-7bbe-9165-bbcdac10cdcc', '01a2ad04-6f13-73e1-b42e-b1785bded2f4', '01a2ad04-6f0d-7439-9e8c-391940ef138a', 2, '2026-12-25 11:44:38.675+00', NULL, '2026-12-25 11:44:38.692375+00', '2026-12-25 11:44:38.69388+00', '2026-12-25 11:44:38.692375+00', 1, 1, 0, 48, 2, false, true, false, false, false, NULL, 'suspect', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL),
	('01a2ad04-6f38-7869-bd05-7072fc2f6157', '01a2ad04-6f38-704f-a992-f92ac730ac19', '01a2ad04-6f34-775f-82e6-ab1d249a0b31', 3, '2026-12-25 11:44:38.712+00', NULL, '2026-12-25 11:44:38.726987+00', '2026-12-25 11:44:38.729269+00', '2026-12-25 11:44:38.726987+00', 1, 1, 0, 48, 2, false, false, false, false, false, NULL, 'rejecting', 'invoice.paid', 'dead', 'rejected', 'http_400', NULL, NULL),
	('01a2ad04-6f5a-7b5b-a795-607cf0ccee38', '01a2ad04-6f5a-713c-8f72-76ae1cfaab6a', '01a2ad04-6f56-7c04-81cf-310fc66aac83', 4, '2026-12-25 11:44:38.746+00', NULL, NULL, '2026-12-25 11:44:38.747446+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'disabled', 'invoice.paid', 'skipped', 'endpoint_disabled', 'endpoint_disabled', NULL, NULL),
	('01a2ad04-6f69-7b48-a3e4-ed4cf0c72012', '01a2ad04-6f69-74e2-917b-224aac0dc436', '01a2ad04-6f66-7544-b780-36fea6da52a7', 5, '2026-12-25 11:44:38.761+00', '2026-12-25 11:44:38.762259+00', NULL, '2026-12-25 11:44:38.762259+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'paused', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL),
	('01a2ad04-6f7b-7904-b2d7-1d982af9df80', '01a2ad04-6f7b-73eb-b216-a1fb2e7e986f', '01a2ad04-6f66-7544-b780-36fea6da52a7', 6, '2026-12-25 11:44:38.779+00', '2026-12-25 11:44:38.779732+00', NULL, '2026-12-25 11:44:38.779732+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'paused', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL),
	('01a2ad04-6f87-76b5-bee3-7e9c7108d670', '01a2ad04-6f86-7b10-8a3e-fc072cf66827', '01a2ad04-6f66-7544-b780-36fea6da52a7', 7, '2026-12-25 11:44:38.791+00', '2026-12-25 11:44:38.791586+00', NULL, '2026-12-25 11:44:38.791586+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'paused', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL),
	('01a2ad04-6f96-7dda-ab77-830e0b6f4607', '01a2ad04-6f95-781b-9570-4073d4d9afbb', '01a2ad04-6f92-702f-9426-8f741575dbe9', 8, '2026-12-25 11:44:38.806+00', '2026-12-25 11:44:38.827166+00', '2026-12-25 11:44:38.81683+00', '2026-12-25 11:44:38.807062+00', '2026-12-25 11:44:38.81683+00', 1, 1, 0, 48, 2, false, false, false, false, false, NULL, 'retrying', 'invoice.paid', 'pending', NULL, 'http_500', NULL, NULL);


INSERT INTO postrider.endpoints (id, tenant, name, url, sealed, description, event_types, filter, state, disabled_reason, timeout, max_concurrency, rate_limit, ordered, retry, retry_statuses, created_at, updated_at, subscribed_at) VALUES
	('01a2ad04-6ed1-70b1-ab85-2936f2282da1', 'healthy', 'billing', 'http://hooks:****@127.0.0.1:40657/hooks/healthy?version=2', '\x01f50b6f8fd754a788bda6275d7461f50756a8cf91fb79a0f0f93ea5c19591dd2cf1fce7c5671ab9aad680e5a74610f4dca15fad5160a6298e2e0383a0214f5f798717b0ccbd645a03f716be31acb53750d08395bb37f64f01f00288828cfaf6d31107941395a6babbfbfdca08a6ca3ef6537f9dab80e300ebc9b27cb10bf94c2a52635a371fe0ded348013fd0b3e5e921974edd54c094c24e138400c293b1d1f4c579a9c7048eb000d8d8945ff2d725a4c48ddea37f911e04f288ef7c844b8a86198a4f8e45d5f9e344b53cde1bd641d034d2acfe99493797a35a2af519b7f5edddc1b879adc581b8f511965f9f26c755951f71e9e85169b1b0472252169f71ec298abd5e57a128dd362c00dce3b0f77d96f226a1526aea69a34feb9709bb035dfcbf5d13c188719012cf5d64a5421371254a09e4d50bdbb0ebdc3bef3b5f751dc2236dcb06db80c5edabcd7b8ab12c5715032c5cbd6e785f3c46d80fbe99ec808de4f94b7125a22bbca794d67b1115731dadc153ccb9f44df34bbcc1509d4ec8e54b1b03db09626eb5cbc4d0ad9c980a98965da9634a6f31bc0cc140867ffb835f4c3f3873f7e43b28b15c946f9ec36c9aafc77a3955ddde5fdcc6bbe6a1b2a83b060b598e5552c582f7c9bf8dbe', 'Takes everything.', '{invoice.*}', 'payload.id > 0', 'active', NULL, '00:00:15', 7, 500, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{404}', '2026-12-25 11:44:38.609+00', '2026-12-25 11:44:38.619505+00', '2026-12-25 11:44:38.608665+00'),
	('01a2ad04-6f0d-7439-9e8c-391940ef138a', 'suspect', NULL, 'http://hooks:****@127.0.0.1:38131/hooks/suspect?version=2', '\x01c22ce7e7323015ae4496b99773cfdf7f9c457189e6da953282d05f0b0b5e577a9f6627bb241455364119b6540149f61cf8bc8f0f882606e3941ae7e8aa06d4380ca7b7c92bdcf169480d465183b11698c7a691e8f87c6ecd65a60850cc5a824c27786a73f6a47f2f2ec49d96075cfcd7d6abd47a85e3d744703f31a44093eb6f011ec578c2cb739071feb724776f2cae200f5334e3c63ffad3cab4fb69be5a4e451cf431480bed66ce3e14947bceca1fc08ca3d5fb04abad968e1e63b78539152603e36ecf6060', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-25 11:44:38.669+00', '2026-12-25 11:44:38.669+00', '2026-12-25 11:44:38.669057+00'),
	('01a2ad04-6f34-775f-82e6-ab1d249a0b31', 'rejecting', NULL, 'http://hooks:****@127.0.0.1:45501/hooks/rejecting?version=2', '\x0151862ea6cf7fd0a6be2e42d701b1a0c926a14134828e0b77feca8910e34b71ba8372c84e9b754d7ac31a5c81f6434ca2442901c58f96f072623b3f61d74bf47279b953432187c5c76e45809f0ce2cee66391e150496bbf50c9c052698126609c6f9838a1685ce34cca412ddc8aba0d449c43b66f0846a39ed286eb6871332862453fe5407077b80f08c82c1a9d9591bcc0370230d1f68c336ab762fdb1c7e1e5a8b8d6f992592b449bc3dce6f7475ce784c22d1d817857c9847aab45c6ac51c2ed9e9ff93b848b671e8ff6', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-25 11:44:38.708+00', '2026-12-25 11:44:38.708+00', '2026-12-25 11:44:38.70824+00'),
	('01a2ad04-6f56-7c04-81cf-310fc66aac83', 'disabled', NULL, 'http://hooks:****@127.0.0.1:35003/hooks/disabled?version=2', '\x017126ce5edf33b8fa2f9192a80872ed80addbfb3506aee4bb4da2578f3d8bdcee2a9d358ccbd4ccc0f35dd180a3d055b155a46488b73e90f351989701359e11661431989f24a75142aac73e58a099fcc7109831d025f593ad91fdf895be5ebe2998cb4da51cef4961f70577a0ad0025fb82eec6b0fc584f8dca1ac2be69e8b80ac54a6f9aae59e980264fb577b14cda8cf39e8ccbd089facb861947293c693029b7dfed7f2f27c5ab85eedec3c57cf9736aa4538441a01cdb627ffd1f3539e121b9b2fe640ff97d8a89', '', '{}', NULL, 'disabled', 'manual', '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-25 11:44:38.742+00', '2026-12-25 11:44:38.742+00', '2026-12-25 11:44:38.742508+00'),
	('01a2ad04-6f66-7544-b780-36fea6da52a7', 'paused', NULL, 'http://hooks:****@127.0.0.1:33707/hooks/paused?version=2', '\x01d4477dbe82cd4378957c09291c11ec58dc0346b479955c31191b6762e164b2ec3a3b0c19d849c5a843460c4c610320207c4fabb33aa6aff9b96b8c58c31821fb4c1f9c240433af0ec1f2a092920e9ccc061419d825f42b0304e9f55b72456a75af68a621720e7d5625c6199ba1251d0997f39b73d1685457756b42c9670ddfbc40c3d49ee66c89e3bbad4e437371112f91cf80535ebcac3529d10fdc44f8dfa61fdd6d861648228eaf17a5f96888a017d0dd0715ea9e06637d0f40e84f120045b1acf20b2c', '', '{}', NULL, 'paused', NULL, '00:00:15', 20, NULL, true, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-25 11:44:38.758+00', '2026-12-25 11:44:38.758+00', '2026-12-25 11:44:38.758053+00'),
	('01a2ad04-6f92-702f-9426-8f741575dbe9', 'retrying', NULL, 'http://hooks:****@127.0.0.1:43643/hooks/retrying?version=2', '\x01a1d26b4ea7d6d2c8fc0bf4aa486a54b3e8bc1ad1ecfdaeaf9bf5e4876f483e108852ce85becc5792e2c78a02e1d76a1958a0fa5722075787a03998e409186af2b8ff9ff52de801f846632ea62abe44666f6b4647815317a1a6fe257e8e3dd9ad5c32e1dee508532cb5f93d08e8049d59d78ced51985b3e1f817555ee8f65f94e6fac4fec0be8f179d531286cc46118f128792071694c0e17cf86944d5dac08094d81a09f8dc228ceda984b9684a438f8e2c688a95d880bc640649772d8a9321e983177ecd827c72ec5', '', '{}', NULL, 'active', NULL, '00:01:00', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "10ms"}', '{}', '2026-12-25 11:44:38.802+00', '2026-12-25 11:44:38.802+00', '2026-12-25 11:44:38.801722+00');


INSERT INTO postrider.event_types (id, name, description, schema, example, created_at, updated_at) VALUES
	('01a2ad04-6ece-715d-af7d-b69e451de338', 'invoice.paid', 'An invoice was paid.', '\x7b2274797065223a226f626a656374222c227265717569726564223a5b226964225d7d', '\x7b226964223a317d', '2026-12-25 11:44:38.606+00', '2026-12-25 11:44:38.606746+00');


INSERT INTO postrider.events (id, created_at, delivery_count, payload_size, tenant, type, idempotency_key, correlation_id, copy_of, only_endpoint, tags, passed_over, payload_sha256, traceparent, payload) VALUES
	('01a2ad04-6ee0-70b0-a317-7d9f35338581', '2026-12-25 11:44:38.624+00', 1, 48, 'healthy', 'invoice.paid', 'invoice-1', '01a2ad04-6edf-7eb1-b636-416f7b894d0b', NULL, NULL, '{order-1}', NULL, '\x93871a7517247cce8a490df017bd0f46f4e8fdccc85681020b86e14c68c99b87', NULL, '\x7b226964223a20312c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2ad04-6f13-73e1-b42e-b1785bded2f4', '2026-12-25 11:44:38.675+00', 1, 48, 'suspect', 'invoice.paid', 'invoice-2', '01a2ad04-6f13-7241-852b-d9fbf224de85', NULL, NULL, '{order-2}', NULL, '\xc06d17ea47d10b6be009e62f85992d48aef3d2eacf338ebb1cae3446683c2470', NULL, '\x7b226964223a20322c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2ad04-6f38-704f-a992-f92ac730ac19', '2026-12-25 11:44:38.712+00', 1, 48, 'rejecting', 'invoice.paid', 'invoice-3', '01a2ad04-6f37-7dfd-8b4c-acd216281453', NULL, NULL, '{order-3}', NULL, '\xa13c8c8fda408b4379bb2f7263c3b600b516c46ebfc13b7bf6ba3551bd0b997e', NULL, '\x7b226964223a20332c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2ad04-6f5a-713c-8f72-76ae1cfaab6a', '2026-12-25 11:44:38.746+00', 1, 48, 'disabled', 'invoice.paid', 'invoice-4', '01a2ad04-6f5a-7052-a71e-2c2a00894bec', NULL, NULL, '{order-4}', NULL, '\x05f8f52cbc499efbfd2d328fe0f947965242d67e87362ce9daf5f8b69c5e17dd', NULL, '\x7b226964223a20342c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2ad04-6f69-74e2-917b-224aac0dc436', '2026-12-25 11:44:38.761+00', 1, 48, 'paused', 'invoice.paid', 'invoice-5', '01a2ad04-6f69-7425-a351-1fdc896fb241', NULL, NULL, '{order-5}', NULL, '\x6c4740492b6b75cf2e5f468fcca535147a431e7245e91df0035bc8597f4d6c6c', NULL, '\x7b226964223a20352c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2ad04-6f7b-73eb-b216-a1fb2e7e986f', '2026-12-25 11:44:38.779+00', 1, 48, 'paused', 'invoice.paid', 'invoice-6', '01a2ad04-6f7b-72f6-a525-97e0215cbe3c', NULL, NULL, '{order-6}', NULL, '\x5cf0bee00dbf0389382f20c1420458b8a59797af08d6df88800218410a9ab00b', NULL, '\x7b226964223a20362c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2ad04-6f86-7b10-8a3e-fc072cf66827', '2026-12-25 11:44:38.79+00', 1, 48, 'paused', 'invoice.paid', 'invoice-7', '01a2ad04-6f86-7a1e-9183-b86ac63f8858', NULL, NULL, '{order-7}', NULL, '\xdf885e63d8036fc2a9b6145d164338c31a3c9d951f2ed95a72a76e1fc2c82aeb', NULL, '\x7b226964223a20372c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2ad04-6f95-781b-9570-4073d4d9afbb', '2026-12-25 11:44:38.805+00', 1, 48, 'retrying', 'invoice.paid', 'invoice-8', '01a2ad04-6f95-7574-82cb-e752afd4fa70', NULL, NULL, '{order-8}', NULL, '\x4f47233f3856d8d775ea5de550a3adb4fc510699abc6c68a6de9936c81b666a1', NULL, '\x7b226964223a20382c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d');


INSERT INTO postrider.lanes (endpoint_id, state, job_id, node_id, version, revision, resets, wake_at, closed_until, interrupted_at, held_until, probe_at, failing_since, catching_up, pace) VALUES
	('01a2ad04-6ed1-70b1-ab85-2936f2282da1', 'running', 1, '01a2ad04-6c96-723a-aea4-5db662ef6b47', 2, 1, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{"window": 5, "last_slot": "2026-12-25T11:44:38.645119008Z"}'),
	('01a2ad04-6f0d-7439-9e8c-391940ef138a', 'running', 2, '01a2ad04-6c96-723a-aea4-5db662ef6b47', 1, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{}'),
	('01a2ad04-6f34-775f-82e6-ab1d249a0b31', 'running', 5, '01a2ad04-6c96-723a-aea4-5db662ef6b47', 1, 0, 0, NULL, NULL, NULL, NULL, NULL, '2026-12-25 11:44:38.727828+00', false, '{}'),
	('01a2ad04-6f56-7c04-81cf-310fc66aac83', 'asleep', NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{}'),
	('01a2ad04-6f66-7544-b780-36fea6da52a7', 'asleep', NULL, NULL, 3, 0, 0, '9999-01-01 00:00:00+00', '9999-01-01 00:00:00+00', NULL, NULL, NULL, NULL, false, '{}'),
	('01a2ad04-6f92-702f-9426-8f741575dbe9', 'running', 7, '01a2ad04-6c96-723a-aea4-5db662ef6b47', 1, 0, 0, NULL, NULL, NULL, NULL, NULL, '2026-12-25 11:44:38.817704+00', false, '{"failed": ["dlv_01a2ad046f967ddaab77830e0b6f4607"], "failures": 1}');


INSERT INTO postrider.limits (only_row, max_payload) VALUES
	(true, 1048576);


INSERT INTO postrider.migrations (id, version_id, is_applied, tstamp) VALUES
	(1, 0, true, '2026-12-25 11:44:37.824694'),
	(2, 1, true, '2026-12-25 11:44:37.842162'),
	(3, 2, true, '2026-12-25 11:44:37.912693'),
	(4, 3, true, '2026-12-25 11:44:37.947526'),
	(5, 4, true, '2026-12-25 11:44:37.959481'),
	(6, 5, true, '2026-12-25 11:44:37.962327');


INSERT INTO postrider.nodes (id, expires_at) VALUES
	('01a2ad04-6c96-723a-aea4-5db662ef6b47', '2026-12-25 11:44:48.091043+00');


INSERT INTO postrider.river_job (id, state, attempt, max_attempts, attempted_at, created_at, finalized_at, scheduled_at, priority, args, attempted_by, errors, kind, metadata, queue, tags, unique_key, unique_states) VALUES
	(1, 'running', 1, 1, '2026-12-25 11:44:38.628566+00', '2026-12-25 11:44:38.625169+00', NULL, '2026-12-25 11:44:38.625169+00', 1, '{"endpoint_id": "ep_01a2ad046ed170b1ab852936f2282da1"}', '{node_2026_12_25T11_44_38_037951}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(2, 'running', 1, 1, '2026-12-25 11:44:38.681346+00', '2026-12-25 11:44:38.677201+00', NULL, '2026-12-25 11:44:38.677201+00', 1, '{"endpoint_id": "ep_01a2ad046f0d74399e8c391940ef138a"}', '{node_2026_12_25T11_44_38_037951}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(5, 'running', 1, 1, '2026-12-25 11:44:38.719268+00', '2026-12-25 11:44:38.715933+00', NULL, '2026-12-25 11:44:38.715933+00', 1, '{"endpoint_id": "ep_01a2ad046f34775f82e6ab1d249a0b31"}', '{node_2026_12_25T11_44_38_037951}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(7, 'running', 1, 1, '2026-12-25 11:44:38.812004+00', '2026-12-25 11:44:38.808353+00', NULL, '2026-12-25 11:44:38.808353+00', 1, '{"endpoint_id": "ep_01a2ad046f92702f94268f741575dbe9"}', '{node_2026_12_25T11_44_38_037951}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(3, 'completed', 1, 1, '2026-12-25 11:44:38.690319+00', '2026-12-25 11:44:38.687355+00', '2026-12-25 11:44:38.709353+00', '2026-12-25 11:44:38.687121+00', 1, '{"name": "retention"}', '{node_2026_12_25T11_44_38_037951}', NULL, 'chore', '{"periodic": true}', 'chores', '{}', NULL, NULL),
	(4, 'completed', 1, 1, '2026-12-25 11:44:38.690319+00', '2026-12-25 11:44:38.687355+00', '2026-12-25 11:44:38.691991+00', '2026-12-25 11:44:38.687121+00', 1, '{"name": "alerts"}', '{node_2026_12_25T11_44_38_037951}', NULL, 'chore', '{"periodic": true}', 'chores', '{}', NULL, NULL),
	(6, 'completed', 1, 1, '2026-12-25 11:44:38.76689+00', '2026-12-25 11:44:38.764041+00', '2026-12-25 11:44:38.774471+00', '2026-12-25 11:44:38.764041+00', 1, '{"endpoint_id": "ep_01a2ad046f667544b78036fea6da52a7"}', '{node_2026_12_25T11_44_38_037951}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL);


INSERT INTO postrider.river_leader (elected_at, expires_at, leader_id, name) VALUES
	('2026-12-25 11:44:38.065805+00', '2026-12-25 11:44:53.065805+00', 'node_2026_12_25T11_44_38_037951', 'default');


INSERT INTO postrider.river_migration (line, version, created_at) VALUES
	('main', 1, '2026-12-25 11:44:37.519073+00'),
	('main', 2, '2026-12-25 11:44:37.539708+00'),
	('main', 3, '2026-12-25 11:44:37.602171+00'),
	('main', 4, '2026-12-25 11:44:37.615493+00'),
	('main', 5, '2026-12-25 11:44:37.642347+00'),
	('main', 6, '2026-12-25 11:44:37.729965+00'),
	('main', 7, '2026-12-25 11:44:37.762306+00'),
	('main', 8, '2026-12-25 11:44:37.802681+00');


INSERT INTO postrider.river_queue (name, created_at, metadata, paused_at, updated_at) VALUES
	('chores', '2026-12-25 11:44:38.079763+00', '{}', NULL, '2026-12-25 11:44:38.079763+00'),
	('lanes', '2026-12-25 11:44:38.085902+00', '{}', NULL, '2026-12-25 11:44:38.085902+00');


INSERT INTO postrider.users (id, name, role, password_hash, created_at) VALUES
	('01a2ad04-6da6-7d52-85e4-c73927dd7366', 'admin', 'admin', '$argon2id$v=19$m=19456,t=2,p=1$VlpZWVhBT1hJUEJGNFJaM0xCTjRMNjY3VFQ$M/Zxfxfu+JhCS6zstl5XQIvkGxaIRwC5ozcFtlmNPjc', '2026-12-25 11:44:38.31+00'),
	('01a2ad04-6ea8-7f3e-8796-5a7d619eba97', 'operator@example.com', 'admin', '$argon2id$v=19$m=19456,t=2,p=1$NlRIWTZFREw0Qk9UUVVFU0dBREdLWUY3RUI$Fl/lZm1wXRvQi2XbI/0uwg35MNKjUkFEGaOargnDu8Q', '2026-12-25 11:44:38.568+00');


SELECT pg_catalog.setval('postrider.delivery_order', 8, true);


SELECT pg_catalog.setval('postrider.migrations_id_seq', 6, true);


SELECT pg_catalog.setval('postrider.outbox_id_seq', 1, false);


SELECT pg_catalog.setval('postrider.river_job_id_seq', 7, true);


SELECT pg_catalog.setval('postrider.river_notification_id_seq', 1, false);


ALTER TABLE ONLY postrider.activity
    ADD CONSTRAINT activity_pkey PRIMARY KEY (minute, writer);


ALTER TABLE ONLY postrider.alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (kind, subject);


ALTER TABLE ONLY postrider.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.api_keys
    ADD CONSTRAINT api_keys_sha256_key UNIQUE (sha256);


ALTER TABLE ONLY postrider.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (delivery_id, number);


ALTER TABLE ONLY postrider.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.backlogs
    ADD CONSTRAINT backlogs_pkey PRIMARY KEY (endpoint_id);


ALTER TABLE ONLY postrider.compatible_migrations
    ADD CONSTRAINT compatible_migrations_pkey PRIMARY KEY (version);


ALTER TABLE ONLY postrider.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.endpoints
    ADD CONSTRAINT endpoints_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.event_types
    ADD CONSTRAINT event_types_name_key UNIQUE (name);


ALTER TABLE ONLY postrider.event_types
    ADD CONSTRAINT event_types_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.events
    ADD CONSTRAINT events_idempotency_key_tenant_key UNIQUE (idempotency_key, tenant);


ALTER TABLE ONLY postrider.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.lanes
    ADD CONSTRAINT lanes_pkey PRIMARY KEY (endpoint_id);


ALTER TABLE ONLY postrider.limits
    ADD CONSTRAINT limits_pkey PRIMARY KEY (only_row);


ALTER TABLE ONLY postrider.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.nodes
    ADD CONSTRAINT nodes_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.portal_links
    ADD CONSTRAINT portal_links_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.portal_links
    ADD CONSTRAINT portal_links_sha256_key UNIQUE (sha256);


ALTER TABLE ONLY postrider.refusals
    ADD CONSTRAINT refusals_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);


ALTER TABLE ONLY postrider.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);


ALTER TABLE ONLY postrider.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);


ALTER TABLE ONLY postrider.run_chunks
    ADD CONSTRAINT run_chunks_pkey PRIMARY KEY (run_id, number);


ALTER TABLE ONLY postrider.runs
    ADD CONSTRAINT runs_fingerprint_idempotency_key_key UNIQUE (fingerprint, idempotency_key);


ALTER TABLE ONLY postrider.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.sign_in_tries
    ADD CONSTRAINT sign_in_tries_pkey PRIMARY KEY (who);


ALTER TABLE ONLY postrider.sign_ins
    ADD CONSTRAINT sign_ins_pkey PRIMARY KEY (sha256);


ALTER TABLE ONLY postrider.users
    ADD CONSTRAINT users_name_key UNIQUE (name);


ALTER TABLE ONLY postrider.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);


CREATE INDEX audit_by_subject ON postrider.audit USING btree (subject, id);


CREATE INDEX audit_by_tenant ON postrider.audit USING btree (tenant, id);


CREATE INDEX deliveries_by_cause ON postrider.deliveries USING btree (cause, endpoint_id, status, tenant, id) WHERE (cause IS NOT NULL);


CREATE INDEX deliveries_by_endpoint ON postrider.deliveries USING btree (endpoint_id, id, type);


CREATE INDEX deliveries_by_event ON postrider.deliveries USING btree (event_id);


CREATE INDEX deliveries_by_run ON postrider.deliveries USING btree (run_id, status, id) WHERE (run_id IS NOT NULL);


CREATE INDEX deliveries_by_tenant ON postrider.deliveries USING btree (tenant, id, type);


CREATE INDEX deliveries_due ON postrider.deliveries USING btree (endpoint_id, priority, next_attempt_at, seq) WHERE (status = 'pending'::text);


CREATE INDEX deliveries_given_up ON postrider.deliveries USING btree (status, id, reason, cause, tenant, endpoint_id, type, test) WHERE (status = ANY (ARRAY['dead'::text, 'discarded'::text, 'skipped'::text]));


CREATE INDEX deliveries_in_order ON postrider.deliveries USING btree (endpoint_id, seq) WHERE (status = 'pending'::text);


CREATE INDEX deliveries_inbox ON postrider.deliveries USING btree (endpoint_id, status, cause) INCLUDE (created_at) WHERE (status = ANY (ARRAY['dead'::text, 'skipped'::text]));


CREATE INDEX deliveries_suspect ON postrider.deliveries USING btree (id) WHERE suspect;


CREATE INDEX deliveries_to_report ON postrider.deliveries USING btree (status_since) WHERE ((status = 'dead'::text) OR suspect);


CREATE UNIQUE INDEX endpoints_by_name ON postrider.endpoints USING btree (tenant, name) WHERE ((name IS NOT NULL) AND (state <> 'deleted'::text));


CREATE INDEX endpoints_by_tenant ON postrider.endpoints USING btree (tenant, id);


CREATE INDEX events_by_correlation_id ON postrider.events USING btree (correlation_id);


CREATE INDEX events_by_original ON postrider.events USING btree (copy_of) WHERE (copy_of IS NOT NULL);


CREATE INDEX events_by_tag ON postrider.events USING gin (tags) WHERE (tags IS NOT NULL);


CREATE INDEX events_by_tenant ON postrider.events USING btree (tenant, id, type);


CREATE INDEX lanes_awake ON postrider.lanes USING btree (node_id) WHERE (state <> 'asleep'::text);


CREATE INDEX lanes_to_wake ON postrider.lanes USING btree (wake_at) WHERE ((state = 'asleep'::text) AND (wake_at IS NOT NULL));


CREATE INDEX refusals_by_tenant ON postrider.refusals USING btree (tenant, id);


CREATE INDEX river_job_args_index ON postrider.river_job USING gin (args);


CREATE INDEX river_job_kind ON postrider.river_job USING btree (kind);


CREATE INDEX river_job_metadata_index ON postrider.river_job USING gin (metadata);


CREATE INDEX river_job_prioritized_fetching_index ON postrider.river_job USING btree (state, queue, priority, scheduled_at, id);


CREATE INDEX river_job_state_and_finalized_at_index ON postrider.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);


CREATE UNIQUE INDEX river_job_unique_idx ON postrider.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND postrider.river_job_state_in_bitmask(unique_states, state));


CREATE INDEX river_notification_created_at_idx ON postrider.river_notification USING btree (created_at);


CREATE INDEX river_notification_topic_id_idx ON postrider.river_notification USING btree (topic, id);


CREATE UNIQUE INDEX runs_running ON postrider.runs USING btree (fingerprint) WHERE (state = 'running'::text);


CREATE TRIGGER backlog_after_delete AFTER DELETE ON postrider.deliveries REFERENCING OLD TABLE AS changed_rows FOR EACH STATEMENT EXECUTE FUNCTION postrider.note_backlog_change();


CREATE TRIGGER backlog_after_insert AFTER INSERT ON postrider.deliveries REFERENCING NEW TABLE AS changed_rows FOR EACH STATEMENT EXECUTE FUNCTION postrider.note_backlog_change();


CREATE TRIGGER backlog_after_update AFTER UPDATE ON postrider.deliveries REFERENCING OLD TABLE AS old_rows NEW TABLE AS changed_rows FOR EACH STATEMENT EXECUTE FUNCTION postrider.note_backlog_change();


ALTER TABLE ONLY postrider.sign_ins
    ADD CONSTRAINT sign_ins_user_id_fkey FOREIGN KEY (user_id) REFERENCES postrider.users(id);


REVOKE ALL ON FUNCTION postrider.check_name(field text, value text, required boolean) FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.note_backlog_change() FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.publish(tenant text, type text, payload text, idempotency_key text, tags text[], correlation_id text) FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.river_job_state_in_bitmask(bitmask bit, state postrider.river_job_state) FROM PUBLIC;


