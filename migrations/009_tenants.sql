-- Tenants as records. See package tenants.

-- +goose Up
CREATE TABLE postrider.tenants (
    id                text COLLATE "C" PRIMARY KEY,
    -- The id of its first event, endpoint or link, or else a UUIDv7 of its own. Lists page by it, and it holds created_at.
    first_use         uuid NOT NULL DEFAULT (
        lpad(to_hex((extract(epoch FROM clock_timestamp()) * 1000)::bigint), 12, '0')
        || '7' || right(replace(gen_random_uuid()::text, '-', ''), 19))::uuid,
    name              text NOT NULL DEFAULT '',
    metadata          jsonb NOT NULL DEFAULT '{}',
    contacts          text[] NOT NULL DEFAULT '{}', -- the addresses that get its mail
    endpoint_defaults jsonb NOT NULL DEFAULT '{}',
    max_backlog       bigint CHECK (max_backlog > 0), -- null for the installation's limit
    updated_at        timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX tenants_by_first_use ON postrider.tenants (first_use);
CREATE INDEX tenants_by_max_backlog ON postrider.tenants (max_backlog) WHERE max_backlog IS NOT NULL;

-- updated_at is the ETag, so it moves with every change, whoever makes it.
-- +goose StatementBegin
CREATE FUNCTION postrider.stamp_tenant() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.updated_at := greatest(now(), OLD.updated_at + interval '1 microsecond');
    RETURN NEW;
END $$;
-- +goose StatementEnd
REVOKE ALL ON FUNCTION postrider.stamp_tenant() FROM PUBLIC;
CREATE TRIGGER stamp_tenant BEFORE UPDATE ON postrider.tenants FOR EACH ROW
    WHEN (NEW.* IS DISTINCT FROM OLD.*) EXECUTE FUNCTION postrider.stamp_tenant();

-- It looks first, because an insert would wait for whoever is changing the record.
-- +goose StatementBegin
CREATE FUNCTION postrider.note_tenant() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM postrider.tenants WHERE id = NEW.tenant COLLATE "C") THEN
        INSERT INTO postrider.tenants (id, first_use) VALUES (NEW.tenant, NEW.id) ON CONFLICT (id) DO NOTHING;
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd
REVOKE ALL ON FUNCTION postrider.note_tenant() FROM PUBLIC;
CREATE TRIGGER note_tenant AFTER INSERT ON postrider.endpoints FOR EACH ROW EXECUTE FUNCTION postrider.note_tenant();
CREATE TRIGGER note_tenant AFTER INSERT ON postrider.portal_links FOR EACH ROW EXECUTE FUNCTION postrider.note_tenant();
-- An event that has a delivery has an endpoint, so its tenant is known, and publishing it costs nothing more.
CREATE TRIGGER note_tenant AFTER INSERT ON postrider.events FOR EACH ROW
    WHEN (NEW.delivery_count = 0) EXECUTE FUNCTION postrider.note_tenant();

-- This takes one step through the events' index for each tenant, however many events there are.
WITH RECURSIVE first_events AS (
    (SELECT tenant, id FROM postrider.events ORDER BY tenant, id LIMIT 1)
    UNION ALL
    SELECT next.* FROM first_events, LATERAL (
        SELECT tenant, id FROM postrider.events WHERE tenant > first_events.tenant ORDER BY tenant, id LIMIT 1) AS next
)
INSERT INTO postrider.tenants (id, first_use)
SELECT DISTINCT ON (tenant) tenant, id
FROM (
    SELECT tenant, id FROM first_events
    UNION ALL SELECT tenant, id FROM postrider.endpoints WHERE tenant <> '' -- which an erased tenant's have
    UNION ALL SELECT tenant COLLATE "C", id FROM postrider.portal_links) AS uses
ORDER BY tenant, id;
