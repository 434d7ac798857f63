-- What a company needs: single sign-on, and less disk.

-- +goose Up
-- Accounts of people who sign in through an OpenID Connect provider. See package internal/auth/users.

-- Every name that an account has had, so that history never shows two people under one.
CREATE TABLE postrider.user_names (
    name   text PRIMARY KEY,
    holder uuid -- the provider's person who has or had it; null for accounts with a password
);
INSERT INTO postrider.user_names (name)
SELECT name FROM postrider.users UNION SELECT subject FROM postrider.audit WHERE action = 'user.remove';

ALTER TABLE postrider.users
    ADD issuer      text, -- with no slash at its end; null for an account with a password
    ADD subject     text,
    ADD role_group  text, -- the provider's group that gave the role
    ADD shut_out    boolean NOT NULL DEFAULT false,
    ADD in_no_group boolean NOT NULL DEFAULT false, -- when they last tried to sign in
    ADD UNIQUE (issuer, subject),
    ADD CHECK (issuer IS NULL AND subject IS NULL OR issuer IS NOT NULL AND subject IS NOT NULL AND password_hash = '');

-- Payloads may go before their events. See retention.Payloads.

-- It is set if retention took the payload, and null if the payload is there or was erased.
ALTER TABLE postrider.events ADD payload_removed_at timestamptz;

-- How far the removal has come, as ids of events.
CREATE TABLE postrider.payload_walk (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    settled  uuid NOT NULL DEFAULT '00000000-0000-0000-0000-000000000000',
    front    uuid NOT NULL DEFAULT '00000000-0000-0000-0000-000000000000',
    lap      uuid NOT NULL DEFAULT '00000000-0000-0000-0000-000000000000'
);
INSERT INTO postrider.payload_walk DEFAULT VALUES;

-- The events that the removal has passed, and had to leave their payloads.
CREATE TABLE postrider.kept_payloads (
    event_id    uuid PRIMARY KEY,
    finished_at timestamptz NOT NULL -- as last seen, and infinity while the payload is needed
);
CREATE INDEX kept_payloads_by_finish ON postrider.kept_payloads (finished_at, event_id);

-- Less disk for each event.

-- What an endpoint's attempts have in common: the URL, masked, and the headers
-- with which its server describes itself. The id is a hash of the two.
CREATE TABLE postrider.common_parts (
    endpoint_id uuid NOT NULL,
    id          uuid NOT NULL,
    used_at     timestamptz NOT NULL, -- right to within a day
    url         text NOT NULL,
    headers     json NOT NULL,
    PRIMARY KEY (endpoint_id, id)
);

-- An attempt has either a url or a common_id. While its response_headers are
-- null it has no answer, whatever these two columns would add.
ALTER TABLE postrider.attempts
    ALTER url DROP NOT NULL,
    ADD date_offset smallint, -- the answer's Date header, in seconds from started_at
    ADD common_id   uuid;

-- Null stands for the event's own id, and for the hash of the payload that the row holds.
ALTER TABLE postrider.events ALTER correlation_id DROP NOT NULL, ALTER payload_sha256 DROP NOT NULL;

-- Recording an attempt enters its delivery again. A page that is filled this far just has room for that, and need not split.
ALTER INDEX postrider.deliveries_pkey SET (fillfactor = 62);
ALTER INDEX postrider.deliveries_by_event SET (fillfactor = 62);

-- A large batch's row of changes is mostly repeats. Packing it is cheaper than moving it out of line, but only with lz4.
-- +goose StatementBegin
DO $$
BEGIN
    ALTER TABLE postrider.backlog_changes
        ALTER endpoint_ids SET COMPRESSION lz4, ALTER changes SET COMPRESSION lz4, ALTER endpoint_ids SET STORAGE MAIN, ALTER changes SET STORAGE MAIN;
    ALTER TABLE postrider.stats_changes RESET (toast_tuple_target),
        ALTER tenants SET COMPRESSION lz4, ALTER endpoints SET COMPRESSION lz4, ALTER facts SET COMPRESSION lz4, ALTER answer_ms SET COMPRESSION lz4,
        ALTER tenants SET STORAGE MAIN, ALTER endpoints SET STORAGE MAIN, ALTER facts SET STORAGE MAIN, ALTER answer_ms SET STORAGE MAIN;
EXCEPTION WHEN feature_not_supported THEN -- this Postgres was built without it
END $$;
-- +goose StatementEnd
