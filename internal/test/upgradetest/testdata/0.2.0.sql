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
ALTER TABLE ONLY postrider.backlog_changes ALTER COLUMN endpoint_ids SET STORAGE EXTERNAL;
ALTER TABLE ONLY postrider.backlog_changes ALTER COLUMN changes SET STORAGE EXTERNAL;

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
WITH (toast_tuple_target='8160', autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000', vacuum_truncate='false');
ALTER TABLE ONLY postrider.stats_changes ALTER COLUMN tenants SET STORAGE EXTERNAL;
ALTER TABLE ONLY postrider.stats_changes ALTER COLUMN endpoints SET STORAGE EXTERNAL;
ALTER TABLE ONLY postrider.stats_changes ALTER COLUMN facts SET STORAGE EXTERNAL;
ALTER TABLE ONLY postrider.stats_changes ALTER COLUMN answer_ms SET STORAGE EXTERNAL;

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
	('2026-12-31 04:05:00+00', 3492, 1, 0, 1),
	('2026-12-31 04:05:00+00', 3603, 4, 0, 1),
	('2026-12-31 04:05:00+00', 3598, 1, 0, 0),
	('2026-12-31 04:05:00+00', 3600, 3, 0, 1),
	('2026-12-31 04:05:00+00', 3587, 0, 1, 0);


INSERT INTO postrider.api_keys (id, name, sha256, scopes, tenant, created_at, expires_at, last_used_at) VALUES
	('01a2ca46-277a-74ed-9d29-410c3c7abe88', 'billing', '\x92f263fcc761aff6a6196322dffa24a6d83bd75b0547384f53ef602df03f8e92', '{publish}', 'healthy', '2026-12-31 04:05:24.986+00', NULL, NULL);


INSERT INTO postrider.attempts (delivery_id, started_at, number, duration_ms, status_code, maybe_received, url, cause, error, requested_by, response_headers, response_body, url_version, shape_id, answer_erased, date_offset, common_id) VALUES
	('01a2ca46-19c6-76b1-8620-d6b94a811b5e', '2026-12-31 04:05:21.479505+00', 1, 0, 410, false, NULL, 'http_410', NULL, NULL, '{}', NULL, NULL, NULL, NULL, 0, 'd68c3e93-57e1-2087-fd17-30ca590df60e'),
	('01a2ca46-199e-7a98-a512-57ea48a50ef0', '2026-12-31 04:05:21.457214+00', 1, 0, 200, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, true, 0, 'd68c3e93-57e1-2087-fd17-30ca590df60e'),
	('01a2ca46-27b7-7e29-88a9-79110df8e618', '2026-12-31 04:05:25.094492+00', 1, 0, 200, false, NULL, NULL, NULL, NULL, '{}', NULL, NULL, NULL, NULL, 0, 'c533fd25-465d-7a34-2bd9-0bdc12e9a73e'),
	('01a2ca46-2823-707a-84c6-724af89e549f', '2026-12-31 04:05:25.173867+00', 1, 4, 409, false, NULL, NULL, NULL, NULL, '{}', NULL, NULL, NULL, NULL, 0, '8c820552-0346-d22b-c395-0f168640854e'),
	('01a2ca46-286b-7d98-80a1-d83c5e9dd953', '2026-12-31 04:05:25.256157+00', 1, 1, 400, false, NULL, 'http_400', NULL, NULL, '{}', '\x756e6b6e6f776e20696e766f6963650a', NULL, NULL, NULL, 0, '4582d5b7-7897-908f-95bb-4f5d801c7037'),
	('01a2ca46-29a8-7658-9ec1-c94ed2c81d5b', '2026-12-31 04:05:25.55109+00', 1, 11, 200, false, NULL, NULL, NULL, NULL, '{}', NULL, NULL, NULL, NULL, 0, '5ba9126b-2396-bcac-0705-46b74389501f'),
	('01a2ca46-2a71-7e6c-b61c-64f718039146', '2026-12-31 04:05:25.775903+00', 1, 1, 200, false, NULL, NULL, NULL, NULL, '{}', NULL, NULL, 1, NULL, 0, 'fea95bef-bcca-0a6d-6112-62ef1d86f813'),
	('01a2ca46-2b3e-75b7-a234-ecfd5c725c48', '2026-12-31 04:05:26.031332+00', 1, 14, NULL, false, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '3e194584-5edf-7bf0-3b71-784ff800fa59'),
	('01a2ca46-2c1f-716e-93c2-3b68e0944ec8', '2026-12-31 04:05:26.214864+00', 1, 0, 400, false, NULL, 'http_400', NULL, NULL, '{}', NULL, NULL, NULL, NULL, 0, '84b82f77-7b8b-7bf3-1645-dd6e5336372a'),
	('01a2ca46-2d67-7ed2-b8c0-f04ec6a36d02', '2026-12-31 04:05:26.512815+00', 1, 0, 200, false, NULL, NULL, NULL, NULL, '{}', NULL, NULL, NULL, NULL, 0, '73dca37b-b1e7-4aa4-8cf5-36eaedfce8c2'),
	('01a2ca46-2d8e-76a8-976c-ca0fbed0b312', '2026-12-31 04:05:26.561117+00', 1, 0, 200, false, NULL, NULL, NULL, NULL, '{}', NULL, NULL, NULL, NULL, 0, '2cdd8587-fe56-fcb6-35d0-54f57b701717'),
	('01a2ca46-2d8e-76a8-976c-ca0fbed0b312', '2026-12-31 04:05:26.68222+00', 2, 0, 200, false, NULL, NULL, NULL, 'key:admin', '{}', NULL, NULL, NULL, NULL, 0, '2cdd8587-fe56-fcb6-35d0-54f57b701717'),
	('01a2ca46-3776-7378-9aaf-97ef382328b4', '2026-12-31 04:05:29.083426+00', 1, 4, 500, false, NULL, 'http_500', NULL, NULL, '{}', NULL, NULL, NULL, NULL, 0, '380cb7b8-af97-eed0-7d83-70ab001ba7df');


INSERT INTO postrider.audit (id, created_at, actor, action, tenant, subject, detail, note) VALUES
	('01a2ca46-1969-7236-b59f-9fa24bd87836', '2026-12-31 04:05:21.385+00', 'single sign-on', 'user.add', NULL, 'jane@example.com', 'as admin, for the subject jane of http://localhost:41907/oidc', NULL),
	('01a2ca46-198e-7127-a1c1-251124e8be4f', '2026-12-31 04:05:21.422+00', 'key:admin', 'endpoint.create', 'mailed', 'ep_01a2ca461987717394564c47d1ece740', 'http://127.0.0.1:37861', NULL),
	('01a2ca46-1999-709c-9bdd-a05704343170', '2026-12-31 04:05:21.433+00', 'key:admin', 'tenant.edit', 'mailed', 'mailed', 'contacts added (ops@mailed.example)', NULL),
	('01a2ca46-19d1-7edf-9678-e6b8b58212a8', '2026-12-31 04:05:21.489+00', 'postrider', 'endpoint.edit', 'mailed', 'ep_01a2ca461987717394564c47d1ece740', 'state from active to disabled (gone)', NULL),
	('01a2ca46-2585-7b9f-81c9-41177adfeb3d', '2026-12-31 04:05:24.485+00', 'command line', 'user.add', NULL, 'admin', 'as admin', NULL),
	('01a2ca46-2766-795a-80c9-a6eabf03ced1', '2026-12-31 04:05:24.966+00', 'command line', 'user.add', NULL, 'operator@example.com', 'as admin', NULL),
	('01a2ca46-277d-7d87-b6da-5da83a093155', '2026-12-31 04:05:24.989+00', 'key:admin', 'key.create', 'healthy', 'key_01a2ca46277a74ed9d29410c3c7abe88', 'billing [publish]', NULL),
	('01a2ca46-2784-7f04-aa5c-76adbfba4c51', '2026-12-31 04:05:24.996+00', 'key:admin', 'event_type.put', NULL, 'invoice.paid', NULL, NULL),
	('01a2ca46-2799-74fa-b13d-19f026abc401', '2026-12-31 04:05:25.017+00', 'key:admin', 'endpoint.create', 'healthy', 'ep_01a2ca462793792eb084f4013d77d7f6', 'http://hooks:****@127.0.0.1:42073/hooks/healthy?version=****', NULL),
	('01a2ca46-27ab-7b1d-99e7-a83f8631900d', '2026-12-31 04:05:25.035+00', 'key:admin', 'endpoint.rotate_secret', 'healthy', 'ep_01a2ca462793792eb084f4013d77d7f6', 'with a grace of 24h', NULL),
	('01a2ca46-281b-7c20-881b-6400bda1f18c', '2026-12-31 04:05:25.147+00', 'key:admin', 'endpoint.create', 'suspect', 'ep_01a2ca46281a7871992b70cbe01ecd6e', 'http://hooks:****@127.0.0.1:43673/hooks/suspect?version=****', NULL),
	('01a2ca46-2866-716a-9e75-8692b16d4ef1', '2026-12-31 04:05:25.222+00', 'key:admin', 'endpoint.create', 'rejecting', 'ep_01a2ca46286375c6a273a13e339bb4b7', 'http://hooks:****@127.0.0.1:41249/hooks/rejecting?version=****', NULL),
	('01a2ca46-28c3-70e2-91ff-c33cf5cae78e', '2026-12-31 04:05:25.315+00', 'key:admin', 'endpoint.create', 'disabled', 'ep_01a2ca4628be7dd9b03c75184703ee6f', 'http://hooks:****@127.0.0.1:43229/hooks/disabled?version=****', NULL),
	('01a2ca46-28f7-7d4a-b22f-341e9fecd9af', '2026-12-31 04:05:25.367+00', 'key:admin', 'endpoint.create', 'paused', 'ep_01a2ca4628f67a60a5af7bdb3c85e99b', 'http://hooks:****@127.0.0.1:37659/hooks/paused?version=****', NULL),
	('01a2ca46-2986-7c69-aa2f-96ba318a7490', '2026-12-31 04:05:25.51+00', 'key:admin', 'tenant.edit', 'healthy', 'healthy', 'name, metadata, endpoint_defaults, max_backlog from the default to 5000', NULL),
	('01a2ca46-2988-71f3-a4b9-4b2dcbaccf86', '2026-12-31 04:05:25.512+00', 'key:admin', 'event_type.put', NULL, 'audit.logged', 'restricted', NULL),
	('01a2ca46-298c-7430-9a87-af717c9ed427', '2026-12-31 04:05:25.516+00', 'key:admin', 'portal_link.create', 'healthy', 'lnk_01a2ca46298b72c09ca6c5d933fef22d', 'for 1h, read-only, to Ann', NULL),
	('01a2ca46-2998-7a42-a5a6-a60cab0bce68', '2026-12-31 04:05:25.528+00', 'key:admin', 'endpoint.create', 'bank', 'ep_01a2ca46299274e0ac3d7704e9eabbd5', 'https://127.0.0.1:39781/hooks', NULL),
	('01a2ca46-29e7-7ecc-aaf0-92ae97d1e8ce', '2026-12-31 04:05:25.607+00', 'key:admin', 'pause.create', 'bank', 'pau_01a2ca4629e670c4965ca023ce813de6', 'type invoice.*', 'until the upgrade'),
	('01a2ca46-2a63-7c54-ba5d-cf95c4df64b7', '2026-12-31 04:05:25.731+00', 'key:admin', 'endpoint.create', 'shaped', 'ep_01a2ca462a5a72efaaa4b71dc79e989a', 'http://hooks:****@127.0.0.1:46013/hooks/shaped?version=****', NULL),
	('01a2ca46-2ada-75da-956d-66bc45986245', '2026-12-31 04:05:25.85+00', 'key:admin', 'pause.create', 'shaped', 'pau_01a2ca462ad879839bc3a6c69869dfa0', 'type invoice.*', 'until the upgrade'),
	('01a2ca46-2b31-7cfc-96df-ac9235d0de64', '2026-12-31 04:05:25.937+00', 'key:admin', 'endpoint.create', 'pulling', 'ep_01a2ca462b2e7dc0b517c3bc4cfe61cb', NULL, NULL),
	('01a2ca46-2c17-71ea-a11b-e56aaee1fbd8', '2026-12-31 04:05:26.167+00', 'key:admin', 'endpoint.create', 'keyed', 'ep_01a2ca462c1379d280e93f4d2dbf9644', 'http://hooks:****@127.0.0.1:36627/hooks/keyed?version=****', NULL),
	('01a2ca46-2cc9-7815-aa81-902857d95137', '2026-12-31 04:05:26.345+00', 'key:admin', 'endpoint.create', 'scheduled', 'ep_01a2ca462cc8743194dc87b01cc696e1', 'http://hooks:****@127.0.0.1:35399/hooks/scheduled?version=****', NULL),
	('01a2ca46-2cd2-7b1b-a919-e9c7f6e511a4', '2026-12-31 04:05:26.354+00', 'key:admin', 'pause.create', 'scheduled', 'pau_01a2ca462cd2729b8422ef676a0c6420', 'type invoice.*', 'until the upgrade'),
	('01a2ca46-2d54-7237-a03b-ada00ce245e5', '2026-12-31 04:05:26.484+00', 'key:admin', 'tenant.create', 'moved', 'moved', 'name', NULL),
	('01a2ca46-2d58-7eea-ad47-406e7e77e83e', '2026-12-31 04:05:26.488+00', 'key:admin', 'endpoint.create', 'moved', 'ep_01a2ca462d5674cea2a6a528f390d0b0', 'http://127.0.0.1:43199', NULL),
	('01a2ca46-2d85-73e6-b1fb-620e0cd1592d', '2026-12-31 04:05:26.533+00', 'key:admin', 'endpoint.create', 'ended', 'ep_01a2ca462d827eae80d3097f141bd0bc', 'http://hooks:****@127.0.0.1:39009/hooks/ended?version=****', NULL),
	('01a2ca46-2ddd-7afb-bbef-4a685c7df33e', '2026-12-31 04:05:26.621+00', 'key:admin', 'bulk.resend', 'ended', 'rsd_01a2ca462dd0708581f6fab1cf02ba6f', '1 deliveries: status=delivered tenant=ended', NULL),
	('01a2ca46-2e2c-767e-968d-77a01be892bd', '2026-12-31 04:05:26.7+00', 'key:admin', 'pause.create', 'ended', 'pau_01a2ca462e2b76df8a9c46b1ff2125df', 'type invoice.*', 'until the upgrade'),
	('01a2ca46-2e4d-7667-b6f1-e5342780059e', '2026-12-31 04:05:26.733+00', 'key:admin', 'bulk.recall', NULL, 'rsd_01a2ca462e39799eb2527eea4fa1edfd', '1 events: 1 selected', 'wrong totals'),
	('01a2ca46-2e89-73d5-8013-dff0594f216a', '2026-12-31 04:05:26.793+00', 'key:admin', 'bulk.erase', NULL, 'rsd_01a2ca462e7b79ba81556a49dfc58e6c', '1 events: 1 selected', NULL),
	('01a2ca46-363c-74db-b111-b7ce085dbf9e', '2026-12-31 04:05:28.764+00', 'key:admin', 'pause.end', 'ended', 'pau_01a2ca462e2b76df8a9c46b1ff2125df', 'type invoice.*', NULL),
	('01a2ca46-3764-7beb-b583-9c380d363169', '2026-12-31 04:05:29.06+00', 'key:admin', 'endpoint.create', 'retrying', 'ep_01a2ca46376273149ce85e3742ed16d8', 'http://hooks:****@127.0.0.1:33973/hooks/retrying?version=****', NULL);


INSERT INTO postrider.backlogs (endpoint_id, pending) VALUES
	('01a2ca46-28f6-7a60-a5af-7bdb3c85e99b', 3),
	('01a2ca46-2992-74e0-ac3d-7704e9eabbd5', 1),
	('01a2ca46-2a5a-72ef-aaa4-b71dc79e989a', 1),
	('01a2ca46-2b2e-7dc0-b517-c3bc4cfe61cb', 1),
	('01a2ca46-2c13-79d2-80e9-3f4d2dbf9644', 2),
	('01a2ca46-2cc8-7431-94dc-87b01cc696e1', 2),
	('01a2ca46-3762-7314-9ce8-5e3742ed16d8', 1);


INSERT INTO postrider.common_parts (endpoint_id, id, used_at, url, headers) VALUES
	('01a2ca46-1987-7173-9456-4c47d1ece740', 'd68c3e93-57e1-2087-fd17-30ca590df60e', '2026-12-31 04:05:21.459308+00', 'http://127.0.0.1:37861', '{"Content-Length":"0"}'),
	('01a2ca46-2793-792e-b084-f4013d77d7f6', 'c533fd25-465d-7a34-2bd9-0bdc12e9a73e', '2026-12-31 04:05:25.097191+00', 'http://hooks:****@127.0.0.1:42073/hooks/healthy?version=****', '{"Content-Length":"0"}'),
	('01a2ca46-281a-7871-992b-70cbe01ecd6e', '8c820552-0346-d22b-c395-0f168640854e', '2026-12-31 04:05:25.181052+00', 'http://hooks:****@127.0.0.1:43673/hooks/suspect?version=****', '{"Content-Length":"0"}'),
	('01a2ca46-2863-75c6-a273-a13e339bb4b7', '4582d5b7-7897-908f-95bb-4f5d801c7037', '2026-12-31 04:05:25.257418+00', 'http://hooks:****@127.0.0.1:41249/hooks/rejecting?version=****', '{"Content-Length":"16","Content-Type":"text/plain; charset=utf-8","X-Content-Type-Options":"nosniff"}'),
	('01a2ca46-2992-74e0-ac3d-7704e9eabbd5', '5ba9126b-2396-bcac-0705-46b74389501f', '2026-12-31 04:05:25.562528+00', 'https://127.0.0.1:39781/hooks', '{"Content-Length":"0"}'),
	('01a2ca46-2a5a-72ef-aaa4-b71dc79e989a', 'fea95bef-bcca-0a6d-6112-62ef1d86f813', '2026-12-31 04:05:25.778579+00', 'http://hooks:****@127.0.0.1:46013/hooks/shaped?version=****', '{"Content-Length":"0"}'),
	('01a2ca46-2b2e-7dc0-b517-c3bc4cfe61cb', '3e194584-5edf-7bf0-3b71-784ff800fa59', '2026-12-31 04:05:26.045603+00', '', '{}'),
	('01a2ca46-2c13-79d2-80e9-3f4d2dbf9644', '84b82f77-7b8b-7bf3-1645-dd6e5336372a', '2026-12-31 04:05:26.219708+00', 'http://hooks:****@127.0.0.1:36627/hooks/keyed?version=****', '{"Content-Length":"0"}'),
	('01a2ca46-2d56-74ce-a2a6-a528f390d0b0', '73dca37b-b1e7-4aa4-8cf5-36eaedfce8c2', '2026-12-31 04:05:26.513752+00', 'http://127.0.0.1:43199', '{"Content-Length":"0"}'),
	('01a2ca46-2d82-7eae-80d3-097f141bd0bc', '2cdd8587-fe56-fcb6-35d0-54f57b701717', '2026-12-31 04:05:26.561942+00', 'http://hooks:****@127.0.0.1:39009/hooks/ended?version=****', '{"Content-Length":"0"}'),
	('01a2ca46-3762-7314-9ce8-5e3742ed16d8', '380cb7b8-af97-eed0-7d83-70ab001ba7df', '2026-12-31 04:05:29.090809+00', 'http://hooks:****@127.0.0.1:33973/hooks/retrying?version=****', '{"Content-Length":"0"}');


INSERT INTO postrider.deliveries (id, event_id, endpoint_id, seq, created_at, next_attempt_at, last_attempt_at, status_since, budget_started_at, budget_attempts, attempt_count, generation, payload_size, priority, test, suspect, maybe_received, interrupted, erased, run_id, tenant, type, status, reason, cause, requested_by, note, not_before, pending_since, ordering_key, deliver_at, expires_at, waits_for, idle_since, reinstated_at) VALUES
	('01a2ca46-199e-7a98-a512-57ea48a50ef0', '01a2ca46-199b-7d7b-8f4f-7ba50aa6532f', '01a2ca46-1987-7173-9456-4c47d1ece740', 1, '2026-12-31 04:05:21.438+00', NULL, '2026-12-31 04:05:21.457214+00', '2026-12-31 04:05:21.459308+00', '2026-12-31 04:05:21.457214+00', 1, 1, 0, 8, 2, false, false, true, false, false, NULL, 'mailed', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-19c6-76b1-8620-d6b94a811b5e', '01a2ca46-19c6-74a2-bc8d-febd11567e84', '01a2ca46-1987-7173-9456-4c47d1ece740', 2, '2026-12-31 04:05:21.478+00', NULL, '2026-12-31 04:05:21.479505+00', '2026-12-31 04:05:21.507278+00', '2026-12-31 04:05:21.479505+00', 1, 1, 0, 8, 2, false, false, false, false, false, NULL, 'mailed', 'invoice.paid', 'dead', 'gone', 'http_410', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-27b7-7e29-88a9-79110df8e618', '01a2ca46-27b0-75ac-af28-30c6e03148c0', '01a2ca46-2793-792e-b084-f4013d77d7f6', 3, '2026-12-31 04:05:25.047+00', NULL, '2026-12-31 04:05:25.094492+00', '2026-12-31 04:05:25.097191+00', '2026-12-31 04:05:25.094492+00', 1, 1, 0, 48, 2, false, false, true, false, false, NULL, 'healthy', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-2823-707a-84c6-724af89e549f', '01a2ca46-2821-7423-9383-1adb00d882e6', '01a2ca46-281a-7871-992b-70cbe01ecd6e', 4, '2026-12-31 04:05:25.155+00', NULL, '2026-12-31 04:05:25.173867+00', '2026-12-31 04:05:25.181052+00', '2026-12-31 04:05:25.173867+00', 1, 1, 0, 48, 2, false, true, false, false, false, NULL, 'suspect', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-286b-7d98-80a1-d83c5e9dd953', '01a2ca46-286b-7891-8e68-dcf1b2499046', '01a2ca46-2863-75c6-a273-a13e339bb4b7', 5, '2026-12-31 04:05:25.227+00', NULL, '2026-12-31 04:05:25.256157+00', '2026-12-31 04:05:25.257418+00', '2026-12-31 04:05:25.256157+00', 1, 1, 0, 48, 2, false, false, false, false, false, NULL, 'rejecting', 'invoice.paid', 'dead', 'rejected', 'http_400', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-28ca-7973-8b4c-48a5ad1bf576', '01a2ca46-28ca-72ec-a3b3-a3db3811a0c0', '01a2ca46-28be-7dd9-b03c-75184703ee6f', 6, '2026-12-31 04:05:25.322+00', NULL, NULL, '2026-12-31 04:05:25.322713+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'disabled', 'invoice.paid', 'skipped', 'endpoint_disabled', 'endpoint_disabled', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-28fe-770f-8784-898fe2548e65', '01a2ca46-28fe-709f-8ac7-bb21812e84df', '01a2ca46-28f6-7a60-a5af-7bdb3c85e99b', 7, '2026-12-31 04:05:25.374+00', '2026-12-31 04:05:25.374579+00', NULL, '2026-12-31 04:05:25.374579+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'paused', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-2934-7024-adec-94555efd9764', '01a2ca46-2933-7df7-acf9-81151272c82a', '01a2ca46-28f6-7a60-a5af-7bdb3c85e99b', 8, '2026-12-31 04:05:25.428+00', '2026-12-31 04:05:25.428234+00', NULL, '2026-12-31 04:05:25.428234+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'paused', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-295b-77d2-abab-d9f9266621fe', '01a2ca46-295b-76af-82c9-e79a62df3aac', '01a2ca46-28f6-7a60-a5af-7bdb3c85e99b', 9, '2026-12-31 04:05:25.467+00', '2026-12-31 04:05:25.467626+00', NULL, '2026-12-31 04:05:25.467626+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'paused', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-29a8-7658-9ec1-c94ed2c81d5b', '01a2ca46-29a7-765f-8232-344ea05651a2', '01a2ca46-2992-74e0-ac3d-7704e9eabbd5', 10, '2026-12-31 04:05:25.544+00', NULL, '2026-12-31 04:05:25.55109+00', '2026-12-31 04:05:25.562528+00', '2026-12-31 04:05:25.55109+00', 1, 1, 0, 48, 2, false, false, true, false, false, NULL, 'bank', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-29eb-71e5-bf8c-63f266633c5d', '01a2ca46-29ea-7ea7-8e0b-d97321e484a5', '01a2ca46-2992-74e0-ac3d-7704e9eabbd5', 11, '2026-12-31 04:05:25.611+00', '2026-12-31 04:05:25.611239+00', NULL, '2026-12-31 04:05:25.611239+00', NULL, 0, 0, 0, 48, 2, false, false, false, false, false, NULL, 'bank', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'pause', NULL, NULL),
	('01a2ca46-2a71-7e6c-b61c-64f718039146', '01a2ca46-2a70-750c-ae35-841d04081762', '01a2ca46-2a5a-72ef-aaa4-b71dc79e989a', 12, '2026-12-31 04:05:25.745+00', NULL, '2026-12-31 04:05:25.775903+00', '2026-12-31 04:05:25.778579+00', '2026-12-31 04:05:25.775903+00', 1, 1, 0, 49, 2, false, false, true, false, false, NULL, 'shaped', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-2add-7ebb-9346-0bda66b083b2', '01a2ca46-2add-7c97-9552-64a12aa8f9ef', '01a2ca46-2a5a-72ef-aaa4-b71dc79e989a', 13, '2026-12-31 04:05:25.853+00', '2026-12-31 04:05:25.858081+00', NULL, '2026-12-31 04:05:25.858081+00', NULL, 0, 0, 0, 49, 2, false, false, false, false, false, NULL, 'shaped', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'pause', NULL, NULL),
	('01a2ca46-2b3e-75b7-a234-ecfd5c725c48', '01a2ca46-2b3a-746a-aabd-834e505f0a36', '01a2ca46-2b2e-7dc0-b517-c3bc4cfe61cb', 14, '2026-12-31 04:05:25.95+00', NULL, '2026-12-31 04:05:26.031332+00', '2026-12-31 04:05:26.045603+00', '2026-12-31 04:05:26.031332+00', 1, 1, 0, 49, 2, false, false, true, false, false, NULL, 'pulling', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-2bd8-7144-8390-2a22a5a6273d', '01a2ca46-2bd8-7048-bd15-82f38fc3bded', '01a2ca46-2b2e-7dc0-b517-c3bc4cfe61cb', 15, '2026-12-31 04:05:26.104+00', '2026-12-31 04:05:26.105424+00', NULL, '2026-12-31 04:05:26.105424+00', NULL, 0, 0, 0, 49, 2, false, false, false, false, false, NULL, 'pulling', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-2c1f-716e-93c2-3b68e0944ec8', '01a2ca46-2c1c-742d-aef6-7de486f96960', '01a2ca46-2c13-79d2-80e9-3f4d2dbf9644', 16, '2026-12-31 04:05:26.175+00', NULL, '2026-12-31 04:05:26.214864+00', '2026-12-31 04:05:26.219708+00', '2026-12-31 04:05:26.214864+00', 1, 1, 0, 49, 2, false, false, false, false, false, NULL, 'keyed', 'invoice.paid', 'dead', 'rejected', 'http_400', NULL, NULL, NULL, NULL, 'account-7', NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-2c74-71f1-bc31-60c1315d3938', '01a2ca46-2c74-70c2-92c6-5ece9c1d7c94', '01a2ca46-2c13-79d2-80e9-3f4d2dbf9644', 17, '2026-12-31 04:05:26.26+00', '2026-12-31 04:05:26.260264+00', NULL, '2026-12-31 04:05:26.260264+00', NULL, 0, 0, 0, 49, 2, false, false, false, false, false, NULL, 'keyed', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, NULL, 'account-7', NULL, NULL, 'key', NULL, NULL),
	('01a2ca46-2c9f-73dc-8243-dbf368022fb9', '01a2ca46-2c9f-723c-a244-46d61fa97e91', '01a2ca46-2c13-79d2-80e9-3f4d2dbf9644', 18, '2026-12-31 04:05:26.303+00', '2026-12-31 04:05:26.306075+00', NULL, '2026-12-31 04:05:26.306075+00', NULL, 0, 0, 0, 49, 2, false, false, false, false, false, NULL, 'keyed', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, NULL, 'account-7', NULL, NULL, 'key', NULL, NULL),
	('01a2ca46-2d16-7da6-a68a-311e0476bb7d', '01a2ca46-2d16-7c40-8512-9da1f3d86075', '01a2ca46-2cc8-7431-94dc-87b01cc696e1', 20, '2026-12-31 04:05:26.422+00', '2027-12-26 04:05:26.355201+00', NULL, '2026-12-31 04:05:26.425624+00', NULL, 0, 0, 0, 49, 2, false, false, false, false, false, NULL, 'scheduled', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2027-12-26 04:05:26.355201+00', NULL, 'time', NULL, NULL),
	('01a2ca46-2d67-7ed2-b8c0-f04ec6a36d02', '01a2ca46-2d67-7813-95fa-fd9568bf226e', '01a2ca46-2d56-74ce-a2a6-a528f390d0b0', 21, '2026-12-31 04:05:26.503+00', NULL, '2026-12-31 04:05:26.512815+00', '2026-12-31 04:05:26.513752+00', '2026-12-31 04:05:26.512815+00', 1, 1, 0, 8, 2, false, false, true, false, false, NULL, 'moved', 'invoice.paid', 'delivered', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-2d8e-76a8-976c-ca0fbed0b312', '01a2ca46-2d8b-733d-9b9e-595365aae27e', '01a2ca46-2d82-7eae-80d3-097f141bd0bc', 23, '2026-12-31 04:05:26.542+00', NULL, '2026-12-31 04:05:26.68222+00', '2026-12-31 04:05:26.683549+00', '2026-12-31 04:05:26.68222+00', 1, 2, 1, 49, 3, false, false, true, false, false, '01a2ca46-2dd0-7085-81f6-fab1cf02ba6f', 'ended', 'invoice.paid', 'delivered', NULL, NULL, 'key:admin', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-2e36-787c-93ec-7bf57a39b7e1', '01a2ca46-2e33-7400-b164-78ad02cb5659', '01a2ca46-2d82-7eae-80d3-097f141bd0bc', 25, '2026-12-31 04:05:26.71+00', NULL, NULL, '2026-12-31 04:05:26.743759+00', NULL, 0, 0, 0, 49, 2, false, false, false, false, false, '01a2ca46-2e39-799e-b252-7eea4fa1edfd', 'ended', 'invoice.paid', 'discarded', 'recalled', NULL, 'key:admin', 'wrong totals', NULL, NULL, NULL, NULL, NULL, 'pause', '1970-01-01 00:00:00+00', NULL),
	('01a2ca46-2cd3-7d35-9b44-2cd7f8025495', '01a2ca46-2cd3-7623-ac5d-3a87e44fca6e', '01a2ca46-2cc8-7431-94dc-87b01cc696e1', 27, '2026-12-31 04:05:26.355+00', '2026-12-31 04:05:27.355201+00', NULL, '2026-12-31 04:05:26.356044+00', NULL, 0, 0, 0, 49, 2, false, false, false, false, false, NULL, 'scheduled', 'invoice.paid', 'pending', NULL, NULL, NULL, NULL, NULL, '2026-12-31 04:05:27.355201+00', NULL, '2026-12-31 04:05:27.355201+00', NULL, 'pause', NULL, NULL),
	('01a2ca46-2e2d-7497-995b-d57be2bebb4a', '01a2ca46-2e2d-7366-873e-32e79fbd2a0b', '01a2ca46-2d82-7eae-80d3-097f141bd0bc', 24, '2026-12-31 04:05:26.701+00', NULL, NULL, '2026-12-31 04:05:28.70344+00', NULL, 0, 0, 0, 49, 2, false, false, false, false, false, NULL, 'ended', 'invoice.paid', 'discarded', 'expired', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-31 04:05:28.700926+00', 'pause', NULL, NULL),
	('01a2ca46-3776-7378-9aaf-97ef382328b4', '01a2ca46-3774-7255-b4dc-96c82e3169d6', '01a2ca46-3762-7314-9ce8-5e3742ed16d8', 28, '2026-12-31 04:05:29.078+00', '2026-12-31 04:05:29.098256+00', '2026-12-31 04:05:29.083426+00', '2026-12-31 04:05:29.078701+00', '2026-12-31 04:05:29.083426+00', 1, 1, 0, 49, 2, false, false, false, false, false, NULL, 'retrying', 'invoice.paid', 'pending', NULL, 'http_500', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);


INSERT INTO postrider.endpoints (id, tenant, name, url, sealed, description, event_types, filter, state, disabled_reason, timeout, max_concurrency, rate_limit, ordered, retry, retry_statuses, created_at, updated_at, subscribed_at, paused_by_customer, disabled_at, skipped_kept_from, filter_failing_since, filter_failed_type, filter_failures, order_by_key, hold_on_dead, metadata, channels, customer_types, signatures, svix_headers, format, transform, content_type, pull, certificate_expires_at, imported_id) VALUES
	('01a2ca46-1987-7173-9456-4c47d1ece740', 'mailed', NULL, 'http://127.0.0.1:37861', '\x01fa933bb928bb8ecdb5a077a1f5535ca8168f6367d9932e47280e5853c3665a38df392c8e87ef08d68085f68fb11d471c6415f3da528e776710178f65cb59e1bb8ff9c310b08168d5b10b59ef33103e179a1673c3e0b6086e904c4d854446b36944d99beae6f4338686cfd13874aca77842204001', '', '{}', NULL, 'disabled', 'gone', '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:05:21.415+00', '2026-12-31 04:05:21.480505+00', '2026-12-31 04:05:21.411018+00', false, '2026-12-31 04:05:21.480505+00', NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL),
	('01a2ca46-2793-792e-b084-f4013d77d7f6', 'healthy', 'billing', 'http://hooks:****@127.0.0.1:42073/hooks/healthy?version=****', '\x01fe7243dead1dcdec5cd6fd0c27d0126fa1eae7a613fa2146ae69fb424e560c45cf2dc9d9a65e14a7d36e124256dee9811a4a2aae9a5c62cd592c87c44e375d8237266cfe3cf480f49d8c0e7b92623fbb9522306a721113aef13da5559d8b48e3dae4a59d4d48d98b90031c2f172bb77207d3f62770720b0707b333bf05311becc7c5fd955ffa04af4ae6b51f7de3db45faca7b62714f3903993a2f8d4f245496cba060520895616bac5376103740ce82e4cf89ce0bc8ed3567f40e264b1ed62bbc8ee2d45daf7cdf7d8a961570d78ddbd9e7992c9fa9b6bf1fa7b2b0b6c4ac7fbc285cccbd2548cf22e1bae6122e2dd1173eed1836457a5ed9ab6888740ac3582a06bb5badec0ca933e844ca7bf972d917eb5617a2a1b219cb91c462d648187f83d6f4be2661b086e3d7ee15b963316a3e7cbb8c6bc54258135c92a285fce64678fc141bb07305704e03245df6a68a499175c4c3c4ac937d4dd325cf7d0bb5a42458aba8c9208f41625dce3bc80d33cdd8e21ace2a29310c6235224939f00bcb800f8f73fddfefd1fb1a8394cabae731637c156257ca585ec98b68e2a640d39d455605f58a55e4385ac408d2611c041244c940588ac17bc7f11ee5953180ec8fba3b4307a27249f34319ac4e62a6d82e3d3fc9dcf07a7a1bd2e173520b2bb6b9b2', 'Takes everything.', '{invoice.*}', 'payload.id > 0', 'active', NULL, '00:00:15', 7, 500, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{404}', '2026-12-31 04:05:25.011+00', '2026-12-31 04:05:25.034139+00', '2026-12-31 04:05:25.010401+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL),
	('01a2ca46-281a-7871-992b-70cbe01ecd6e', 'suspect', NULL, 'http://hooks:****@127.0.0.1:43673/hooks/suspect?version=****', '\x011f458b5f19fc5705af98a92413e51a7eeed7e89255a1d66719306f85d1028057ee26cba4ced069bc810c691b5c502eb3cb71e18355cf72252a36a7bb2bb8cb8f8d2211edc94c47ecd3e6ea1075e6a96556bf258bef2cc1245573542a4cd60792f2f36be7b15186ceb9a03b57a823e58e1c75b90ce8380ce135ca52ab5af860949b09e3b1165c1ae9171be4f4897a9f3be88e0dcd2bcfacdf341ec149679b246839e4af64f0817734407e735f0fc0c1c42a9f767d0a0f5a73931d3f80e17fb52b5a8ef288bc28e1', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:05:25.146+00', '2026-12-31 04:05:25.146+00', '2026-12-31 04:05:25.144222+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL),
	('01a2ca46-2863-75c6-a273-a13e339bb4b7', 'rejecting', NULL, 'http://hooks:****@127.0.0.1:41249/hooks/rejecting?version=****', '\x01176018ae9fb011f98b599ac399532eae8d56ad843f2d76105c20bac4ffd96b844e9ab1056c994552cbbadf3b48e08540cce12156e0254996dba4c47c948f67bc932fe9b4e60f12a65ca6a868df2bc35ba2d57746190eeba7980e0d14ef84768cdcf96c904812c4f42ae7aa40465eddeca18a1f98fc53adca41bd050bc93faf8d79e85944c37693a14facf32815a43e3ef105527da6804b6b6a8d3e96ced3401d78b1c3d9557c3841ff459ad921d1e0981abfff127a2e099a933bbc20256087830fee4356b182a260a7921f', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:05:25.219+00', '2026-12-31 04:05:25.219+00', '2026-12-31 04:05:25.218876+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL),
	('01a2ca46-28be-7dd9-b03c-75184703ee6f', 'disabled', NULL, 'http://hooks:****@127.0.0.1:43229/hooks/disabled?version=****', '\x011e632c2e525d72a3517dddb4d5c5cf25f7ae46f84f90cb7659414754bae12bd10db5130df0e1d86a97a102e5ca0b0350e6d4bc987469675718618b5e08a9f595075a7c6bc94f129057cf1b07083ddbd4042ad201949bb504b67d6273f0f578f32fd20ba08b086c8ed2f67d5e759f1c5c828f2dedd5da81d4b1aa3d7d998f09a2685aed9ab35ee5b1bd6d90035deb8748ebfc348ad9ed8c7d8259729ea5f6a5b5b34c1ae1d10ebc6ebba84bf3906c08b64749e9f69758b724cbd2232ac8e95f8ae9a0c08608de8459b7', '', '{}', NULL, 'disabled', 'manual', '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:05:25.31+00', '2026-12-31 04:05:25.31+00', '2026-12-31 04:05:25.310244+00', false, '2026-12-31 04:05:25.310244+00', NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL),
	('01a2ca46-28f6-7a60-a5af-7bdb3c85e99b', 'paused', NULL, 'http://hooks:****@127.0.0.1:37659/hooks/paused?version=****', '\x01b720129733e9ba4867c3ebf53e4b3cc6df951302919060a26353835192672cde55d51608271e6495b437ff66d228fe19b9587f6eea7019160fd9dcbe9439606282dcc005856e71e9fc7a349cfca52538af5b311cdcf62c2b5317cf159b2be46952b497ccdd0bceab10875459922e4de109539ba5f225140413095d9ab327dcf4f6913ea97f276f1a76080af39b21c3253398d8e627dc3dd1852ca2e4f75a759cf6e0d3366e53703936f3289a9e4d4e929b20ff3c5a1aba4d1bdedffb3f8d189359e1e5fc39', '', '{}', NULL, 'paused', NULL, '00:00:15', 20, NULL, true, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:05:25.366+00', '2026-12-31 04:05:25.366+00', '2026-12-31 04:05:25.366067+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL),
	('01a2ca46-2992-74e0-ac3d-7704e9eabbd5', 'bank', NULL, 'https://127.0.0.1:39781/hooks', '\x01e31bdcde83eb37dc599528d1c03451d0187715b01b8df812881e28a1c52bdb1a1c8520bebec107d26269300bcbf03f3b4e603c4b95c0b469d82763b4e36d6f3151e0cff04e3d71b13d2bb9042e24e824910a2242ab1ab7d62f2a6945e5f0168d254850c3a4f327be7b121fa9936763f5e479c1a30b7b4e442c61670051820a53074ea90d7d5008128dfccbd6c58b99d2618d4ba1cdd407e8cc5799c8dc21d7b076d438091fb5be10ae40fac07665df80a35ddc572ebd4b9068738ec2648106d65d744324d54b04367d3852afd026cc13fd4a9e0c7e46e7dff0d6edc40102f4911d83466d2a0810c1227e57238da2ea8a4f713e60d37fe6cdf906ef6100e16ec84a6cbbec09d50590c7fb9a1dd3275fd8b0e5c614df33e2168813ace84833b7506dfcff6837f43aaa1eefea1cf162d406b940a84b143e9ad8a84c924cf78f5e9554a1f96b41c30e3c6c39426668d19447f0817cccf86336b576c76b8b1404d1012530d275422d97752fd3e71dc9baa52ca6a72351d7a8605d82047d0dada085dedb2cbbf57c64fbd96fa1513ef6931cb9a59bc551827f06a342f7dce8de9549570912d5c6923c984cfb134d4f5db57551cd9e89eab6112e440e074c2966504e62c77ee1784e01974d734b32197143dfdde0674c4ea6ecf64a43504627d22cea8ae0e854d8146f8a69208a566906937996c65ff3ece1187480b362806eba7ab37d72a3299e34d15f61dcb049c384beb7dd9593e4bc60a2015c6c6558875b5895262d728edecc9c95ad70c96c6e1148111e020e9ef58891aaa13f04f06061e15495e7bb00c0af718f474b9f0241577c8eac533543b9ecd581227ec307977e2c6a7bdf3afd5e25a9ff632f14854ba6fccd1a32e23a37ccefeb0b812ac4a5adfa1c9f59db861c8fb02ffecc1fa7871f4936f32f2a47f14951cc04a44cc8c5eca1d8fb3b83e57ec99bc7e1243d45e3ceee16a2efdeab9168b51466890422cd8ad3669a6a7cd689383c0931d5928b59c1e5a032a0e23c4221bfe1be50452f3e476f3efed00fa431112c88940554db0ace35187b10eb30f9234a82c0238b47a88b6595d8d93e98913ddd78cebd6527f1ead9fddddd7f971482c96a05ced3c492f2cbf3618ec74af4b5d41b6462fc80a855440cf3d556eee35a153d2235a9012cf6eb079c9e971a9525dc481b15fa5bad4091c43d6af279264b005916ea482a3fe14b6f546afeda94e9488e30c46eb033dd4893de4ef85bec417fbe1375bfa5e677743b7ce2a6e0b6d6c48bbb9e06a52a935381f6151973212c7ac85e2ada1d140c177436d5fe5e19050aa8be31cc4a11f14d72a1df4482445b1c32c8d5d853c13d777f2adc4ed8abcb182f628bcd46105474b5cd42072289c4ac833f3b487fb883487d3a956fbccb4e2f189758532f668805a994dedd77070d0760afc30513f61bfc7dc3d7def538434d6efd9ecfc394db0e3c65936261ec8f8a42d11d636e82c7b88d63714fb7493a6c8115cf8a31488022654c666f760f90c8352f0e64c9b7c03edd367fa55af19564ba0e6af1b4d8eb6acbb99ae666ce265b0d824c0328b2dcd7e6dc8d515366b6018de33adbcd66448fcf826be80089d1310d9332c9548a20386cc3f47ab85f6a74a60ba91d110102e79babac3350e23cbc6ecbd830797084dc89b0ee669fa3198883557106ae9b8b215d92c7e6d3c4a3ec777d41aa0c2635d0ca58462d1c414adf6a45106c1d62d1a44b39eaf4ea40d4f5ecb81c548e73350029c1f8c89b1c5e779dc1b5f24c65fd8b55096ff855b7b2969f189d566471f6cae5959b8cf47d7cd2250cd0948642e80883d06954f16a534ffaed45aecc10ec1dc59dde4b09254cf77fb3492a1fc4a2f0ff0788bc08834e201776bf4f84589a0a782456ad132187fda48e6848e1e2a96f81585265855d2057398e5d871d1156531a26dc1ae22e8c5d1574345ff0832f4fd9ad0cfc18c19146df5abf2faf203a57d4d59d6b7917f5edc062da1162d2f310587870a74c8c0e3e8bd3d5f37c61a320ac97c59393727e5fd0811eb93d6e231f74af0f89d620deffdacc8e31b759fb13176d2d8309239cbc55326a73622c15db4366dde059998ded9f4711d6c28d221b9976821cf3ed1126babbe989c1c8bef88fd9ac56be323117ebc9392761a67a7e2a0b19d1cf95faeebcda4580de27e0842db582cbdc07a166c43e84ee5378ea0cc8a0314850780dc63a1eb5a7c35d3321e1b23c47dfd1f123abd418d775ce0021b5eea4beeafdeb110fdd0b42c8af328b73e4a51e9bbdbbc5a1bc3caa4ea50e612f057f12cb8f35369565fce24da950d147a2e67dc4966b1afd4c23d89a052abbcac28f55fc6e8ea3865b9e12457240e9beb1999ae7cd009574213526fc1d457640f51941b5decf74c4b43fa2ee2c8e2f1371a2bc639e0113ef7230695196c86137a5c21cd616b9d0281468d4fac3b0f4a94f9b1a4588a87a07015984aa9e0ea2a3527a88afeaa8ee2eefaf3238fc46d793b4cc2fd26034c8', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:05:25.522+00', '2026-12-31 04:05:25.522+00', '2026-12-31 04:05:25.521763+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1,v2a}', false, 'raw', NULL, NULL, false, '2126-12-31 04:05:25+00', NULL),
	('01a2ca46-2a5a-72ef-aaa4-b71dc79e989a', 'shaped', NULL, 'http://hooks:****@127.0.0.1:46013/hooks/shaped?version=****', '\x012a71b1b337c06180aebcfac72f90b4d756ae15b48d76bcaba048d67db31bac3f194ac5db22f77539d9ccc9f385eec4f70315a413439ca1f57dfdfe3664f95336e1b23f22eb058dee2d7998f889dba4f988fcdda0802aa15613622428146d8050b959c5c6143263bda735e575f083888e375ef464a1efc83adf165d068886adb158618736139a6c62fd16d271456b4b5d4267edb1f2c925b4fec290b5c63e75fd4930c8470ea1314cc353ee521e18048067242ce6d64201b13019100ca6ccd0b4c2a3254833421beb329332812294a7c4e10f', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:05:25.722+00', '2026-12-31 04:05:25.722+00', '2026-12-31 04:05:25.721277+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{"team": "sales"}', '{eu}', '{}', '{v1}', false, 'form', '{"invoice": payload.id}', NULL, false, NULL, NULL),
	('01a2ca46-2b2e-7dc0-b517-c3bc4cfe61cb', 'pulling', NULL, '', '\x015e317566980d87d9ad27455a47a7e7886ec967383368173568f79490cf9c321320e43b5aaebc4e4653d23dbb3e50666d3f4dd67b2758b0f1f88c12839cb6a20ba75bae562ddd9d06a41ba0585ad47275d97132ddbc9ba430f225dabaa33fa68853260bc1e2a876f0bb2c2a76ab628d575128b5003ea316b1dff429a5fa44dadf858fc2c8356beea713452630912e14', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:05:25.934+00', '2026-12-31 04:05:25.934+00', '2026-12-31 04:05:25.934101+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, true, NULL, NULL),
	('01a2ca46-2c13-79d2-80e9-3f4d2dbf9644', 'keyed', NULL, 'http://hooks:****@127.0.0.1:36627/hooks/keyed?version=****', '\x01e5b5f36412927506a03f4a38e5eb4ecfb1a388e3176f5bcbe8d6d29f5c0199382403b9a0149a2cff64657c11f6c4e2144ad77f08bf63b344a43a487ffc214b3c4313b8a0e83fe443f7a9b728e0ac68dcac797436148f78a13cec7555f94d9a9de9990ca91aaec096e5837294c69ec1574bb94cb6bd31f8bc75cab550d19387414df9aa595d1948e29933917d2e4bff2825faa411d7f449a4610c5ca3d85b9c813ada959a61271110a2bd07cc0dee2ed6822414d801ae6d36a5206dffa4791caf781615', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:05:26.163+00', '2026-12-31 04:05:26.163+00', '2026-12-31 04:05:26.163095+00', false, NULL, NULL, NULL, NULL, 0, true, true, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL),
	('01a2ca46-2cc8-7431-94dc-87b01cc696e1', 'scheduled', NULL, 'http://hooks:****@127.0.0.1:35399/hooks/scheduled?version=****', '\x014b133f7a6f7ae3f00be98c8e6ad727c82cae9524dad369b35118ebe99245d0b7cbab488c71a0d6a2c62ccd8f56d5d53418c9a6f7c6e31e8c29b6d78308240f6a6c2ad6457f52c5be687d3be1c08cc964cdeab7f080b462e3cea65649f01f8dce87836efbfc30e946c296fcf9cf083f5aef1ec6b38639ded7e9a005d68d9569853c64aa24db24e54f88b90df6df4610e151a4c4b916c26a95c79da7c38b6dad224f7e08561f489262535ec430fa79ff5db80bab4eac9eece8d32ce000e7680c21af8598fe7359d5e1df0eb9', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:05:26.344+00', '2026-12-31 04:05:26.344+00', '2026-12-31 04:05:26.343758+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL),
	('01a2ca46-2d56-74ce-a2a6-a528f390d0b0', 'moved', 'main', 'http://127.0.0.1:43199', '\x0147030f629f10c2f516b7abb7256f7d5401e493d006a0ffb390da4b32089262b062cedaa004088f86e7ebee0efe110c5e1ab0c9df3d9b10fcdc770b2b1bcafd517fe2f3cbf84f23d8c2ff7c7d3c47ec1ff7d8ea9cea4d74ba25a63fef05faa6ec6ff9fb9d0f7d3ebf3905a06b78019d52dd6c4ad0', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{400,401,402,403,404,405,406,407,408,409,411,412,413,414,415,416,417,418,419,420,421,422,423,424,425,426,427,428,429,430,431,432,433,434,435,436,437,438,439,440,441,442,443,444,445,446,447,448,449,450,451,452,453,454,455,456,457,458,459,460,461,462,463,464,465,466,467,468,469,470,471,472,473,474,475,476,477,478,479,480,481,482,483,484,485,486,487,488,489,490,491,492,493,494,495,496,497,498,499}', '2026-12-31 04:05:26.486+00', '2026-12-31 04:05:26.486+00', '2026-12-31 04:05:26.485814+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', true, 'raw', NULL, NULL, false, NULL, 'ep_2fixture'),
	('01a2ca46-2d82-7eae-80d3-097f141bd0bc', 'ended', NULL, 'http://hooks:****@127.0.0.1:39009/hooks/ended?version=****', '\x01515bb15946eb97466f1350cc4d7cb00b53cd3fbb75086f0dc51aa12b786d2443a16ee2a6f6f698111c9f7c419a54137919b16ed41ac1853dded137320fa4a75c079596d8ac91e10224ce94d3b49105ae0d7e143ae6659161f1a5098752ac1115d3d8f3b09ebf161c77f56db75347baffa84e5685838ea9f6dcf7b5daaa839ffaceb67dd9420f629049214957de0d0e696aa649bdd4b7343cdccfe5bd7b8b72334b87399c1f7abd89d0c38699faf0a46df73b1e686da7d6d757066d7d2ee81414fdad35', '', '{}', NULL, 'active', NULL, '00:00:15', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "1s"}', '{}', '2026-12-31 04:05:26.53+00', '2026-12-31 04:05:26.53+00', '2026-12-31 04:05:26.53046+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL),
	('01a2ca46-3762-7314-9ce8-5e3742ed16d8', 'retrying', NULL, 'http://hooks:****@127.0.0.1:33973/hooks/retrying?version=****', '\x01f9ea2df1741c7f6166d85724660c5016177d818e33cc470594930d9aa74a5d382399461f079c9569362208f6ddc78b40473dee271303f5184a1b134d93da00efef93a391d8957a0868a60acf8fcdd8fbf96bbba44c8789bb530aa1b3244a1b3e44af9cbda55fb6709ee33cb56ec7af832cb564bd04d4ba39690614d836865eb7d3c883e6186753ab4a635793ef7e2fa7e64f3fa824db17fdc3161d2cd59142e8d3319beb3c98bd7ded230607036c9d82d7712fc1b740c4d03b2ebbcaa9d8e6c8d6ebe3cfb1bb1c83d0', '', '{}', NULL, 'active', NULL, '00:01:00', 20, NULL, false, '{"factor": 2, "max_age": "72h", "max_delay": "6h", "max_attempts": 32, "initial_delay": "10ms"}', '{}', '2026-12-31 04:05:29.058+00', '2026-12-31 04:05:29.058+00', '2026-12-31 04:05:29.057144+00', false, NULL, NULL, NULL, NULL, 0, false, false, '{}', '{}', '{}', '{v1}', false, 'raw', NULL, NULL, false, NULL, NULL);


INSERT INTO postrider.event_types (id, name, description, schema, example, created_at, updated_at, restricted, deprecated, archived, schema_advisory, schema_versions) VALUES
	('01a2ca46-2783-7292-bb87-482aec3e709a', 'invoice.paid', 'An invoice was paid.', '\x7b2274797065223a226f626a656374222c227265717569726564223a5b226964225d7d', '\x7b226964223a317d', '2026-12-31 04:05:24.995+00', '2026-12-31 04:05:24.996667+00', false, false, false, false, NULL),
	('01a2ca46-2987-772c-9bf4-d1ad1e769573', 'audit.logged', 'For some.', NULL, NULL, '2026-12-31 04:05:25.511+00', '2026-12-31 04:05:25.512033+00', true, true, false, false, NULL);


INSERT INTO postrider.events (id, created_at, delivery_count, payload_size, tenant, type, idempotency_key, correlation_id, copy_of, only_endpoint, tags, passed_over, payload_sha256, traceparent, payload, ordering_key, deliver_at, expires_at, written_at, channels, request_key, payload_removed_at) VALUES
	('01a2ca46-19c6-74a2-bc8d-febd11567e84', '2026-12-31 04:05:21.478+00', 1, 8, 'mailed', 'invoice.paid', 'FOHOQXRWCHYKL2BIXKL2U5RPOJ', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x7b226964223a327d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-199b-7d7b-8f4f-7ba50aa6532f', '2026-12-31 04:05:21.435+00', 1, 8, 'mailed', 'invoice.paid', 'HVUBMQRLXH7S3H46W3QV7DZZDG', NULL, NULL, NULL, NULL, NULL, '\x037c9214eef74cc3887f3a4f085b4e17d76280dafd273b0ee160c09c4ba1cfd4', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '2026-12-31 04:05:23.560285+00'),
	('01a2ca46-27b0-75ac-af28-30c6e03148c0', '2026-12-31 04:05:25.04+00', 1, 48, 'healthy', 'invoice.paid', 'invoice-1', NULL, NULL, NULL, '{order-1}', NULL, NULL, NULL, '\x7b226964223a20312c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-2821-7423-9383-1adb00d882e6', '2026-12-31 04:05:25.153+00', 1, 48, 'suspect', 'invoice.paid', 'invoice-2', NULL, NULL, NULL, '{order-2}', NULL, NULL, NULL, '\x7b226964223a20322c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-286b-7891-8e68-dcf1b2499046', '2026-12-31 04:05:25.227+00', 1, 48, 'rejecting', 'invoice.paid', 'invoice-3', NULL, NULL, NULL, '{order-3}', NULL, NULL, NULL, '\x7b226964223a20332c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-28ca-72ec-a3b3-a3db3811a0c0', '2026-12-31 04:05:25.322+00', 1, 48, 'disabled', 'invoice.paid', 'invoice-4', NULL, NULL, NULL, '{order-4}', NULL, NULL, NULL, '\x7b226964223a20342c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-28fe-709f-8ac7-bb21812e84df', '2026-12-31 04:05:25.374+00', 1, 48, 'paused', 'invoice.paid', 'invoice-5', NULL, NULL, NULL, '{order-5}', NULL, NULL, NULL, '\x7b226964223a20352c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-2933-7df7-acf9-81151272c82a', '2026-12-31 04:05:25.427+00', 1, 48, 'paused', 'invoice.paid', 'invoice-6', NULL, NULL, NULL, '{order-6}', NULL, NULL, NULL, '\x7b226964223a20362c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-295b-76af-82c9-e79a62df3aac', '2026-12-31 04:05:25.467+00', 1, 48, 'paused', 'invoice.paid', 'invoice-7', NULL, NULL, NULL, '{order-7}', NULL, NULL, NULL, '\x7b226964223a20372c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-29a7-765f-8232-344ea05651a2', '2026-12-31 04:05:25.543+00', 1, 48, 'bank', 'invoice.paid', 'invoice-8', NULL, NULL, NULL, '{order-8}', NULL, NULL, NULL, '\x7b226964223a20382c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-29ea-7ea7-8e0b-d97321e484a5', '2026-12-31 04:05:25.61+00', 1, 48, 'bank', 'invoice.paid', 'invoice-9', NULL, NULL, NULL, '{order-9}', NULL, NULL, NULL, '\x7b226964223a20392c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-2a70-750c-ae35-841d04081762', '2026-12-31 04:05:25.744+00', 1, 49, 'shaped', 'invoice.paid', 'invoice-10', NULL, NULL, NULL, '{order-10}', NULL, NULL, NULL, '\x7b226964223a2031302c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, '{eu}', NULL, NULL),
	('01a2ca46-2add-7c97-9552-64a12aa8f9ef', '2026-12-31 04:05:25.853+00', 1, 49, 'shaped', 'invoice.paid', 'invoice-11', NULL, NULL, NULL, '{order-11}', NULL, NULL, NULL, '\x7b226964223a2031312c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, '{eu}', NULL, NULL),
	('01a2ca46-2b3a-746a-aabd-834e505f0a36', '2026-12-31 04:05:25.946+00', 1, 49, 'pulling', 'invoice.paid', 'invoice-12', NULL, NULL, NULL, '{order-12}', NULL, NULL, NULL, '\x7b226964223a2031322c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-2bd8-7048-bd15-82f38fc3bded', '2026-12-31 04:05:26.104+00', 1, 49, 'pulling', 'invoice.paid', 'invoice-13', NULL, NULL, NULL, '{order-13}', NULL, NULL, NULL, '\x7b226964223a2031332c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-2c1c-742d-aef6-7de486f96960', '2026-12-31 04:05:26.172+00', 1, 49, 'keyed', 'invoice.paid', 'invoice-14', NULL, NULL, NULL, '{order-14}', NULL, NULL, NULL, '\x7b226964223a2031342c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', 'account-7', NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-2c74-70c2-92c6-5ece9c1d7c94', '2026-12-31 04:05:26.26+00', 1, 49, 'keyed', 'invoice.paid', 'invoice-15', NULL, NULL, NULL, '{order-15}', NULL, NULL, NULL, '\x7b226964223a2031352c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', 'account-7', NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-2c9f-723c-a244-46d61fa97e91', '2026-12-31 04:05:26.303+00', 1, 49, 'keyed', 'invoice.paid', 'invoice-16', NULL, NULL, NULL, '{order-16}', NULL, NULL, NULL, '\x7b226964223a2031362c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', 'account-7', NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-2cd3-7623-ac5d-3a87e44fca6e', '2026-12-31 04:05:26.355+00', 1, 49, 'scheduled', 'invoice.paid', 'invoice-17', NULL, NULL, NULL, '{order-17}', NULL, NULL, NULL, '\x7b226964223a2031372c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, '2026-12-31 04:05:27.355201+00', NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-2d16-7c40-8512-9da1f3d86075', '2026-12-31 04:05:26.422+00', 1, 49, 'scheduled', 'invoice.paid', 'invoice-18', NULL, NULL, NULL, '{order-18}', NULL, NULL, NULL, '\x7b226964223a2031382c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, '2027-12-26 04:05:26.355201+00', NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-2d67-7813-95fa-fd9568bf226e', '2026-12-31 04:05:26.503+00', 1, 8, 'moved', 'invoice.paid', 'paid-1', NULL, NULL, NULL, NULL, NULL, NULL, NULL, '\x7b226964223a317d', NULL, NULL, NULL, NULL, NULL, 'request-1', NULL),
	('01a2ca46-2d8b-733d-9b9e-595365aae27e', '2026-12-31 04:05:26.539+00', 1, 49, 'ended', 'invoice.paid', 'invoice-19', NULL, NULL, NULL, '{order-19}', NULL, NULL, NULL, '\x7b226964223a2031392c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-2e2d-7366-873e-32e79fbd2a0b', '2026-12-31 04:05:26.701+00', 1, 49, 'ended', 'invoice.paid', 'invoice-20', NULL, NULL, NULL, '{order-20}', NULL, NULL, NULL, '\x7b226964223a2032302c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, '2026-12-31 04:05:28.700926+00', NULL, NULL, NULL, NULL),
	('01a2ca46-2e33-7400-b164-78ad02cb5659', '2026-12-31 04:05:26.707+00', 1, 49, 'ended', 'invoice.paid', 'invoice-21', NULL, NULL, NULL, '{order-21}', NULL, NULL, NULL, '\x7b226964223a2032312c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL),
	('01a2ca46-3774-7255-b4dc-96c82e3169d6', '2026-12-31 04:05:29.076+00', 1, 49, 'retrying', 'invoice.paid', 'invoice-23', NULL, NULL, NULL, '{order-23}', NULL, NULL, NULL, '\x7b226964223a2032332c202022746f74616c223a312e35302c20226e6f7465223a226361665c753030653920e29895227d', NULL, NULL, NULL, NULL, NULL, NULL, NULL);


INSERT INTO postrider.kept_payloads (event_id, finished_at) VALUES
	('01a2ca46-19c6-74a2-bc8d-febd11567e84', 'infinity');


INSERT INTO postrider.lanes (endpoint_id, state, job_id, node_id, version, empty_at, revision, resets, wake_at, closed_until, interrupted_at, held_until, probe_at, failing_since, catching_up, pace, aside_under, pull, pulled_at) VALUES
	('01a2ca46-2863-75c6-a273-a13e339bb4b7', 'asleep', NULL, NULL, 1, 1, 0, 0, NULL, NULL, NULL, NULL, NULL, '2026-12-31 04:05:25.257219+00', false, '{"recent": {"cause": "http_400", "failed": 1, "rating": "failing", "attempts": 1, "failed_at": "2026-12-31T04:05:25.25721905Z"}, "failed_at": "2026-12-31T04:05:25.25721905Z", "rejections": 1}', NULL, false, NULL),
	('01a2ca46-281a-7871-992b-70cbe01ecd6e', 'asleep', NULL, NULL, 1, 1, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{"recent": {"attempts": 1}, "window": 5}', NULL, false, NULL),
	('01a2ca46-2793-792e-b084-f4013d77d7f6', 'asleep', NULL, NULL, 2, 2, 1, 0, NULL, '2026-12-31 04:05:25.096484+00', NULL, NULL, NULL, NULL, false, '{"recent": {"attempts": 1}, "window": 5, "revision": 1, "last_slot": "2026-12-31T04:05:25.094484806Z"}', NULL, false, NULL),
	('01a2ca46-1987-7173-9456-4c47d1ece740', 'asleep', NULL, NULL, 3, 3, 1, 1, NULL, NULL, NULL, NULL, NULL, NULL, false, '{"revision": 1}', NULL, false, NULL),
	('01a2ca46-28be-7dd9-b03c-75184703ee6f', 'asleep', NULL, NULL, 0, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{}', NULL, false, NULL),
	('01a2ca46-28f6-7a60-a5af-7bdb3c85e99b', 'asleep', NULL, NULL, 3, 1, 0, 0, '9999-01-01 00:00:00+00', '9999-01-01 00:00:00+00', NULL, NULL, NULL, NULL, false, '{}', NULL, false, NULL),
	('01a2ca46-2a5a-72ef-aaa4-b71dc79e989a', 'asleep', NULL, NULL, 2, 2, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{"recent": {"attempts": 1}, "window": 5}', 6, false, NULL),
	('01a2ca46-3762-7314-9ce8-5e3742ed16d8', 'running', 12, '01a2ca46-2385-7d77-93e9-f298be4af3f9', 1, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '2026-12-31 04:05:29.088129+00', false, '{"failed": ["dlv_01a2ca46377673789aaf97ef382328b4"], "recent": {"cause": "http_500", "failed": 1, "rating": "failing", "attempts": 1, "failed_at": "2026-12-31T04:05:29.088129314Z"}, "failures": 1, "failed_at": "2026-12-31T04:05:29.088129314Z"}', NULL, false, NULL),
	('01a2ca46-2992-74e0-ac3d-7704e9eabbd5', 'asleep', NULL, NULL, 2, 2, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{"recent": {"attempts": 1}, "window": 5}', 6, false, NULL),
	('01a2ca46-2d56-74ce-a2a6-a528f390d0b0', 'asleep', NULL, NULL, 1, 1, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{"recent": {"attempts": 1}, "window": 5}', NULL, false, NULL),
	('01a2ca46-2d82-7eae-80d3-097f141bd0bc', 'asleep', NULL, NULL, 9, 9, 5, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{"recent": {"attempts": 2}, "window": 6, "revision": 5}', NULL, false, NULL),
	('01a2ca46-2b2e-7dc0-b517-c3bc4cfe61cb', 'asleep', NULL, NULL, 4, 4, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{"recent": {"attempts": 1}, "window": 5}', NULL, true, '2026-12-31 04:05:26.030361+00'),
	('01a2ca46-2cc8-7431-94dc-87b01cc696e1', 'running', 17, '01a2ca46-2385-7d77-93e9-f298be4af3f9', 2, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, false, '{}', 6, false, NULL),
	('01a2ca46-2c13-79d2-80e9-3f4d2dbf9644', 'running', 16, '01a2ca46-2385-7d77-93e9-f298be4af3f9', 3, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, '2026-12-31 04:05:26.215681+00', false, '{"recent": {"cause": "http_400", "failed": 1, "rating": "failing", "attempts": 1, "failed_at": "2026-12-31T04:05:26.215681454Z"}, "failed_at": "2026-12-31T04:05:26.215681454Z", "rejections": 1}', 6, false, NULL);


INSERT INTO postrider.limits (only_row, max_payload) VALUES
	(true, 1048576);


INSERT INTO postrider.mail_messages (id, tenant, recipient_id, address, content, waiting, created_at) VALUES
	('cecf7dff-382b-4602-87dc-3ea872b55fed', 'mailed', '8632bd5c-50e2-45b0-807d-b03ea23aa5e0', 'ops@mailed.example', NULL, false, '2026-12-31 04:05:23.617859+00');


INSERT INTO postrider.mail_recipients (id, tenant, address, stop_token, since, next_at, refused, removed_at) VALUES
	('8632bd5c-50e2-45b0-807d-b03ea23aa5e0', 'mailed', 'ops@mailed.example', '100eac52-4a58-4830-86ec-e82227b97295', '2026-12-31 04:05:21.429087+00', '2026-12-31 04:05:23.617859+00', false, NULL);


INSERT INTO postrider.mail_topics (recipient_id, endpoint_id, tenant, told, dead_seen, dead_told, dead_next_at, spent_until, certificate_told) VALUES
	('8632bd5c-50e2-45b0-807d-b03ea23aa5e0', '01a2ca46-1987-7173-9456-4c47d1ece740', 'mailed', 'disabled', NULL, NULL, '2026-12-31 04:05:23.579842+00', '2026-12-31 12:05:23.617859+00', NULL);


INSERT INTO postrider.mail_watch (tenant, seen_until) VALUES
	('_system', '2026-12-31 04:05:23.586668+00');


INSERT INTO postrider.migrations (id, version_id, is_applied, tstamp) VALUES
	(1, 0, true, '2026-12-31 04:05:21.086619'),
	(2, 1, true, '2026-12-31 04:05:21.089726'),
	(3, 2, true, '2026-12-31 04:05:21.110944'),
	(4, 3, true, '2026-12-31 04:05:21.119812'),
	(5, 4, true, '2026-12-31 04:05:21.126515'),
	(6, 5, true, '2026-12-31 04:05:21.128123'),
	(7, 6, true, '2026-12-31 04:05:21.130422'),
	(8, 7, true, '2026-12-31 04:05:21.162128'),
	(9, 8, true, '2026-12-31 04:05:21.188395'),
	(10, 9, true, '2026-12-31 04:05:21.188849'),
	(11, 10, true, '2026-12-31 04:05:21.212918'),
	(12, 11, true, '2026-12-31 04:05:21.219253'),
	(13, 12, true, '2026-12-31 04:05:21.224736'),
	(14, 13, true, '2026-12-31 04:05:21.231446'),
	(15, 14, true, '2026-12-31 04:05:21.237454');


INSERT INTO postrider.nodes (id, expires_at) VALUES
	('01a2ca46-2385-7d77-93e9-f298be4af3f9', '2026-12-31 04:05:39.039603+00');


INSERT INTO postrider.outbox (id, tenant, type, idempotency_key, correlation_id, tags, payload, ordering_key, deliver_at, expires_at, channels, written_at) OVERRIDING SYSTEM VALUE VALUES
	(2, 'healthy', 'invoice.paid', 'from-the-outbox', NULL, '{}', '\x7b226964223a203230307d', NULL, NULL, NULL, NULL, '2026-12-31 04:05:30.026152+00');


INSERT INTO postrider.outbox_flush (only_row, up_to) VALUES
	(true, 0);


INSERT INTO postrider.pause_revision (only_row, revision) VALUES
	(true, 6);


INSERT INTO postrider.pauses (id, tenant, type, note, created_by, created_at, ended_at) VALUES
	('01a2ca46-29e6-70c4-965c-a023ce813de6', 'bank', 'invoice.*', 'until the upgrade', 'key:admin', '2026-12-31 04:05:25.605956+00', NULL),
	('01a2ca46-2ad8-7983-9bc3-a6c69869dfa0', 'shaped', 'invoice.*', 'until the upgrade', 'key:admin', '2026-12-31 04:05:25.848516+00', NULL),
	('01a2ca46-2cd2-729b-8422-ef676a0c6420', 'scheduled', 'invoice.*', 'until the upgrade', 'key:admin', '2026-12-31 04:05:26.35406+00', NULL),
	('01a2ca46-2e2b-76df-8a9c-46b1ff2125df', 'ended', 'invoice.*', NULL, 'key:admin', '2026-12-31 04:05:26.699344+00', '2026-12-31 04:05:28.762281+00');


INSERT INTO postrider.payload_walk (only_row, settled, front, lap) VALUES
	(true, '00000000-0000-0000-0000-000000000000', '01a2ca46-19c6-74a2-bc8d-febd11567e84', '00000000-0000-0000-0000-000000000000');


INSERT INTO postrider.portal_links (id, sha256, tenant, expires_at, key_id, admin_key_mark, read_only, user_name, return_url, revoked) VALUES
	('01a2ca46-298b-72c0-9ca6-c5d933fef22d', '\xb28aa73bd476a9460474423fabb4510e3762566412773110c581cc71ac3715d4', 'healthy', '2026-12-31 05:05:25.515221+00', NULL, '\x55b4d8e7319fc83a7242202bdf909e266141532a8787c5abd75190c8f997d164', true, 'Ann', 'https://app.example.com/webhooks', false);


INSERT INTO postrider.recalled_events (event_id, run_id, recalled_at) VALUES
	('01a2ca46-2e33-7400-b164-78ad02cb5659', '01a2ca46-2e39-799e-b252-7eea4fa1edfd', '2026-12-31 04:05:26.72628+00');


INSERT INTO postrider.refusals (id, created_at, tenant, type, idempotency_key, correlation_id, tags, code, detail, event_id, payload, ordering_key, deliver_at, expires_at, channels, written_at) VALUES
	('01a2ca46-3737-7569-a5fc-3809a7357a2c', '2026-12-31 04:05:29.015+00', 'ended', 'invoice.paid', 'against-the-schema', '', '{}', 'schema_violation', 'payload breaks the schema of its event type at "/": missing property "id"', NULL, '\x7b7d', NULL, NULL, NULL, NULL, '2026-12-31 04:05:28.776101+00');


INSERT INTO postrider.river_job (id, state, attempt, max_attempts, attempted_at, created_at, finalized_at, scheduled_at, priority, args, attempted_by, errors, kind, metadata, queue, tags, unique_key, unique_states) VALUES
	(2, 'completed', 1, 1, '2026-12-31 04:05:23.530064+00', '2026-12-31 04:05:23.519486+00', '2026-12-31 04:05:23.594872+00', '2026-12-31 04:05:23.519397+00', 1, '{"name": "retention"}', '{node_2026_12_31T04_05_21_265447}', NULL, 'chore', '{"periodic": true}', 'chores', '{}', NULL, NULL),
	(3, 'completed', 1, 1, '2026-12-31 04:05:23.530064+00', '2026-12-31 04:05:23.519486+00', '2026-12-31 04:05:23.565607+00', '2026-12-31 04:05:23.519397+00', 1, '{"name": "alerts"}', '{node_2026_12_31T04_05_21_265447}', NULL, 'chore', '{"periodic": true}', 'chores', '{}', NULL, NULL),
	(5, 'completed', 1, 1, '2026-12-31 04:05:23.530064+00', '2026-12-31 04:05:23.519486+00', '2026-12-31 04:05:23.586114+00', '2026-12-31 04:05:23.519397+00', 1, '{"name": "payloads"}', '{node_2026_12_31T04_05_21_265447}', NULL, 'chore', '{"periodic": true}', 'chores', '{}', NULL, NULL),
	(1, 'completed', 1, 1, '2026-12-31 04:05:21.449828+00', '2026-12-31 04:05:21.447364+00', '2026-12-31 04:05:23.654779+00', '2026-12-31 04:05:21.446138+00', 1, '{"endpoint_id": "ep_01a2ca461987717394564c47d1ece740"}', '{node_2026_12_31T04_05_21_265447}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(4, 'completed', 1, 1, '2026-12-31 04:05:23.530064+00', '2026-12-31 04:05:23.519486+00', '2026-12-31 04:05:23.641547+00', '2026-12-31 04:05:23.519397+00', 1, '{"name": "mail"}', '{node_2026_12_31T04_05_21_265447}', NULL, 'chore', '{"periodic": true}', 'chores', '{}', NULL, NULL),
	(6, 'completed', 1, 25, '2026-12-31 04:05:23.642362+00', '2026-12-31 04:05:23.630746+00', '2026-12-31 04:05:23.651847+00', '2026-12-31 04:05:23.617859+00', 1, '{"message_id": "cecf7dff-382b-4602-87dc-3ea872b55fed"}', '{node_2026_12_31T04_05_21_265447}', NULL, 'mail', '{}', 'mail', '{}', NULL, NULL),
	(7, 'completed', 1, 1, '2026-12-31 04:05:24.696019+00', '2026-12-31 04:05:24.679083+00', '2026-12-31 04:05:24.742122+00', '2026-12-31 04:05:24.678952+00', 1, '{"name": "retention"}', '{node_2026_12_31T04_05_23_973693}', NULL, 'chore', '{"periodic": true}', 'chores', '{}', NULL, NULL),
	(8, 'completed', 1, 1, '2026-12-31 04:05:24.696019+00', '2026-12-31 04:05:24.679083+00', '2026-12-31 04:05:24.748189+00', '2026-12-31 04:05:24.678952+00', 1, '{"name": "alerts"}', '{node_2026_12_31T04_05_23_973693}', NULL, 'chore', '{"periodic": true}', 'chores', '{}', NULL, NULL),
	(9, 'completed', 1, 1, '2026-12-31 04:05:24.696019+00', '2026-12-31 04:05:24.679083+00', '2026-12-31 04:05:24.732319+00', '2026-12-31 04:05:24.678952+00', 1, '{"name": "mail"}', '{node_2026_12_31T04_05_23_973693}', NULL, 'chore', '{"periodic": true}', 'chores', '{}', NULL, NULL),
	(10, 'running', 1, 1, '2026-12-31 04:05:25.065475+00', '2026-12-31 04:05:25.048509+00', NULL, '2026-12-31 04:05:25.040625+00', 1, '{"endpoint_id": "ep_01a2ca462793792eb084f4013d77d7f6"}', '{node_2026_12_31T04_05_23_973693}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(11, 'running', 1, 1, '2026-12-31 04:05:25.171019+00', '2026-12-31 04:05:25.164509+00', NULL, '2026-12-31 04:05:25.163781+00', 1, '{"endpoint_id": "ep_01a2ca46281a7871992b70cbe01ecd6e"}', '{node_2026_12_31T04_05_23_973693}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(12, 'running', 1, 1, '2026-12-31 04:05:25.24323+00', '2026-12-31 04:05:25.241017+00', NULL, '2026-12-31 04:05:25.229545+00', 1, '{"endpoint_id": "ep_01a2ca46286375c6a273a13e339bb4b7"}', '{node_2026_12_31T04_05_23_973693}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(13, 'running', 1, 1, '2026-12-31 04:05:25.388979+00', '2026-12-31 04:05:25.379193+00', NULL, '2026-12-31 04:05:25.378873+00', 1, '{"endpoint_id": "ep_01a2ca4628f67a60a5af7bdb3c85e99b"}', '{node_2026_12_31T04_05_23_973693}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(14, 'running', 1, 1, '2026-12-31 04:05:25.763304+00', '2026-12-31 04:05:25.756313+00', NULL, '2026-12-31 04:05:25.755283+00', 1, '{"endpoint_id": "ep_01a2ca462a5a72efaaa4b71dc79e989a"}', '{node_2026_12_31T04_05_23_973693}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(15, 'running', 1, 1, '2026-12-31 04:05:25.990051+00', '2026-12-31 04:05:25.966113+00', NULL, '2026-12-31 04:05:25.958064+00', 1, '{"endpoint_id": "ep_01a2ca462b2e7dc0b517c3bc4cfe61cb"}', '{node_2026_12_31T04_05_23_973693}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(16, 'running', 1, 1, '2026-12-31 04:05:26.195531+00', '2026-12-31 04:05:26.192659+00', NULL, '2026-12-31 04:05:26.188787+00', 1, '{"endpoint_id": "ep_01a2ca462c1379d280e93f4d2dbf9644"}', '{node_2026_12_31T04_05_23_973693}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(17, 'running', 1, 1, '2026-12-31 04:05:26.364275+00', '2026-12-31 04:05:26.359214+00', NULL, '2026-12-31 04:05:26.358814+00', 1, '{"endpoint_id": "ep_01a2ca462cc8743194dc87b01cc696e1"}', '{node_2026_12_31T04_05_23_973693}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(18, 'running', 1, 1, '2026-12-31 04:05:26.510051+00', '2026-12-31 04:05:26.507135+00', NULL, '2026-12-31 04:05:26.50646+00', 1, '{"endpoint_id": "ep_01a2ca462d5674cea2a6a528f390d0b0"}', '{node_2026_12_31T04_05_23_973693}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(19, 'running', 1, 1, '2026-12-31 04:05:26.552317+00', '2026-12-31 04:05:26.550314+00', NULL, '2026-12-31 04:05:26.543837+00', 1, '{"endpoint_id": "ep_01a2ca462d827eae80d3097f141bd0bc"}', '{node_2026_12_31T04_05_23_973693}', NULL, 'lane', '{}', 'lanes', '{}', NULL, NULL),
	(20, 'completed', 1, 1, '2026-12-31 04:05:26.622309+00', '2026-12-31 04:05:26.618957+00', '2026-12-31 04:05:26.668363+00', '2026-12-31 04:05:26.610419+00', 1, '{"run_id": "rsd_01a2ca462dd0708581f6fab1cf02ba6f"}', '{node_2026_12_31T04_05_23_973693}', NULL, 'run', '{}', 'runs', '{}', NULL, NULL),
	(21, 'completed', 1, 1, '2026-12-31 04:05:26.735237+00', '2026-12-31 04:05:26.731165+00', '2026-12-31 04:05:26.776073+00', '2026-12-31 04:05:26.714025+00', 1, '{"run_id": "rsd_01a2ca462e39799eb2527eea4fa1edfd"}', '{node_2026_12_31T04_05_23_973693}', NULL, 'run', '{}', 'runs', '{}', NULL, NULL),
	(22, 'completed', 1, 1, '2026-12-31 04:05:26.795242+00', '2026-12-31 04:05:26.792063+00', '2026-12-31 04:05:26.830218+00', '2026-12-31 04:05:26.779679+00', 1, '{"run_id": "rsd_01a2ca462e7b79ba81556a49dfc58e6c"}', '{node_2026_12_31T04_05_23_973693}', NULL, 'run', '{}', 'runs', '{}', NULL, NULL),
	(23, 'completed', 1, 1, '2026-12-31 04:05:29.683369+00', '2026-12-31 04:05:29.678358+00', '2026-12-31 04:05:29.704249+00', '2026-12-31 04:05:29.678276+00', 1, '{"name": "retention"}', '{node_2026_12_31T04_05_23_973693}', NULL, 'chore', '{"periodic": true}', 'chores', '{}', NULL, NULL),
	(24, 'completed', 1, 1, '2026-12-31 04:05:29.683369+00', '2026-12-31 04:05:29.678358+00', '2026-12-31 04:05:29.69275+00', '2026-12-31 04:05:29.678276+00', 1, '{"name": "alerts"}', '{node_2026_12_31T04_05_23_973693}', NULL, 'chore', '{"periodic": true}', 'chores', '{}', NULL, NULL),
	(25, 'completed', 1, 1, '2026-12-31 04:05:29.683369+00', '2026-12-31 04:05:29.678358+00', '2026-12-31 04:05:29.701282+00', '2026-12-31 04:05:29.678276+00', 1, '{"name": "mail"}', '{node_2026_12_31T04_05_23_973693}', NULL, 'chore', '{"periodic": true}', 'chores', '{}', NULL, NULL);


INSERT INTO postrider.river_leader (elected_at, expires_at, leader_id, name) VALUES
	('2026-12-31 04:05:24.038047+00', '2026-12-31 04:05:44.063531+00', 'node_2026_12_31T04_05_23_973693', 'default');


INSERT INTO postrider.river_migration (line, version, created_at) VALUES
	('main', 1, '2026-12-31 04:05:21.037012+00'),
	('main', 2, '2026-12-31 04:05:21.041056+00'),
	('main', 3, '2026-12-31 04:05:21.054479+00'),
	('main', 4, '2026-12-31 04:05:21.056417+00'),
	('main', 5, '2026-12-31 04:05:21.06279+00'),
	('main', 6, '2026-12-31 04:05:21.075548+00'),
	('main', 7, '2026-12-31 04:05:21.080189+00'),
	('main', 8, '2026-12-31 04:05:21.084733+00');


INSERT INTO postrider.river_queue (name, created_at, metadata, paused_at, updated_at) VALUES
	('mail', '2026-12-31 04:05:21.314489+00', '{}', NULL, '2026-12-31 04:05:24.018556+00'),
	('chores', '2026-12-31 04:05:21.317484+00', '{}', NULL, '2026-12-31 04:05:24.024013+00'),
	('lanes', '2026-12-31 04:05:21.311135+00', '{}', NULL, '2026-12-31 04:05:24.024383+00'),
	('runs', '2026-12-31 04:05:21.312981+00', '{}', NULL, '2026-12-31 04:05:24.034202+00');


INSERT INTO postrider.routing (only_row, revision, restrictions_at) VALUES
	(true, 1798689929057144, '2026-12-31 04:05:25.514206+00');


INSERT INTO postrider.run_tenants (tenant, run_id) VALUES
	('ended', '01a2ca46-2dd0-7085-81f6-fab1cf02ba6f'),
	('ended', '01a2ca46-2e39-799e-b252-7eea4fa1edfd'),
	('ended', '01a2ca46-2e7b-79ba-8155-6a49dfc58e6c');


INSERT INTO postrider.runs (id, kind, tenant, endpoint_id, fingerprint, idempotency_key, state, rate, matched, total, processed, changed, requested_by, note, job_id, next_step_at, created_at, finished_at, waiting_since, delivered, dead, withdrawn, parks, paused_endpoint, events, already_delivered, last_event, reinstates) VALUES
	('01a2ca46-2e39-799e-b252-7eea4fa1edfd', 'recall', NULL, NULL, '\x30316132636134362d326533392d373939652d623235322d376565613466613165646664', NULL, 'done', NULL, '{"dead": 0, "missing": 0, "pending": 1, "skipped": 0, "delivered": 0, "discarded": 0, "unsendable": 0}', 1, 1, 1, 'key:admin', 'wrong totals', 21, '2026-12-31 04:05:26.731026+00', '2026-12-31 04:05:26.713+00', '2026-12-31 04:05:26.759415+00', NULL, 0, 0, 0, false, false, 1, 0, '01a2ca46-2e33-7400-b164-78ad02cb5659', NULL),
	('01a2ca46-2e7b-79ba-8155-6a49dfc58e6c', 'erase', NULL, NULL, '\x30316132636134362d326537622d373962612d383135352d366134396466633538653663', NULL, 'done', NULL, '{"dead": 0, "missing": 0, "pending": 1, "skipped": 0, "delivered": 0, "discarded": 0, "unsendable": 0}', 1, 1, 1, 'key:admin', NULL, 22, '2026-12-31 04:05:26.791927+00', '2026-12-31 04:05:26.779+00', '2026-12-31 04:05:26.819843+00', NULL, 0, 0, 0, false, false, 1, 0, '01a2ca46-2e38-732b-b76d-28f82300bf12', NULL),
	('01a2ca46-2dd0-7085-81f6-fab1cf02ba6f', 'resend', 'ended', NULL, '\x01a23a0c97d680af72bef885145bff804c784b53f70b734f12c3666902f07669', NULL, 'done', NULL, '{"dead": 0, "missing": 0, "pending": 0, "skipped": 0, "delivered": 1, "discarded": 0, "unsendable": 0}', 1, 1, 1, 'key:admin', NULL, 20, '2026-12-31 04:05:26.618786+00', '2026-12-31 04:05:26.608+00', '2026-12-31 04:05:26.633509+00', NULL, 1, 0, 0, false, false, 0, 0, NULL, NULL);


INSERT INTO postrider.shapes (id, endpoint_id, format, transform, content_type) OVERRIDING SYSTEM VALUE VALUES
	(1, '01a2ca46-2a5a-72ef-aaa4-b71dc79e989a', 'form', '{"invoice": payload.id}', '');


INSERT INTO postrider.sign_ins (sha256, user_id, expires_at) VALUES
	('\xa1f0481ef941f264c8cc67916bfe2ee989f91b69e89c9abadf92db0d62caf903', '01a2ca46-1968-70b2-a725-d70d9a27377b', '2026-12-31 16:05:21.382815+00');


INSERT INTO postrider.stats (tenant, day, endpoint_id, counts) VALUES
	('mailed', '2026-12-31 00:00:00+00', '01a2ca46-1987-7173-9456-4c47d1ece740', '\x800402820402850402840401860401810402830401870402900402'),
	('suspect', '2026-12-31 00:00:00+00', '01a2ca46-281a-7871-992b-70cbe01ecd6e', '\x870401980401800401810401820401830401850401'),
	('rejecting', '2026-12-31 00:00:00+00', '01a2ca46-2863-75c6-a273-a13e339bb4b7', '\x810401820401840401850401860401870401900401800401'),
	('disabled', '2026-12-31 00:00:00+00', '01a2ca46-28be-7dd9-b03c-75184703ee6f', '\x800401810401820401'),
	('paused', '2026-12-31 00:00:00+00', '01a2ca46-28f6-7a60-a5af-7bdb3c85e99b', '\x800403810403820403'),
	('scheduled', '2026-12-31 00:00:00+00', '01a2ca46-2cc8-7431-94dc-87b01cc696e1', '\x820402800402810402'),
	('ended', '2026-12-31 00:00:00+00', '01a2ca46-2d82-7eae-80d3-097f141bd0bc', '\x850402870402900402800404810404820404830402'),
	('bank', '2026-12-31 00:00:00+00', '01a2ca46-2992-74e0-ac3d-7704e9eabbd5', '\x8004028104028204028304018504018704019e0401'),
	('shaped', '2026-12-31 00:00:00+00', '01a2ca46-2a5a-72ef-aaa4-b71dc79e989a', '\x800402810402820402830401850401870401900401'),
	('pulling', '2026-12-31 00:00:00+00', '01a2ca46-2b2e-7dc0-b517-c3bc4cfe61cb', '\x800402810402820402830401850401'),
	('keyed', '2026-12-31 00:00:00+00', '01a2ca46-2c13-79d2-80e9-3f4d2dbf9644', '\x860401900401820403840401850401870401800403810403'),
	('moved', '2026-12-31 00:00:00+00', '01a2ca46-2d56-74ce-a2a6-a528f390d0b0', '\x810401820401830401850401870401900401800401'),
	('', '2026-12-31 00:00:00+00', '00000000-0000-0000-0000-000000000000', '\x8204199004099e040180041981041985040c87040b830409860403840403980401'),
	('healthy', '2026-12-31 00:00:00+00', '01a2ca46-2793-792e-b084-f4013d77d7f6', '\x850401870401900401800401810401820401830401');


INSERT INTO postrider.stats_changes (at, tenants, endpoints, facts, answer_ms) VALUES
	('2026-12-31 04:05:29.078701+00', '{retrying}', '{01a2ca46-3762-7314-9ce8-5e3742ed16d8}', '{7}', '{0}'),
	('2026-12-31 04:05:29.090809+00', '{retrying}', '{01a2ca46-3762-7314-9ce8-5e3742ed16d8}', '{224}', '{4}');


INSERT INTO postrider.stats_start (only_row, at) VALUES
	(true, '2026-12-31 04:05:21.188849+00');


INSERT INTO postrider.tenants (id, first_use, name, metadata, contacts, endpoint_defaults, max_backlog, updated_at, app_id, uid, closing) VALUES
	('mailed', '01a2ca46-1987-7173-9456-4c47d1ece740', '', '{}', '{ops@mailed.example}', '{}', NULL, '2026-12-31 04:05:21.429087+00', NULL, NULL, false),
	('suspect', '01a2ca46-281a-7871-992b-70cbe01ecd6e', '', '{}', '{}', '{}', NULL, '2026-12-31 04:05:25.144222+00', NULL, NULL, false),
	('rejecting', '01a2ca46-2863-75c6-a273-a13e339bb4b7', '', '{}', '{}', '{}', NULL, '2026-12-31 04:05:25.218876+00', NULL, NULL, false),
	('disabled', '01a2ca46-28be-7dd9-b03c-75184703ee6f', '', '{}', '{}', '{}', NULL, '2026-12-31 04:05:25.310244+00', NULL, NULL, false),
	('paused', '01a2ca46-28f6-7a60-a5af-7bdb3c85e99b', '', '{}', '{}', '{}', NULL, '2026-12-31 04:05:25.366067+00', NULL, NULL, false),
	('healthy', '01a2ca46-2793-792e-b084-f4013d77d7f6', 'Healthy & Co', '{"plan": "gold"}', '{}', '{"max_concurrency": 3}', 5000, '2026-12-31 04:05:25.509439+00', NULL, NULL, false),
	('bank', '01a2ca46-2992-74e0-ac3d-7704e9eabbd5', '', '{}', '{}', '{}', NULL, '2026-12-31 04:05:25.521763+00', NULL, NULL, false),
	('shaped', '01a2ca46-2a5a-72ef-aaa4-b71dc79e989a', '', '{}', '{}', '{}', NULL, '2026-12-31 04:05:25.721277+00', NULL, NULL, false),
	('pulling', '01a2ca46-2b2e-7dc0-b517-c3bc4cfe61cb', '', '{}', '{}', '{}', NULL, '2026-12-31 04:05:25.934101+00', NULL, NULL, false),
	('keyed', '01a2ca46-2c13-79d2-80e9-3f4d2dbf9644', '', '{}', '{}', '{}', NULL, '2026-12-31 04:05:26.163095+00', NULL, NULL, false),
	('scheduled', '01a2ca46-2cc8-7431-94dc-87b01cc696e1', '', '{}', '{}', '{}', NULL, '2026-12-31 04:05:26.343758+00', NULL, NULL, false),
	('moved', '01a2ca46-2d4b-757d-bc60-5fa28baf4262', 'From Svix', '{}', '{}', '{}', NULL, '2026-12-31 04:05:26.475397+00', 'app_2fixture', 'moved', false),
	('ended', '01a2ca46-2d82-7eae-80d3-097f141bd0bc', '', '{}', '{}', '{}', NULL, '2026-12-31 04:05:26.53046+00', NULL, NULL, false),
	('retrying', '01a2ca46-3762-7314-9ce8-5e3742ed16d8', '', '{}', '{}', '{}', NULL, '2026-12-31 04:05:29.057144+00', NULL, NULL, false);


INSERT INTO postrider.user_names (name, holder) VALUES
	('jane@example.com', '01a2ca46-1968-70b2-a725-d70d9a27377b'),
	('admin', NULL),
	('operator@example.com', NULL);


INSERT INTO postrider.users (id, name, role, password_hash, created_at, issuer, subject, role_group, shut_out, in_no_group) VALUES
	('01a2ca46-1968-70b2-a725-d70d9a27377b', 'jane@example.com', 'admin', '', '2026-12-31 04:05:21.384+00', 'http://localhost:41907/oidc', 'jane', 'admins', false, false),
	('01a2ca46-256d-7816-a234-b6795781d72d', 'admin', 'admin', '$argon2id$v=19$m=19456,t=2,p=1$UFVNSE1ZV1daMlhCNzZGN0pUUzNHNUdZSkg$L3QZ/4oHesKDTApKoDoRvQMYxFqBPzreu6pL+NgUWZU', '2026-12-31 04:05:24.461+00', NULL, NULL, NULL, false, false),
	('01a2ca46-274b-7467-a821-42bfdec8d6b6', 'operator@example.com', 'admin', '$argon2id$v=19$m=19456,t=2,p=1$VkJINUNPNUVXRUlDNjQzU1ZKN1RSRkVNQzI$uilGqP9AtHx+LoUbnMjF0eexIxRthzvEovcR1NB9oUU', '2026-12-31 04:05:24.939+00', NULL, NULL, NULL, false, false);


SELECT pg_catalog.setval('postrider.delivery_order', 28, true);


SELECT pg_catalog.setval('postrider.migrations_id_seq', 15, true);


SELECT pg_catalog.setval('postrider.outbox_id_seq', 2, true);


SELECT pg_catalog.setval('postrider.river_job_id_seq', 25, true);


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
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (id) WITH (fillfactor='70');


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


CREATE INDEX deliveries_by_event ON postrider.deliveries USING btree (event_id) WITH (fillfactor='70');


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


