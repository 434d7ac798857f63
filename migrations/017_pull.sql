-- Pull endpoints.

-- +goose Up
ALTER TABLE postrider.lanes
    ADD pull      boolean NOT NULL DEFAULT false, -- as on its endpoint, so that a wake-up knows to tell waiting pulls
    ADD pulled_at timestamptz;

-- The deliveries that a subscriber has pulled, and has not answered for yet.
CREATE TABLE postrider.pull_leases (
    delivery_id  uuid PRIMARY KEY,
    endpoint_id  uuid NOT NULL,
    started_at   timestamptz NOT NULL, -- with the delivery's id, it makes the receipt
    ends_at      timestamptz NOT NULL,
    shape_id     bigint NOT NULL, -- of what made its body, or 0
    generation   integer NOT NULL, -- these two are the delivery's, when it was pulled
    requested_by text
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);
CREATE INDEX pull_leases_by_endpoint ON postrider.pull_leases (endpoint_id);
