-- +goose Up
-- What has been said, so that each change is alerted once.
CREATE TABLE postrider.alerts (
    kind    text NOT NULL,
    subject text NOT NULL, -- an endpoint's id, a tenant, or empty
    since   timestamptz NOT NULL,
    PRIMARY KEY (kind, subject)
);

CREATE INDEX deliveries_to_report ON postrider.deliveries (status_since) WHERE status = 'dead' OR suspect;

-- A later migration lists itself here if binaries that do not know it can
-- still serve the schema. They refuse to start on any other.
CREATE TABLE postrider.compatible_migrations (version bigint PRIMARY KEY);
