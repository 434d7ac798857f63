-- +goose Up
ALTER TABLE postrider.api_keys ADD expires_at timestamptz, ADD last_used_at timestamptz;

-- A link ends with the key that made it. POSTRIDER_ADMIN_KEY has no row, so its
-- links carry a mark that no other key gives.
ALTER TABLE postrider.portal_links
    ADD key_id uuid CONSTRAINT portal_links_key_id_fkey REFERENCES postrider.api_keys ON DELETE CASCADE,
    ADD admin_key_mark bytea;

-- Of an earlier link, the audit log has only the name of its key.
UPDATE postrider.portal_links AS link SET key_id = (
    SELECT (array_agg(api_keys.id))[1]
    FROM postrider.audit JOIN postrider.api_keys ON audit.actor = 'key:' || api_keys.name
    WHERE audit.subject = 'lnk_' || replace(link.id::text, '-', '') AND audit.action = 'portal_link.create'
        AND 'admin' = ANY (api_keys.scopes) AND api_keys.created_at <= audit.created_at
    HAVING count(*) = 1)
WHERE expires_at > now();

-- An attempt's URL is masked. This tells whether the tokens that it had are the
-- ones that its endpoint has now. Null is version 0.
ALTER TABLE postrider.attempts ADD url_version integer;

-- Rewrites of stored rows that nodes have yet to finish. See package backfill.
CREATE TABLE postrider.backfills (
    name     text PRIMARY KEY,
    position uuid NOT NULL DEFAULT '00000000-0000-0000-0000-000000000000' -- the last id that is done
);
INSERT INTO postrider.backfills (name)
SELECT unnest('{mask_endpoints, mask_alerts, mask_audit, mask_attempts}'::text[]) WHERE EXISTS (SELECT FROM postrider.endpoints);

-- Under a publication of all tables, Postgres refuses to delete from a table
-- whose rows it cannot identify. This one has no key.
ALTER TABLE postrider.backlog_changes REPLICA IDENTITY FULL;

-- River stamps a new job by the node's clock and fetches it by the database's,
-- so the jobs of a node that is ahead would wait.
-- +goose StatementBegin
CREATE FUNCTION postrider.stamp_job() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.state = 'available' THEN
        NEW.scheduled_at := now();
    END IF;
    RETURN NEW;
END $$;
-- +goose StatementEnd
REVOKE ALL ON FUNCTION postrider.stamp_job FROM PUBLIC;
CREATE TRIGGER stamp_before_insert BEFORE INSERT ON postrider.river_job
    FOR EACH ROW EXECUTE FUNCTION postrider.stamp_job();

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION postrider.check_name(field text, value text, required boolean) RETURNS void LANGUAGE plpgsql AS $$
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
-- +goose StatementEnd

-- A customer may end the pause that came of their cancelling a recovery.
ALTER TABLE postrider.endpoints ADD paused_by_customer boolean NOT NULL DEFAULT false;

-- Postgres refuses to alter this table once its rows have been updated, as they are below.
ALTER TABLE postrider.endpoints
    ADD disabled_at          timestamptz, -- kept if it is then deleted
    ADD skipped_kept_from    timestamptz, -- retention counts it as disabled no earlier than this
    ADD filter_failing_since timestamptz, -- the filter's first failure since it last worked
    ADD filter_failed_type   text, -- the type of that event
    ADD filter_failures      integer NOT NULL DEFAULT 0; -- since then, counted only as far as an alert needs

-- +goose StatementBegin
CREATE FUNCTION postrider.note_endpoint_change() RETURNS trigger LANGUAGE plpgsql AS $$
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
-- +goose StatementEnd
REVOKE ALL ON FUNCTION postrider.note_endpoint_change() FROM PUBLIC;

CREATE TRIGGER note_before_change BEFORE INSERT OR UPDATE ON postrider.endpoints
    FOR EACH ROW EXECUTE FUNCTION postrider.note_endpoint_change();

-- Disabling was an edit, so these have been disabled since their last edit at
-- least. Their skipped deliveries were stored to be kept, and get a whole
-- retention from now in which to be recovered.
UPDATE postrider.endpoints SET disabled_at = updated_at, skipped_kept_from = now() WHERE state = 'disabled';

-- The end of the wait that the last answer's Retry-After asked for this delivery alone.
ALTER TABLE postrider.deliveries ADD not_before timestamptz;

-- A test is no dead letter and no suspect. Both are found by partial indexes.
UPDATE postrider.deliveries SET status = 'discarded' WHERE status = 'dead' AND test;
UPDATE postrider.deliveries SET suspect = false WHERE suspect AND test;

-- The tenants that a run's filters named or matched. Erasing a tenant finds here
-- the runs whose notes may tell of it. The rows outlive their run, as its audit entries do.
CREATE TABLE postrider.run_tenants (
    tenant text COLLATE "C" NOT NULL,
    run_id uuid NOT NULL,
    PRIMARY KEY (tenant, run_id)
);
CREATE INDEX run_tenants_by_run ON postrider.run_tenants (run_id);

-- The tenants whose outbox rows a node is moving just now. Losing it loses nothing.
CREATE UNLOGGED TABLE postrider.outbox_claims (
    tenant     text COLLATE "C" PRIMARY KEY,
    mover      uuid NOT NULL,
    since      timestamptz NOT NULL,
    expires_at timestamptz NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
CREATE INDEX outbox_claims_by_expiry ON postrider.outbox_claims (expires_at);

ALTER TABLE postrider.runs ADD waiting_since timestamptz; -- set while the backlog has no room for it

-- The forms that have been sent, so that each acts once.
CREATE TABLE postrider.submissions (
    id           bytea PRIMARY KEY,
    state        text NOT NULL CHECK (state IN ('acting', 'done', 'uncertain')),
    sent_at      timestamptz NOT NULL DEFAULT now(),
    result       bytea,      -- sealed with a key that only the sender's request holds
    result_until timestamptz -- null once the result has lapsed or been erased
);
CREATE INDEX submissions_by_age ON postrider.submissions (sent_at);
CREATE INDEX submissions_with_results ON postrider.submissions (result_until) WHERE result_until IS NOT NULL;

-- A resend moves status_since. If the delivery was pending already, this keeps when its wait began.
ALTER TABLE postrider.deliveries ADD pending_since timestamptz;

-- A run keeps its results: how each delivery that it released left 'pending'.
ALTER TABLE postrider.runs
    ADD delivered bigint NOT NULL DEFAULT 0,
    ADD dead bigint NOT NULL DEFAULT 0,
    ADD withdrawn bigint NOT NULL DEFAULT 0, -- discarded, erased or resent by someone else first
    ADD parks boolean NOT NULL DEFAULT false, -- its endpoint may have parked deliveries
    ADD paused_endpoint boolean NOT NULL DEFAULT false;
CREATE INDEX runs_to_unpark ON postrider.runs (id) WHERE parks;
CREATE INDEX runs_by_tenant ON postrider.runs (tenant, id);
UPDATE postrider.runs SET (delivered, dead, withdrawn) = (
    SELECT count(*) FILTER (WHERE status = 'delivered'), count(*) FILTER (WHERE status = 'dead'),
        greatest(0, changed - count(*) FILTER (WHERE status IN ('pending', 'delivered', 'dead')))
    FROM postrider.deliveries WHERE run_id = runs.id)
WHERE kind <> 'discard';

-- Results that are yet to be added to their run. Appending them locks nothing.
CREATE TABLE postrider.run_results (
    run_id uuid NOT NULL,
    result text NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);
ALTER TABLE postrider.run_results REPLICA IDENTITY FULL;

-- +goose StatementBegin
CREATE FUNCTION postrider.note_run_result() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO postrider.run_results VALUES (OLD.run_id,
        CASE WHEN NEW.run_id = OLD.run_id AND NEW.status IN ('delivered', 'dead') THEN NEW.status ELSE 'withdrawn' END);
    RETURN NULL;
END $$;
-- +goose StatementEnd
REVOKE ALL ON FUNCTION postrider.note_run_result() FROM PUBLIC;
CREATE TRIGGER note_run_result AFTER UPDATE ON postrider.deliveries FOR EACH ROW
    WHEN (OLD.run_id IS NOT NULL AND OLD.status = 'pending' AND (NEW.status <> 'pending' OR NEW.run_id IS DISTINCT FROM OLD.run_id))
    EXECUTE FUNCTION postrider.note_run_result();
CREATE TRIGGER note_run_removal AFTER DELETE ON postrider.deliveries FOR EACH ROW
    WHEN (OLD.run_id IS NOT NULL AND OLD.status = 'pending') EXECUTE FUNCTION postrider.note_run_result();

-- The endpoints, and their groups of dead letters, that a run under way is about.
CREATE TABLE postrider.run_groups (
    run_id      uuid NOT NULL REFERENCES postrider.runs ON DELETE CASCADE,
    endpoint_id uuid NOT NULL,
    status      text NOT NULL,
    cause       text
);
ALTER TABLE postrider.run_groups REPLICA IDENTITY FULL;
CREATE INDEX run_groups_by_run ON postrider.run_groups (run_id);
CREATE INDEX run_groups_by_endpoint ON postrider.run_groups (endpoint_id);
