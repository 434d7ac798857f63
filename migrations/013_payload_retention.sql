-- Payloads may go before their events. See retention.Payloads.

-- +goose Up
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
