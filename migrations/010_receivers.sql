-- More ways to reach a receiver: certificates, signatures, other bodies, and pull.

-- +goose Up
ALTER TABLE postrider.endpoints
    ADD signatures   text[] NOT NULL DEFAULT '{v1}',
    ADD svix_headers boolean NOT NULL DEFAULT false,
    ADD format       text NOT NULL DEFAULT 'raw',
    ADD transform    text,
    ADD content_type text,
    ADD pull         boolean NOT NULL DEFAULT false;

-- When the first of an endpoint's own certificates ends. They are sealed, and the warnings must not open every endpoint.
ALTER TABLE postrider.endpoints ADD certificate_expires_at timestamptz;
CREATE INDEX endpoints_by_certificate_end ON postrider.endpoints (certificate_expires_at) WHERE certificate_expires_at IS NOT NULL;

-- The end of which the recipient has been warned.
ALTER TABLE postrider.mail_topics ADD certificate_told timestamptz;

-- Each format, transform and content type that an endpoint has had, but for the plain payload.
-- An attempt names the one that made its body, so that the body can be made again and is never stored.
CREATE TABLE postrider.shapes (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    endpoint_id  uuid NOT NULL,
    format       text NOT NULL,
    transform    text NOT NULL,
    content_type text NOT NULL
);
CREATE INDEX shapes_by_endpoint ON postrider.shapes (endpoint_id);

ALTER TABLE postrider.attempts ADD shape_id bigint;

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
