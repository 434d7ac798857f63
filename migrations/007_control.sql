-- Pauses, recalls, schedules, expiry and order by key.

-- +goose Up
ALTER TABLE postrider.endpoints ADD order_by_key boolean NOT NULL DEFAULT false, ADD hold_on_dead boolean NOT NULL DEFAULT false;

ALTER TABLE postrider.events ADD ordering_key text COLLATE "C", ADD deliver_at timestamptz, ADD expires_at timestamptz;
ALTER TABLE postrider.refusals ADD ordering_key text, ADD deliver_at timestamptz, ADD expires_at timestamptz, ADD channels text[];
ALTER TABLE postrider.outbox ADD ordering_key text, ADD deliver_at timestamptz, ADD expires_at timestamptz, ADD channels text[],
    ADD written_at timestamptz NOT NULL DEFAULT now();

ALTER TABLE postrider.deliveries
    ADD ordering_key  text COLLATE "C", -- these three are its event's
    ADD deliver_at    timestamptz,
    ADD expires_at    timestamptz,
    ADD waits_for     text, -- why a pending one is set aside from its lane's reads: time, pause, key or run
    ADD idle_since    timestamptz, -- of a recalled one: no request for it can have started after this time
    ADD reinstated_at timestamptz; -- an admin resent it in spite of the recalls up to this time

-- The revision of the pauses under which a lane has set deliveries aside, or
-- gone to sleep. Once that is old, the lane must look again. An edit makes it 0.
ALTER TABLE postrider.lanes ADD aside_under bigint;
CREATE INDEX lanes_held_back ON postrider.lanes (aside_under) WHERE state = 'asleep' AND aside_under IS NOT NULL;

-- A pause that has ended is kept, as its time does not count against max_age.
CREATE TABLE postrider.pauses (
    id         uuid PRIMARY KEY,
    tenant     text COLLATE "C", -- null for all
    type       text COLLATE "C" NOT NULL, -- a name, or a prefix and *
    note       text,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL,
    ended_at   timestamptz
);
CREATE INDEX pauses_by_tenant ON postrider.pauses ((coalesce(tenant, '')), (coalesce(ended_at, 'infinity')));

CREATE TABLE postrider.pause_revision (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    revision bigint NOT NULL
);
INSERT INTO postrider.pause_revision (revision) VALUES (1);

-- +goose StatementBegin
CREATE FUNCTION postrider.note_pause_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE postrider.pause_revision SET revision = revision + 1;
    RETURN NULL;
END $$;

CREATE FUNCTION postrider.type_matches(type text, pattern text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT type = pattern OR right(pattern, 1) = '*' AND starts_with(type, left(pattern, -1))
$$;

-- For how long a tenant's events of a type have been paused since a time. Pauses that overlap count once.
CREATE FUNCTION postrider.time_paused(of_tenant text, of_type text, since timestamptz) RETURNS interval LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN (
        SELECT make_interval(secs => coalesce(sum(extract(epoch FROM upper(span) - lower(span))), 0))
        FROM unnest((
            SELECT range_agg(tstzrange(least(greatest(created_at, since), ended_at), ended_at)) FROM postrider.pauses
            WHERE coalesce(tenant, '') IN ('', of_tenant COLLATE "C") AND coalesce(ended_at, 'infinity') > since AND ended_at IS NOT NULL
                AND of_tenant <> '_system' AND postrider.type_matches(of_type COLLATE "C", type))) AS span);
END $$;

-- When a delivery no longer stands before the others of its key, the first of them
-- that is set aside comes back into line. If that is too soon, its lane sets it aside again.
-- One that was itself waiting for its key frees nothing: what it waited for is still there.
CREATE FUNCTION postrider.pass_key_on() RETURNS trigger LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off SET enable_sort = off SET jit = off AS $$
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
-- +goose StatementEnd

CREATE TRIGGER note_pause_change AFTER INSERT OR UPDATE OF ended_at ON postrider.pauses
    FOR EACH ROW EXECUTE FUNCTION postrider.note_pause_change();
CREATE TRIGGER note_pause_removal AFTER DELETE ON postrider.pauses
    FOR EACH ROW WHEN (OLD.ended_at IS NULL) EXECUTE FUNCTION postrider.note_pause_change();
CREATE TRIGGER pass_key_on_after_update AFTER UPDATE ON postrider.deliveries
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS changed_rows EXECUTE FUNCTION postrider.pass_key_on();
CREATE TRIGGER pass_key_on_after_delete AFTER DELETE ON postrider.deliveries
    REFERENCING OLD TABLE AS old_rows EXECUTE FUNCTION postrider.pass_key_on();

ALTER TABLE postrider.runs DROP CONSTRAINT runs_kind_check,
    ADD CONSTRAINT runs_kind_check CHECK (kind IN ('resend', 'recover', 'discard', 'recall', 'erase')),
    ADD events bigint NOT NULL DEFAULT 0, -- these two are as of the start of a recall or an erasure
    ADD already_delivered bigint NOT NULL DEFAULT 0,
    ADD last_event uuid, -- how far it has come through its recalled_events
    ADD reinstates timestamptz; -- an admin's resend overrides the recalls up to this time

-- A recall or an erasure first flushes the outbox, and must still go by when each
-- row was written. Only the events of rows up to this id pay for keeping that time.
CREATE TABLE postrider.outbox_flush (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    up_to    bigint NOT NULL
);
INSERT INTO postrider.outbox_flush (up_to) VALUES (0);
ALTER TABLE postrider.events ADD written_at timestamptz;
ALTER TABLE postrider.refusals ADD written_at timestamptz;

-- Lanes look in these two tables before they send, so a run binds from the commit
-- that starts it. A recalled event's row stays for as long as the event does.
CREATE TABLE postrider.recalled_events (
    event_id    uuid NOT NULL,
    run_id      uuid NOT NULL,
    recalled_at timestamptz NOT NULL, -- infinity for an erasure, which no resend overrides
    PRIMARY KEY (event_id, run_id)
);
CREATE INDEX recalled_events_by_run ON postrider.recalled_events (run_id, event_id);

-- A request that was open at a recall may succeed after the run has discarded its delivery.
-- The run then counts it as delivered, and withdraws it from those that it changed.
-- +goose StatementBegin
CREATE FUNCTION postrider.note_late_arrival() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO postrider.run_results
    SELECT runs.id, result FROM postrider.recalled_events JOIN postrider.runs ON runs.id = run_id, unnest('{delivered, withdrawn}'::text[]) AS result
    WHERE event_id = OLD.event_id AND event_id <= last_event AND (recalled_at <= OLD.reinstated_at) IS NOT TRUE
        AND CASE result WHEN 'withdrawn' THEN runs.id = OLD.run_id ELSE NOT EXISTS (
            SELECT FROM postrider.attempts WHERE delivery_id = OLD.id AND number <= OLD.attempt_count
                AND cause IS NULL AND coalesce(status_code, 200) BETWEEN 200 AND 299) END;
    RETURN NULL;
END $$;
-- +goose StatementEnd
REVOKE ALL ON FUNCTION postrider.note_late_arrival FROM PUBLIC;
CREATE TRIGGER note_late_arrival AFTER UPDATE ON postrider.deliveries FOR EACH ROW
    WHEN (OLD.status = 'discarded' AND NEW.status = 'delivered') EXECUTE FUNCTION postrider.note_late_arrival();

-- The pending deliveries on the list of a discard that is under way.
CREATE TABLE postrider.withdrawals (
    delivery_id uuid NOT NULL,
    run_id      uuid NOT NULL REFERENCES postrider.runs ON DELETE CASCADE,
    generation  integer NOT NULL, -- a later resend wins
    PRIMARY KEY (delivery_id, run_id)
);
CREATE INDEX withdrawals_by_run ON postrider.withdrawals (run_id);

-- A function with more arguments is another function. Beside the old one it would
-- make calls and grants by name ambiguous, so it takes over the old one's grants.
ALTER FUNCTION postrider.publish RENAME TO earlier_publish;

-- +goose StatementBegin
CREATE FUNCTION postrider.check_times(of_tenant text, key text, deliver_at timestamptz, expires_at timestamptz) RETURNS void LANGUAGE plpgsql AS $$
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

CREATE FUNCTION postrider.publish(
    tenant text, type text, payload text, idempotency_key text, tags text[] DEFAULT NULL, correlation_id text DEFAULT NULL,
    ordering_key text DEFAULT NULL, deliver_at timestamptz DEFAULT NULL, expires_at timestamptz DEFAULT NULL, channels text[] DEFAULT NULL
) RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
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

REVOKE ALL ON FUNCTION postrider.publish, postrider.check_times, postrider.note_pause_change, postrider.pass_key_on,
    postrider.type_matches, postrider.time_paused FROM PUBLIC;

DO $$
DECLARE
    granted record;
BEGIN
    FOR granted IN SELECT given.* FROM pg_proc, aclexplode(proacl) AS given WHERE oid = 'postrider.earlier_publish'::regproc LOOP
        EXECUTE format('GRANT EXECUTE ON FUNCTION postrider.publish TO %s%s',
            CASE granted.grantee WHEN 0 THEN 'PUBLIC' ELSE granted.grantee::regrole::text END,
            CASE WHEN granted.is_grantable THEN ' WITH GRANT OPTION' END);
    END LOOP;
    BEGIN
        DROP FUNCTION postrider.earlier_publish;
    EXCEPTION WHEN dependent_objects_still_exist THEN -- a producer's view or rule is bound to it, and goes on working
    END;
END $$;
-- +goose StatementEnd
