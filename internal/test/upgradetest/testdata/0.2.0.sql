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
    -- These are U+0000 to U+001F, U+007F to U+009F, U+2028 and U+2029. They are sought
    -- as bytes of UTF-8, because a database in SQL_ASCII knows no characters.
    ELSIF encode(convert_to(value, 'UTF8'), 'hex') ~ '^(?:..)*(?:[01].|7f|c2[89].|e280a[89])' THEN
        RAISE invalid_parameter_value USING MESSAGE = field || ' holds a control character or line break: remove it';
    END IF;
END $$;


CREATE FUNCTION postrider.check_times(of_tenant text, key text, deliver_at timestamp with time zone, expires_at timestamp with time zone) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    -- Outside of this lie the infinities, and what programs write for a time that was never set.
    real_times tstzrange := '[1970-01-01 00:00:01+00, 10000-01-01 00:00:00+00)';
    unreal text := CASE
        WHEN NOT real_times @> deliver_at THEN 'deliver_at is ' || deliver_at
        WHEN NOT real_times @> expires_at THEN 'expires_at is ' || expires_at END;
    send_at timestamptz := greatest(now(), deliver_at);
    fault text := CASE
        WHEN send_at > now() + interval '1 year' THEN 'deliver_at is more than a year ahead'
        WHEN expires_at <= send_at THEN 'expires_at is not after the time of sending, so the event could never go'
        WHEN expires_at > send_at + interval '1 year' THEN 'expires_at is more than a year after the time of sending: leave it out for no expiry' END;
BEGIN
    IF unreal IS NOT NULL THEN
        RAISE invalid_parameter_value USING MESSAGE = unreal || ', which is no real time: give one, or NULL';
    ELSIF fault IS NULL THEN
        RETURN;
    END IF;
    -- The repeat of an event is a duplicate, even if its expiry has passed since, and even if the first is still in the outbox.
    IF NOT EXISTS (SELECT FROM postrider.events WHERE idempotency_key = key COLLATE "C" AND tenant = of_tenant COLLATE "C")
        AND NOT EXISTS (SELECT FROM postrider.outbox WHERE tenant = of_tenant COLLATE "C" AND btrim(idempotency_key, ' ') = key COLLATE "C") THEN
        RAISE invalid_parameter_value USING MESSAGE = fault;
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


CREATE FUNCTION postrider.note_contacts() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    WITH removed AS (
        UPDATE postrider.mail_recipients SET removed_at = now()
        WHERE tenant = NEW.id AND removed_at IS NULL AND lower(address) NOT IN (SELECT lower(unnest(NEW.contacts)))
        RETURNING id)
    DELETE FROM postrider.mail_topics WHERE recipient_id IN (SELECT id FROM removed);

    INSERT INTO postrider.mail_recipients AS known (tenant, address)
    SELECT DISTINCT ON (lower(address)) NEW.id, address FROM unnest(NEW.contacts) AS address
    ON CONFLICT (tenant, lower(address)) DO UPDATE SET address = excluded.address, since = now(), refused = false, removed_at = NULL
    WHERE known.removed_at IS NOT NULL;
    RETURN NULL;
END $$;


CREATE FUNCTION postrider.note_endpoint_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF NEW.state = 'disabled' AND OLD.state IS DISTINCT FROM 'disabled' THEN
        NEW.disabled_at := now();
    ELSIF OLD.state = 'disabled' AND NEW.state IN ('active', 'paused') THEN
        NEW.disabled_at := NULL;
        NEW.skipped_kept_from := NULL;
        NEW.subscribed_at := now(); -- events may have passed it over, so a recovery must look up to here
    END IF;
    IF NEW.state = 'deleted' OR (OLD.filter, OLD.event_types) IS DISTINCT FROM (NEW.filter, NEW.event_types) THEN
        NEW.filter_failing_since := NULL;
        NEW.filter_failed_type := NULL;
        NEW.filter_failures := 0;
    END IF;
    RETURN NEW;
END $$;


CREATE FUNCTION postrider.note_late_arrival() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO postrider.run_results
    SELECT runs.id, result FROM postrider.recalled_events JOIN postrider.runs ON runs.id = run_id, unnest('{delivered, withdrawn}'::text[]) AS result
    WHERE event_id = OLD.event_id AND event_id <= last_event AND (recalled_at <= OLD.reinstated_at) IS NOT TRUE
        AND CASE result WHEN 'withdrawn' THEN runs.id = OLD.run_id ELSE NOT EXISTS (
            SELECT FROM postrider.attempts WHERE delivery_id = OLD.id AND number <= OLD.attempt_count
                AND cause IS NULL AND coalesce(status_code, 200) BETWEEN 200 AND 299) END;
    RETURN NULL;
END $$;


CREATE FUNCTION postrider.note_pause_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE postrider.pause_revision SET revision = revision + 1;
    RETURN NULL;
END $$;


CREATE FUNCTION postrider.note_restriction_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF coalesce(OLD.restricted, false) <> coalesce(NEW.restricted, false) THEN
        UPDATE postrider.routing SET revision = greatest(revision + 1, extract(epoch FROM now()) * 1000000),
            restrictions_at = greatest(restrictions_at + interval '1 microsecond', clock_timestamp());
    END IF;
    RETURN NULL;
END $$;


CREATE FUNCTION postrider.note_routing_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF TG_OP <> 'UPDATE' OR (OLD.tenant, OLD.state, OLD.event_types, OLD.customer_types, OLD.channels, OLD.filter)
        IS DISTINCT FROM (NEW.tenant, NEW.state, NEW.event_types, NEW.customer_types, NEW.channels, NEW.filter) THEN
        UPDATE postrider.routing SET revision = greatest(revision + 1, extract(epoch FROM now()) * 1000000);
    END IF;
    RETURN NULL;
END $$;


CREATE FUNCTION postrider.note_run_result() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO postrider.run_results VALUES (OLD.run_id,
        CASE WHEN NEW.run_id = OLD.run_id AND NEW.status IN ('delivered', 'dead') THEN NEW.status ELSE 'withdrawn' END);
    RETURN NULL;
END $$;


CREATE FUNCTION postrider.note_tenant() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM postrider.tenants WHERE id = NEW.tenant COLLATE "C") THEN
        INSERT INTO postrider.tenants (id, first_use) VALUES (NEW.tenant, NEW.id) ON CONFLICT (id) DO NOTHING;
    END IF;
    RETURN NULL;
END $$;


CREATE FUNCTION postrider.pass_key_on() RETURNS trigger
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET jit TO 'off'
    AS $$
DECLARE
    leavers uuid[] := ARRAY(
        SELECT id FROM old_rows WHERE ordering_key IS NOT NULL
            AND (status IN ('dead', 'skipped') OR status = 'pending' AND waits_for IS DISTINCT FROM 'key'));
BEGIN
    IF leavers <> '{}' AND TG_OP = 'UPDATE' THEN
        leavers := ARRAY(
            SELECT id FROM (
                SELECT id, status, seq, erased FROM old_rows WHERE id = ANY (leavers)
                EXCEPT SELECT id, status, seq, erased FROM changed_rows) AS moved);
    END IF;
    IF leavers <> '{}' THEN
        UPDATE postrider.deliveries SET waits_for = NULL WHERE id = ANY (ARRAY(
            SELECT follower.id FROM (SELECT DISTINCT endpoint_id, ordering_key FROM old_rows WHERE id = ANY (leavers)) AS freed, LATERAL (
                SELECT id FROM postrider.deliveries
                WHERE endpoint_id = freed.endpoint_id AND ordering_key = freed.ordering_key AND status = 'pending'
                    AND coalesce(waits_for, '') = 'key' -- so written, it cannot draw the planner to another index
                    AND (SELECT order_by_key FROM postrider.endpoints WHERE id = freed.endpoint_id)
                ORDER BY seq LIMIT 1 FOR NO KEY UPDATE) AS follower));
    END IF;
    RETURN NULL;
END $$;


CREATE FUNCTION postrider.publish(tenant text, type text, payload text, idempotency_key text, tags text[] DEFAULT NULL::text[], correlation_id text DEFAULT NULL::text, ordering_key text DEFAULT NULL::text, deliver_at timestamp with time zone DEFAULT NULL::timestamp with time zone, expires_at timestamp with time zone DEFAULT NULL::timestamp with time zone, channels text[] DEFAULT NULL::text[]) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
DECLARE
    max_payload integer := (SELECT limits.max_payload FROM postrider.limits);
BEGIN
    PERFORM postrider.check_name('tenant', tenant, true), postrider.check_name('type', type, true),
        postrider.check_name('idempotency_key', idempotency_key, true), postrider.check_name('correlation_id', correlation_id, false),
        postrider.check_name('ordering_key', ordering_key, false);
    PERFORM postrider.check_name('a tag', tag, false) FROM unnest(tags) AS tag;
    IF btrim(tenant, ' ') = '_system' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'tenant "_system" is reserved for Postrider''s own alerts: use another';
    ELSIF btrim(tenant, ' ') = '*' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'tenant "*" is no wildcard: name one tenant, and publish once for each';
    ELSIF cardinality(tags) > 20 THEN
        RAISE invalid_parameter_value USING MESSAGE = format('tags has %s entries, and the limit is 20', cardinality(tags));
    ELSIF payload IS NULL OR btrim(payload, E' \t\r\n') IN ('', 'null') THEN
        RAISE invalid_parameter_value USING MESSAGE = 'payload is required: give the JSON that subscribers receive';
    ELSIF octet_length(payload) > max_payload THEN
        RAISE program_limit_exceeded USING MESSAGE = format('payload is %s bytes, and the limit is %s', octet_length(payload), max_payload);
    END IF;
    IF deliver_at IS NOT NULL OR expires_at IS NOT NULL THEN
        PERFORM postrider.check_times(btrim(tenant, ' '), btrim(idempotency_key, ' '), deliver_at, expires_at);
    END IF;
    IF channels IS NOT NULL THEN
        channels := ARRAY(SELECT unnest(channels));
        PERFORM postrider.check_name('a channel''s name', channel, true) FROM unnest(channels) AS channel;
        IF cardinality(channels) > 10 THEN
            RAISE invalid_parameter_value USING MESSAGE = format('channels has %s entries, and the limit is 10', cardinality(channels));
        ELSIF array_to_string(channels, '') LIKE '%,%' THEN
            RAISE invalid_parameter_value USING MESSAGE = 'channels has a name with a comma: give each channel an entry of its own';
        END IF;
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

    INSERT INTO postrider.outbox (tenant, type, idempotency_key, correlation_id, ordering_key, deliver_at, expires_at, channels, tags, payload)
    VALUES (btrim(tenant, ' '), type, idempotency_key, correlation_id, ordering_key, deliver_at, expires_at, channels,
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


CREATE FUNCTION postrider.stamp_job() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF NEW.state = 'available' THEN
        NEW.scheduled_at := now();
    END IF;
    RETURN NEW;
END $$;


CREATE FUNCTION postrider.stamp_tenant() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    NEW.updated_at := greatest(now(), OLD.updated_at + interval '1 microsecond');
    RETURN NEW;
END $$;


CREATE FUNCTION postrider.time_paused(of_tenant text, of_type text, since timestamp with time zone) RETURNS interval
    LANGUAGE plpgsql STABLE STRICT
    AS $$
BEGIN
    RETURN (
        SELECT make_interval(secs => coalesce(sum(extract(epoch FROM upper(span) - lower(span))), 0))
        FROM unnest((
            SELECT range_agg(tstzrange(least(greatest(created_at, since), ended_at), ended_at)) FROM postrider.pauses
            WHERE coalesce(tenant, '') IN ('', of_tenant COLLATE "C") AND coalesce(ended_at, 'infinity') > since AND ended_at IS NOT NULL
                AND of_tenant <> '_system' AND postrider.type_matches(of_type COLLATE "C", type))) AS span);
END $$;


CREATE FUNCTION postrider.type_matches(type text, pattern text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT type = pattern OR right(pattern, 1) = '*' AND starts_with(type, left(pattern, -1))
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
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone,
    last_used_at timestamp with time zone
);


CREATE TABLE postrider.attempts (
    delivery_id uuid NOT NULL,
    started_at timestamp with time zone NOT NULL,
    number integer NOT NULL,
    duration_ms integer NOT NULL,
    status_code smallint,
    maybe_received boolean NOT NULL,
    url text,
    cause text,
    error text,
    requested_by text,
    response_headers json,
    response_body bytea,
    url_version integer,
    shape_id bigint,
    answer_erased boolean,
    date_offset smallint,
    common_id uuid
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


CREATE TABLE postrider.backfills (
    name text NOT NULL,
    "position" uuid DEFAULT '00000000-0000-0000-0000-000000000000'::uuid NOT NULL
);


CREATE TABLE postrider.backlog_changes (
    endpoint_ids uuid[] NOT NULL,
    changes integer[] NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');
ALTER TABLE ONLY postrider.backlog_changes ALTER COLUMN endpoint_ids SET STORAGE MAIN;
ALTER TABLE ONLY postrider.backlog_changes ALTER COLUMN endpoint_ids SET COMPRESSION lz4;
ALTER TABLE ONLY postrider.backlog_changes ALTER COLUMN changes SET STORAGE MAIN;
ALTER TABLE ONLY postrider.backlog_changes ALTER COLUMN changes SET COMPRESSION lz4;

ALTER TABLE ONLY postrider.backlog_changes REPLICA IDENTITY FULL;


CREATE TABLE postrider.backlogs (
    endpoint_id uuid NOT NULL,
    pending bigint NOT NULL
)
WITH (fillfactor='50', autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000');


CREATE TABLE postrider.common_parts (
    endpoint_id uuid NOT NULL,
    id uuid NOT NULL,
    used_at timestamp with time zone NOT NULL,
    url text NOT NULL,
    headers json NOT NULL
);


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
    not_before timestamp with time zone,
    pending_since timestamp with time zone,
    ordering_key text COLLATE pg_catalog."C",
    deliver_at timestamp with time zone,
    expires_at timestamp with time zone,
    waits_for text,
    idle_since timestamp with time zone,
    reinstated_at timestamp with time zone,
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
    paused_by_customer boolean DEFAULT false NOT NULL,
    disabled_at timestamp with time zone,
    skipped_kept_from timestamp with time zone,
    filter_failing_since timestamp with time zone,
    filter_failed_type text,
    filter_failures integer DEFAULT 0 NOT NULL,
    order_by_key boolean DEFAULT false NOT NULL,
    hold_on_dead boolean DEFAULT false NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    channels text[] DEFAULT '{}'::text[] NOT NULL,
    customer_types text[] DEFAULT '{}'::text[] NOT NULL,
    signatures text[] DEFAULT '{v1}'::text[] NOT NULL,
    svix_headers boolean DEFAULT false NOT NULL,
    format text DEFAULT 'raw'::text NOT NULL,
    transform text,
    content_type text,
    pull boolean DEFAULT false NOT NULL,
    certificate_expires_at timestamp with time zone,
    imported_id text COLLATE pg_catalog."C",
    CONSTRAINT endpoints_state_check CHECK ((state = ANY (ARRAY['active'::text, 'paused'::text, 'disabled'::text, 'deleted'::text])))
);


CREATE TABLE postrider.event_types (
    id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    description text NOT NULL,
    schema bytea,
    example bytea,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    restricted boolean DEFAULT false NOT NULL,
    deprecated boolean DEFAULT false NOT NULL,
    archived boolean DEFAULT false NOT NULL,
    schema_advisory boolean DEFAULT false NOT NULL,
    schema_versions bytea
);


CREATE TABLE postrider.events (
    id uuid NOT NULL,
    created_at timestamp with time zone NOT NULL,
    delivery_count integer NOT NULL,
    payload_size integer NOT NULL,
    tenant text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    idempotency_key text NOT NULL COLLATE pg_catalog."C",
    correlation_id text COLLATE pg_catalog."C",
    copy_of uuid,
    only_endpoint uuid,
    tags text[],
    passed_over jsonb,
    payload_sha256 bytea,
    traceparent text,
    payload bytea,
    ordering_key text COLLATE pg_catalog."C",
    deliver_at timestamp with time zone,
    expires_at timestamp with time zone,
    written_at timestamp with time zone,
    channels text[],
    request_key text,
    payload_removed_at timestamp with time zone
)
WITH (autovacuum_vacuum_scale_factor='0.05', autovacuum_vacuum_insert_scale_factor='0.05');
ALTER TABLE ONLY postrider.events ALTER COLUMN payload SET COMPRESSION lz4;


CREATE VIEW postrider.granted_types AS
 SELECT endpoints.id AS endpoint_id,
    endpoints.tenant,
    entry.entry AS name
   FROM postrider.endpoints,
    LATERAL unnest(endpoints.event_types) entry(entry)
  WHERE ((endpoints.state <> 'deleted'::text) AND (entry.entry <> ALL (endpoints.customer_types)));


CREATE TABLE postrider.kept_payloads (
    event_id uuid NOT NULL,
    finished_at timestamp with time zone NOT NULL
);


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
    aside_under bigint,
    pull boolean DEFAULT false NOT NULL,
    pulled_at timestamp with time zone,
    CONSTRAINT lanes_state_check CHECK ((state = ANY (ARRAY['asleep'::text, 'queued'::text, 'running'::text])))
)
WITH (fillfactor='50', autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000');


CREATE TABLE postrider.limits (
    only_row boolean DEFAULT true NOT NULL,
    max_payload integer NOT NULL,
    CONSTRAINT limits_only_row_check CHECK (only_row)
);


CREATE TABLE postrider.mail_invitations (
    id uuid NOT NULL,
    tenant text NOT NULL COLLATE pg_catalog."C",
    address text NOT NULL,
    mailbox text NOT NULL,
    token_hash bytea NOT NULL,
    state text DEFAULT 'open'::text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    keep_until timestamp with time zone NOT NULL,
    CONSTRAINT mail_invitations_state_check CHECK ((state = ANY (ARRAY['open'::text, 'confirmed'::text, 'withdrawn'::text, 'declined'::text])))
);


CREATE TABLE postrider.mail_messages (
    id uuid NOT NULL,
    tenant text NOT NULL COLLATE pg_catalog."C",
    recipient_id uuid,
    address text NOT NULL,
    content jsonb,
    waiting boolean DEFAULT true NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);


CREATE TABLE postrider.mail_recipients (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    tenant text NOT NULL COLLATE pg_catalog."C",
    address text NOT NULL,
    stop_token uuid DEFAULT gen_random_uuid() NOT NULL,
    since timestamp with time zone DEFAULT now() NOT NULL,
    next_at timestamp with time zone DEFAULT now() NOT NULL,
    refused boolean DEFAULT false NOT NULL,
    removed_at timestamp with time zone
);


CREATE TABLE postrider.mail_topics (
    recipient_id uuid NOT NULL,
    endpoint_id uuid NOT NULL,
    tenant text NOT NULL COLLATE pg_catalog."C",
    told text DEFAULT 'working'::text NOT NULL,
    dead_seen timestamp with time zone,
    dead_told timestamp with time zone,
    dead_next_at timestamp with time zone DEFAULT now() NOT NULL,
    spent_until timestamp with time zone DEFAULT now() NOT NULL,
    certificate_told timestamp with time zone,
    CONSTRAINT mail_topics_told_check CHECK ((told = ANY (ARRAY['working'::text, 'failing'::text, 'disabled'::text])))
);


CREATE TABLE postrider.mail_watch (
    tenant text NOT NULL COLLATE pg_catalog."C",
    seen_until timestamp with time zone NOT NULL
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
    payload bytea NOT NULL,
    ordering_key text,
    deliver_at timestamp with time zone,
    expires_at timestamp with time zone,
    channels text[],
    written_at timestamp with time zone DEFAULT now() NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');


CREATE UNLOGGED TABLE postrider.outbox_claims (
    tenant text NOT NULL COLLATE pg_catalog."C",
    mover uuid NOT NULL,
    since timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='1000', vacuum_truncate='false');


CREATE TABLE postrider.outbox_flush (
    only_row boolean DEFAULT true NOT NULL,
    up_to bigint NOT NULL,
    CONSTRAINT outbox_flush_only_row_check CHECK (only_row)
);


ALTER TABLE postrider.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME postrider.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE postrider.pause_revision (
    only_row boolean DEFAULT true NOT NULL,
    revision bigint NOT NULL,
    CONSTRAINT pause_revision_only_row_check CHECK (only_row)
);


CREATE TABLE postrider.pauses (
    id uuid NOT NULL,
    tenant text COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    note text,
    created_by text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone
);


CREATE TABLE postrider.payload_walk (
    only_row boolean DEFAULT true NOT NULL,
    settled uuid DEFAULT '00000000-0000-0000-0000-000000000000'::uuid NOT NULL,
    front uuid DEFAULT '00000000-0000-0000-0000-000000000000'::uuid NOT NULL,
    lap uuid DEFAULT '00000000-0000-0000-0000-000000000000'::uuid NOT NULL,
    CONSTRAINT payload_walk_only_row_check CHECK (only_row)
);


CREATE TABLE postrider.portal_links (
    id uuid NOT NULL,
    sha256 bytea NOT NULL,
    tenant text NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    key_id uuid,
    admin_key_mark bytea,
    read_only boolean DEFAULT false NOT NULL,
    user_name text DEFAULT ''::text NOT NULL,
    return_url text DEFAULT ''::text NOT NULL,
    revoked boolean DEFAULT false NOT NULL
);


CREATE TABLE postrider.pull_leases (
    delivery_id uuid NOT NULL,
    endpoint_id uuid NOT NULL,
    started_at timestamp with time zone NOT NULL,
    ends_at timestamp with time zone NOT NULL,
    shape_id bigint NOT NULL,
    generation integer NOT NULL,
    requested_by text
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');


CREATE TABLE postrider.recalled_events (
    event_id uuid NOT NULL,
    run_id uuid NOT NULL,
    recalled_at timestamp with time zone NOT NULL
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
    payload bytea NOT NULL,
    ordering_key text,
    deliver_at timestamp with time zone,
    expires_at timestamp with time zone,
    channels text[],
    written_at timestamp with time zone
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
    restrictions_at timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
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


CREATE TABLE postrider.run_groups (
    run_id uuid NOT NULL,
    endpoint_id uuid NOT NULL,
    status text NOT NULL,
    cause text
);

ALTER TABLE ONLY postrider.run_groups REPLICA IDENTITY FULL;


CREATE TABLE postrider.run_results (
    run_id uuid NOT NULL,
    result text NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');

ALTER TABLE ONLY postrider.run_results REPLICA IDENTITY FULL;


CREATE TABLE postrider.run_tenants (
    tenant text NOT NULL COLLATE pg_catalog."C",
    run_id uuid NOT NULL
);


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
    waiting_since timestamp with time zone,
    delivered bigint DEFAULT 0 NOT NULL,
    dead bigint DEFAULT 0 NOT NULL,
    withdrawn bigint DEFAULT 0 NOT NULL,
    parks boolean DEFAULT false NOT NULL,
    paused_endpoint boolean DEFAULT false NOT NULL,
    events bigint DEFAULT 0 NOT NULL,
    already_delivered bigint DEFAULT 0 NOT NULL,
    last_event uuid,
    reinstates timestamp with time zone,
    CONSTRAINT runs_kind_check CHECK ((kind = ANY (ARRAY['resend'::text, 'recover'::text, 'discard'::text, 'recall'::text, 'erase'::text]))),
    CONSTRAINT runs_state_check CHECK ((state = ANY (ARRAY['running'::text, 'done'::text, 'cancelled'::text])))
);


CREATE TABLE postrider.shapes (
    id bigint NOT NULL,
    endpoint_id uuid NOT NULL,
    format text NOT NULL,
    transform text NOT NULL,
    content_type text NOT NULL
);


ALTER TABLE postrider.shapes ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME postrider.shapes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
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


CREATE TABLE postrider.stats (
    tenant text NOT NULL COLLATE pg_catalog."C",
    day timestamp with time zone NOT NULL,
    endpoint_id uuid NOT NULL,
    counts bytea NOT NULL
)
WITH (fillfactor='80');


CREATE TABLE postrider.stats_changes (
    at timestamp with time zone DEFAULT now() NOT NULL,
    tenants text[] NOT NULL,
    endpoints uuid[] NOT NULL,
    facts integer[] NOT NULL,
    answer_ms integer[] NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');
ALTER TABLE ONLY postrider.stats_changes ALTER COLUMN tenants SET STORAGE MAIN;
ALTER TABLE ONLY postrider.stats_changes ALTER COLUMN tenants SET COMPRESSION lz4;
ALTER TABLE ONLY postrider.stats_changes ALTER COLUMN endpoints SET STORAGE MAIN;
ALTER TABLE ONLY postrider.stats_changes ALTER COLUMN endpoints SET COMPRESSION lz4;
ALTER TABLE ONLY postrider.stats_changes ALTER COLUMN facts SET STORAGE MAIN;
ALTER TABLE ONLY postrider.stats_changes ALTER COLUMN facts SET COMPRESSION lz4;
ALTER TABLE ONLY postrider.stats_changes ALTER COLUMN answer_ms SET STORAGE MAIN;
ALTER TABLE ONLY postrider.stats_changes ALTER COLUMN answer_ms SET COMPRESSION lz4;

ALTER TABLE ONLY postrider.stats_changes REPLICA IDENTITY FULL;


CREATE TABLE postrider.stats_start (
    only_row boolean DEFAULT true NOT NULL,
    at timestamp with time zone NOT NULL,
    CONSTRAINT stats_start_only_row_check CHECK (only_row)
);


CREATE TABLE postrider.submissions (
    id bytea NOT NULL,
    state text NOT NULL,
    sent_at timestamp with time zone DEFAULT now() NOT NULL,
    result bytea,
    result_until timestamp with time zone,
    tenant text COLLATE pg_catalog."C",
    CONSTRAINT submissions_state_check CHECK ((state = ANY (ARRAY['acting'::text, 'done'::text, 'uncertain'::text])))
);


CREATE TABLE postrider.tenants (
    id text NOT NULL COLLATE pg_catalog."C",
    first_use uuid DEFAULT (((lpad(to_hex(((EXTRACT(epoch FROM clock_timestamp()) * (1000)::numeric))::bigint), 12, '0'::text) || '7'::text) || "right"(replace((gen_random_uuid())::text, '-'::text, ''::text), 19)))::uuid NOT NULL,
    name text DEFAULT ''::text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    contacts text[] DEFAULT '{}'::text[] NOT NULL,
    endpoint_defaults jsonb DEFAULT '{}'::jsonb NOT NULL,
    max_backlog bigint,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    app_id text COLLATE pg_catalog."C",
    uid text COLLATE pg_catalog."C",
    closing boolean DEFAULT false NOT NULL,
    CONSTRAINT tenants_max_backlog_check CHECK ((max_backlog > 0))
);


CREATE TABLE postrider.user_names (
    name text NOT NULL,
    holder uuid
);


CREATE TABLE postrider.users (
    id uuid NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    password_hash text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    issuer text,
    subject text,
    role_group text,
    shut_out boolean DEFAULT false NOT NULL,
    in_no_group boolean DEFAULT false NOT NULL,
    CONSTRAINT users_check CHECK ((((issuer IS NULL) AND (subject IS NULL)) OR ((issuer IS NOT NULL) AND (subject IS NOT NULL) AND (password_hash = ''::text)))),
    CONSTRAINT users_role_check CHECK ((role = ANY (ARRAY['viewer'::text, 'support'::text, 'admin'::text])))
);


CREATE TABLE postrider.withdrawals (
    delivery_id uuid NOT NULL,
    run_id uuid NOT NULL,
    generation integer NOT NULL
);


ALTER TABLE ONLY postrider.river_job ALTER COLUMN id SET DEFAULT nextval('postrider.river_job_id_seq'::regclass);


ALTER TABLE ONLY postrider.river_notification ALTER COLUMN id SET DEFAULT nextval('postrider.river_notification_id_seq'::regclass);


INSERT INTO postrider.activity (minute, writer, delivered, retried, dead) VALUES
	('2026-12-31 04:49:00+00', 7567, 1, 0, 1),
	('2026-12-31 04:49:00+00', 7592, 2, 0, 1),
	('2026-12-31 04:49:00+00', 7598, 6, 0, 1),
	('2026-12-31 04:49:00+00', 7591, 0, 1, 0);


INSERT INTO postrider.api_keys (id, name, sha256, scopes, tenant, created_at, expires_at, last_used_at) VALUES
	('01a2ca6e-d1a1-7e35-a858-3824852cd4d8', 'billing', '\x86a3629e19f3297c66f34823ab8d098d7db95b5ceeef293e552b94289dcc152b', '{publish}', 'healthy', '2026-12-31 04:49:49.985+00', NULL, NULL);


INSERT INTO postrider.attempts (delivery_id, started_at, number, duration_ms, status_code, maybe_received, url, cause, error, requested_by, response_headers, response_body, url_version, shape_id, answer_erased, date_offset, common_id) VALUES
	('01a2ca6e-c896-77ca-ae8a-6d6eae59d304', '2026-12-31 04:49:47.671363+00', 1, 0, 410, false, NULL, 'http_410', NULL, NULL, '{}', NULL, NULL, NULL, NULL, 0, 'f0f97e9d-4695-d995-26b2-e483e0c3290f'),
	('01a2ca6e-c86e-70bf-bec2-8ff2e5b65df0', '2026-12-31 04:49:47.651309+00', 1, 0, 200, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, true, 0, 'f0f97e9d-4695-d995-26b2-e483e0c3290f'),
	('01a2ca6e-d1be-7e50-a449-0fbfd651134b', '2026-12-31 04:49:50.027615+00', 1, 0, 200, false, NULL, NULL, NULL, NULL, '{}', NULL, NULL, NULL, NULL, 0, '9bea2862-48f9-e4a7-2157-c883df7fad34'),
	('01a2ca6e-d1e6-7836-a057-671546713797', '2026-12-31 04:49:50.062871+00', 1, 0, 409, false, NULL, NULL, NULL, NULL, '{}', NULL, NULL, NULL, NULL, 0, 'c35a807f-afc3-f70f-07e6-56824f0532d2'),
	('01a2ca6e-d203-77c8-89c6-9768b2d99721', '2026-12-31 04:49:50.088036+00', 1, 1, 400, false, NULL, 'http_400', NULL, NULL, '{}', '\x756e6b6e6f776e20696e766f6963650a', NULL, NULL, NULL, 0, '64a71d57-9430-93be-2f88-60a68594c338'),
	('01a2ca6e-d27b-72e1-b154-c18ba303d325', '2026-12-31 04:49:50.208175+00', 1, 6, 200, false, NULL, NULL, NULL, NULL, '{}', NULL, NULL, NULL, NULL, 0, '8541bb84-4149-b774-4b66-ce7d0fc501c1'),
	('01a2ca6e-d2c1-7db0-90c0-c02d2f8bbf89', '2026-12-31 04:49:50.281854+00', 1, 0, 200, false, NULL, NULL, NULL, NULL, '{}', NULL, NULL, 1, NULL, 0, 'd2a2fbe9-2a05-34aa-f501-e5c1b61e8200'),
	('01a2ca6e-d305-76ac-971b-3e3be40d2211', '2026-12-31 04:49:50.365095+00', 1, 5, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0233f8ae-465b-559b-ef5b-509ebdda7ba2'),
	('01a2ca6e-d34a-7a24-af37-d9b7a91c93ad', '2026-12-31 04:49:50.416925+00', 1, 0, 400, false, NULL, 'http_400', NULL, NULL, '{}', NULL, NULL, NULL, NULL, 0, '8de5b8e6-c781-5a06-b0b9-f1af3c21acc5'),
	('01a2ca6e-d3ce-73c4-a5c6-5083d36eadf5', '2026-12-31 04:49:50.5473+00', 1, 0, 200, false, NULL, NULL, NULL, NULL, '{}', NULL, NULL, NULL, NULL, 0, '26f9f314-39ce-4df5-e6c4-e32473d43c13'),
	('01a2ca6e-d3e2-720d-b7c5-d7b83089c9b5', '2026-12-31 04:49:50.568153+00', 1, 0, 200, false, NULL, NULL, NULL, NULL, '{}', NULL, NULL, NULL, NULL, 0, 'b7c413bd-82e1-70f9-e9ad-9b0b08020f6a'),
	('01a2ca6e-d3e2-720d-b7c5-d7b83089c9b5', '2026-12-31 04:49:50.615597+00', 2, 0, 200, false, NULL, NULL, NULL, 'key:admin', '{}', NULL, NULL, NULL, NULL, 0, 'b7c413bd-82e1-70f9-e9ad-9b0b08020f6a'),
	('01a2ca6e-dc69-7472-acba-a922bbb2e01b', '2026-12-31 04:49:52.780923+00', 1, 0, 500, false, NULL, 'http_500', NULL, NULL, '{}', NULL, NULL, NULL, NULL, 0, 'ac53ac72-699e-a8b4-2427-fa42b0daf409');


INSERT INTO postrider.audit (id, created_at, actor, action, tenant, subject, detail, note) VALUES
	('01a2ca6e-c84f-79fb-93ca-4db3d04b759a', '2026-12-31 04:49:47.599+00', 'single sign-on', 'user.add', NULL, 'jane@example.com', 'as admin by the group “admins”, for the subject jane of http://localhost:36909/oidc', NULL),
	('01a2ca6e-c865-78ca-b5ae-8429e3373816', '2026-12-31 04:49:47.621+00', 'key:admin', 'endpoint.create', 'mailed', 'ep_01a2ca6ec862785a8094b427be0503d1', 'http://127.0.0.1:44179', NULL),
	('01a2ca6e-c86b-74eb-acf1-995d25ac613e', '2026-12-31 04:49:47.627+00', 'key:admin', 'tenant.edit', 'mailed', 'mailed', 'contacts added (ops@mailed.example)', NULL),
	('01a2ca6e-c89c-7d2c-97d2-a298127ea0eb', '2026-12-31 04:49:47.676+00', 'postrider', 'endpoint.edit', 'mailed', 'ep_01a2ca6ec862785a8094b427be0503d1', 'state from active to disabled (gone)', NULL),
	('01a2ca6e-d120-7ebe-ab30-8da9e1b1cea7', '2026-12-31 04:49:49.856+00', 'command line', 'user.add', NULL, 'admin', 'as admin', NULL),
	('01a2ca6e-d19a-784f-a9d2-948d4ff91002', '2026-12-31 04:49:49.978+00', 'command line', 'user.add', NULL, 'operator@example.com', 'as admin', NULL),
	('01a2ca6e-d1a3-73ca-aa28-be64a81801a9', '2026-12-31 04:49:49.987+00', 'key:admin', 'key.create', 'healthy', 'key_01a2ca6ed1a17e35a8583824852cd4d8', 'billing [publish]', NULL),
	('01a2ca6e-d1a6-7a6b-b316-bd9948ededcc', '2026-12-31 04:49:49.99+00', 'key:admin', 'event_type.put', NULL, 'invoice.paid', NULL, NULL),
	('01a2ca6e-d1af-74a8-ba07-e2f69aa05dd0', '2026-12-31 04:49:49.999+00', 'key:admin', 'endpoint.create', 'healthy', 'ep_01a2ca6ed1ac70eea0d56d893e223000', 'http://hooks:****@127.0.0.1:39365/hooks/healthy?version=****', NULL),
	('01a2ca6e-d1b7-72f7-8d5e-2a7c68ed2be1', '2026-12-31 04:49:50.007+00', 'key:admin', 'endpoint.rotate_secret', 'healthy', 'ep_01a2ca6ed1ac70eea0d56d893e223000', 'with a grace of 24h', NULL),
	('01a2ca6e-d1e2-7a3a-b86e-eac4d169f748', '2026-12-31 04:49:50.05+00', 'key:admin', 'endpoint.create', 'suspect', 'ep_01a2ca6ed1e177c288fe9b2051929a2f', 'http://hooks:****@127.0.0.1:39387/hooks/suspect?version=****', NULL),
	('01a2ca6e-d200-7565-aa1d-43c4e01ab705', '2026-12-31 04:49:50.08+00', 'key:admin', 'endpoint.create', 'rejecting', 'ep_01a2ca6ed1ff73379dbb532aaf994145', 'http://hooks:****@127.0.0.1:37573/hooks/rejecting?version=****', NULL),
	('01a2ca6e-d219-711f-a2c9-a001e0f8e7c6', '2026-12-31 04:49:50.105+00', 'key:admin', 'endpoint.create', 'disabled', 'ep_01a2ca6ed2177e28b9f8309d6250f927', 'http://hooks:****@127.0.0.1:45965/hooks/disabled?version=****', NULL),
	('01a2ca6e-d22f-7ba7-a2ef-4dc4da8f91ca', '2026-12-31 04:49:50.127+00', 'key:admin', 'endpoint.create', 'paused', 'ep_01a2ca6ed22e79c7ba56f0db557c4eb5', 'http://hooks:****@127.0.0.1:39341/hooks/paused?version=****', NULL),
	('01a2ca6e-d26d-769a-a88a-04139bfdf2ba', '2026-12-31 04:49:50.189+00', 'key:admin', 'tenant.edit', 'healthy', 'healthy', 'name, metadata, endpoint_defaults, max_backlog from the default to 5000', NULL),
	('01a2ca6e-d26f-7231-af8b-f5627a2f4c65', '2026-12-31 04:49:50.191+00', 'key:admin', 'event_type.put', NULL, 'audit.logged', 'restricted', NULL),
	('01a2ca6e-d271-786a-bd87-5561cb3a75a3', '2026-12-31 04:49:50.193+00', 'key:admin', 'portal_link.create', 'healthy', 'lnk_01a2ca6ed270750ab619374ffa6fb640', 'for 1h, read-only, to Ann', NULL),
	('01a2ca6e-d277-73fd-a2fd-55484c22945f', '2026-12-31 04:49:50.199+00', 'key:admin', 'endpoint.create', 'bank', 'ep_01a2ca6ed274740ebdbde9b37c91b45a', 'https://127.0.0.1:37357/hooks', NULL),
	('01a2ca6e-d2a2-7411-8564-b23ce27e222a', '2026-12-31 04:49:50.242+00', 'key:admin', 'pause.create', 'bank', 'pau_01a2ca6ed2a171a5a648d0f3688c713a', 'type invoice.*', 'until the upgrade'),
	('01a2ca6e-d2be-78c5-b82b-63840599addf', '2026-12-31 04:49:50.27+00', 'key:admin', 'endpoint.create', 'shaped', 'ep_01a2ca6ed2bc7981a40a44847f7c8220', 'http://hooks:****@127.0.0.1:37233/hooks/shaped?version=****', NULL),
	('01a2ca6e-d2e9-738d-9713-d557408c6379', '2026-12-31 04:49:50.313+00', 'key:admin', 'pause.create', 'shaped', 'pau_01a2ca6ed2e87b53adaf8bc920ae5660', 'type invoice.*', 'until the upgrade'),
	('01a2ca6e-d302-72b8-89e1-7709f4bd8a83', '2026-12-31 04:49:50.338+00', 'key:admin', 'endpoint.create', 'pulling', 'ep_01a2ca6ed301707aac9dc66ffdb54d92', NULL, NULL),
	('01a2ca6e-d347-752d-bc2d-60d66769c0a1', '2026-12-31 04:49:50.407+00', 'key:admin', 'endpoint.create', 'keyed', 'ep_01a2ca6ed346735f96fbf38fcd6f4e0c', 'http://hooks:****@127.0.0.1:45531/hooks/keyed?version=****', NULL),
	('01a2ca6e-d390-77f2-bf56-43cc1a3f9f0d', '2026-12-31 04:49:50.48+00', 'key:admin', 'endpoint.create', 'scheduled', 'ep_01a2ca6ed38f76bbbe956f4a8c761ca0', 'http://hooks:****@127.0.0.1:45701/hooks/scheduled?version=****', NULL),
	('01a2ca6e-d395-75b9-9d9a-ff8c6f3a9606', '2026-12-31 04:49:50.485+00', 'key:admin', 'pause.create', 'scheduled', 'pau_01a2ca6ed3947bf19faa1eab42eec96e', 'type invoice.*', 'until the upgrade'),
	('01a2ca6e-d3c4-7dbd-9f6a-ab60c0e17857', '2026-12-31 04:49:50.532+00', 'key:admin', 'tenant.create', 'moved', 'moved', 'name', NULL),
	('01a2ca6e-d3c8-76da-9640-0515295b031b', '2026-12-31 04:49:50.536+00', 'key:admin', 'endpoint.create', 'moved', 'ep_01a2ca6ed3c67d1984248a426330224b', 'http://127.0.0.1:44433', NULL),
	('01a2ca6e-d3de-7f02-a809-f3486885ecbf', '2026-12-31 04:49:50.558+00', 'key:admin', 'endpoint.create', 'ended', 'ep_01a2ca6ed3dd7d5dab54ba182fd5e64f', 'http://hooks:****@127.0.0.1:37771/hooks/ended?version=****', NULL),
	('01a2ca6e-d404-7683-acaa-cf1baaee6e30', '2026-12-31 04:49:50.596+00', 'key:admin', 'bulk.resend', 'ended', 'rsd_01a2ca6ed3fa772b9bc5bc23308ffb9d', '1 deliveries: status=delivered tenant=ended', NULL),
	('01a2ca6e-d429-7e97-83fa-cf8f4d6cfd3c', '2026-12-31 04:49:50.633+00', 'key:admin', 'pause.create', 'ended', 'pau_01a2ca6ed42973f581ee8837c16e4d68', 'type invoice.*', 'until the upgrade'),
	('01a2ca6e-d436-7393-92dd-4690cd32fe71', '2026-12-31 04:49:50.646+00', 'key:admin', 'bulk.recall', NULL, 'rsd_01a2ca6ed42f7b789464421e12ca5167', '1 events: 1 selected', 'wrong totals'),
	('01a2ca6e-d45a-7168-baa9-9ec671d2da7d', '2026-12-31 04:49:50.682+00', 'key:admin', 'bulk.erase', NULL, 'rsd_01a2ca6ed44f71b89d50943e8bd22c24', '1 events: 1 selected', NULL),
	('01a2ca6e-dc2e-740e-9c83-43760bc4cfb8', '2026-12-31 04:49:52.686+00', 'key:admin', 'pause.end', 'ended', 'pau_01a2ca6ed42973f581ee8837c16e4d68', 'type invoice.*', NULL),
	('01a2ca6e-dc63-727d-8e55-491fb27c3c8c', '2026-12-31 04:49:52.739+00', 'key:admin', 'endpoint.create', 'retrying', 'ep_01a2ca6edc5e7e61a2e19b0c58304801', 'http://hooks:****@127.0.0.1:41301/hooks/retrying?version=****', NULL);


INSERT INTO postrider.backlog_changes (endpoint_ids, changes) VALUES
	('{01a2ca6e-dc5e-7e61-a2e1-9b0c58304801}', '{1}'),
	('{01a2ca6e-dc5e-7e61-a2e1-9b0c58304801,01a2ca6e-dc5e-7e61-a2e1-9b0c58304801}', '{1,-1}');


INSERT INTO postrider.backlogs (endpoint_id, pending) VALUES
	('01a2ca6e-d274-740e-bdbd-e9b37c91b45a', 1),
	('01a2ca6e-d2bc-7981-a40a-44847f7c8220', 1),
	('01a2ca6e-d346-735f-96fb-f38fcd6f4e0c', 2),
	('01a2ca6e-d22e-79c7-ba56-f0db557c4eb5', 3),
	('01a2ca6e-d301-707a-ac9d-c66ffdb54d92', 1),
	('01a2ca6e-d38f-76bb-be95-6f4a8c761ca0', 2);


INSERT INTO postrider.common_parts (endpoint_id, id, used_at, url, headers) VALUES
	('01a2ca6e-c862-785a-8094-b427be0503d1', 'f0f97e9d-4695-d995-26b2-e483e0c3290f', '2026-12-31 04:49:47.653608+00', 'http://127.0.0.1:44179', '{"Content-Length":"0"}'),
	('01a2ca6e-d1ac-70ee-a0d5-6d893e223000', '9bea2862-48f9-e4a7-2157-c883df7fad34', '2026-12-31 04:49:50.030407+00', 'http://hooks:****@127.0.0.1:39365/hooks/healthy?version=****', '{"Content-Length":"0"}'),
	('01a2ca6e-d1e1-77c2-88fe-9b2051929a2f', 'c35a807f-afc3-f70f-07e6-56824f0532d2', '2026-12-31 04:49:50.063592+00', 'http://hooks:****@127.0.0.1:39387/hooks/suspect?version=****', '{"Content-Length":"0"}'),
	('01a2ca6e-d1ff-7337-9dbb-532aaf994145', '64a71d57-9430-93be-2f88-60a68594c338', '2026-12-31 04:49:50.089335+00', 'http://hooks:****@127.0.0.1:37573/hooks/rejecting?version=****', '{"Content-Length":"16","Content-Type":"text/plain; charset=utf-8","X-Content-Type-Options":"nosniff"}'),
	('01a2ca6e-d274-740e-bdbd-e9b37c91b45a', '8541bb84-4149-b774-4b66-ce7d0fc501c1', '2026-12-31 04:49:50.216344+00', 'https://127.0.0.1:37357/hooks', '{"Content-Length":"0"}'),
	('01a2ca6e-d2bc-7981-a40a-44847f7c8220', 'd2a2fbe9-2a05-34aa-f501-e5c1b61e8200', '2026-12-31 04:49:50.287241+00', 'http://hooks:****@127.0.0.1:37233/hooks/shaped?version=****', '{"Content-Length":"0"}'),
	('01a2ca6e-d301-707a-ac9d-c66ffdb54d92', '0233f8ae-465b-559b-ef5b-509ebdda7ba2', '2026-12-31 04:49:50.368804+00', '', '{}'),
	('01a2ca6e-d346-735f-96fb-f38fcd6f4e0c', '8de5b8e6-c781-5a06-b0b9-f1af3c21acc5', '2026-12-31 04:49:50.418402+00', 'http://hooks:****@127.0.0.1:45531/hooks/keyed?version=****', '{"Content-Length":"0"}'),
	('01a2ca6e-d3c6-7d19-8424-8a426330224b', '26f9f314-39ce-4df5-e6c4-e32473d43c13', '2026-12-31 04:49:50.548015+00', 'http://127.0.0.1:44433', '{"Content-Length":"0"}'),
	('01a2ca6e-d3dd-7d5d-ab54-ba182fd5e64f', 'b7c413bd-82e1-70f9-e9ad-9b0b08020f6a', '2026-12-31 04:49:50.568965+00', 'http://hooks:****@127.0.0.1:37771/hooks/ended?version=****', '{"Content-Length":"0"}'),
	('01a2ca6e-dc5e-7e61-a2e1-9b0c58304801', 'ac53ac72-699e-a8b4-2427-fa42b0daf409', '2026-12-31 04:49:52.783572+00', 'http://hooks:****@127.0.0.1:41301/hooks/retrying?version=****', '{"Content-Length":"0"}');


INSERT INTO postrider.deliveries (id, event_id, endpoint_id, seq, created_at, next_attempt_at, last_attempt_at, status_since, budget_started_at, budget_attempts, attempt_count, generation, payload_size, priority, test, suspect, maybe_received, interrupted, erased, run_id, tenant, type, status, reason, cause, requested_by, note, not_before, pending_since, ordering_key, deliver_at, expires_at, waits_for, idle_since, reinstated_at) VALUES
	('01a2ca6e-c86e-70bf-bec2-8ff2e5b65df0', '01a2ca6e-c86c-71e5-a4d1-f33d1cd83111', '01a2ca6e-c862-785a-8094-b427be0503d1', 1, '2026-12-31 04:49:47.63+00', NULL, '2026-12-31 04:49:47.651309+00', '2026-12-31 04:49:47.653608+00', NULL, 1, 1, 0, 8, 2, false, false, true, false, false, NULL, 'mailed', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-c896-77ca-ae8a-6d6eae59d304', '01a2ca6e-c896-7706-bb22-2855c3e0c6cc', '01a2ca6e-c862-785a-8094-b427be0503d1', 2, '2026-12-31 04:49:47.67+00', NULL, '2026-12-31 04:49:47.671363+00', '2026-12-31 04:49:47.68712+00', '2026-12-31 04:49:47.671363+00', 1, 1, 0, 8, 2, false, false, false, false, false, NULL, 'mailed', 'invoice.paid', 'dead', 'gone', 'http_410', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d1be-7e50-a449-0fbfd651134b', '01a2ca6e-d1ba-7271-881a-ab570126dbe0', '01a2ca6e-d1ac-70ee-a0d5-6d893e223000', 3, '2026-12-31 04:49:50.014+00', NULL, '2026-12-31 04:49:50.027615+00', '2026-12-31 04:49:50.030407+00', NULL, 1, 1, 0, 48, 2, false, false, true, false, false, NULL, 'healthy', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d1e6-7836-a057-671546713797', '01a2ca6e-d1e5-751f-85d6-7e645b9a31f3', '01a2ca6e-d1e1-77c2-88fe-9b2051929a2f', 4, '2026-12-31 04:49:50.054+00', NULL, '2026-12-31 04:49:50.062871+00', '2026-12-31 04:49:50.063592+00', NULL, 1, 1, 0, 48, 2, false, true, false, false, false, NULL, 'suspect', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d203-77c8-89c6-9768b2d99721', '01a2ca6e-d203-71a2-94ef-117a85aac86d', '01a2ca6e-d1ff-7337-9dbb-532aaf994145', 5, '2026-12-31 04:49:50.083+00', NULL, '2026-12-31 04:49:50.088036+00', '2026-12-31 04:49:50.089335+00', '2026-12-31 04:49:50.088036+00', 1, 1, 0, 48, 2, false, false, false, false, false, NULL, 'rejecting', 'invoice.paid', 'dead', 'rejected', 'http_400', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d21c-7200-9ff7-bfaa797b4a54', '01a2ca6e-d21b-7c07-b151-f4df87fc78dd', '01a2ca6e-d217-7e28-b9f8-309d6250f927', 6, '2026-12-31 04:49:50.108+00', NULL, NULL, '2026-12-31 04:49:50.108217+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'disabled', 'invoice.paid', 'skipped', 'endpoint_disabled', 'endpoint_disabled', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d232-7d30-b6be-c28fdcb799b2', '01a2ca6e-d232-77db-b0c9-f0122e966cd6', '01a2ca6e-d22e-79c7-ba56-f0db557c4eb5', 7, '2026-12-31 04:49:50.13+00', '2026-12-31 04:49:50.130942+00', NULL, '2026-12-31 04:49:50.130942+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'paused', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d246-7a5f-ae48-c3bb49890e9f', '01a2ca6e-d246-7950-a6fb-a4d8bd782557', '01a2ca6e-d22e-79c7-ba56-f0db557c4eb5', 8, '2026-12-31 04:49:50.15+00', '2026-12-31 04:49:50.150805+00', NULL, '2026-12-31 04:49:50.150805+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'paused', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d259-777e-8cc0-9c2b540cd381', '01a2ca6e-d259-75f1-a489-dc4ece219113', '01a2ca6e-d22e-79c7-ba56-f0db557c4eb5', 9, '2026-12-31 04:49:50.169+00', '2026-12-31 04:49:50.169657+00', NULL, '2026-12-31 04:49:50.169657+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'paused', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d27b-72e1-b154-c18ba303d325', '01a2ca6e-d27a-7a5e-bae6-0eacb61b211f', '01a2ca6e-d274-740e-bdbd-e9b37c91b45a', 10, '2026-12-31 04:49:50.203+00', NULL, '2026-12-31 04:49:50.208175+00', '2026-12-31 04:49:50.216344+00', NULL, 1, 1, 0, 48, 2, false, false, true, false, false, NULL, 'bank', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d2a3-715e-b3e9-f1f342f9fc58', '01a2ca6e-d2a3-706f-8505-4a90555807f7', '01a2ca6e-d274-740e-bdbd-e9b37c91b45a', 11, '2026-12-31 04:49:50.243+00', '2026-12-31 04:49:50.243242+00', NULL, '2026-12-31 04:49:50.243242+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'bank', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'pause', NULL, NULL),
	('01a2ca6e-d2c1-7db0-90c0-c02d2f8bbf89', '01a2ca6e-d2c1-77e4-926c-1ac9dd572ba6', '01a2ca6e-d2bc-7981-a40a-44847f7c8220', 12, '2026-12-31 04:49:50.273+00', NULL, '2026-12-31 04:49:50.281854+00', '2026-12-31 04:49:50.287241+00', NULL, 1, 1, 0, 49, 2, false, false, true, false, false, NULL, 'shaped', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d2ea-707a-ada0-776aac572358', '01a2ca6e-d2e9-7de0-8c9a-285ca56af9e1', '01a2ca6e-d2bc-7981-a40a-44847f7c8220', 13, '2026-12-31 04:49:50.314+00', '2026-12-31 04:49:50.314161+00', NULL, '2026-12-31 04:49:50.314161+00', NULL, 0, 0, 0, 49, 2, false, false, false, false, false, NULL, 'shaped', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'pause', NULL, NULL),
	('01a2ca6e-d305-76ac-971b-3e3be40d2211', '01a2ca6e-d305-716d-aec0-1b6a6f8a16ab', '01a2ca6e-d301-707a-ac9d-c66ffdb54d92', 14, '2026-12-31 04:49:50.341+00', NULL, '2026-12-31 04:49:50.365095+00', '2026-12-31 04:49:50.368804+00', NULL, 1, 1, 0, 49, 2, false, false, true, false, false, NULL, 'pulling', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d32f-7782-b6f8-51ef215e3955', '01a2ca6e-d32f-7665-b223-70598b1b5a53', '01a2ca6e-d301-707a-ac9d-c66ffdb54d92', 15, '2026-12-31 04:49:50.383+00', '2026-12-31 04:49:50.383601+00', NULL, '2026-12-31 04:49:50.383601+00', NULL, 0, 0, 0, 49, 2, false, false, false, false, false, NULL, 'pulling', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d34a-7a24-af37-d9b7a91c93ad', '01a2ca6e-d34a-74d7-a594-25087a2c45f5', '01a2ca6e-d346-735f-96fb-f38fcd6f4e0c', 16, '2026-12-31 04:49:50.41+00', NULL, '2026-12-31 04:49:50.416925+00', '2026-12-31 04:49:50.418402+00', '2026-12-31 04:49:50.416925+00', 1, 1, 0, 49, 2, false, false, false, false, false, NULL, 'keyed', 'invoice.paid', 'dead', 'rejected', 'http_400', NULL, NULL, NULL, NULL, 'account-7', NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d361-74f0-9d10-51987e05aa40', '01a2ca6e-d361-72cf-acd3-ebfe1530d391', '01a2ca6e-d346-735f-96fb-f38fcd6f4e0c', 17, '2026-12-31 04:49:50.433+00', '2026-12-31 04:49:50.433515+00', NULL, '2026-12-31 04:49:50.433515+00', NULL, 0, 0, 0, 49, 2, false, false, false, false, false, NULL, 'keyed', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, NULL, 'account-7', NULL, NULL, 'key', NULL, NULL),
	('01a2ca6e-d378-7237-a9e2-23841285cfe3', '01a2ca6e-d378-70ec-8309-918d499eca90', '01a2ca6e-d346-735f-96fb-f38fcd6f4e0c', 18, '2026-12-31 04:49:50.456+00', '2026-12-31 04:49:50.456298+00', NULL, '2026-12-31 04:49:50.456298+00', NULL, 0, 0, 0, 49, 2, false, false, false, false, false, NULL, 'keyed', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, NULL, 'account-7', NULL, NULL, 'key', NULL, NULL),
	('01a2ca6e-d3ac-7785-9845-cd23fc1d2113', '01a2ca6e-d3ac-7621-b01a-ee17b7365bfb', '01a2ca6e-d38f-76bb-be95-6f4a8c761ca0', 20, '2026-12-31 04:49:50.508+00', '2027-12-26 04:49:50.48585+00', NULL, '2026-12-31 04:49:50.508634+00', NULL, 0, 0, 0, 49, 2, false, false, false, false, false, NULL, 'scheduled', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-12-26 04:49:50.48585+00', NULL, 'time', NULL, NULL),
	('01a2ca6e-d3ce-73c4-a5c6-5083d36eadf5', '01a2ca6e-d3cc-787f-b185-8686f464a094', '01a2ca6e-d3c6-7d19-8424-8a426330224b', 21, '2026-12-31 04:49:50.542+00', NULL, '2026-12-31 04:49:50.5473+00', '2026-12-31 04:49:50.548015+00', NULL, 1, 1, 0, 8, 2, false, false, true, false, false, NULL, 'moved', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d3e2-720d-b7c5-d7b83089c9b5', '01a2ca6e-d3e1-7bf4-8d6a-f1292f735769', '01a2ca6e-d3dd-7d5d-ab54-ba182fd5e64f', 23, '2026-12-31 04:49:50.562+00', NULL, '2026-12-31 04:49:50.615597+00', '2026-12-31 04:49:50.616134+00', NULL, 1, 2, 1, 49, 3, false, false, true, false, false, '01a2ca6e-d3fa-772b-9bc5-bc23308ffb9d', 'ended', 'invoice.paid', 'delivered', NULL, NULL, 'key:admin', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d42c-7ce7-a14d-634e6d85fec7', '01a2ca6e-d42c-7b4c-85f8-0efe7f672f6e', '01a2ca6e-d3dd-7d5d-ab54-ba182fd5e64f', 25, '2026-12-31 04:49:50.636+00', NULL, NULL, '2026-12-31 04:49:50.650166+00', NULL, 0, 0, 0, 49, 2, false, false, false, false, false, '01a2ca6e-d42f-7b78-9464-421e12ca5167', 'ended', 'invoice.paid', 'discarded', 'recalled', NULL, 'key:admin', 'wrong totals', NULL, NULL, NULL, NULL, NULL, 'pause', '1970-01-01 00:00:00+00', NULL),
	('01a2ca6e-d396-75f1-9451-40e0a0f9362e', '01a2ca6e-d396-708e-a6d5-1bb7ac08f75e', '01a2ca6e-d38f-76bb-be95-6f4a8c761ca0', 27, '2026-12-31 04:49:50.486+00', '2026-12-31 04:49:51.48585+00', NULL, '2026-12-31 04:49:50.486481+00', NULL, 0, 0, 0, 49, 2, false, false, false, false, false, NULL, 'scheduled', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, '2026-12-31 04:49:51.48585+00', NULL, '2026-12-31 04:49:51.48585+00', NULL, 'pause', NULL, NULL),
	('01a2ca6e-d42b-714f-8113-91ea28e03aae', '01a2ca6e-d42a-7e79-bf75-a33f6a962c35', '01a2ca6e-d3dd-7d5d-ab54-ba182fd5e64f', 24, '2026-12-31 04:49:50.635+00', NULL, NULL, '2026-12-31 04:49:52.641344+00', NULL, 0, 0, 0, 49, 2, false, false, false, false, false, NULL, 'ended', 'invoice.paid', 'discarded', 'expired', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-31 04:49:52.634675+00', 'pause', NULL, NULL),
	('01a2ca6e-dc69-7472-acba-a922bbb2e01b', '01a2ca6e-dc68-7368-a202-d13613e6e4cd', '01a2ca6e-dc5e-7e61-a2e1-9b0c58304801', 28, '2026-12-31 04:49:52.745+00', '2026-12-31 04:49:52.791224+00', '2026-12-31 04:49:52.780923+00', '2026-12-31 04:49:52.74629+00', '2026-12-31 04:49:52.780923+00', 1, 1, 0, 49, 2, false, false, false, false, false, NULL, 'retrying', 'invoice.paid', 'pending', NULL, 'http_500', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);


INSERT INTO postrider.endpoints (id, tenant, name, url, sealed, description, event_types, filter, state, disabled_reason, timeout, max_concurrency, rate_limit, ordered, retry, retry_statuses, created_at, updated_at, subscribed_at, paused_by_customer, disabled_at, skipped_kept_from, filter_failing_since, filter_failed_type, filter_failures, order_by_key, hold_on_dead, metadata, channels, customer_types, signatures, svix_headers, format, transform, content_type, pull, certificate_expires_at, imported_id) VALUES
	('01a2ca6e-c862-785a-8094-b427be0503d1', 'mailed', NULL, 'http://127.0.0.1:44179', '\x013544cd7f2da39ead2a519b6a971d260c22bda22ce7d6e546ed2810cd5628122d3bbe80d50534483bb95fc686f76b16585effad6305d64159e5865ee7e1c853ac37824cb50d45a8d4d8929f40138e5cd0dcf726d0e7f4a28738828cf9d97c7deacadb3cf13af46d7a447b5b7a5ccd09829c9adb02', '', '{}', NULL, 'disabled', 'gone', '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:49:47.618+00', '2026-12-31 04:49:47.671694+00', '2026-12-31 04:49:47.6177+00', false, '2026-12-31 04:49:47.671694+00', NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL),
	('01a2ca6e-d1ac-70ee-a0d5-6d893e223000', 'healthy', 'billing', 'http://hooks:****@127.0.0.1:39365/hooks/healthy?version=****', '\x019c087e61ff4f73be425e806194a545d7b0c5014a088503bf65cdae4fe6ca8540b31864b749426386dd6caa388c054ddcfe3415eb7be77172ebb6758414ead174d988b9d223e504e87ee23a1cb157d88ab49345584c8c646df26a551da53aefc99be2dfd142c412028b9e3df996f7c8a9b2ab42bd6eadcd2b0c0d3ec80458458c6d1fa8e5f6b495db406de6a90a0cde749c8f714dee65b5af6ce0677cc1aa110690973e6e980a0548a149c5c355e8ffb7236cf87676776d7ba645323857dd42626bee2ac266396274efef44d8c9c873b52f71e8e59c002b648de36c33afacfe64338075582438804abefc0d9328276e0a10c3e9f0a5a4bade2a39933d0734fc932bbf1c857f09b997b98d80d6d5fefdfbd2f78bafe5d52cd96bc576171d45ebc1b0cd159e4468b4c3699634b77065539c819a8c63a08ea1a95dc1ac377dd9e61c3ccc05c110dafcd4ea97ec095a5ee5a94c6c5ced9662787246ec2d0cc177b37d70d53a28ec5aa23998d47a82b2d1b4530568b4eca82cf2e034bdefa866b74afe67445d403d18a9d08bd101d4672808408ff23b0da133f1f3636214131a00cb5fbc33fd4843f615dd6c5fdccd65b73235c00f49dd196aed68e8db8be09fa7e8f3ac9a58964f0fe98117068377b763197312a4a34f291f7bccfde8fcedc9380cd4b6', 'Takes everything.', '{invoice.*}', 'payload.id > 0', 'active', NULL, '00:00:15', 7, 500, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{404}', '2026-12-31 04:49:49.996+00', '2026-12-31 04:49:50.005571+00', '2026-12-31 04:49:49.994976+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL),
	('01a2ca6e-d1e1-77c2-88fe-9b2051929a2f', 'suspect', NULL, 'http://hooks:****@127.0.0.1:39387/hooks/suspect?version=****', '\x01fd034da5a52ce8b0cc69f8ede4a2cd0287d9c9b9233320cc64bf6e85bfaf80ffd69fcaad55dcf1200f143d502dda584b39ab8e08294f249d7919d7772516261181122977adf270c165ea635cd5405c818587bda613993c32fb164d7789736ba032cbef9afedc13765ba2fa501cc59ba3fbbcf1dbcce03550249420d0eea55e1d81340cd2a0d8f095561052042507bfaca0899bef06697642c6499ead5615cc3243909cfbc9896ecca0b8537b13616a966ff7d59306035635bb91032af4c65bd0f1249cebefc67d', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:49:50.049+00', '2026-12-31 04:49:50.049+00', '2026-12-31 04:49:50.048944+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL),
	('01a2ca6e-d1ff-7337-9dbb-532aaf994145', 'rejecting', NULL, 'http://hooks:****@127.0.0.1:37573/hooks/rejecting?version=****', '\x0129136c3b541a18e57bb69a36f67176abdac794dda43c274eb737472fe0f82c60d52a7eca4e3dac6d728a28bec667601d8d3cdfc7a41f4d9da3e1e065be6788257d8e8da73e6de0a6914245095d3aaee9dae762475391bab304b2a15b22a7edb4e252e92ff84d15b61943a99c8e11b4c23858ff69919e487efe466414716422a6212b9d4edb4ce58100d47597052abd68314d1427cd210aef42f4d61b13ef7b90eaac90abad6ab097a61b6f8e50f74837c1f4ebe07582041a68c3297b2baed88240f67715ec2cc0c2f928d7', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:49:50.079+00', '2026-12-31 04:49:50.079+00', '2026-12-31 04:49:50.078666+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL),
	('01a2ca6e-d217-7e28-b9f8-309d6250f927', 'disabled', NULL, 'http://hooks:****@127.0.0.1:45965/hooks/disabled?version=****', '\x01e844b5ebffc10a694b4af41d9561f70eb3fb23ec7b40f3cf0d292ced2049004ac965d26e213b2bc4207cf4d7a1d4827c78e98198591f5a5433d5f676d2bc7b7deba7e14533640819b375f2f1fe0e25fc3a641fc8490ecade3138b5d728902e31f0905ee090ae7c9fcd5ded6ac4570907fdc93c06698e85361dc9ef2f63ad84f001adfe2108284b9bb8f7af345621589f4037a87d40a1ba00acd184892052837f14541ea065d75bfd83ab1b8ad079d1a973f5322600927346f8dc2d799a89690c5a80a1be93a98aae68', '', '{}', NULL, 'disabled', 'manual', '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:49:50.103+00', '2026-12-31 04:49:50.103+00', '2026-12-31 04:49:50.103391+00', false, '2026-12-31 04:49:50.103391+00', NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL),
	('01a2ca6e-d22e-79c7-ba56-f0db557c4eb5', 'paused', NULL, 'http://hooks:****@127.0.0.1:39341/hooks/paused?version=****', '\x01329940b68c272ab5b18234e9b3cdaeabdefbf30648f96610b0afe9302312f009da926e8b13e9395ac680afc56ff971626b0baac8dbc1cba45d9b0fc66eb732bbf00144c05611b259a7494636cb92432d0a9071352d66a7b95527b9a409061870c36ebd6c666759e4c3a8babc9ccf539b3d9505b1d1573c307dc6773722d3bd646dc2bd6069d3f6c70cc48b5ffa046a1d479f0262c15be990e2322a13ab1aaba9d5e882189bc4b43856178cfc0f1e17756f85b5792f448d4aab78dd4da0a97b099700971786', '', '{}', NULL, 'paused', NULL, '00:00:15', 20, NULL, true, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:49:50.126+00', '2026-12-31 04:49:50.126+00', '2026-12-31 04:49:50.126141+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL),
	('01a2ca6e-d274-740e-bdbd-e9b37c91b45a', 'bank', NULL, 'https://127.0.0.1:37357/hooks', '\x011337dcaf6160683f3ba971221f877dbab10b907ce17c633d1740865cf03f8d0e24e5c41a83aeeff7f67121199501158c26ee3ad7ab1c2a5534112296185c51783a8037e82b6a7c7fefc3419980f0f124f1c1e651d9462c76f79d544237bb1a52a198d696946610a78e954c1f98402b16f24668276a547c53a4fc38eccbd51e417596bd9d4cbfa3b2a2c2b24789f243d613e9d0a39b0802fe93bc898dae60ba1b609cdc7b6acbf8dfc6b397823a4e180bcf2daa05494a26cda3b00c6a2c7cca67b3b3c043554c961399c133125a846f567f39ccdc915bd6d02debb5540c89beb720ce324b8089536db8ec8d2072df62fafafcb75a39a81656d309ab0bb6e87767db528cadda027e5916589776359c6d13fc32bf3fa20cba28f65eb5f14b7167d37417a76a092b7ef81dea4caf2b8ae092f4795967c31f8d560337ccc9e7cee51a314fd9399b3e2906378539e76be16a5cccf5c9d792a84137b11cd6ef403824645523e7aab35d5e090a94b3d2f102e33e71ff1d79b481e13c0645db6c088969d5ce9c3efd79184305ebeb22b23d55ad3ec6b8929874c0fa3b7fd6ddfb0297af313ccc52ad8b348ad39f0c796b8446ee1f90851993a363845e8225c7752e5ff58affe593ca16d3db9d2080d9d975ab288439446b9342320b56e0d798e6b31aa05385b02533b1177a38970f5e8cb6328aa2f302a1a836054ea68ffb6827effb254533219f1343b60d191ddd679d19be6eec1275bf8137ed6497987553519ac0c25364499f67039b9558e6672701c3f44a9f49bab5f258a7b485e110bfb4a3004f835ca6b699d98e3f5a23ba32ac77ca5537848090c155c4607b4d34b8e9edea8d058de9554f7556b2e6047ae6b21ce14cf0e3c23a29255591d53841fd92be0e0dc67bf9fa1ee2334961a1c31d97a819117555d250679f82367b45cb1bcf0119ff79d45d4965e08d8ea7890264ea9c115e999d870682048df084aba8329e0d4569cf6a8a5d0f722b73f36e7298715d49da0515bb0ceec5893c7603c68ba15e626927842ec9ae79bddbc2531879a7df6ea5e8effdcbf2e335f7c42c0c1db70ad67aed55106459acb687f6ca1a25407c8e9288513c0ec2cb07c15d491c3ed96a2bf280dc1446cd1a122d905dfa8ce8dadf2dfef19c6b6d6a36f4c62ec0d1e58b4c07a84ffe61d58319039ac73207b40ee78bfcba24cdd36f2bf6988c2dbc105dcb27003e4d683820761e9508ee82b3854e12444e90677f32969ce38c7092edeaff81c1f71e7cb3acba45c75b4b2bb9a0ae4bed9e6959517c8a801c530e9ccbefc5b9f8bfe761d8eaacf525c76efc4067bd9e11d5b7d24e93dfced1505a7f936cc3756c680dd00ddf2b50d063ca54ab8327e7e36864d9aaa45dd7d8978df7b2cbbd711eebb92fe59ee8bb4368931ccc4cb08c0c487b7a28b15750c17f2b07e1ccdccf9dbbf19583773dff1b6ab70e3b6bae5ed18b2efcc33104093c2bb5d5ff1f17402e0ff33bc9b67e86f957d72190096fafb9d6df606607cdf648c7df2134026a4a005bcb04a4c2ce1b250ade0ba2945567b2f35f09f4380397d6f314bb904bb2d3d9f2a255006e6f287eab611ce23892910e4c83531a18fdb78d65f8e113df131f587436f463a8867b171eb9553fb10345b5bd9dda4713b2e60aa110a98dc51182fda67df73073c83347d8e8c9b115150420842c3a2b171059e9f81f2374fc0a7da39290e4b077deab1fc83d92c1a3a352e55b4ef92f508631751fcfb2b4c3223f97ebd210301cb30f7cfc11baf008f365553c0b78aa097dd3dcdf80d291db7324d04059c76a8d770dd5c558f888c2d7667f88abf2dd251585f94584ff04f2b0dc76f88275259ae931fac6268b99da7b47d0095e0d120a144004c16eb922ab497f5550011da1fd29e225a380d0d231b10ec10faf6bc472a458665c8bf01a9bbff3b6ad2de78feebaac78511dc34719e3a145432de5b737b6b20e311d0fe477213de60aa26d3b5a896e493ee298cd6439399b423c4f3de8f30bcbf5475729cfa8784b435231b15a44674ccc954665315296ff92bd605a3886a79dba38b5448c6f2422304163e1ac4e8d693bc6589ba173467e146ff86fb9ac338b04c181d144a3ba1bd4bcc68d142bf4a4b26965c8e4c1beed3396450abc5b350200b13d01724cef93c832f04b6cbf1eaa89780f2e265f3c2e7c07b33d07eac5e371ea423b661cabcba63523de564e5415e4685f6caca894b4b901cb842f610928cda80bed1a9f3c20147f04e6427e333165c0696faa415b6d7eb442217d4c927b41a687592471249964be259469c44e0444a46fdf57829241880a8cfb82be3bade6298cd7a15fd8249f288c36596909c68be08362a47429a8ef5f68f6685a7445cb142c0192e8ccd67f8b5cd5d95654e0f0624e7c2f704017d1b56b2fa37dc5116ad186f9047c518651a7d63508df095f06ac2dec51aeb733b4bb907287622e9454c144de4da49cdead9e747999a4c95537c5a096747cb25df296ced1730cbf54ac38', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:49:50.196+00', '2026-12-31 04:49:50.196+00', '2026-12-31 04:49:50.195702+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1,v2a}', false, 'raw', NULL, NULL, false, '2126-12-31 04:49:50+00', NULL),
	('01a2ca6e-d2bc-7981-a40a-44847f7c8220', 'shaped', NULL, 'http://hooks:****@127.0.0.1:37233/hooks/shaped?version=****', '\x01048c50a30686c0154d973997560aa62f4a1bc5b363f073ddf58e55e50cab7b3c88c8e0ed1a0aadd7e1a1232131a3d857a9a82dadb0cc45d26a6d2d7d68f53681302af442b65340da14b2a185b30b56337a7ba8f35f57b713c62d85e59c49b92bb27fdeccca458a77f6e2814cbeef6aba34ca6b6465f536c635faebd20035dc3538ad638facf66917ece960719fb9ed25c0155ece5caa6def1bb3e973d0e80fac6cf5b8644e95925ff30bc5856d922ca18c824749001e22d24172a50f45b20393b0ecb4ae66a488393f8e695c3da2075aa3fb', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:49:50.268+00', '2026-12-31 04:49:50.268+00', '2026-12-31 04:49:50.268147+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{"team": "sales"}', '{eu}', '{}', '{v1}', false, 'form', '{"invoice": payload.id}', NULL, false, NULL, NULL),
	('01a2ca6e-d301-707a-ac9d-c66ffdb54d92', 'pulling', NULL, '', '\x01154b2e7598d366db3297990e6817846b41eead30e401d3d05a64ba4a188629519764bdec3949218e91dc9c8c61f8ffc419ae3cb5c36e044323adf3fe67d5d38eefc7b951ed24438bfac2099571149a7a2fc6b0a164c0b9e371bb24ecfa3723b5eb8fedb22901c85fd858ae0c80131819d14a8279f6eb17ff2f453172484a9213438671b2dd31e96c3091991a842d51', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:49:50.337+00', '2026-12-31 04:49:50.337+00', '2026-12-31 04:49:50.336498+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, true, NULL, NULL),
	('01a2ca6e-d346-735f-96fb-f38fcd6f4e0c', 'keyed', NULL, 'http://hooks:****@127.0.0.1:45531/hooks/keyed?version=****', '\x011dd7a9d76b24a8f8547b06536ea9eed079d56e6c4adb96e374504b1382e99e7813b397426b8f9b9e340b465a3be1dc86016acece2affd535cba9ab5db2448373fd6db12386443260c43b0358a8437918d2271590226bf955a56df85f2db9c13e92f877cb24ecfb318b3da14a17cdda71cd8df797e05deb4c318081d77002d520f2845d7d61065f9dc0e2fc74edf81a46c433c4fa0f9feec1169c38246026f1e16b9f2ec152918329f995b3a6b0ed5c57374b5327171932ac312b759ba1312dbd28013b', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:49:50.406+00', '2026-12-31 04:49:50.406+00', '2026-12-31 04:49:50.405692+00', false, NULL, NULL, NULL, NULL, 0, true, true, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL),
	('01a2ca6e-d38f-76bb-be95-6f4a8c761ca0', 'scheduled', NULL, 'http://hooks:****@127.0.0.1:45701/hooks/scheduled?version=****', '\x0156f788938bc528ec1746640e5137db6172d38a2973c4de93641e035d6f9850b19c8a6e4a3b6d054d7905a6bd09cd31383c75121db9f092e84710cb3737ff37ff2805bea34d0df10fe43a7c56e6862711ba1a9b4e1267413061393c2b5bbf0b6675a2e4daa46e12368aee778227bdd7498938fa1ce1178b8c5bca1b9c95121bc44dd5c84441273f9da643ac48ee40a6a634a86aac43e0f405815df7b3112826658a86fd8eb5150c63b33efed1a780803587e861664f0acaf86ad1b17f2d2471ae6ab462fe8a9623e9ecc9c9', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:49:50.479+00', '2026-12-31 04:49:50.479+00', '2026-12-31 04:49:50.478882+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL),
	('01a2ca6e-d3c6-7d19-8424-8a426330224b', 'moved', 'main', 'http://127.0.0.1:44433', '\x010a1cba072dd89467824b878375555b098d7c2b50c4b115c70ff640571ca2d8f4fa20e264985b7f8442b33d406766ee8e3911855c67b22f3c9d9cba604e1587e5430e60b6f7ed264e4bd0247137fc5b5dfbdabc0f671cec56c25c9e923e80e79215070ec0127c44324799bb8f613a36ab1f4d3fed', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{400,401,402,403,404,405,406,407,408,409,411,412,413,414,415,416,417,418,419,420,421,422,423,424,425,426,427,428,429,430,431,432,433,434,435,436,437,438,439,440,441,442,443,444,445,446,447,448,449,450,451,452,453,454,455,456,457,458,459,460,461,462,463,464,465,466,467,468,469,470,471,472,473,474,475,476,477,478,479,480,481,482,483,484,485,486,487,488,489,490,491,492,493,494,495,496,497,498,499}', '2026-12-31 04:49:50.534+00', '2026-12-31 04:49:50.534+00', '2026-12-31 04:49:50.534391+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', true, 'raw', NULL, NULL, false, NULL, 'ep_2fixture'),
	('01a2ca6e-d3dd-7d5d-ab54-ba182fd5e64f', 'ended', NULL, 'http://hooks:****@127.0.0.1:37771/hooks/ended?version=****', '\x0101e15c110c331979b4ae0e22ee3e9802d1dc57cac2ba9b83a7339d220a84467cb4101807ddeb2dac92e47a56d3126340351119a03943752749951023da5eb4b05c4ce19970741f81ea2ced762c1618568f20cf9f988282904edfaba2bf0383122957efaf551ae8b114a87bda94aabe7489fec0134a60063afc5b87f03c1884141a44964176611dc58651e10a16173bb103190cb3ee2c6e87f05a55bb822193ec7d4609aaf70efd00000932a436f227d55221b21728655518080482ff85c3326e1ad9cb', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:49:50.557+00', '2026-12-31 04:49:50.557+00', '2026-12-31 04:49:50.557339+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL),
	('01a2ca6e-dc5e-7e61-a2e1-9b0c58304801', 'retrying', NULL, 'http://hooks:****@127.0.0.1:41301/hooks/retrying?version=****', '\x01d940c4f91251b36f5c904cd8e8ce80fbf3392ae6b37eb1d0c3694dd011afb2b9ed37c93b5fdab9708e02e57bbdba65e969557edeb88d65a440af881ac6bc32b3246b283ee517c2313c37d51197886e33bda4f2748931510e6596ffe339f6e219e01f3bf1a994b891cf7b7dea2212defd4b939453cfec97e0faca91cd36c80ddbb0d7f43fdaabfa6aed451f5400576d7f7716e6e1e1f78dcd399abfd43f2b6179e6e6ffbf47790f4cce52a3681362d529df26565641a4b0f85291d6f761d984f512fc498efcab3e642d', '', '{}', NULL, 'active', NULL, '00:01:00', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "10ms"}', '{}', '2026-12-31 04:49:52.734+00', '2026-12-31 04:49:52.734+00', '2026-12-31 04:49:52.733068+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL);


INSERT INTO postrider.event_types (id, name, description, schema, example, created_at, updated_at, restricted, deprecated, archived, schema_advisory, schema_versions) VALUES
	('01a2ca6e-d1a4-7a6b-bdae-b66e17dafb26', 'invoice.paid', 'An invoice was paid.', '\x7b2274797065223a226f626a656374222c227265717569726564223a5b226964225d7d', '\x7b226964223a317d', '2026-12-31 04:49:49.988+00', '2026-12-31 04:49:49.990436+00', false, false, false, false, NULL),
	('01a2ca6e-d26e-737e-ac22-d8329facfdc3', 'audit.logged', 'For some.', NULL, NULL, '2026-12-31 04:49:50.19+00', '2026-12-31 04:49:50.191037+00', true, true, false, false, NULL);


INSERT INTO postrider.events (id, created_at, delivery_count, payload_size, tenant, type, idempotency_key, correlation_id, copy_of, only_endpoint, tags, passed_over, payload_sha256, traceparent, payload, ordering_key, deliver_at, expires_at, written_at, channels, request_key, payload_removed_at) VALUES
	('01a2ca6e-c896-7706-bb22-2855c3e0c6cc', '2026-12-31 04:49:47.67+00', 1, 8, 'mailed', 'invoice.paid', 'JKF652OIQLKJYEZS43UHLTJ2B5', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x7b226964223a327d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-c86c-71e5-a4d1-f33d1cd83111', '2026-12-31 04:49:47.628+00', 1, 8, 'mailed', 'invoice.paid', '5Z4GLNURQN5TI7UK2XZTWQRRXP', NULL, NULL, NULL, NULL, NULL, '\x037c9214eef74cc3887f3a4f085b4e17d76280dafd273b0ee160c09c4ba1cfd4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-31 04:49:49.500346+00'),
	('01a2ca6e-d1ba-7271-881a-ab570126dbe0', '2026-12-31 04:49:50.01+00', 1, 48, 'healthy', 'invoice.paid', 'invoice-1', NULL, NULL, NULL, '{order-1}', NULL, NULL, NULL, '\x7b226964223a20312c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d1e5-751f-85d6-7e645b9a31f3', '2026-12-31 04:49:50.053+00', 1, 48, 'suspect', 'invoice.paid', 'invoice-2', NULL, NULL, NULL, '{order-2}', NULL, NULL, NULL, '\x7b226964223a20322c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d203-71a2-94ef-117a85aac86d', '2026-12-31 04:49:50.083+00', 1, 48, 'rejecting', 'invoice.paid', 'invoice-3', NULL, NULL, NULL, '{order-3}', NULL, NULL, NULL, '\x7b226964223a20332c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d21b-7c07-b151-f4df87fc78dd', '2026-12-31 04:49:50.107+00', 1, 48, 'disabled', 'invoice.paid', 'invoice-4', NULL, NULL, NULL, '{order-4}', NULL, NULL, NULL, '\x7b226964223a20342c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d232-77db-b0c9-f0122e966cd6', '2026-12-31 04:49:50.13+00', 1, 48, 'paused', 'invoice.paid', 'invoice-5', NULL, NULL, NULL, '{order-5}', NULL, NULL, NULL, '\x7b226964223a20352c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d246-7950-a6fb-a4d8bd782557', '2026-12-31 04:49:50.15+00', 1, 48, 'paused', 'invoice.paid', 'invoice-6', NULL, NULL, NULL, '{order-6}', NULL, NULL, NULL, '\x7b226964223a20362c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d259-75f1-a489-dc4ece219113', '2026-12-31 04:49:50.169+00', 1, 48, 'paused', 'invoice.paid', 'invoice-7', NULL, NULL, NULL, '{order-7}', NULL, NULL, NULL, '\x7b226964223a20372c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d27a-7a5e-bae6-0eacb61b211f', '2026-12-31 04:49:50.202+00', 1, 48, 'bank', 'invoice.paid', 'invoice-8', NULL, NULL, NULL, '{order-8}', NULL, NULL, NULL, '\x7b226964223a20382c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d2a3-706f-8505-4a90555807f7', '2026-12-31 04:49:50.243+00', 1, 48, 'bank', 'invoice.paid', 'invoice-9', NULL, NULL, NULL, '{order-9}', NULL, NULL, NULL, '\x7b226964223a20392c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d2c1-77e4-926c-1ac9dd572ba6', '2026-12-31 04:49:50.273+00', 1, 49, 'shaped', 'invoice.paid', 'invoice-10', NULL, NULL, NULL, '{order-10}', NULL, NULL, NULL, '\x7b226964223a2031302c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, '{eu}', NULL, NULL),
	('01a2ca6e-d2e9-7de0-8c9a-285ca56af9e1', '2026-12-31 04:49:50.313+00', 1, 49, 'shaped', 'invoice.paid', 'invoice-11', NULL, NULL, NULL, '{order-11}', NULL, NULL, NULL, '\x7b226964223a2031312c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, '{eu}', NULL, NULL),
	('01a2ca6e-d305-716d-aec0-1b6a6f8a16ab', '2026-12-31 04:49:50.341+00', 1, 49, 'pulling', 'invoice.paid', 'invoice-12', NULL, NULL, NULL, '{order-12}', NULL, NULL, NULL, '\x7b226964223a2031322c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d32f-7665-b223-70598b1b5a53', '2026-12-31 04:49:50.383+00', 1, 49, 'pulling', 'invoice.paid', 'invoice-13', NULL, NULL, NULL, '{order-13}', NULL, NULL, NULL, '\x7b226964223a2031332c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d34a-74d7-a594-25087a2c45f5', '2026-12-31 04:49:50.41+00', 1, 49, 'keyed', 'invoice.paid', 'invoice-14', NULL, NULL, NULL, '{order-14}', NULL, NULL, NULL, '\x7b226964223a2031342c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', 'account-7', NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d361-72cf-acd3-ebfe1530d391', '2026-12-31 04:49:50.433+00', 1, 49, 'keyed', 'invoice.paid', 'invoice-15', NULL, NULL, NULL, '{order-15}', NULL, NULL, NULL, '\x7b226964223a2031352c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', 'account-7', NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d378-70ec-8309-918d499eca90', '2026-12-31 04:49:50.456+00', 1, 49, 'keyed', 'invoice.paid', 'invoice-16', NULL, NULL, NULL, '{order-16}', NULL, NULL, NULL, '\x7b226964223a2031362c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', 'account-7', NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d396-708e-a6d5-1bb7ac08f75e', '2026-12-31 04:49:50.486+00', 1, 49, 'scheduled', 'invoice.paid', 'invoice-17', NULL, NULL, NULL, '{order-17}', NULL, NULL, NULL, '\x7b226964223a2031372c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, '2026-12-31 04:49:51.48585+00', NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d3ac-7621-b01a-ee17b7365bfb', '2026-12-31 04:49:50.508+00', 1, 49, 'scheduled', 'invoice.paid', 'invoice-18', NULL, NULL, NULL, '{order-18}', NULL, NULL, NULL, '\x7b226964223a2031382c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, '2027-12-26 04:49:50.48585+00', NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d3cc-787f-b185-8686f464a094', '2026-12-31 04:49:50.54+00', 1, 8, 'moved', 'invoice.paid', 'paid-1', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x7b226964223a317d', NULL, NULL, NULL, NULL, NULL, 'request-1', NULL),
	('01a2ca6e-d3e1-7bf4-8d6a-f1292f735769', '2026-12-31 04:49:50.561+00', 1, 49, 'ended', 'invoice.paid', 'invoice-19', NULL, NULL, NULL, '{order-19}', NULL, NULL, NULL, '\x7b226964223a2031392c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-d42a-7e79-bf75-a33f6a962c35', '2026-12-31 04:49:50.634+00', 1, 49, 'ended', 'invoice.paid', 'invoice-20', NULL, NULL, NULL, '{order-20}', NULL, NULL, NULL, '\x7b226964223a2032302c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, '2026-12-31 04:49:52.634675+00', NULL, NULL, NULL, NULL),
	('01a2ca6e-d42c-7b4c-85f8-0efe7f672f6e', '2026-12-31 04:49:50.636+00', 1, 49, 'ended', 'invoice.paid', 'invoice-21', NULL, NULL, NULL, '{order-21}', NULL, NULL, NULL, '\x7b226964223a2032312c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca6e-dc68-7368-a202-d13613e6e4cd', '2026-12-31 04:49:52.744+00', 1, 49, 'retrying', 'invoice.paid', 'invoice-23', NULL, NULL, NULL, '{order-23}', NULL, NULL, NULL, '\x7b226964223a2032332c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL);


INSERT INTO postrider.kept_payloads (event_id, finished_at) VALUES
	('01a2ca6e-c896-7706-bb22-2855c3e0c6cc', 'infinity');


INSERT INTO postrider.lanes (endpoint_id, state, job_id, node_id, version, empty_at, revision, resets, wake_at, closed_until, interrupted_at, held_until, probe_at, failing_since, catching_up, pace, aside_under, pull, pulled_at) VALUES
	('01a2ca6e-d1e1-77c2-88fe-9b2051929a2f', 'asleep', NULL, NULL, 1, 1, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{"recent": {"attempts": 1}, "window": 5}', NULL, false, NULL),
	('01a2ca6e-c862-785a-8094-b427be0503d1', 'asleep', NULL, NULL, 3, 3, 1, 1, NULL, NULL, NULL, NULL, NULL, NULL, false, '{"revision": 1}', NULL, false, NULL),
	('01a2ca6e-d1ac-70ee-a0d5-6d893e223000', 'running', 7, '01a2ca6e-d074-7c96-a9a4-a7c8af7a6323', 2, 0, 1, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{"recent": {"attempts": 1}, "window": 5, "revision": 1, "last_slot": "2026-12-31T04:49:50.027603437Z"}', NULL, false, NULL),
	('01a2ca6e-d1ff-7337-9dbb-532aaf994145', 'running', 9, '01a2ca6e-d074-7c96-a9a4-a7c8af7a6323', 1, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '2026-12-31 04:49:50.0892+00', false, '{"recent": {"cause": "http_400", "failed": 1, "rating": "failing", "attempts": 1, "failed_at": "2026-12-31T04:49:50.089200486Z"}, "failed_at": "2026-12-31T04:49:50.089200486Z", "rejections": 1}', NULL, false, NULL),
	('01a2ca6e-d217-7e28-b9f8-309d6250f927', 'asleep', NULL, NULL, 0, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{}', NULL, false, NULL),
	('01a2ca6e-d22e-79c7-ba56-f0db557c4eb5', 'asleep', NULL, NULL, 3, 1, 0, 0, '9999-01-01 00:00:00+00', '9999-01-01 00:00:00+00', NULL, NULL, NULL, NULL, false, '{}', NULL, false, NULL),
	('01a2ca6e-d301-707a-ac9d-c66ffdb54d92', 'running', 12, '01a2ca6e-d074-7c96-a9a4-a7c8af7a6323', 4, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{"recent": {"attempts": 1}, "window": 5}', NULL, true, '2026-12-31 04:49:50.36405+00'),
	('01a2ca6e-d3c6-7d19-8424-8a426330224b', 'running', 15, '01a2ca6e-d074-7c96-a9a4-a7c8af7a6323', 1, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{}', NULL, false, NULL),
	('01a2ca6e-d3dd-7d5d-ab54-ba182fd5e64f', 'running', 16, '01a2ca6e-d074-7c96-a9a4-a7c8af7a6323', 9, 0, 5, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{}', NULL, false, NULL),
	('01a2ca6e-d38f-76bb-be95-6f4a8c761ca0', 'running', 14, '01a2ca6e-d074-7c96-a9a4-a7c8af7a6323', 2, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{}', 6, false, NULL),
	('01a2ca6e-d274-740e-bdbd-e9b37c91b45a', 'running', 10, '01a2ca6e-d074-7c96-a9a4-a7c8af7a6323', 2, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{}', 6, false, NULL),
	('01a2ca6e-d2bc-7981-a40a-44847f7c8220', 'running', 11, '01a2ca6e-d074-7c96-a9a4-a7c8af7a6323', 2, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{}', 6, false, NULL),
	('01a2ca6e-d346-735f-96fb-f38fcd6f4e0c', 'running', 13, '01a2ca6e-d074-7c96-a9a4-a7c8af7a6323', 3, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '2026-12-31 04:49:50.417722+00', false, '{"recent": {"cause": "http_400", "failed": 1, "rating": "failing", "attempts": 1, "failed_at": "2026-12-31T04:49:50.417722215Z"}, "failed_at": "2026-12-31T04:49:50.417722215Z", "rejections": 1}', 6, false, NULL),
	('01a2ca6e-dc5e-7e61-a2e1-9b0c58304801', 'running', 23, '01a2ca6e-d074-7c96-a9a4-a7c8af7a6323', 1, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '2026-12-31 04:49:52.781564+00', false, '{"failed": ["dlv_01a2ca6edc697472acbaa922bbb2e01b"], "recent": {"cause": "http_500", "failed": 1, "rating": "failing", "attempts": 1, "failed_at": "2026-12-31T04:49:52.781564757Z"}, "failures": 1, "failed_at": "2026-12-31T04:49:52.781564757Z"}', NULL, false, NULL);


INSERT INTO postrider.limits (only_row, max_payload) VALUES
	(true, 1048576);


INSERT INTO postrider.mail_messages (id, tenant, recipient_id, address, content, waiting, created_at) VALUES
	('ac2757f2-ec2c-492d-9ac2-6a19ede14f84', 'mailed', 'adc39448-fd37-4bc4-932c-49ad6979bf65', 'ops@mailed.example', NULL, false, '2026-12-31 04:49:49.533059+00');


INSERT INTO postrider.mail_recipients (id, tenant, address, stop_token, since, next_at, refused, removed_at) VALUES
	('adc39448-fd37-4bc4-932c-49ad6979bf65', 'mailed', 'ops@mailed.example', '23f2e7bf-4712-43b9-9e8c-7259af733cf3', '2026-12-31 04:49:47.62528+00', '2026-12-31 04:49:49.533059+00', false, NULL);


INSERT INTO postrider.mail_topics (recipient_id, endpoint_id, tenant, told, dead_seen, dead_told, dead_next_at, spent_until, certificate_told) VALUES
	('adc39448-fd37-4bc4-932c-49ad6979bf65', '01a2ca6e-c862-785a-8094-b427be0503d1', 'mailed', 'disabled', NULL, NULL, '2026-12-31 04:49:49.522311+00', '2026-12-31 12:49:49.533059+00', NULL);


INSERT INTO postrider.mail_watch (tenant, seen_until) VALUES
	('_system', '2026-12-31 04:49:49.523191+00');


INSERT INTO postrider.migrations (id, version_id, is_applied, tstamp) VALUES
	(1, 0, true, '2026-12-31 04:49:47.387063'),
	(2, 1, true, '2026-12-31 04:49:47.389907'),
	(3, 2, true, '2026-12-31 04:49:47.412314'),
	(4, 3, true, '2026-12-31 04:49:47.422007'),
	(5, 4, true, '2026-12-31 04:49:47.428722'),
	(6, 5, true, '2026-12-31 04:49:47.43103'),
	(7, 6, true, '2026-12-31 04:49:47.433401'),
	(8, 7, true, '2026-12-31 04:49:47.45211'),
	(9, 8, true, '2026-12-31 04:49:47.477608'),
	(10, 9, true, '2026-12-31 04:49:47.477836'),
	(11, 10, true, '2026-12-31 04:49:47.500939'),
	(12, 11, true, '2026-12-31 04:49:47.507552'),
	(13, 12, true, '2026-12-31 04:49:47.511333');


INSERT INTO postrider.nodes (id, expires_at) VALUES
	('01a2ca6e-d074-7c96-a9a4-a7c8af7a6323', '2026-12-31 04:50:02.719638+00');


INSERT INTO postrider.outbox (id, tenant, type, idempotency_key, correlation_id, tags, payload, ordering_key, deliver_at, expires_at, channels, written_at) OVERRIDING SYSTEM VALUE VALUES
	(2, 'healthy', 'invoice.paid', 'from-the-outbox', NULL, '{}', '\x7b226964223a203230307d', NULL, NULL, NULL, NULL, '2026-12-31 04:49:53.298666+00');


INSERT INTO postrider.outbox_flush (only_row, up_to) VALUES
	(true, 0);


INSERT INTO postrider.pause_revision (only_row, revision) VALUES
	(true, 6);


INSERT INTO postrider.pauses (id, tenant, type, note, created_by, created_at, ended_at) VALUES
	('01a2ca6e-d2a1-71a5-a648-d0f3688c713a', 'bank', 'invoice.*', 'until the upgrade', 'key:admin', '2026-12-31 04:49:50.240994+00', NULL),
	('01a2ca6e-d2e8-7b53-adaf-8bc920ae5660', 'shaped', 'invoice.*', 'until the upgrade', 'key:admin', '2026-12-31 04:49:50.312634+00', NULL),
	('01a2ca6e-d394-7bf1-9faa-1eab42eec96e', 'scheduled', 'invoice.*', 'until the upgrade', 'key:admin', '2026-12-31 04:49:50.484718+00', NULL),
	('01a2ca6e-d429-73f5-81ee-8837c16e4d68', 'ended', 'invoice.*', NULL, 'key:admin', '2026-12-31 04:49:50.633148+00', '2026-12-31 04:49:52.684505+00');


INSERT INTO postrider.payload_walk (only_row, settled, front, lap) VALUES
	(true, '00000000-0000-0000-0000-000000000000', '01a2ca6e-c896-7706-bb22-2855c3e0c6cc', '00000000-0000-0000-0000-000000000000');


INSERT INTO postrider.portal_links (id, sha256, tenant, expires_at, key_id, admin_key_mark, read_only, user_name, return_url, revoked) VALUES
	('01a2ca6e-d270-750a-b619-374ffa6fb640', '\xba479243ceaeca44afe2707cf7c59fab9e089b470302b86be734de57c93a2844', 'healthy', '2026-12-31 05:49:50.192377+00', NULL, '\xf2b6a749e598324428fe2db73387e8f5af0233eb192570fe276de76a4e531388', true, 'Ann', 'https://app.example.com/webhooks', false);


INSERT INTO postrider.recalled_events (event_id, run_id, recalled_at) VALUES
	('01a2ca6e-d42c-7b4c-85f8-0efe7f672f6e', '01a2ca6e-d42f-7b78-9464-421e12ca5167', '2026-12-31 04:49:50.641332+00');


INSERT INTO postrider.refusals (id, created_at, tenant, type, idempotency_key, correlation_id, tags, code, detail, event_id, payload, ordering_key, deliver_at, expires_at, channels, written_at) VALUES
	('01a2ca6e-dc4a-76e6-9521-43393a19d508', '2026-12-31 04:49:52.714+00', 'ended', 'invoice.paid', 'against-the-schema', '', '{}', 'schema_violation', 'payload breaks the schema of its event type at "/": missing property "id"', NULL, '\x7b7d', NULL, NULL, NULL, NULL, '2026-12-31 04:49:52.691991+00');


INSERT INTO postrider.river_job (id, state, attempt, max_attempts, attempted_at, created_at, finalized_at, scheduled_at, priority, args, attempted_by, errors, kind, metadata, queue, tags, unique_key, unique_states) VALUES
	(1, 'completed', 1, 1, '2026-12-31 04:49:47.642227+00', '2026-12-31 04:49:47.637014+00', '2026-12-31 04:49:49.552972+00', '2026-12-31 04:49:47.63588+00', 1, '{"endpoint_id": "ep_01a2ca6ec862785a8094b427be0503d1"}', '{node_2026_12_31T04_49_47_541808}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(2, 'completed', 1, 1, '2026-12-31 04:49:49.48928+00', '2026-12-31 04:49:49.485002+00', '2026-12-31 04:49:49.528261+00', '2026-12-31 04:49:49.48488+00', 1, '{"name": "retention"}', '{node_2026_12_31T04_49_47_541808}', NULL, 'chore', '{"periodic": true}', 'chores', '{}', NULL, NULL),
	(3, 'completed', 1, 1, '2026-12-31 04:49:49.48928+00', '2026-12-31 04:49:49.485002+00', '2026-12-31 04:49:49.51763+00', '2026-12-31 04:49:49.48488+00', 1, '{"name": "alerts"}', '{node_2026_12_31T04_49_47_541808}', NULL, 'chore', '{"periodic": true}', 'chores', '{}', NULL, NULL),
	(4, 'completed', 1, 1, '2026-12-31 04:49:49.48928+00', '2026-12-31 04:49:49.485002+00', '2026-12-31 04:49:49.540667+00', '2026-12-31 04:49:49.48488+00', 1, '{"name": "mail"}', '{node_2026_12_31T04_49_47_541808}', NULL, 'chore', '{"periodic": true}', 'chores', '{}', NULL, NULL),
	(5, 'completed', 1, 1, '2026-12-31 04:49:49.48928+00', '2026-12-31 04:49:49.485002+00', '2026-12-31 04:49:49.521374+00', '2026-12-31 04:49:49.48488+00', 1, '{"name": "payloads"}', '{node_2026_12_31T04_49_47_541808}', NULL, 'chore', '{"periodic": true}', 'chores', '{}', NULL, NULL),
	(6, 'completed', 1, 25, '2026-12-31 04:49:49.540964+00', '2026-12-31 04:49:49.537006+00', '2026-12-31 04:49:49.545337+00', '2026-12-31 04:49:49.533059+00', 1, '{"message_id": "ac2757f2-ec2c-492d-9ac2-6a19ede14f84"}', '{node_2026_12_31T04_49_47_541808}', NULL, 'mail', '{}', 'mail', '{}', NULL, NULL),
	(7, 'running', 1, 1, '2026-12-31 04:49:50.0166+00', '2026-12-31 04:49:50.010486+00', NULL, '2026-12-31 04:49:50.008508+00', 1, '{"endpoint_id": "ep_01a2ca6ed1ac70eea0d56d893e223000"}', '{node_2026_12_31T04_49_49_684690}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(8, 'running', 1, 1, '2026-12-31 04:49:50.059786+00', '2026-12-31 04:49:50.057275+00', NULL, '2026-12-31 04:49:50.056808+00', 1, '{"endpoint_id": "ep_01a2ca6ed1e177c288fe9b2051929a2f"}', '{node_2026_12_31T04_49_49_684690}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(9, 'running', 1, 1, '2026-12-31 04:49:50.086109+00', '2026-12-31 04:49:50.084895+00', NULL, '2026-12-31 04:49:50.084488+00', 1, '{"endpoint_id": "ep_01a2ca6ed1ff73379dbb532aaf994145"}', '{node_2026_12_31T04_49_49_684690}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(10, 'running', 1, 1, '2026-12-31 04:49:50.133058+00', '2026-12-31 04:49:50.132255+00', NULL, '2026-12-31 04:49:50.131605+00', 1, '{"endpoint_id": "ep_01a2ca6ed22e79c7ba56f0db557c4eb5"}', '{node_2026_12_31T04_49_49_684690}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(11, 'running', 1, 1, '2026-12-31 04:49:50.278669+00', '2026-12-31 04:49:50.275717+00', NULL, '2026-12-31 04:49:50.275141+00', 1, '{"endpoint_id": "ep_01a2ca6ed2bc7981a40a44847f7c8220"}', '{node_2026_12_31T04_49_49_684690}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(12, 'running', 1, 1, '2026-12-31 04:49:50.343855+00', '2026-12-31 04:49:50.343035+00', NULL, '2026-12-31 04:49:50.342317+00', 1, '{"endpoint_id": "ep_01a2ca6ed301707aac9dc66ffdb54d92"}', '{node_2026_12_31T04_49_49_684690}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(13, 'running', 1, 1, '2026-12-31 04:49:50.414542+00', '2026-12-31 04:49:50.412288+00', NULL, '2026-12-31 04:49:50.411585+00', 1, '{"endpoint_id": "ep_01a2ca6ed346735f96fbf38fcd6f4e0c"}', '{node_2026_12_31T04_49_49_684690}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(14, 'running', 1, 1, '2026-12-31 04:49:50.488882+00', '2026-12-31 04:49:50.487797+00', NULL, '2026-12-31 04:49:50.487325+00', 1, '{"endpoint_id": "ep_01a2ca6ed38f76bbbe956f4a8c761ca0"}', '{node_2026_12_31T04_49_49_684690}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(15, 'running', 1, 1, '2026-12-31 04:49:50.545117+00', '2026-12-31 04:49:50.543941+00', NULL, '2026-12-31 04:49:50.543425+00', 1, '{"endpoint_id": "ep_01a2ca6ed3c67d1984248a426330224b"}', '{node_2026_12_31T04_49_49_684690}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(16, 'running', 1, 1, '2026-12-31 04:49:50.564287+00', '2026-12-31 04:49:50.563129+00', NULL, '2026-12-31 04:49:50.562939+00', 1, '{"endpoint_id": "ep_01a2ca6ed3dd7d5dab54ba182fd5e64f"}', '{node_2026_12_31T04_49_49_684690}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(17, 'completed', 1, 1, '2026-12-31 04:49:50.597128+00', '2026-12-31 04:49:50.593021+00', '2026-12-31 04:49:50.613531+00', '2026-12-31 04:49:50.587482+00', 1, '{"run_id": "rsd_01a2ca6ed3fa772b9bc5bc23308ffb9d"}', '{node_2026_12_31T04_49_49_684690}', NULL, 'run', '{}', 'runs', '{}', NULL, NULL),
	(18, 'completed', 1, 1, '2026-12-31 04:49:50.648434+00', '2026-12-31 04:49:50.644659+00', '2026-12-31 04:49:50.661023+00', '2026-12-31 04:49:50.639841+00', 1, '{"run_id": "rsd_01a2ca6ed42f7b789464421e12ca5167"}', '{node_2026_12_31T04_49_49_684690}', NULL, 'run', '{}', 'runs', '{}', NULL, NULL),
	(19, 'completed', 1, 1, '2026-12-31 04:49:50.685363+00', '2026-12-31 04:49:50.678916+00', '2026-12-31 04:49:50.701293+00', '2026-12-31 04:49:50.67119+00', 1, '{"run_id": "rsd_01a2ca6ed44f71b89d50943e8bd22c24"}', '{node_2026_12_31T04_49_49_684690}', NULL, 'run', '{}', 'runs', '{}', NULL, NULL),
	(20, 'completed', 1, 1, '2026-12-31 04:49:51.971935+00', '2026-12-31 04:49:51.968184+00', '2026-12-31 04:49:51.981278+00', '2026-12-31 04:49:51.968029+00', 1, '{"name": "retention"}', '{node_2026_12_31T04_49_49_684690}', NULL, 'chore', '{"periodic": true}', 'chores', '{}', NULL, NULL),
	(21, 'completed', 1, 1, '2026-12-31 04:49:51.971935+00', '2026-12-31 04:49:51.968184+00', '2026-12-31 04:49:51.974236+00', '2026-12-31 04:49:51.968029+00', 1, '{"name": "alerts"}', '{node_2026_12_31T04_49_49_684690}', NULL, 'chore', '{"periodic": true}', 'chores', '{}', NULL, NULL),
	(22, 'completed', 1, 1, '2026-12-31 04:49:51.971935+00', '2026-12-31 04:49:51.968184+00', '2026-12-31 04:49:51.977849+00', '2026-12-31 04:49:51.968029+00', 1, '{"name": "mail"}', '{node_2026_12_31T04_49_49_684690}', NULL, 'chore', '{"periodic": true}', 'chores', '{}', NULL, NULL),
	(23, 'running', 1, 1, '2026-12-31 04:49:52.755527+00', '2026-12-31 04:49:52.749132+00', NULL, '2026-12-31 04:49:52.74816+00', 1, '{"endpoint_id": "ep_01a2ca6edc5e7e61a2e19b0c58304801"}', '{node_2026_12_31T04_49_49_684690}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL);


INSERT INTO postrider.river_leader (elected_at, expires_at, leader_id, name) VALUES
	('2026-12-31 04:49:49.707972+00', '2026-12-31 04:50:04.707972+00', 'node_2026_12_31T04_49_49_684690', 'default');


INSERT INTO postrider.river_migration (line, version, created_at) VALUES
	('main', 1, '2026-12-31 04:49:47.351568+00'),
	('main', 2, '2026-12-31 04:49:47.355105+00'),
	('main', 3, '2026-12-31 04:49:47.363016+00'),
	('main', 4, '2026-12-31 04:49:47.364577+00'),
	('main', 5, '2026-12-31 04:49:47.368996+00'),
	('main', 6, '2026-12-31 04:49:47.379039+00'),
	('main', 7, '2026-12-31 04:49:47.380966+00'),
	('main', 8, '2026-12-31 04:49:47.38505+00');


INSERT INTO postrider.river_queue (name, created_at, metadata, paused_at, updated_at) VALUES
	('runs', '2026-12-31 04:49:47.56555+00', '{}', NULL, '2026-12-31 04:49:49.714926+00'),
	('mail', '2026-12-31 04:49:47.564084+00', '{}', NULL, '2026-12-31 04:49:49.715663+00'),
	('chores', '2026-12-31 04:49:47.565022+00', '{}', NULL, '2026-12-31 04:49:49.716818+00'),
	('lanes', '2026-12-31 04:49:47.565283+00', '{}', NULL, '2026-12-31 04:49:49.717126+00');


INSERT INTO postrider.routing (only_row, revision, restrictions_at) VALUES
	(true, 1798692592733068, '2026-12-31 04:49:50.1915+00');


INSERT INTO postrider.run_tenants (tenant, run_id) VALUES
	('ended', '01a2ca6e-d3fa-772b-9bc5-bc23308ffb9d'),
	('ended', '01a2ca6e-d42f-7b78-9464-421e12ca5167'),
	('ended', '01a2ca6e-d44f-71b8-9d50-943e8bd22c24');


INSERT INTO postrider.runs (id, kind, tenant, endpoint_id, fingerprint, idempotency_key, state, rate, matched, total, processed, changed, requested_by, note, job_id, next_step_at, created_at, finished_at, waiting_since, delivered, dead, withdrawn, parks, paused_endpoint, events, already_delivered, last_event, reinstates) VALUES
	('01a2ca6e-d42f-7b78-9464-421e12ca5167', 'recall', NULL, NULL, '\x30316132636136652d643432662d376237382d393436342d343231653132636135313637', NULL, 'done', NULL, '{"dead": 0, "missing": 0, "pending": 1, "skipped": 0, "delivered": 0, "discarded": 0, "unsendable": 0}', 1, 1, 1, 'key:admin', 'wrong totals', 18, '2026-12-31 04:49:50.644496+00', '2026-12-31 04:49:50.639+00', '2026-12-31 04:49:50.656807+00', NULL, 0, 0, 0, false, false, 1, 0, '01a2ca6e-d42c-7b4c-85f8-0efe7f672f6e', NULL),
	('01a2ca6e-d44f-71b8-9d50-943e8bd22c24', 'erase', NULL, NULL, '\x30316132636136652d643434662d373162382d396435302d393433653862643232633234', NULL, 'done', NULL, '{"dead": 0, "missing": 0, "pending": 1, "skipped": 0, "delivered": 0, "discarded": 0, "unsendable": 0}', 1, 1, 1, 'key:admin', NULL, 19, '2026-12-31 04:49:50.678787+00', '2026-12-31 04:49:50.671+00', '2026-12-31 04:49:50.696363+00', NULL, 0, 0, 0, false, false, 1, 0, '01a2ca6e-d42e-746b-9599-9ec78f6c1b00', NULL),
	('01a2ca6e-d3fa-772b-9bc5-bc23308ffb9d', 'resend', 'ended', NULL, '\x01a23a0c97d680af72bef885145bff804c784b53f70b734f12c3666902f07669', NULL, 'done', NULL, '{"dead": 0, "missing": 0, "pending": 0, "skipped": 0, "delivered": 1, "discarded": 0, "unsendable": 0}', 1, 1, 1, 'key:admin', NULL, 17, '2026-12-31 04:49:50.592846+00', '2026-12-31 04:49:50.586+00', '2026-12-31 04:49:50.599717+00', NULL, 1, 0, 0, false, false, 0, 0, NULL, NULL);


INSERT INTO postrider.shapes (id, endpoint_id, format, transform, content_type) OVERRIDING SYSTEM VALUE VALUES
	(1, '01a2ca6e-d2bc-7981-a40a-44847f7c8220', 'form', '{"invoice": payload.id}', '');


INSERT INTO postrider.sign_ins (sha256, user_id, expires_at) VALUES
	('\x4d2c1a5f7dab73b60bc310e7b9107dc111d73510583e69eb92e3347679312309', '01a2ca6e-c84e-786f-b849-d5097721934d', '2026-12-31 16:49:47.597595+00');


INSERT INTO postrider.stats (tenant, day, endpoint_id, counts) VALUES
	('mailed', '2026-12-31 00:00:00+00', '01a2ca6e-c862-785a-8094-b427be0503d1', '\x800402810402820402830401870402840401850402900402860401'),
	('', '2026-12-31 00:00:00+00', '00000000-0000-0000-0000-000000000000', '\x800402810402820402830401900402860401870402840401850402');


INSERT INTO postrider.stats_changes (at, tenants, endpoints, facts, answer_ms) VALUES
	('2026-12-31 04:49:50.017328+00', '{healthy}', '{01a2ca6e-d1ac-70ee-a0d5-6d893e223000}', '{7}', '{0}'),
	('2026-12-31 04:49:50.030407+00', '{healthy}', '{01a2ca6e-d1ac-70ee-a0d5-6d893e223000}', '{168}', '{0}'),
	('2026-12-31 04:49:50.055268+00', '{suspect}', '{01a2ca6e-d1e1-77c2-88fe-9b2051929a2f}', '{7}', '{0}'),
	('2026-12-31 04:49:50.063592+00', '{suspect}', '{01a2ca6e-d1e1-77c2-88fe-9b2051929a2f}', '{168}', '{0}'),
	('2026-12-31 04:49:50.083612+00', '{rejecting}', '{01a2ca6e-d1ff-7337-9dbb-532aaf994145}', '{7}', '{0}'),
	('2026-12-31 04:49:50.089335+00', '{rejecting}', '{01a2ca6e-d1ff-7337-9dbb-532aaf994145}', '{240}', '{1}'),
	('2026-12-31 04:49:50.108217+00', '{disabled}', '{01a2ca6e-d217-7e28-b9f8-309d6250f927}', '{7}', '{0}'),
	('2026-12-31 04:49:50.130942+00', '{paused}', '{01a2ca6e-d22e-79c7-ba56-f0db557c4eb5}', '{7}', '{0}'),
	('2026-12-31 04:49:50.150805+00', '{paused}', '{01a2ca6e-d22e-79c7-ba56-f0db557c4eb5}', '{7}', '{0}'),
	('2026-12-31 04:49:50.169657+00', '{paused}', '{01a2ca6e-d22e-79c7-ba56-f0db557c4eb5}', '{7}', '{0}'),
	('2026-12-31 04:49:50.203322+00', '{bank}', '{01a2ca6e-d274-740e-bdbd-e9b37c91b45a}', '{7}', '{0}'),
	('2026-12-31 04:49:50.216344+00', '{bank}', '{01a2ca6e-d274-740e-bdbd-e9b37c91b45a}', '{168}', '{6}'),
	('2026-12-31 04:49:50.243242+00', '{bank}', '{01a2ca6e-d274-740e-bdbd-e9b37c91b45a}', '{7}', '{0}'),
	('2026-12-31 04:49:50.274029+00', '{shaped}', '{01a2ca6e-d2bc-7981-a40a-44847f7c8220}', '{7}', '{0}'),
	('2026-12-31 04:49:50.287241+00', '{shaped}', '{01a2ca6e-d2bc-7981-a40a-44847f7c8220}', '{168}', '{0}'),
	('2026-12-31 04:49:50.314161+00', '{shaped}', '{01a2ca6e-d2bc-7981-a40a-44847f7c8220}', '{7}', '{0}'),
	('2026-12-31 04:49:50.341555+00', '{pulling}', '{01a2ca6e-d301-707a-ac9d-c66ffdb54d92}', '{7}', '{0}'),
	('2026-12-31 04:49:50.368804+00', '{pulling}', '{01a2ca6e-d301-707a-ac9d-c66ffdb54d92}', '{40}', '{5}'),
	('2026-12-31 04:49:50.383601+00', '{pulling}', '{01a2ca6e-d301-707a-ac9d-c66ffdb54d92}', '{7}', '{0}'),
	('2026-12-31 04:49:50.410765+00', '{keyed}', '{01a2ca6e-d346-735f-96fb-f38fcd6f4e0c}', '{7}', '{0}'),
	('2026-12-31 04:49:50.418402+00', '{keyed}', '{01a2ca6e-d346-735f-96fb-f38fcd6f4e0c}', '{240}', '{0}'),
	('2026-12-31 04:49:50.433515+00', '{keyed}', '{01a2ca6e-d346-735f-96fb-f38fcd6f4e0c}', '{7}', '{0}'),
	('2026-12-31 04:49:50.456298+00', '{keyed}', '{01a2ca6e-d346-735f-96fb-f38fcd6f4e0c}', '{7}', '{0}'),
	('2026-12-31 04:49:50.486481+00', '{scheduled}', '{01a2ca6e-d38f-76bb-be95-6f4a8c761ca0}', '{7}', '{0}'),
	('2026-12-31 04:49:50.508634+00', '{scheduled}', '{01a2ca6e-d38f-76bb-be95-6f4a8c761ca0}', '{7}', '{0}'),
	('2026-12-31 04:49:50.542346+00', '{moved}', '{01a2ca6e-d3c6-7d19-8424-8a426330224b}', '{7}', '{0}'),
	('2026-12-31 04:49:50.548015+00', '{moved}', '{01a2ca6e-d3c6-7d19-8424-8a426330224b}', '{168}', '{0}'),
	('2026-12-31 04:49:50.562223+00', '{ended}', '{01a2ca6e-d3dd-7d5d-ab54-ba182fd5e64f}', '{7}', '{0}'),
	('2026-12-31 04:49:50.568965+00', '{ended}', '{01a2ca6e-d3dd-7d5d-ab54-ba182fd5e64f}', '{168}', '{0}'),
	('2026-12-31 04:49:50.616134+00', '{ended}', '{01a2ca6e-d3dd-7d5d-ab54-ba182fd5e64f}', '{168}', '{0}'),
	('2026-12-31 04:49:50.635246+00', '{ended}', '{01a2ca6e-d3dd-7d5d-ab54-ba182fd5e64f}', '{7}', '{0}'),
	('2026-12-31 04:49:50.637095+00', '{ended}', '{01a2ca6e-d3dd-7d5d-ab54-ba182fd5e64f}', '{7}', '{0}'),
	('2026-12-31 04:49:50.638523+00', '{ended}', '{01a2ca6e-d3dd-7d5d-ab54-ba182fd5e64f}', '{7}', '{0}'),
	('2026-12-31 04:49:52.74629+00', '{retrying}', '{01a2ca6e-dc5e-7e61-a2e1-9b0c58304801}', '{7}', '{0}'),
	('2026-12-31 04:49:52.783572+00', '{retrying}', '{01a2ca6e-dc5e-7e61-a2e1-9b0c58304801}', '{224}', '{0}');


INSERT INTO postrider.stats_start (only_row, at) VALUES
	(true, '2026-12-31 04:49:47.477836+00');


INSERT INTO postrider.tenants (id, first_use, name, metadata, contacts, endpoint_defaults, max_backlog, updated_at, app_id, uid, closing) VALUES
	('mailed', '01a2ca6e-c862-785a-8094-b427be0503d1', '', '{}', '{ops@mailed.example}', '{}', NULL, '2026-12-31 04:49:47.62528+00', NULL, NULL, false),
	('suspect', '01a2ca6e-d1e1-77c2-88fe-9b2051929a2f', '', '{}', '{}', '{}', NULL, '2026-12-31 04:49:50.048944+00', NULL, NULL, false),
	('rejecting', '01a2ca6e-d1ff-7337-9dbb-532aaf994145', '', '{}', '{}', '{}', NULL, '2026-12-31 04:49:50.078666+00', NULL, NULL, false),
	('disabled', '01a2ca6e-d217-7e28-b9f8-309d6250f927', '', '{}', '{}', '{}', NULL, '2026-12-31 04:49:50.103391+00', NULL, NULL, false),
	('paused', '01a2ca6e-d22e-79c7-ba56-f0db557c4eb5', '', '{}', '{}', '{}', NULL, '2026-12-31 04:49:50.126141+00', NULL, NULL, false),
	('healthy', '01a2ca6e-d1ac-70ee-a0d5-6d893e223000', 'Healthy & Co', '{"plan": "gold"}', '{}', '{"max_concurrency": 3}', 5000, '2026-12-31 04:49:50.188025+00', NULL, NULL, false),
	('bank', '01a2ca6e-d274-740e-bdbd-e9b37c91b45a', '', '{}', '{}', '{}', NULL, '2026-12-31 04:49:50.195702+00', NULL, NULL, false),
	('shaped', '01a2ca6e-d2bc-7981-a40a-44847f7c8220', '', '{}', '{}', '{}', NULL, '2026-12-31 04:49:50.268147+00', NULL, NULL, false),
	('pulling', '01a2ca6e-d301-707a-ac9d-c66ffdb54d92', '', '{}', '{}', '{}', NULL, '2026-12-31 04:49:50.336498+00', NULL, NULL, false),
	('keyed', '01a2ca6e-d346-735f-96fb-f38fcd6f4e0c', '', '{}', '{}', '{}', NULL, '2026-12-31 04:49:50.405692+00', NULL, NULL, false),
	('scheduled', '01a2ca6e-d38f-76bb-be95-6f4a8c761ca0', '', '{}', '{}', '{}', NULL, '2026-12-31 04:49:50.478882+00', NULL, NULL, false),
	('moved', '01a2ca6e-d3c2-799f-b011-54f038ea6322', 'From Svix', '{}', '{}', '{}', NULL, '2026-12-31 04:49:50.530674+00', 'app_2fixture', 'moved', false),
	('ended', '01a2ca6e-d3dd-7d5d-ab54-ba182fd5e64f', '', '{}', '{}', '{}', NULL, '2026-12-31 04:49:50.557339+00', NULL, NULL, false),
	('retrying', '01a2ca6e-dc5e-7e61-a2e1-9b0c58304801', '', '{}', '{}', '{}', NULL, '2026-12-31 04:49:52.733068+00', NULL, NULL, false);


INSERT INTO postrider.user_names (name, holder) VALUES
	('jane@example.com', '01a2ca6e-c84e-786f-b849-d5097721934d'),
	('admin', NULL),
	('operator@example.com', NULL);


INSERT INTO postrider.users (id, name, role, password_hash, created_at, issuer, subject, role_group, shut_out, in_no_group) VALUES
	('01a2ca6e-c84e-786f-b849-d5097721934d', 'jane@example.com', 'admin', '', '2026-12-31 04:49:47.598+00', 'http://localhost:36909/oidc', 'jane', 'admins', false, false),
	('01a2ca6e-d118-71bc-8c44-b6fcd1593e56', 'admin', 'admin', '$argon2id$v=19$m=19456,t=2,p=1$WFBJSVdDT1dXTlNNWVVKTFQ2SzVRR0dDNkY$bxp6h1IDZCSc/ebnSu/UicEVrX3f4k/p5QWWbiG3398', '2026-12-31 04:49:49.848+00', NULL, NULL, NULL, false, false),
	('01a2ca6e-d192-7221-89a3-b24891698b8a', 'operator@example.com', 'admin', '$argon2id$v=19$m=19456,t=2,p=1$UEpNQVpLMk5YMkFGUzdaV1hIWUk2UFc3SE8$lxznu9L5EnfTEYvgXWIP45CQJ5tS516otwb7bZ1n1Sg', '2026-12-31 04:49:49.97+00', NULL, NULL, NULL, false, false);


SELECT pg_catalog.setval('postrider.delivery_order', 28, true);


SELECT pg_catalog.setval('postrider.migrations_id_seq', 13, true);


SELECT pg_catalog.setval('postrider.outbox_id_seq', 2, true);


SELECT pg_catalog.setval('postrider.river_job_id_seq', 23, true);


SELECT pg_catalog.setval('postrider.river_notification_id_seq', 1, false);


SELECT pg_catalog.setval('postrider.shapes_id_seq', 1, true);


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


ALTER TABLE ONLY postrider.backfills
    ADD CONSTRAINT backfills_pkey PRIMARY KEY (name);


ALTER TABLE ONLY postrider.backlogs
    ADD CONSTRAINT backlogs_pkey PRIMARY KEY (endpoint_id);


ALTER TABLE ONLY postrider.common_parts
    ADD CONSTRAINT common_parts_pkey PRIMARY KEY (endpoint_id, id);


ALTER TABLE ONLY postrider.compatible_migrations
    ADD CONSTRAINT compatible_migrations_pkey PRIMARY KEY (version);


ALTER TABLE ONLY postrider.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (id) WITH (fillfactor='62');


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


ALTER TABLE ONLY postrider.kept_payloads
    ADD CONSTRAINT kept_payloads_pkey PRIMARY KEY (event_id);


ALTER TABLE ONLY postrider.lanes
    ADD CONSTRAINT lanes_pkey PRIMARY KEY (endpoint_id);


ALTER TABLE ONLY postrider.limits
    ADD CONSTRAINT limits_pkey PRIMARY KEY (only_row);


ALTER TABLE ONLY postrider.mail_invitations
    ADD CONSTRAINT mail_invitations_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.mail_invitations
    ADD CONSTRAINT mail_invitations_token_hash_key UNIQUE (token_hash);


ALTER TABLE ONLY postrider.mail_messages
    ADD CONSTRAINT mail_messages_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.mail_recipients
    ADD CONSTRAINT mail_recipients_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.mail_recipients
    ADD CONSTRAINT mail_recipients_stop_token_key UNIQUE (stop_token);


ALTER TABLE ONLY postrider.mail_topics
    ADD CONSTRAINT mail_topics_pkey PRIMARY KEY (recipient_id, endpoint_id);


ALTER TABLE ONLY postrider.mail_watch
    ADD CONSTRAINT mail_watch_pkey PRIMARY KEY (tenant);


ALTER TABLE ONLY postrider.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.nodes
    ADD CONSTRAINT nodes_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.outbox_claims
    ADD CONSTRAINT outbox_claims_pkey PRIMARY KEY (tenant);


ALTER TABLE ONLY postrider.outbox_flush
    ADD CONSTRAINT outbox_flush_pkey PRIMARY KEY (only_row);


ALTER TABLE ONLY postrider.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.pause_revision
    ADD CONSTRAINT pause_revision_pkey PRIMARY KEY (only_row);


ALTER TABLE ONLY postrider.pauses
    ADD CONSTRAINT pauses_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.payload_walk
    ADD CONSTRAINT payload_walk_pkey PRIMARY KEY (only_row);


ALTER TABLE ONLY postrider.portal_links
    ADD CONSTRAINT portal_links_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.portal_links
    ADD CONSTRAINT portal_links_sha256_key UNIQUE (sha256);


ALTER TABLE ONLY postrider.pull_leases
    ADD CONSTRAINT pull_leases_pkey PRIMARY KEY (delivery_id);


ALTER TABLE ONLY postrider.recalled_events
    ADD CONSTRAINT recalled_events_pkey PRIMARY KEY (event_id, run_id);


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


ALTER TABLE ONLY postrider.run_tenants
    ADD CONSTRAINT run_tenants_pkey PRIMARY KEY (tenant, run_id);


ALTER TABLE ONLY postrider.runs
    ADD CONSTRAINT runs_fingerprint_idempotency_key_key UNIQUE (fingerprint, idempotency_key);


ALTER TABLE ONLY postrider.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.shapes
    ADD CONSTRAINT shapes_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.sign_in_tries
    ADD CONSTRAINT sign_in_tries_pkey PRIMARY KEY (who);


ALTER TABLE ONLY postrider.sign_ins
    ADD CONSTRAINT sign_ins_pkey PRIMARY KEY (sha256);


ALTER TABLE ONLY postrider.stats
    ADD CONSTRAINT stats_pkey PRIMARY KEY (tenant, day, endpoint_id);


ALTER TABLE ONLY postrider.stats_start
    ADD CONSTRAINT stats_start_pkey PRIMARY KEY (only_row);


ALTER TABLE ONLY postrider.submissions
    ADD CONSTRAINT submissions_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.tenants
    ADD CONSTRAINT tenants_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.user_names
    ADD CONSTRAINT user_names_pkey PRIMARY KEY (name);


ALTER TABLE ONLY postrider.users
    ADD CONSTRAINT users_issuer_subject_key UNIQUE (issuer, subject);


ALTER TABLE ONLY postrider.users
    ADD CONSTRAINT users_name_key UNIQUE (name);


ALTER TABLE ONLY postrider.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);


ALTER TABLE ONLY postrider.withdrawals
    ADD CONSTRAINT withdrawals_pkey PRIMARY KEY (delivery_id, run_id);


CREATE INDEX audit_by_subject ON postrider.audit USING btree (subject, id);


CREATE INDEX audit_by_tenant ON postrider.audit USING btree (tenant, id);


CREATE INDEX dead_letters_by_seq ON postrider.deliveries USING btree (endpoint_id, seq) WHERE ((status = ANY (ARRAY['dead'::text, 'skipped'::text])) AND (NOT erased));


CREATE INDEX deliveries_by_cause ON postrider.deliveries USING btree (cause, endpoint_id, status, tenant, id) WHERE (cause IS NOT NULL);


CREATE INDEX deliveries_by_endpoint ON postrider.deliveries USING btree (endpoint_id, id, type);


CREATE INDEX deliveries_by_event ON postrider.deliveries USING btree (event_id) WITH (fillfactor='62');


CREATE INDEX deliveries_by_key ON postrider.deliveries USING btree (endpoint_id, ordering_key, status, seq) WHERE ((ordering_key IS NOT NULL) AND (status = ANY (ARRAY['pending'::text, 'dead'::text, 'skipped'::text])));


CREATE INDEX deliveries_by_run ON postrider.deliveries USING btree (run_id, status, id) WHERE (run_id IS NOT NULL);


CREATE INDEX deliveries_by_tenant ON postrider.deliveries USING btree (tenant, id, type);


CREATE INDEX deliveries_expiring ON postrider.deliveries USING btree (endpoint_id, expires_at) WHERE ((status = 'pending'::text) AND (expires_at IS NOT NULL));


CREATE INDEX deliveries_given_up ON postrider.deliveries USING btree (status, id, reason, cause, tenant, endpoint_id, type, test) WHERE (status = ANY (ARRAY['dead'::text, 'discarded'::text, 'skipped'::text]));


CREATE INDEX deliveries_inbox ON postrider.deliveries USING btree (endpoint_id, status, cause) INCLUDE (created_at) WHERE (status = ANY (ARRAY['dead'::text, 'skipped'::text]));


CREATE INDEX deliveries_set_aside ON postrider.deliveries USING btree (endpoint_id, waits_for, next_attempt_at, seq) WHERE ((status = 'pending'::text) AND (waits_for IS NOT NULL));


CREATE INDEX deliveries_suspect ON postrider.deliveries USING btree (id) WHERE suspect;


CREATE INDEX deliveries_to_report ON postrider.deliveries USING btree (status_since) WHERE ((status = 'dead'::text) OR suspect);


CREATE INDEX endpoints_by_certificate_end ON postrider.endpoints USING btree (certificate_expires_at) WHERE (certificate_expires_at IS NOT NULL);


CREATE UNIQUE INDEX endpoints_by_imported_id ON postrider.endpoints USING btree (imported_id) WHERE (imported_id IS NOT NULL);


CREATE UNIQUE INDEX endpoints_by_name ON postrider.endpoints USING btree (tenant, name) WHERE ((name IS NOT NULL) AND (state <> 'deleted'::text));


CREATE INDEX endpoints_by_tenant ON postrider.endpoints USING btree (tenant, id);


CREATE INDEX erased_dead_letters ON postrider.deliveries USING btree (endpoint_id, status, cause) WHERE (erased AND (status = ANY (ARRAY['dead'::text, 'skipped'::text])));


CREATE INDEX events_by_correlation ON postrider.events USING btree (correlation_id) WHERE (correlation_id IS NOT NULL);


CREATE INDEX events_by_original ON postrider.events USING btree (copy_of) WHERE (copy_of IS NOT NULL);


CREATE INDEX events_by_tag ON postrider.events USING gin (tags) WHERE (tags IS NOT NULL);


CREATE INDEX events_by_tenant ON postrider.events USING btree (tenant, id, type);


CREATE INDEX in_line_by_seq ON postrider.deliveries USING btree (endpoint_id, seq) WHERE ((status = 'pending'::text) AND (waits_for IS NULL));


CREATE INDEX in_line_by_time ON postrider.deliveries USING btree (endpoint_id, priority, next_attempt_at, seq) WHERE ((status = 'pending'::text) AND (waits_for IS NULL));


CREATE INDEX kept_payloads_by_finish ON postrider.kept_payloads USING btree (finished_at, event_id);


CREATE INDEX lanes_awake ON postrider.lanes USING btree (node_id) WHERE (state <> 'asleep'::text);


CREATE INDEX lanes_held_back ON postrider.lanes USING btree (aside_under) WHERE ((state = 'asleep'::text) AND (aside_under IS NOT NULL));


CREATE INDEX lanes_to_wake ON postrider.lanes USING btree (wake_at) WHERE ((state = 'asleep'::text) AND (wake_at IS NOT NULL));


CREATE INDEX mail_invitations_by_age ON postrider.mail_invitations USING btree (keep_until);


CREATE INDEX mail_invitations_by_mailbox ON postrider.mail_invitations USING btree (mailbox);


CREATE INDEX mail_invitations_by_tenant ON postrider.mail_invitations USING btree (tenant, created_at);


CREATE INDEX mail_messages_by_age ON postrider.mail_messages USING btree (created_at);


CREATE INDEX mail_messages_by_recipient ON postrider.mail_messages USING btree (recipient_id, created_at);


CREATE UNIQUE INDEX mail_messages_waiting ON postrider.mail_messages USING btree (recipient_id) WHERE waiting;


CREATE UNIQUE INDEX mail_recipients_by_address ON postrider.mail_recipients USING btree (tenant, lower(address));


CREATE INDEX mail_recipients_removed ON postrider.mail_recipients USING btree (removed_at) WHERE (removed_at IS NOT NULL);


CREATE INDEX outbox_by_tenant ON postrider.outbox USING btree (tenant COLLATE "C", id);


CREATE INDEX outbox_claims_by_expiry ON postrider.outbox_claims USING btree (expires_at);


CREATE INDEX pauses_by_tenant ON postrider.pauses USING btree (COALESCE(tenant, ''::text), COALESCE(ended_at, 'infinity'::timestamp with time zone));


CREATE INDEX pull_leases_by_endpoint ON postrider.pull_leases USING btree (endpoint_id);


CREATE INDEX recalled_events_by_run ON postrider.recalled_events USING btree (run_id, event_id);


CREATE INDEX refusals_by_tenant ON postrider.refusals USING btree (tenant, id);


CREATE INDEX river_job_args_index ON postrider.river_job USING gin (args);


CREATE INDEX river_job_kind ON postrider.river_job USING btree (kind);


CREATE INDEX river_job_metadata_index ON postrider.river_job USING gin (metadata);


CREATE INDEX river_job_prioritized_fetching_index ON postrider.river_job USING btree (state, queue, priority, scheduled_at, id);


CREATE INDEX river_job_state_and_finalized_at_index ON postrider.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);


CREATE UNIQUE INDEX river_job_unique_idx ON postrider.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND postrider.river_job_state_in_bitmask(unique_states, state));


CREATE INDEX river_notification_created_at_idx ON postrider.river_notification USING btree (created_at);


CREATE INDEX river_notification_topic_id_idx ON postrider.river_notification USING btree (topic, id);


CREATE INDEX run_groups_by_endpoint ON postrider.run_groups USING btree (endpoint_id);


CREATE INDEX run_groups_by_run ON postrider.run_groups USING btree (run_id);


CREATE INDEX run_tenants_by_run ON postrider.run_tenants USING btree (run_id);


CREATE INDEX runs_by_tenant ON postrider.runs USING btree (tenant, id);


CREATE UNIQUE INDEX runs_running ON postrider.runs USING btree (fingerprint) WHERE (state = 'running'::text);


CREATE INDEX runs_to_unpark ON postrider.runs USING btree (id) WHERE parks;


CREATE INDEX shapes_by_endpoint ON postrider.shapes USING btree (endpoint_id);


CREATE INDEX stats_by_day ON postrider.stats USING btree (day);


CREATE INDEX submissions_by_age ON postrider.submissions USING btree (sent_at);


CREATE INDEX submissions_by_tenant ON postrider.submissions USING btree (tenant) WHERE (tenant IS NOT NULL);


CREATE INDEX submissions_with_results ON postrider.submissions USING btree (result_until) WHERE (result_until IS NOT NULL);


CREATE UNIQUE INDEX tenants_by_app_id ON postrider.tenants USING btree (app_id) WHERE (app_id IS NOT NULL);


CREATE INDEX tenants_by_first_use ON postrider.tenants USING btree (first_use);


CREATE INDEX tenants_by_max_backlog ON postrider.tenants USING btree (max_backlog) WHERE (max_backlog IS NOT NULL);


CREATE UNIQUE INDEX tenants_by_uid ON postrider.tenants USING btree (uid) WHERE (uid IS NOT NULL);


CREATE INDEX withdrawals_by_run ON postrider.withdrawals USING btree (run_id);


CREATE TRIGGER backlog_after_delete AFTER DELETE ON postrider.deliveries REFERENCING OLD TABLE AS changed_rows FOR EACH STATEMENT EXECUTE FUNCTION postrider.note_backlog_change();


CREATE TRIGGER backlog_after_insert AFTER INSERT ON postrider.deliveries REFERENCING NEW TABLE AS changed_rows FOR EACH STATEMENT EXECUTE FUNCTION postrider.note_backlog_change();


CREATE TRIGGER backlog_after_update AFTER UPDATE ON postrider.deliveries REFERENCING OLD TABLE AS old_rows NEW TABLE AS changed_rows FOR EACH STATEMENT EXECUTE FUNCTION postrider.note_backlog_change();


CREATE TRIGGER note_before_change BEFORE INSERT OR UPDATE ON postrider.endpoints FOR EACH ROW EXECUTE FUNCTION postrider.note_endpoint_change();


CREATE TRIGGER note_contacts AFTER UPDATE ON postrider.tenants FOR EACH ROW WHEN ((new.contacts <> old.contacts)) EXECUTE FUNCTION postrider.note_contacts();


CREATE TRIGGER note_first_contacts AFTER INSERT ON postrider.tenants FOR EACH ROW WHEN ((new.contacts <> '{}'::text[])) EXECUTE FUNCTION postrider.note_contacts();


CREATE TRIGGER note_late_arrival AFTER UPDATE ON postrider.deliveries FOR EACH ROW WHEN (((old.status = 'discarded'::text) AND (new.status = 'delivered'::text))) EXECUTE FUNCTION postrider.note_late_arrival();


CREATE TRIGGER note_pause_change AFTER INSERT OR UPDATE OF ended_at ON postrider.pauses FOR EACH ROW EXECUTE FUNCTION postrider.note_pause_change();


CREATE TRIGGER note_pause_removal AFTER DELETE ON postrider.pauses FOR EACH ROW WHEN ((old.ended_at IS NULL)) EXECUTE FUNCTION postrider.note_pause_change();


CREATE TRIGGER note_run_removal AFTER DELETE ON postrider.deliveries FOR EACH ROW WHEN (((old.run_id IS NOT NULL) AND (old.status = 'pending'::text))) EXECUTE FUNCTION postrider.note_run_result();


CREATE TRIGGER note_run_result AFTER UPDATE ON postrider.deliveries FOR EACH ROW WHEN (((old.run_id IS NOT NULL) AND (old.status = 'pending'::text) AND ((new.status <> 'pending'::text) OR (new.run_id IS DISTINCT FROM old.run_id)))) EXECUTE FUNCTION postrider.note_run_result();


CREATE TRIGGER note_tenant AFTER INSERT ON postrider.endpoints FOR EACH ROW EXECUTE FUNCTION postrider.note_tenant();


CREATE TRIGGER note_tenant AFTER INSERT ON postrider.events FOR EACH ROW WHEN ((new.delivery_count = 0)) EXECUTE FUNCTION postrider.note_tenant();


CREATE TRIGGER note_tenant AFTER INSERT ON postrider.portal_links FOR EACH ROW EXECUTE FUNCTION postrider.note_tenant();


CREATE TRIGGER pass_key_on_after_delete AFTER DELETE ON postrider.deliveries REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION postrider.pass_key_on();


CREATE TRIGGER pass_key_on_after_update AFTER UPDATE ON postrider.deliveries REFERENCING OLD TABLE AS old_rows NEW TABLE AS changed_rows FOR EACH STATEMENT EXECUTE FUNCTION postrider.pass_key_on();


CREATE CONSTRAINT TRIGGER routing_after_change AFTER INSERT OR DELETE OR UPDATE ON postrider.endpoints DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION postrider.note_routing_change();


CREATE CONSTRAINT TRIGGER routing_after_restriction AFTER INSERT OR DELETE OR UPDATE ON postrider.event_types DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION postrider.note_restriction_change();


CREATE TRIGGER stamp_before_insert BEFORE INSERT ON postrider.river_job FOR EACH ROW EXECUTE FUNCTION postrider.stamp_job();


CREATE TRIGGER stamp_tenant BEFORE UPDATE ON postrider.tenants FOR EACH ROW WHEN ((new.* IS DISTINCT FROM old.*)) EXECUTE FUNCTION postrider.stamp_tenant();


ALTER TABLE ONLY postrider.mail_topics
    ADD CONSTRAINT mail_topics_recipient_id_fkey FOREIGN KEY (recipient_id) REFERENCES postrider.mail_recipients(id) ON DELETE CASCADE;


ALTER TABLE ONLY postrider.portal_links
    ADD CONSTRAINT portal_links_key_id_fkey FOREIGN KEY (key_id) REFERENCES postrider.api_keys(id) ON DELETE CASCADE;


ALTER TABLE ONLY postrider.run_groups
    ADD CONSTRAINT run_groups_run_id_fkey FOREIGN KEY (run_id) REFERENCES postrider.runs(id) ON DELETE CASCADE;


ALTER TABLE ONLY postrider.sign_ins
    ADD CONSTRAINT sign_ins_user_id_fkey FOREIGN KEY (user_id) REFERENCES postrider.users(id);


ALTER TABLE ONLY postrider.withdrawals
    ADD CONSTRAINT withdrawals_run_id_fkey FOREIGN KEY (run_id) REFERENCES postrider.runs(id) ON DELETE CASCADE;


REVOKE ALL ON FUNCTION postrider.check_name(field text, value text, required boolean) FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.check_times(of_tenant text, key text, deliver_at timestamp with time zone, expires_at timestamp with time zone) FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.note_backlog_change() FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.note_contacts() FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.note_endpoint_change() FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.note_late_arrival() FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.note_pause_change() FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.note_restriction_change() FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.note_routing_change() FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.note_run_result() FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.note_tenant() FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.pass_key_on() FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.publish(tenant text, type text, payload text, idempotency_key text, tags text[], correlation_id text, ordering_key text, deliver_at timestamp with time zone, expires_at timestamp with time zone, channels text[]) FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.river_job_state_in_bitmask(bitmask bit, state postrider.river_job_state) FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.stamp_job() FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.stamp_tenant() FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.time_paused(of_tenant text, of_type text, since timestamp with time zone) FROM PUBLIC;


REVOKE ALL ON FUNCTION postrider.type_matches(type text, pattern text) FROM PUBLIC;


