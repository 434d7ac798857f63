-- +goose Up
ALTER TABLE postrider.event_types ADD restricted boolean NOT NULL DEFAULT false, ADD deprecated boolean NOT NULL DEFAULT false;

ALTER TABLE postrider.events ADD channels text[];
ALTER TABLE postrider.endpoints
    ADD metadata       jsonb NOT NULL DEFAULT '{}',
    ADD channels       text[] NOT NULL DEFAULT '{}',
    ADD customer_types text[] NOT NULL DEFAULT '{}'; -- the full names in event_types that the sender has not granted
ALTER TABLE postrider.routing ADD restrictions_at timestamptz NOT NULL DEFAULT 'epoch'; -- when a type's restriction last began or ended

-- The audit log does not say which names an edit added. So a list counts as granted
-- only if the log shows that the sender made it, and that no customer has changed it.
UPDATE postrider.endpoints SET customer_types = ARRAY(SELECT entry FROM unnest(event_types) AS entry WHERE right(entry, 1) <> '*')
WHERE event_types <> '{}' AND state <> 'deleted' AND (
    SELECT bool_and(actor NOT LIKE 'portal:%') AND bool_or(action = 'endpoint.create') FROM postrider.audit
    WHERE subject = 'ep_' || replace(endpoints.id::text, '-', '')
        AND (action = 'endpoint.create' OR action = 'endpoint.edit' AND coalesce(detail ~ 'event.types', true))) IS NOT TRUE;

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION postrider.note_routing_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'UPDATE' OR (OLD.tenant, OLD.state, OLD.event_types, OLD.customer_types, OLD.channels, OLD.filter)
        IS DISTINCT FROM (NEW.tenant, NEW.state, NEW.event_types, NEW.customer_types, NEW.channels, NEW.filter) THEN
        UPDATE postrider.routing SET revision = greatest(revision + 1, extract(epoch FROM now()) * 1000000);
    END IF;
    RETURN NULL;
END $$;

-- A restriction moves the stamp too, so it holds on every node from its commit.
CREATE FUNCTION postrider.note_restriction_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF coalesce(OLD.restricted, false) <> coalesce(NEW.restricted, false) THEN
        UPDATE postrider.routing SET revision = greatest(revision + 1, extract(epoch FROM now()) * 1000000),
            restrictions_at = greatest(restrictions_at + interval '1 microsecond', clock_timestamp());
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd
REVOKE ALL ON FUNCTION postrider.note_restriction_change FROM PUBLIC;
CREATE CONSTRAINT TRIGGER routing_after_restriction AFTER INSERT OR UPDATE OR DELETE ON postrider.event_types
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION postrider.note_restriction_change();

-- The restricted types that an endpoint has been granted are the only ones that it may get.
CREATE VIEW postrider.granted_types AS
    SELECT id AS endpoint_id, tenant, entry AS name FROM postrider.endpoints, unnest(event_types) AS entry
    WHERE state <> 'deleted' AND entry <> ALL (customer_types);
