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


CREATE FUNCTION postrider.note_routing_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF TG_OP <> 'UPDATE' OR (OLD.tenant, OLD.state, OLD.event_types, OLD.filter)
        IS DISTINCT FROM (NEW.tenant, NEW.state, NEW.event_types, NEW.filter) THEN
        UPDATE postrider.routing SET revision = greatest(revision + 1, extract(epoch FROM now()) * 1000000);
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
ALTER TABLE ONLY postrider.events ALTER COLUMN payload SET COMPRESSION lz4;


CREATE TABLE postrider.lanes (
    endpoint_id uuid NOT NULL,
    state text DEFAULT 'asleep'::text NOT NULL,
    job_id bigint,
    node_id uuid,
    version bigint DEFAULT 0 NOT NULL,
    empty_at bigint DEFAULT 0,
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


CREATE TABLE postrider.routing (
    only_row boolean DEFAULT true NOT NULL,
    revision bigint NOT NULL,
    CONSTRAINT routing_only_row_check CHECK (only_row)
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
	('2026-12-25 15:17:00+00', 15245, 2, 1, 1);


INSERT INTO postrider.api_keys (id, name, sha256, scopes, tenant, created_at) VALUES
	('01a2adc6-f141-7b2b-b8c4-13d6da4f257f', 'billing', '\x34c230f3302b2a3b45925816ff3112dab6bb42dff6556ea7920943582e65d59c', '{publish}', 'healthy', '2026-12-25 15:17:05.985+00');


INSERT INTO postrider.attempts (delivery_id, started_at, number, duration_ms, status_code, maybe_received, url, cause, error, requested_by, response_headers, response_body) VALUES
	('01a2adc6-f15b-7220-a0ec-cbd5c44c927f', '2026-12-25 15:17:06.028098+00', 1, 1, 200, false, 'http://hooks:****@127.0.0.1:35913/hooks/healthy?version=2', NULL, NULL, NULL, '{"Content-Length":"0","Date":"Fri, 25 Dec 2026 15:17:06 GMT"}', NULL),
	('01a2adc6-f181-78c2-bb9a-acfbe7647b57', '2026-12-25 15:17:06.056858+00', 1, 0, 409, false, 'http://hooks:****@127.0.0.1:45103/hooks/suspect?version=2', NULL, NULL, NULL, '{"Content-Length":"0","Date":"Fri, 25 Dec 2026 15:17:06 GMT"}', NULL),
	('01a2adc6-f193-7919-b8a7-e4687a4755ac', '2026-12-25 15:17:06.071951+00', 1, 0, 400, false, 'http://hooks:****@127.0.0.1:46071/hooks/rejecting?version=2', 'http_400', NULL, NULL, '{"Content-Length":"16","Content-Type":"text/plain; charset=utf-8","Date":"Fri, 25 Dec 2026 15:17:06 GMT","X-Content-Type-Options":"nosniff"}', '\x756e6b6e6f776e20696e766f6963650a'),
	('01a2adc6-f1c1-7e5f-893a-874efc6e4976', '2026-12-25 15:17:06.115306+00', 1, 0, 500, false, 'http://hooks:****@127.0.0.1:44755/hooks/retrying?version=2', 'http_500', NULL, NULL, '{"Content-Length":"0","Date":"Fri, 25 Dec 2026 15:17:06 GMT"}', NULL);


INSERT INTO postrider.audit (id, created_at, actor, action, tenant, subject, detail, note) VALUES
	('01a2adc6-f0c2-7741-b347-049a4fad4c82', '2026-12-25 15:17:05.858+00', 'command line', 'user.add', NULL, 'admin', 'as admin', NULL),
	('01a2adc6-f137-783f-a52b-47c2c739eb84', '2026-12-25 15:17:05.975+00', 'command line', 'user.add', NULL, 'operator@example.com', 'as admin', NULL),
	('01a2adc6-f143-7034-9454-c3b9ed05025a', '2026-12-25 15:17:05.987+00', 'key:admin', 'key.create', 'healthy', 'key_01a2adc6f1417b2bb8c413d6da4f257f', 'billing [publish]', NULL),
	('01a2adc6-f145-78a6-b642-6f5ab3e6aa3c', '2026-12-25 15:17:05.989+00', 'key:admin', 'event_type.put', NULL, 'invoice.paid', NULL, NULL),
	('01a2adc6-f14c-7a75-8843-e6396118b016', '2026-12-25 15:17:05.996+00', 'key:admin', 'endpoint.create', 'healthy', 'ep_01a2adc6f14875fdb7b835bb9f6045b9', 'http://hooks:****@127.0.0.1:35913/hooks/healthy?version=2', NULL),
	('01a2adc6-f155-7905-9d37-c7467d432592', '2026-12-25 15:17:06.005+00', 'key:admin', 'endpoint.rotate_secret', 'healthy', 'ep_01a2adc6f14875fdb7b835bb9f6045b9', 'with a grace of 24h', NULL),
	('01a2adc6-f17e-78db-bb21-c1568b2a82c2', '2026-12-25 15:17:06.046+00', 'key:admin', 'endpoint.create', 'suspect', 'ep_01a2adc6f17d7dba97dccafae97817a4', 'http://hooks:****@127.0.0.1:45103/hooks/suspect?version=2', NULL),
	('01a2adc6-f191-793a-8f34-b5c5eaf558b7', '2026-12-25 15:17:06.065+00', 'key:admin', 'endpoint.create', 'rejecting', 'ep_01a2adc6f1907e4db7f8c6b4e5325f87', 'http://hooks:****@127.0.0.1:46071/hooks/rejecting?version=2', NULL),
	('01a2adc6-f1a1-7bbb-be11-460d07d4bcdc', '2026-12-25 15:17:06.081+00', 'key:admin', 'endpoint.create', 'disabled', 'ep_01a2adc6f1a1716cab9aaa433aa6f034', 'http://hooks:****@127.0.0.1:34887/hooks/disabled?version=2', NULL),
	('01a2adc6-f1aa-7e14-b900-a55f2dc43d7d', '2026-12-25 15:17:06.09+00', 'key:admin', 'endpoint.create', 'paused', 'ep_01a2adc6f1aa73a1b1c09222e6de9c57', 'http://hooks:****@127.0.0.1:33859/hooks/paused?version=2', NULL),
	('01a2adc6-f1bf-7eaa-bc78-1e46e71e74e4', '2026-12-25 15:17:06.111+00', 'key:admin', 'endpoint.create', 'retrying', 'ep_01a2adc6f1bf74f5a43d9c11f7141319', 'http://hooks:****@127.0.0.1:44755/hooks/retrying?version=2', NULL);


INSERT INTO postrider.backlog_changes (endpoint_ids, changes) VALUES
	('{01a2adc6-f148-75fd-b7b8-35bb9f6045b9}', '{1}'),
	('{01a2adc6-f148-75fd-b7b8-35bb9f6045b9}', '{-1}'),
	('{01a2adc6-f17d-7dba-97dc-cafae97817a4}', '{1}'),
	('{01a2adc6-f17d-7dba-97dc-cafae97817a4}', '{-1}'),
	('{01a2adc6-f190-7e4d-b7f8-c6b4e5325f87}', '{1}'),
	('{01a2adc6-f190-7e4d-b7f8-c6b4e5325f87}', '{-1}'),
	('{01a2adc6-f1aa-73a1-b1c0-9222e6de9c57}', '{1}'),
	('{01a2adc6-f1aa-73a1-b1c0-9222e6de9c57}', '{1}'),
	('{01a2adc6-f1aa-73a1-b1c0-9222e6de9c57}', '{1}'),
	('{01a2adc6-f1bf-74f5-a43d-9c11f7141319}', '{1}'),
	('{01a2adc6-f1bf-74f5-a43d-9c11f7141319,01a2adc6-f1bf-74f5-a43d-9c11f7141319}', '{1,-1}');


INSERT INTO postrider.deliveries (id, event_id, endpoint_id, seq, created_at, next_attempt_at, last_attempt_at, status_since, budget_started_at, budget_attempts, attempt_count, generation, payload_size, priority, test, suspect, maybe_received, interrupted, erased, run_id, tenant, type, status, reason, cause, requested_by, note) VALUES
	('01a2adc6-f15b-7220-a0ec-cbd5c44c927f', '01a2adc6-f158-77ac-8da9-4979d14cc92c', '01a2adc6-f148-75fd-b7b8-35bb9f6045b9', 1, '2026-12-25 15:17:06.011+00', NULL, '2026-12-25 15:17:06.028098+00', '2026-12-25 15:17:06.030573+00', '2026-12-25 15:17:06.028098+00', 1, 1, 0, 48, 2, false, false, true, false, false, NULL, 'healthy', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL),
	('01a2adc6-f181-78c2-bb9a-acfbe7647b57', '01a2adc6-f180-77eb-825d-499191c2f197', '01a2adc6-f17d-7dba-97dc-cafae97817a4', 2, '2026-12-25 15:17:06.049+00', NULL, '2026-12-25 15:17:06.056858+00', '2026-12-25 15:17:06.057698+00', '2026-12-25 15:17:06.056858+00', 1, 1, 0, 48, 2, false, true, false, false, false, NULL, 'suspect', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL),
	('01a2adc6-f193-7919-b8a7-e4687a4755ac', '01a2adc6-f193-7443-9064-09433abd2bad', '01a2adc6-f190-7e4d-b7f8-c6b4e5325f87', 3, '2026-12-25 15:17:06.067+00', NULL, '2026-12-25 15:17:06.071951+00', '2026-12-25 15:17:06.072856+00', '2026-12-25 15:17:06.071951+00', 1, 1, 0, 48, 2, false, false, false, false, false, NULL, 'rejecting', 'invoice.paid', 'dead', 'rejected', 'http_400', NULL, NULL),
	('01a2adc6-f1a3-7b7b-ac1a-328cb7f56d4a', '01a2adc6-f1a3-7665-a07b-1c99f78a239a', '01a2adc6-f1a1-716c-ab9a-aa433aa6f034', 4, '2026-12-25 15:17:06.083+00', NULL, NULL, '2026-12-25 15:17:06.083851+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'disabled', 'invoice.paid', 'skipped', 'endpoint_disabled', 'endpoint_disabled', NULL, NULL),
	('01a2adc6-f1ac-7b25-ab37-e61fb4f9cdb8', '01a2adc6-f1ac-76b4-8d90-491386fc490f', '01a2adc6-f1aa-73a1-b1c0-9222e6de9c57', 5, '2026-12-25 15:17:06.092+00', '2026-12-25 15:17:06.092848+00', NULL, '2026-12-25 15:17:06.092848+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'paused', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL),
	('01a2adc6-f1b3-73df-b9af-ec2785dfa5b4', '01a2adc6-f1b3-732b-a97d-28cef6dad319', '01a2adc6-f1aa-73a1-b1c0-9222e6de9c57', 6, '2026-12-25 15:17:06.099+00', '2026-12-25 15:17:06.099382+00', NULL, '2026-12-25 15:17:06.099382+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'paused', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL),
	('01a2adc6-f1b9-7232-923a-8c7db52c916e', '01a2adc6-f1b9-715f-95e7-0668e8f42d43', '01a2adc6-f1aa-73a1-b1c0-9222e6de9c57', 7, '2026-12-25 15:17:06.105+00', '2026-12-25 15:17:06.105289+00', NULL, '2026-12-25 15:17:06.105289+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'paused', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL),
	('01a2adc6-f1c1-7e5f-893a-874efc6e4976', '01a2adc6-f1c1-7907-afd4-acaca4b873b0', '01a2adc6-f1bf-74f5-a43d-9c11f7141319', 8, '2026-12-25 15:17:06.113+00', '2026-12-25 15:17:06.126298+00', '2026-12-25 15:17:06.115306+00', '2026-12-25 15:17:06.114032+00', '2026-12-25 15:17:06.115306+00', 1, 1, 0, 48, 2, false, false, false, false, false, NULL, 'retrying', 'invoice.paid', 'pending', NULL, 'http_500', NULL, NULL);


INSERT INTO postrider.endpoints (id, tenant, name, url, sealed, description, event_types, filter, state, disabled_reason, timeout, max_concurrency, rate_limit, ordered, retry, retry_statuses, created_at, updated_at, subscribed_at) VALUES
	('01a2adc6-f148-75fd-b7b8-35bb9f6045b9', 'healthy', 'billing', 'http://hooks:****@127.0.0.1:35913/hooks/healthy?version=2', '\x017d27133eb2217922b1fe84bb5ec1d5f959df6780fde1a535df4628998e65d5fca3d534197bc351de1b0e660f19f6747bc120d14ac8be353caa63a2b5ab36bf5ec9c71d94323429f20786374ceb2b191c55f3832d16fb8bcdccd99f56e0a503b474468b3be59b86d5b0dcf7f6bd59bc4b5932261e83482cfddc10be63611563b875eaab7bef5dee49c4947426952fa49e3fd0b4c09c660f137668d7ad4b9863d382ecb720900fbc233b420037e54504f7a3067f2f4a6a426f1853302d29a7b0bc338e404bc95aa2f81a7f8feb47a782b4f97c87391563922d2f2b452d12e13218e03b0800b6ce0556f4afa588f218c77111071f1b1177ac3e94acbdf511984db6401e669fd2e8702934a19dd222501f6fd783bb261c23556dfa78d18ddf240b81c1087312c3ae1b38c32468c276a69b4dd5d1d19afc377166827c4d73da2ac15a937b1863dd84efef5ee9e6994c0987e775b86b86ee4c202a9ad4ef30c7b6e88965ab86fdbb3d1dd5f5f33561868ffd66a83d82dd6a50b206128e10d72cb8d63a2a79a7548119a2ac86d0dd13deaf193f07c73e2ed9e92d950839f7f3f5fa11c136d608961c3874a59c90cccd16bb5e295d80ace6c40b9f88e2a4d32cd4e88b71bbcbac45754b16bc921e6caa822f', 'Takes everything.', '{invoice.*}', 'payload.id > 0', 'active', NULL, '00:00:15', 7, 500, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{404}', '2026-12-25 15:17:05.992+00', '2026-12-25 15:17:06.003871+00', '2026-12-25 15:17:05.991942+00'),
	('01a2adc6-f17d-7dba-97dc-cafae97817a4', 'suspect', NULL, 'http://hooks:****@127.0.0.1:45103/hooks/suspect?version=2', '\x01ff3d39f2c65bd86d48744b8ad01527f1c4e58618c9b5086c75f7705a6704478527c6d0e3a9fec3e16dcf7e6011881ee583302c4882b54773cdb687c8ec21cbc55b310b6016627bc6b9b2194506840d07f1b56b95b7420a584701cb572b9531a114c668dff4650724ded7b385d368106d9c2431d7c3accfe00ab189499982856028242a79fbf05105bdc857caf17a0ee8596050c19e1df9c2518550b86b6b741cd006ec8cf92b98146502e18c34515d55021a806b507cebf70749265e8e9b3b9e212ff424d10c32', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-25 15:17:06.045+00', '2026-12-25 15:17:06.045+00', '2026-12-25 15:17:06.045563+00'),
	('01a2adc6-f190-7e4d-b7f8-c6b4e5325f87', 'rejecting', NULL, 'http://hooks:****@127.0.0.1:46071/hooks/rejecting?version=2', '\x01128f88fddd677c21c5b6f4b523ba71cbf83ef84f0e9a7b6700388f5ae71b11e2c4d16549d6aea68ed007717d938b58c77a969c356d1b32964a0afec302cdf6703ec02025d81083320c5b973434dc2d0ca7bd8382666cce9b72530621cdd408f723b63e8d12bd96ae3d84882403f2b638d347725ee6e445bc625d7386d73127f4f33753d4afc1b4216a4638503592e19feea8fc06850f1c4b5d53cec002efc5d3b2367a5221b9334000e32090e4d86caafc852ab33c1508bc01dc9e76310e96ab2a606531423241b581bc33', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-25 15:17:06.064+00', '2026-12-25 15:17:06.064+00', '2026-12-25 15:17:06.064647+00'),
	('01a2adc6-f1a1-716c-ab9a-aa433aa6f034', 'disabled', NULL, 'http://hooks:****@127.0.0.1:34887/hooks/disabled?version=2', '\x019de3b621314c5a287746667f93c23e63c39c5013f0a54a066217c895e18833ab75fde31f98eb0ba23528cec050e16845d7a7119739a5c82a7d937cf22b2e22a8ae50620944773726c68843ff7c6a0520177798d1d431de348e0f8b20df67534209ef1646e2ceb3c7daf6fa7360b7b3d3dd9ce0e6e3cd42aa7ee68bc464251ac58ad9cfdf89d56f2ca56d30608cfdb082342583964fb981d835eda3575c8470555196d638a03bbfd367cd78fb18a025151cb0a46968c26eb1c594271b9c3dd03c2c4bd346c182735d14', '', '{}', NULL, 'disabled', 'manual', '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-25 15:17:06.081+00', '2026-12-25 15:17:06.081+00', '2026-12-25 15:17:06.080836+00'),
	('01a2adc6-f1aa-73a1-b1c0-9222e6de9c57', 'paused', NULL, 'http://hooks:****@127.0.0.1:33859/hooks/paused?version=2', '\x018b9851c5f21dd8334aec1b7d31cb2cd064b13b21446a1b04309f4b3d9adefefc2b6b2882371b17d218f196dddbac6d8b3efb84609855e5ad9a185ad540be59beda0c921d5b3fe6211780e3cedeb568f2a50b5f744c02d8b166beae3263e1e25127f9efa8c619649060d44eee65ec727c518ccb86da7f170d0e32e0065178515a08f79d38277aa45ad37af80ba09305bf15ed4760675768066967b49deb8cb1e38ef930d8459b936404a94e62d27201bcdef9efde6a35434ef57643069f8a8e4a1f91bc46d0', '', '{}', NULL, 'paused', NULL, '00:00:15', 20, NULL, true, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-25 15:17:06.09+00', '2026-12-25 15:17:06.09+00', '2026-12-25 15:17:06.089955+00'),
	('01a2adc6-f1bf-74f5-a43d-9c11f7141319', 'retrying', NULL, 'http://hooks:****@127.0.0.1:44755/hooks/retrying?version=2', '\x01adc2b6fcdd34785ef332a6f9a516b0fa67f3a877eb0df21ff0cd3106ad0b701e390bff045665e845d8070d07dfda11f3a64ee74218d1b888a0b871cb89d13f9df94cfa295ee01e76cd7c2583b9a06c17ff30d61922fe73a06530beb620e65f30c7c08a759be65c289f93ee79989c2ef73f6bfb7f310ad11f4663e2c2aceaef069ec3cf178856d2caf3f239e91f3274d2b8e09174331c972bb9e8cd347b027cc847e942f99ee7d0ae1866e746cf475d66a95b2b9f487ecabb21df01bb0c273684a5e1193cce2ece0766', '', '{}', NULL, 'active', NULL, '00:01:00', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "10ms"}', '{}', '2026-12-25 15:17:06.111+00', '2026-12-25 15:17:06.111+00', '2026-12-25 15:17:06.111034+00');


INSERT INTO postrider.event_types (id, name, description, schema, example, created_at, updated_at) VALUES
	('01a2adc6-f144-77df-bfc7-217937fcaa45', 'invoice.paid', 'An invoice was paid.', '\x7b2274797065223a226f626a656374222c227265717569726564223a5b226964225d7d', '\x7b226964223a317d', '2026-12-25 15:17:05.988+00', '2026-12-25 15:17:05.989186+00');


INSERT INTO postrider.events (id, created_at, delivery_count, payload_size, tenant, type, idempotency_key, correlation_id, copy_of, only_endpoint, tags, passed_over, payload_sha256, traceparent, payload) VALUES
	('01a2adc6-f158-77ac-8da9-4979d14cc92c', '2026-12-25 15:17:06.008+00', 1, 48, 'healthy', 'invoice.paid', 'invoice-1', '01a2adc6-f158-75ab-9e9d-117c3cb9d8f6', NULL, NULL, '{order-1}', NULL, '\x93871a7517247cce8a490df017bd0f46f4e8fdccc85681020b86e14c68c99b87', NULL, '\x7b226964223a20312c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2adc6-f180-77eb-825d-499191c2f197', '2026-12-25 15:17:06.048+00', 1, 48, 'suspect', 'invoice.paid', 'invoice-2', '01a2adc6-f180-76f5-a2e4-270d4e404726', NULL, NULL, '{order-2}', NULL, '\xc06d17ea47d10b6be009e62f85992d48aef3d2eacf338ebb1cae3446683c2470', NULL, '\x7b226964223a20322c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2adc6-f193-7443-9064-09433abd2bad', '2026-12-25 15:17:06.067+00', 1, 48, 'rejecting', 'invoice.paid', 'invoice-3', '01a2adc6-f193-7346-976b-b730e52a2fc8', NULL, NULL, '{order-3}', NULL, '\xa13c8c8fda408b4379bb2f7263c3b600b516c46ebfc13b7bf6ba3551bd0b997e', NULL, '\x7b226964223a20332c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2adc6-f1a3-7665-a07b-1c99f78a239a', '2026-12-25 15:17:06.083+00', 1, 48, 'disabled', 'invoice.paid', 'invoice-4', '01a2adc6-f1a3-7562-a131-b4bd5a48c04b', NULL, NULL, '{order-4}', NULL, '\x05f8f52cbc499efbfd2d328fe0f947965242d67e87362ce9daf5f8b69c5e17dd', NULL, '\x7b226964223a20342c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2adc6-f1ac-76b4-8d90-491386fc490f', '2026-12-25 15:17:06.092+00', 1, 48, 'paused', 'invoice.paid', 'invoice-5', '01a2adc6-f1ac-758f-ae34-a3536b71e8e6', NULL, NULL, '{order-5}', NULL, '\x6c4740492b6b75cf2e5f468fcca535147a431e7245e91df0035bc8597f4d6c6c', NULL, '\x7b226964223a20352c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2adc6-f1b3-732b-a97d-28cef6dad319', '2026-12-25 15:17:06.099+00', 1, 48, 'paused', 'invoice.paid', 'invoice-6', '01a2adc6-f1b3-7293-af54-de926687ea63', NULL, NULL, '{order-6}', NULL, '\x5cf0bee00dbf0389382f20c1420458b8a59797af08d6df88800218410a9ab00b', NULL, '\x7b226964223a20362c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2adc6-f1b9-715f-95e7-0668e8f42d43', '2026-12-25 15:17:06.105+00', 1, 48, 'paused', 'invoice.paid', 'invoice-7', '01a2adc6-f1b9-7028-ab0b-aaebea5dabae', NULL, NULL, '{order-7}', NULL, '\xdf885e63d8036fc2a9b6145d164338c31a3c9d951f2ed95a72a76e1fc2c82aeb', NULL, '\x7b226964223a20372c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d'),
	('01a2adc6-f1c1-7907-afd4-acaca4b873b0', '2026-12-25 15:17:06.113+00', 1, 48, 'retrying', 'invoice.paid', 'invoice-8', '01a2adc6-f1c1-7862-b1cf-8f4082660476', NULL, NULL, '{order-8}', NULL, '\x4f47233f3856d8d775ea5de550a3adb4fc510699abc6c68a6de9936c81b666a1', NULL, '\x7b226964223a20382c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d');


INSERT INTO postrider.lanes (endpoint_id, state, job_id, node_id, version, empty_at, revision, resets, wake_at, closed_until, interrupted_at, held_until, probe_at, failing_since, catching_up, pace) VALUES
	('01a2adc6-f148-75fd-b7b8-35bb9f6045b9', 'running', 1, '01a2adc6-f03a-71b6-bcb0-79136f40b1a4', 2, 0, 1, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{"window": 5, "last_slot": "2026-12-25T15:17:06.02807685Z"}'),
	('01a2adc6-f17d-7dba-97dc-cafae97817a4', 'running', 2, '01a2adc6-f03a-71b6-bcb0-79136f40b1a4', 1, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{}'),
	('01a2adc6-f190-7e4d-b7f8-c6b4e5325f87', 'running', 3, '01a2adc6-f03a-71b6-bcb0-79136f40b1a4', 1, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '2026-12-25 15:17:06.07268+00', false, '{}'),
	('01a2adc6-f1a1-716c-ab9a-aa433aa6f034', 'asleep', NULL, NULL, 0, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{}'),
	('01a2adc6-f1aa-73a1-b1c0-9222e6de9c57', 'asleep', NULL, NULL, 3, 1, 0, 0, '9999-01-01 00:00:00+00', '9999-01-01 00:00:00+00', NULL, NULL, NULL, NULL, false, '{}'),
	('01a2adc6-f1bf-74f5-a43d-9c11f7141319', 'running', 4, '01a2adc6-f03a-71b6-bcb0-79136f40b1a4', 1, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '2026-12-25 15:17:06.11628+00', false, '{"failed": ["dlv_01a2adc6f1c17e5f893a874efc6e4976"], "failures": 1}');


INSERT INTO postrider.limits (only_row, max_payload) VALUES
	(true, 1048576);


INSERT INTO postrider.migrations (id, version_id, is_applied, tstamp) VALUES
	(1, 0, true, '2026-12-25 15:17:05.655707'),
	(2, 1, true, '2026-12-25 15:17:05.658913'),
	(3, 2, true, '2026-12-25 15:17:05.681778'),
	(4, 3, true, '2026-12-25 15:17:05.691939'),
	(5, 4, true, '2026-12-25 15:17:05.69858'),
	(6, 5, true, '2026-12-25 15:17:05.700246');


INSERT INTO postrider.nodes (id, expires_at) VALUES
	('01a2adc6-f03a-71b6-bcb0-79136f40b1a4', '2026-12-25 15:17:15.741604+00');


INSERT INTO postrider.river_job (id, state, attempt, max_attempts, attempted_at, created_at, finalized_at, scheduled_at, priority, args, attempted_by, errors, kind, metadata, queue, tags, unique_key, unique_states) VALUES
	(1, 'running', 1, 1, '2026-12-25 15:17:06.018774+00', '2026-12-25 15:17:06.009941+00', NULL, '2026-12-25 15:17:06.009941+00', 1, '{"endpoint_id": "ep_01a2adc6f14875fdb7b835bb9f6045b9"}', '{node_2026_12_25T15_17_05_721955}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(2, 'running', 1, 1, '2026-12-25 15:17:06.0541+00', '2026-12-25 15:17:06.052195+00', NULL, '2026-12-25 15:17:06.052195+00', 1, '{"endpoint_id": "ep_01a2adc6f17d7dba97dccafae97817a4"}', '{node_2026_12_25T15_17_05_721955}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(3, 'running', 1, 1, '2026-12-25 15:17:06.069791+00', '2026-12-25 15:17:06.068587+00', NULL, '2026-12-25 15:17:06.068587+00', 1, '{"endpoint_id": "ep_01a2adc6f1907e4db7f8c6b4e5325f87"}', '{node_2026_12_25T15_17_05_721955}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(4, 'running', 1, 1, '2026-12-25 15:17:06.095141+00', '2026-12-25 15:17:06.093761+00', NULL, '2026-12-25 15:17:06.093761+00', 1, '{"endpoint_id": "ep_01a2adc6f1aa73a1b1c09222e6de9c57"}', '{node_2026_12_25T15_17_05_721955}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL);


INSERT INTO postrider.river_leader (elected_at, expires_at, leader_id, name) VALUES
	('2026-12-25 15:17:05.733546+00', '2026-12-25 15:17:20.733546+00', 'node_2026_12_25T15_17_05_721955', 'default');


INSERT INTO postrider.river_migration (line, version, created_at) VALUES
	('main', 1, '2026-12-25 15:17:05.624185+00'),
	('main', 2, '2026-12-25 15:17:05.627974+00'),
	('main', 3, '2026-12-25 15:17:05.635397+00'),
	('main', 4, '2026-12-25 15:17:05.6365+00'),
	('main', 5, '2026-12-25 15:17:05.639704+00'),
	('main', 6, '2026-12-25 15:17:05.646514+00'),
	('main', 7, '2026-12-25 15:17:05.648376+00'),
	('main', 8, '2026-12-25 15:17:05.653176+00');


INSERT INTO postrider.river_queue (name, created_at, metadata, paused_at, updated_at) VALUES
	('lanes', '2026-12-25 15:17:05.739421+00', '{}', NULL, '2026-12-25 15:17:05.739421+00'),
	('chores', '2026-12-25 15:17:05.740521+00', '{}', NULL, '2026-12-25 15:17:05.740521+00');


INSERT INTO postrider.routing (only_row, revision) VALUES
	(true, 1798211826111034);


INSERT INTO postrider.users (id, name, role, password_hash, created_at) VALUES
	('01a2adc6-f0bb-7bd7-937a-c1817fb292ab', 'admin', 'admin', '$argon2id$v=19$m=19456,t=2,p=1$VE9RSTdOSTVXQlZXSk5EU0JUSFhBMldaS1c$CYnUr/qoC+qmIDZN8pPZVZshw7NfEJZ+4C5Vi4IPBTM', '2026-12-25 15:17:05.851+00'),
	('01a2adc6-f130-727b-b617-2f27d197bfdb', 'operator@example.com', 'admin', '$argon2id$v=19$m=19456,t=2,p=1$VVNaU0hITldIVkRWNUNXNEJMUkdVTVFQQlM$+64/BPqIq5ekY4H8VfuOj2eFUYRrwTTIKthHzXoYw+0', '2026-12-25 15:17:05.968+00');


SELECT pg_catalog.setval('postrider.delivery_order', 8, true);


SELECT pg_catalog.setval('postrider.migrations_id_seq', 6, true);


SELECT pg_catalog.setval('postrider.outbox_id_seq', 1, false);


SELECT pg_catalog.setval('postrider.river_job_id_seq', 4, true);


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


ALTER TABLE ONLY postrider.routing
    ADD CONSTRAINT routing_pkey PRIMARY KEY (only_row);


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


CREATE CONSTRAINT TRIGGER routing_after_change AFTER INSERT OR DELETE OR UPDATE ON postrider.endpoints DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION postrider.note_routing_change();


ALTER TABLE ONLY postrider.sign_ins
    ADD CONSTRAINT sign_ins_user_id_fkey FOREIGN KEY (user_id) REFERENCES postrider.users(id);


REVOKE ALL ON FUNCTION postrider.check_name(field text, value text, required boolean) FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.note_backlog_change() FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.note_routing_change() FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.publish(tenant text, type text, payload text, idempotency_key text, tags text[], correlation_id text) FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.river_job_state_in_bitmask(bitmask bit, state postrider.river_job_state) FROM PUBLIC;


