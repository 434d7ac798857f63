-- +goose Up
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

-- A test is no dead letter and no suspect. Both are found by partial indexes.
UPDATE postrider.deliveries SET status = 'discarded' WHERE status = 'dead' AND test;
UPDATE postrider.deliveries SET suspect = false WHERE suspect AND test;
