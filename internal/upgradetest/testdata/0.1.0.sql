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
	('2026-12-25 11:32:00+00', 12635, 2, 1, 1);


INSERT INTO postrider.api_keys (id, name, sha256, scopes, tenant, created_at) VALUES
	('01a2acf9-722f-7a92-9130-4197a2c9f049', 'billing', '\xa01994dfe5fa0738fcc3b8d8cc7a35da1ac220e48a4d4fd9b51247e22d5d6971', '{publish}', 'healthy', '2026-12-25 11:32:38.575+00');


INSERT INTO postrider.attempts (delivery_id, started_at, number, duration_ms, status_code, maybe_received, url, cause, error, requested_by, response_headers, response_body) VALUES
	('01a2acf9-7258-78af-91c2-5d93f00d6fd2', '2026-12-25 11:32:38.637953+00', 1, 2, 200, false, 'http://hooks:****@127.0.0.1:36967/hooks/healthy?version=2', NULL, NULL, NULL, '{"Content-Length":"0","Date":"Fri, 25 Dec 2026 11:32:38 GMT"}', NULL),
	('01a2acf9-7296-7c1f-85f9-4ff2f44b03a2', '2026-12-25 11:32:38.707006+00', 1, 2, 409, false, 'http://hooks:****@127.0.0.1:38799/hooks/suspect?version=2', NULL, NULL, NULL, '{"Content-Length":"0","Date":"Fri, 25 Dec 2026 11:32:38 GMT"}', NULL),
	('01a2acf9-72cb-774a-943f-1f07c8c97cae', '2026-12-25 11:32:38.749558+00', 1, 5, 400, false, 'http://hooks:****@127.0.0.1:33823/hooks/rejecting?version=2', 'http_400', NULL, NULL, '{"Content-Length":"16","Content-Type":"text/plain; charset=utf-8","Date":"Fri, 25 Dec 2026 11:32:38 GMT","X-Content-Type-Options":"nosniff"}', '\x756e6b6e6f776e20696e766f6963650a'),
	('01a2acf9-732e-725c-a893-3c420621d1b8', '2026-12-25 11:32:38.841192+00', 1, 3, 500, false, 'http://hooks:****@127.0.0.1:41221/hooks/retrying?version=2', 'http_500', NULL, NULL, '{"Content-Length":"0","Date":"Fri, 25 Dec 2026 11:32:38 GMT"}', NULL);


INSERT INTO postrider.audit (id, created_at, actor, action, tenant, subject, detail, note) VALUES
	('01a2acf9-7140-75b3-b140-43d704ff7101', '2026-12-25 11:32:38.336+00', 'command line', 'user.add', NULL, 'admin', 'as admin', NULL),
	('01a2acf9-7217-7379-a0e2-9fdf3dce19d3', '2026-12-25 11:32:38.551+00', 'command line', 'user.add', NULL, 'operator@example.com', 'as admin', NULL),
	('01a2acf9-7231-76d7-a81d-70dec9696b96', '2026-12-25 11:32:38.577+00', 'key:admin', 'key.create', 'healthy', 'key_01a2acf9722f7a9291304197a2c9f049', 'billing [publish]', NULL),
	('01a2acf9-7234-770a-a0ef-8e3e2b166c96', '2026-12-25 11:32:38.58+00', 'key:admin', 'event_type.put', NULL, 'invoice.paid', NULL, NULL),
	('01a2acf9-7245-7a74-846c-394c43e89d48', '2026-12-25 11:32:38.597+00', 'key:admin', 'endpoint.create', 'healthy', 'ep_01a2acf972387d5187bb0ecd33ff340a', 'http://hooks:****@127.0.0.1:36967/hooks/healthy?version=2', NULL),
	('01a2acf9-724e-744d-8d30-da00b1c866b3', '2026-12-25 11:32:38.606+00', 'key:admin', 'endpoint.rotate_secret', 'healthy', 'ep_01a2acf972387d5187bb0ecd33ff340a', 'with a grace of 24h', NULL),
	('01a2acf9-7293-70d9-8216-026714c8ae8c', '2026-12-25 11:32:38.675+00', 'key:admin', 'endpoint.create', 'suspect', 'ep_01a2acf972907d3c8262a8719c311161', 'http://hooks:****@127.0.0.1:38799/hooks/suspect?version=2', NULL),
	('01a2acf9-72c8-7e1f-90dd-b5fc76ecfc31', '2026-12-25 11:32:38.728+00', 'key:admin', 'endpoint.create', 'rejecting', 'ep_01a2acf972c87233ac7f0c37ff9ac7fc', 'http://hooks:****@127.0.0.1:33823/hooks/rejecting?version=2', NULL),
	('01a2acf9-72f6-71bc-84e4-a90681200984', '2026-12-25 11:32:38.774+00', 'key:admin', 'endpoint.create', 'disabled', 'ep_01a2acf972f575d787dbf9c56a93db1b', 'http://hooks:****@127.0.0.1:40235/hooks/disabled?version=2', NULL),
	('01a2acf9-7302-71fd-8908-209cd95f5109', '2026-12-25 11:32:38.786+00', 'key:admin', 'endpoint.create', 'paused', 'ep_01a2acf973007ebcaaa60e0acca70c1f', 'http://hooks:****@127.0.0.1:44111/hooks/paused?version=2', NULL),
	('01a2acf9-732b-77d4-889d-5b2c17c3d9cd', '2026-12-25 11:32:38.827+00', 'key:admin', 'endpoint.create', 'retrying', 'ep_01a2acf9732a7c40b1492cbca542b788', 'http://hooks:****@127.0.0.1:41221/hooks/retrying?version=2', NULL);


INSERT INTO postrider.backlog_changes (endpoint_ids, changes) VALUES
	('{01a2acf9-7238-7d51-87bb-0ecd33ff340a}', '{1}'),
	('{01a2acf9-7238-7d51-87bb-0ecd33ff340a}', '{-1}'),
	('{01a2acf9-7290-7d3c-8262-a8719c311161}', '{1}'),
	('{01a2acf9-7290-7d3c-8262-a8719c311161}', '{-1}'),
	('{01a2acf9-72c8-7233-ac7f-0c37ff9ac7fc}', '{1}'),
	('{01a2acf9-72c8-7233-ac7f-0c37ff9ac7fc}', '{-1}'),
	('{01a2acf9-7300-7ebc-aaa6-0e0acca70c1f}', '{1}'),
	('{01a2acf9-7300-7ebc-aaa6-0e0acca70c1f}', '{1}'),
	('{01a2acf9-7300-7ebc-aaa6-0e0acca70c1f}', '{1}'),
	('{01a2acf9-732a-7c40-b149-2cbca542b788}', '{1}'),
	('{01a2acf9-732a-7c40-b149-2cbca542b788,01a2acf9-732a-7c40-b149-2cbca542b788}', '{1,-1}');


INSERT INTO postrider.deliveries (id, event_id, endpoint_id, seq, created_at, next_attempt_at, last_attempt_at, status_since, budget_started_at, budget_attempts, attempt_count, generation, payload_size, priority, test, suspect, maybe_received, interrupted, erased, run_id, tenant, type, status, reason, cause, requested_by, note) VALUES
	('01a2acf9-7258-78af-91c2-5d93f00d6fd2', '01a2acf9-7253-764c-b92f-6a07dd539e34', '01a2acf9-7238-7d51-87bb-0ecd33ff340a', 1, '2026-12-25 11:32:38.616+00', NULL, '2026-12-25 11:32:38.637953+00', '2026-12-25 11:32:38.64853+00', '2026-12-25 11:32:38.637953+00', 1, 1, 0, 48, 2, false, false, true, false, false, NULL, 'healthy', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL),
	('01a2acf9-7296-7c1f-85f9-4ff2f44b03a2', '01a2acf9-7296-747a-bfa3-960ef81bc96e', '01a2acf9-7290-7d3c-8262-a8719c311161', 2, '2026-12-25 11:32:38.678+00', NULL, '2026-12-25 11:32:38.707006+00', '2026-12-25 11:32:38.712171+00', '2026-12-25 11:32:38.707006+00', 1, 1, 0, 48, 2, false, true, false, false, false, NULL, 'suspect', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL),
	('01a2acf9-72cb-774a-943f-1f07c8c97cae', '01a2acf9-72cb-70de-8349-28a488356e77', '01a2acf9-72c8-7233-ac7f-0c37ff9ac7fc', 3, '2026-12-25 11:32:38.731+00', NULL, '2026-12-25 11:32:38.749558+00', '2026-12-25 11:32:38.755656+00', '2026-12-25 11:32:38.749558+00', 1, 1, 0, 48, 2, false, false, false, false, false, NULL, 'rejecting', 'invoice.paid', 'dead', 'rejected', 'http_400', NULL, NULL),
	('01a2acf9-72f8-7c67-b3d0-379db303ca09', '01a2acf9-72f8-75bb-9d07-04d0c135ef91', '01a2acf9-72f5-75d7-87db-f9c56a93db1b', 4, '2026-12-25 11:32:38.776+00', NULL, NULL, '2026-12-25 11:32:38.777041+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'disabled', 'invoice.paid', 'skipped', 'endpoint_disabled', 'endpoint_disabled', NULL, NULL),
	('01a2acf9-7304-7a15-a98b-7613b173d92a', '01a2acf9-7304-7631-82c4-4f77f05dd91a', '01a2acf9-7300-7ebc-aaa6-0e0acca70c1f', 5, '2026-12-25 11:32:38.788+00', '2026-12-25 11:32:38.788755+00', NULL, '2026-12-25 11:32:38.788755+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'paused', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL),
	('01a2acf9-7318-7067-8e2d-e34f960fb207', '01a2acf9-7317-7c22-a632-b3a47e676bc6', '01a2acf9-7300-7ebc-aaa6-0e0acca70c1f', 6, '2026-12-25 11:32:38.808+00', '2026-12-25 11:32:38.808091+00', NULL, '2026-12-25 11:32:38.808091+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'paused', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL),
	('01a2acf9-7321-7861-8d21-9a659b1d3190', '01a2acf9-7321-71d9-b29f-35e3f77eb6d5', '01a2acf9-7300-7ebc-aaa6-0e0acca70c1f', 7, '2026-12-25 11:32:38.817+00', '2026-12-25 11:32:38.817659+00', NULL, '2026-12-25 11:32:38.817659+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'paused', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL),
	('01a2acf9-732e-725c-a893-3c420621d1b8', '01a2acf9-732d-7c29-ae05-878343a5ea8a', '01a2acf9-732a-7c40-b149-2cbca542b788', 8, '2026-12-25 11:32:38.83+00', '2026-12-25 11:32:38.851743+00', '2026-12-25 11:32:38.841192+00', '2026-12-25 11:32:38.830306+00', '2026-12-25 11:32:38.841192+00', 1, 1, 0, 48, 2, false, false, false, false, false, NULL, 'retrying', 'invoice.paid', 'pending', NULL, 'http_500', NULL, NULL);


INSERT INTO postrider.endpoints (id, tenant, name, url, sealed, description, event_types, filter, state, disabled_reason, timeout, max_concurrency, rate_limit, ordered, retry, retry_statuses, created_at, updated_at, subscribed_at) VALUES
	('01a2acf9-7238-7d51-87bb-0ecd33ff340a', 'healthy', 'billing', 'http://hooks:****@127.0.0.1:36967/hooks/healthy?version=2', '\x011e7b6178714e907fba3c911bce4f69c23e57c48ccefc6b98c734e5301c1d9fae8dc55d98c385a6ab7e184f40a0d33d1528cde1ed817f4695d22151b0f2c31dc50e94c05969a7002fad7b1b72e3f27548b77c431a35cfc9b2fb71760d80e89925ca1844e5a742926e9b744bbc2836a5fdc6c2b55119ce133bc5c3eca1de9bd0b53e77095f4d6bfa984ec6eca0eb8029932f715f0d9b07352115104f90f06b80c2a7ba816a07cf866f0a6c041af09959653f9f56bbdd2b12a10a8dd39f4fdbc197015ea57fb742c1dbb288f98c0c4fd99b0c416840fd70372f1e6ad4c01be1e5f05e9398f5aff575bcd41d0ffedf94e5f42e3e7fbc47c5ab58e5d0e42dace13128bbcca1de298129be742d6469378233d429ba4b2689b463c1c2703c2bc80c663f638fc0e85045c2f712a8e3c055a6d2ef3be003f34f5bc2f5d57739025afa99c51c6890e12129061018f18e6e34c394d1fda0695e73f798e4fd0d9d59228e71f1b5a5b52080f21157683b21c6d4ca087d154a853f3faab866e9d67ec57ae66d478d78746ffb3fcfc010747d5c1474ea2d4c773a99503076fa2b3bdc069b306adcb324124ab5bfe7ed3942bdf977389a8b1b0ad16660805238bce6d12bf45013e93f07498abc97eaa6a7ab3ebb9fd8', 'Takes everything.', '{invoice.*}', 'payload.id > 0', 'active', NULL, '00:00:15', 7, 500, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{404}', '2026-12-25 11:32:38.584+00', '2026-12-25 11:32:38.604447+00', '2026-12-25 11:32:38.58371+00'),
	('01a2acf9-7290-7d3c-8262-a8719c311161', 'suspect', NULL, 'http://hooks:****@127.0.0.1:38799/hooks/suspect?version=2', '\x010216bea0cd701bd2b6836ce19d95e0be13408627221b91d890ca519bb1564337cbad4dc97733c1257c5e31181578843b890b44a5eee8ed470e7502c46a53ed5d45821f328bea1d9e04cafeaaf71c799ae1f5c7f6f096df95339c1abdaf9ceed77892c5405037e124a064d46db5b3fb39e2cb1e7559c1232c251b7953ff857da6bdf87ea1f6eedcbe991b47fb656fe7e985babf5ee4ce2299afdda8cdbbc2b0213e44902175a0f2ff9b752d7888631373d70db83c34706781522e93ca9842b3489d65b456a859de', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-25 11:32:38.672+00', '2026-12-25 11:32:38.672+00', '2026-12-25 11:32:38.672282+00'),
	('01a2acf9-72c8-7233-ac7f-0c37ff9ac7fc', 'rejecting', NULL, 'http://hooks:****@127.0.0.1:33823/hooks/rejecting?version=2', '\x01dfcf52093ba65dac18821c75a961811d3d0e3496dfa91e0d3dac4c7508116b0c0b3b6f360b1bfe18b26387dcda442a60a18f2ca52a15de1fbdb8c31af1769ce987018f3c56fe03529eaac98f7ffb36bc1457816b5f031bfda43729fe63c831086ba0b1850572e92a1bb932096013c58f14c9d75dc007657d31eff403a6ef25286b2164609a556a3a5e8afc6b6019ebb6b0c3a055c9e6785743967d3a6d8b9a6bd2191526846f52fc6d0b455175092cc725b6d6bf10d6d17f71c03608454a87ede6a48f468e7a213b12b926', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-25 11:32:38.728+00', '2026-12-25 11:32:38.728+00', '2026-12-25 11:32:38.72786+00'),
	('01a2acf9-72f5-75d7-87db-f9c56a93db1b', 'disabled', NULL, 'http://hooks:****@127.0.0.1:40235/hooks/disabled?version=2', '\x016e34c4ddac3ec90d972f4d508c1a35230156b0ac98c8e8e02a684ca1da9babbd631f540d18768287e355b9fd4e6400509ec5423470fdd8a49e8f404aaf16f1ebfcac1eefd986d1f380f7045a3a8bb6ae2d16dc9744ecb37ab4bb045b237001185f849577862fcccdfeca0afd5ef877468286c377146fd6f04a97772beb3c5b9e867cf7a5cb6c704af81d4e14f2f86be24289d7b146d2654dab1cdd8cf73d847ca8c760911816dd2fa1569d223c71c87a4f6587c0750cfe95005b2dc42888e29580a27e1d2156336529', '', '{}', NULL, 'disabled', 'manual', '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-25 11:32:38.773+00', '2026-12-25 11:32:38.773+00', '2026-12-25 11:32:38.772519+00'),
	('01a2acf9-7300-7ebc-aaa6-0e0acca70c1f', 'paused', NULL, 'http://hooks:****@127.0.0.1:44111/hooks/paused?version=2', '\x013f6c5919887134986b64104199ded6f779e4833dd6b407155d706b0674ab8792dd993061b0da7c8094ae5d78681e4e9421f305ca8f7687954c75f584d7a389c934cafd9ce687de32878c7d4524ce45d6f8ae524f6cd89993b7d2d453dbfd9cbe7bca562e3a29972db7df64f02f66b08b829302f7357267bff222cb81af78b7ecac56b41b6789873a43e1d5893cd78e2aab989641c944eed731fafcdd82f3bc620e5a54af9441bb597a202f721553e2932c51c9b82a3c4d52ef6d1e2ca8092bddd4fd0077a8', '', '{}', NULL, 'paused', NULL, '00:00:15', 20, NULL, true, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-25 11:32:38.784+00', '2026-12-25 11:32:38.784+00', '2026-12-25 11:32:38.784567+00'),
	('01a2acf9-732a-7c40-b149-2cbca542b788', 'retrying', NULL, 'http://hooks:****@127.0.0.1:41221/hooks/retrying?version=2', '\x01db572176bfd519bb9c07974fc584a847d6811835a2dbcd310f44c5194abea9f8974b8033783e53395c5cfb0d1b162c857d4c30e49398dac34cae9fd3b3f0123a9656199e10dfefc0393cdc7ba99f820aa26961f1863e97a25b51e754d89fa4606b744fcd416f7752bd9406590e95c084274e00615a48446c6a8827cbe64e585dc5601db5ac42e7c5ad6eff85367fac8b50b6de7916cb98d44d939db9044dfe13aea4c1a11aef5061433715285146ca898aebc6dcd44a8d865fd219e7e5aa2b0fac928a38ea9b1be5e7', '', '{}', NULL, 'active', NULL, '00:01:00', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "10ms"}', '{}', '2026-12-25 11:32:38.826+00', '2026-12-25 11:32:38.826+00', '2026-12-25 11:32:38.826481+00');


INSERT INTO postrider.event_types (id, name, description, schema, example, created_at, updated_at) VALUES
	('01a2acf9-7233-7b37-a6b6-85ef7945e3e0', 'invoice.paid', 'An invoice was paid.', '\x7b2274797065223a226f626a656374222c227265717569726564223a5b226964225d7d', '\x7b226964223a317d', '2026-12-25 11:32:38.579+00', '2026-12-25 11:32:38.580194+00');


INSERT INTO postrider.events (id, created_at, delivery_count, payload_size, tenant, type, idempotency_key, correlation_id, copy_of, only_endpoint, tags, passed_over, payload_sha256, traceparent, payload) VALUES
	('01a2acf9-7253-764c-b92f-6a07dd539e34', '2026-12-25 11:32:38.611+00', 1, 48, 'healthy', 'invoice.paid', 'invoice-1', '01a2acf9-7252-7ec5-8d52-df599eb4df1f', NULL, NULL, '{order-1}', NULL, '\x93871a7517247cce8a490df017bd0f46f4e8fdccc85681020b86e14c68c99b87', NULL, '\x7b226964223a20312c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2acf9-7296-747a-bfa3-960ef81bc96e', '2026-12-25 11:32:38.678+00', 1, 48, 'suspect', 'invoice.paid', 'invoice-2', '01a2acf9-7296-728e-948a-363cf9a3ff53', NULL, NULL, '{order-2}', NULL, '\xc06d17ea47d10b6be009e62f85992d48aef3d2eacf338ebb1cae3446683c2470', NULL, '\x7b226964223a20322c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2acf9-72cb-70de-8349-28a488356e77', '2026-12-25 11:32:38.731+00', 1, 48, 'rejecting', 'invoice.paid', 'invoice-3', '01a2acf9-72ca-7eb9-9339-b1e7e3c8031a', NULL, NULL, '{order-3}', NULL, '\xa13c8c8fda408b4379bb2f7263c3b600b516c46ebfc13b7bf6ba3551bd0b997e', NULL, '\x7b226964223a20332c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2acf9-72f8-75bb-9d07-04d0c135ef91', '2026-12-25 11:32:38.776+00', 1, 48, 'disabled', 'invoice.paid', 'invoice-4', '01a2acf9-72f8-74ec-9a10-da5b1519213f', NULL, NULL, '{order-4}', NULL, '\x05f8f52cbc499efbfd2d328fe0f947965242d67e87362ce9daf5f8b69c5e17dd', NULL, '\x7b226964223a20342c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2acf9-7304-7631-82c4-4f77f05dd91a', '2026-12-25 11:32:38.788+00', 1, 48, 'paused', 'invoice.paid', 'invoice-5', '01a2acf9-7304-7575-9d1b-6fa72287060d', NULL, NULL, '{order-5}', NULL, '\x6c4740492b6b75cf2e5f468fcca535147a431e7245e91df0035bc8597f4d6c6c', NULL, '\x7b226964223a20352c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2acf9-7317-7c22-a632-b3a47e676bc6', '2026-12-25 11:32:38.807+00', 1, 48, 'paused', 'invoice.paid', 'invoice-6', '01a2acf9-7317-7ac9-a36b-1f4e8ea50fd1', NULL, NULL, '{order-6}', NULL, '\x5cf0bee00dbf0389382f20c1420458b8a59797af08d6df88800218410a9ab00b', NULL, '\x7b226964223a20362c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2acf9-7321-71d9-b29f-35e3f77eb6d5', '2026-12-25 11:32:38.817+00', 1, 48, 'paused', 'invoice.paid', 'invoice-7', '01a2acf9-7320-7f12-a736-eaf9cfc929d3', NULL, NULL, '{order-7}', NULL, '\xdf885e63d8036fc2a9b6145d164338c31a3c9d951f2ed95a72a76e1fc2c82aeb', NULL, '\x7b226964223a20372c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2acf9-732d-7c29-ae05-878343a5ea8a', '2026-12-25 11:32:38.829+00', 1, 48, 'retrying', 'invoice.paid', 'invoice-8', '01a2acf9-732d-7a6d-b84a-5c59db2e8cd3', NULL, NULL, '{order-8}', NULL, '\x4f47233f3856d8d775ea5de550a3adb4fc510699abc6c68a6de9936c81b666a1', NULL, '\x7b226964223a20382c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d');


INSERT INTO postrider.lanes (endpoint_id, state, job_id, node_id, version, revision, resets, wake_at, closed_until, interrupted_at, held_until, probe_at, failing_since, catching_up, pace) VALUES
	('01a2acf9-7238-7d51-87bb-0ecd33ff340a', 'running', 1, '01a2acf9-7012-7a5b-b3e1-c453ce86eff9', 2, 1, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{"window": 5, "last_slot": "2026-12-25T11:32:38.637914898Z"}'),
	('01a2acf9-7290-7d3c-8262-a8719c311161', 'running', 2, '01a2acf9-7012-7a5b-b3e1-c453ce86eff9', 1, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{}'),
	('01a2acf9-72c8-7233-ac7f-0c37ff9ac7fc', 'running', 3, '01a2acf9-7012-7a5b-b3e1-c453ce86eff9', 1, 0, 0, NULL, NULL, NULL, NULL, NULL, '2026-12-25 11:32:38.755428+00', false, '{}'),
	('01a2acf9-72f5-75d7-87db-f9c56a93db1b', 'asleep', NULL, NULL, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{}'),
	('01a2acf9-7300-7ebc-aaa6-0e0acca70c1f', 'asleep', NULL, NULL, 3, 0, 0, '9999-01-01 00:00:00+00', '9999-01-01 00:00:00+00', NULL, NULL, NULL, NULL, false, '{}'),
	('01a2acf9-732a-7c40-b149-2cbca542b788', 'running', 5, '01a2acf9-7012-7a5b-b3e1-c453ce86eff9', 1, 0, 0, NULL, NULL, NULL, NULL, NULL, '2026-12-25 11:32:38.845089+00', false, '{"failed": ["dlv_01a2acf9732e725ca8933c420621d1b8"], "failures": 1}');


INSERT INTO postrider.limits (only_row, max_payload) VALUES
	(true, 1048576);


INSERT INTO postrider.migrations (id, version_id, is_applied, tstamp) VALUES
	(1, 0, true, '2026-12-25 11:32:37.902142'),
	(2, 1, true, '2026-12-25 11:32:37.909016'),
	(3, 2, true, '2026-12-25 11:32:37.952896'),
	(4, 3, true, '2026-12-25 11:32:37.973806'),
	(5, 4, true, '2026-12-25 11:32:37.988054'),
	(6, 5, true, '2026-12-25 11:32:37.990789');


INSERT INTO postrider.nodes (id, expires_at) VALUES
	('01a2acf9-7012-7a5b-b3e1-c453ce86eff9', '2026-12-25 11:32:48.088263+00');


INSERT INTO postrider.river_job (id, state, attempt, max_attempts, attempted_at, created_at, finalized_at, scheduled_at, priority, args, attempted_by, errors, kind, metadata, queue, tags, unique_key, unique_states) VALUES
	(1, 'running', 1, 1, '2026-12-25 11:32:38.625071+00', '2026-12-25 11:32:38.61674+00', NULL, '2026-12-25 11:32:38.61674+00', 1, '{"endpoint_id": "ep_01a2acf972387d5187bb0ecd33ff340a"}', '{node_2026_12_25T11_32_38_034522}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(2, 'running', 1, 1, '2026-12-25 11:32:38.692547+00', '2026-12-25 11:32:38.683681+00', NULL, '2026-12-25 11:32:38.683681+00', 1, '{"endpoint_id": "ep_01a2acf972907d3c8262a8719c311161"}', '{node_2026_12_25T11_32_38_034522}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(3, 'running', 1, 1, '2026-12-25 11:32:38.736359+00', '2026-12-25 11:32:38.733492+00', NULL, '2026-12-25 11:32:38.733492+00', 1, '{"endpoint_id": "ep_01a2acf972c87233ac7f0c37ff9ac7fc"}', '{node_2026_12_25T11_32_38_034522}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(5, 'running', 1, 1, '2026-12-25 11:32:38.837477+00', '2026-12-25 11:32:38.833059+00', NULL, '2026-12-25 11:32:38.833059+00', 1, '{"endpoint_id": "ep_01a2acf9732a7c40b1492cbca542b788"}', '{node_2026_12_25T11_32_38_034522}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(4, 'completed', 1, 1, '2026-12-25 11:32:38.793334+00', '2026-12-25 11:32:38.790629+00', '2026-12-25 11:32:38.804989+00', '2026-12-25 11:32:38.790629+00', 1, '{"endpoint_id": "ep_01a2acf973007ebcaaa60e0acca70c1f"}', '{node_2026_12_25T11_32_38_034522}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL);


INSERT INTO postrider.river_leader (elected_at, expires_at, leader_id, name) VALUES
	('2026-12-25 11:32:38.120182+00', '2026-12-25 11:32:53.120182+00', 'node_2026_12_25T11_32_38_034522', 'default');


INSERT INTO postrider.river_migration (line, version, created_at) VALUES
	('main', 1, '2026-12-25 11:32:37.844957+00'),
	('main', 2, '2026-12-25 11:32:37.849971+00'),
	('main', 3, '2026-12-25 11:32:37.863996+00'),
	('main', 4, '2026-12-25 11:32:37.865648+00'),
	('main', 5, '2026-12-25 11:32:37.86996+00'),
	('main', 6, '2026-12-25 11:32:37.886486+00'),
	('main', 7, '2026-12-25 11:32:37.890232+00'),
	('main', 8, '2026-12-25 11:32:37.897086+00');


INSERT INTO postrider.river_queue (name, created_at, metadata, paused_at, updated_at) VALUES
	('chores', '2026-12-25 11:32:38.076327+00', '{}', NULL, '2026-12-25 11:32:38.076327+00'),
	('lanes', '2026-12-25 11:32:38.078454+00', '{}', NULL, '2026-12-25 11:32:38.078454+00');


INSERT INTO postrider.users (id, name, role, password_hash, created_at) VALUES
	('01a2acf9-7133-74bb-8ee6-2fc130bebc58', 'admin', 'admin', '$argon2id$v=19$m=19456,t=2,p=1$WFZBVkhIV0FMSlJKQkdYTTdWN01QNkVTVko$MzbWx7zYDrt1PfBhgx+jNUrWXaRttoZZ/udZ46q7eiY', '2026-12-25 11:32:38.323+00'),
	('01a2acf9-720a-7a79-a18f-575cfe4e7f7b', 'operator@example.com', 'admin', '$argon2id$v=19$m=19456,t=2,p=1$WUFTSTNQRFNFM1lBS0pMSVlOSkJBRUhLU1o$HWbFkU9at+gjs+w0lDireFQnVK7SALwyFf4T9baT99M', '2026-12-25 11:32:38.538+00');


SELECT pg_catalog.setval('postrider.delivery_order', 8, true);


SELECT pg_catalog.setval('postrider.migrations_id_seq', 6, true);


SELECT pg_catalog.setval('postrider.outbox_id_seq', 1, false);


SELECT pg_catalog.setval('postrider.river_job_id_seq', 5, true);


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


