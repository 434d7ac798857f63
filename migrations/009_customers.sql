-- What customers need to serve themselves.

-- +goose Up
-- Tenants as records. See package tenants.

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

-- Channels, metadata and restricted event types.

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

-- A link that has ended keeps its row for a while, so that its page can offer return_url.
ALTER TABLE postrider.portal_links
    ADD read_only boolean NOT NULL DEFAULT false,
    ADD user_name text NOT NULL DEFAULT '',
    ADD return_url text NOT NULL DEFAULT '',
    ADD revoked boolean NOT NULL DEFAULT false;

-- Mail to tenants' contacts. See package mail.

-- Each address in tenants.contacts. One that is removed stays for a while, so
-- that the link in its old mail still works if it is added again.
CREATE TABLE postrider.mail_recipients (
    id         uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    tenant     text COLLATE "C" NOT NULL,
    address    text NOT NULL,
    stop_token uuid NOT NULL UNIQUE DEFAULT gen_random_uuid(), -- every mail carries it, so it is no hash
    since      timestamptz NOT NULL DEFAULT now(), -- what happened before is no news
    next_at    timestamptz NOT NULL DEFAULT now(), -- no report is written before this
    refused    boolean NOT NULL DEFAULT false, -- the mail server refused the last one for good
    removed_at timestamptz
);
CREATE UNIQUE INDEX mail_recipients_by_address ON postrider.mail_recipients (tenant, lower(address));
CREATE INDEX mail_recipients_removed ON postrider.mail_recipients (removed_at) WHERE removed_at IS NOT NULL;

-- What a recipient has been told of an endpoint that is, or lately was, in trouble.
CREATE TABLE postrider.mail_topics (
    recipient_id uuid NOT NULL REFERENCES postrider.mail_recipients ON DELETE CASCADE,
    endpoint_id  uuid NOT NULL,
    tenant       text COLLATE "C" NOT NULL,
    told         text NOT NULL DEFAULT 'working' CHECK (told IN ('working', 'failing', 'disabled')),
    dead_seen    timestamptz, -- its latest dead letter
    dead_told    timestamptz, -- dead letters up to this time are no news
    dead_next_at timestamptz NOT NULL DEFAULT now(), -- before this, they only join other news
    spent_until  timestamptz NOT NULL DEFAULT now(), -- when its allowance of mail is whole again
    PRIMARY KEY (recipient_id, endpoint_id)
);

CREATE TABLE postrider.mail_messages (
    id           uuid PRIMARY KEY,
    tenant       text COLLATE "C" NOT NULL,
    recipient_id uuid, -- null for an invitation
    address      text NOT NULL,
    content      jsonb, -- cleared once it has gone
    waiting      boolean NOT NULL DEFAULT true,
    created_at   timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX mail_messages_by_recipient ON postrider.mail_messages (recipient_id, created_at);
CREATE INDEX mail_messages_by_age ON postrider.mail_messages (created_at);
-- With one at a time, no report can overtake another.
CREATE UNIQUE INDEX mail_messages_waiting ON postrider.mail_messages (recipient_id) WHERE waiting;

-- An invitation that has ended stays, as it still counts towards the limits.
CREATE TABLE postrider.mail_invitations (
    id         uuid PRIMARY KEY, -- also its message's
    tenant     text COLLATE "C" NOT NULL,
    address    text NOT NULL,
    mailbox    text NOT NULL, -- the same for all spellings of the address
    token_hash bytea NOT NULL UNIQUE,
    state      text NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'confirmed', 'withdrawn', 'declined')),
    created_at timestamptz NOT NULL DEFAULT now(),
    keep_until timestamptz NOT NULL
);
CREATE INDEX mail_invitations_by_tenant ON postrider.mail_invitations (tenant, created_at);
CREATE INDEX mail_invitations_by_mailbox ON postrider.mail_invitations (mailbox);
CREATE INDEX mail_invitations_by_age ON postrider.mail_invitations (keep_until);

-- How far nodes with mail settings have looked for news. Its one row is _system's.
CREATE TABLE postrider.mail_watch (
    tenant     text COLLATE "C" PRIMARY KEY,
    seen_until timestamptz NOT NULL
);

-- +goose StatementBegin
CREATE FUNCTION postrider.note_contacts() RETURNS trigger LANGUAGE plpgsql AS $$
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
-- +goose StatementEnd
REVOKE ALL ON FUNCTION postrider.note_contacts() FROM PUBLIC;
CREATE TRIGGER note_first_contacts AFTER INSERT ON postrider.tenants FOR EACH ROW
    WHEN (NEW.contacts <> '{}') EXECUTE FUNCTION postrider.note_contacts();
CREATE TRIGGER note_contacts AFTER UPDATE ON postrider.tenants FOR EACH ROW
    WHEN (NEW.contacts <> OLD.contacts) EXECUTE FUNCTION postrider.note_contacts();

-- Statistics. See package stats.

-- What has happened and is not yet in stats. Each statement that changes
-- deliveries appends one row, so the counts commit with what they count.
CREATE TABLE postrider.stats_changes (
    at        timestamptz NOT NULL DEFAULT now(),
    tenants   text[] NOT NULL,
    endpoints uuid[] NOT NULL,
    facts     integer[] NOT NULL, -- each a sum of queue.Fact
    answer_ms integer[] NOT NULL
) WITH (toast_tuple_target = 8160, -- A row lives for seconds, so moving its arrays out would only cost.
    autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);
ALTER TABLE postrider.stats_changes REPLICA IDENTITY FULL,
    ALTER tenants SET STORAGE EXTERNAL, ALTER endpoints SET STORAGE EXTERNAL, ALTER facts SET STORAGE EXTERNAL, ALTER answer_ms SET STORAGE EXTERNAL;

-- One day of one endpoint, so that a year is few rows. The endpoint is all zeros for
-- events that had none, and the tenant is empty too in the row that sums all tenants.
CREATE TABLE postrider.stats (
    tenant      text COLLATE "C" NOT NULL,
    day         timestamptz NOT NULL,
    endpoint_id uuid NOT NULL,
    counts      bytea NOT NULL, -- see package stats
    PRIMARY KEY (tenant, day, endpoint_id)
) WITH (fillfactor = 80);
CREATE INDEX stats_by_day ON postrider.stats (day);

-- Nothing is known of the time before.
CREATE TABLE postrider.stats_start (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    at       timestamptz NOT NULL
);
INSERT INTO postrider.stats_start (at) VALUES (now());
