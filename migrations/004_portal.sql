-- +goose Up
CREATE TABLE postrider.portal_links (
    id         uuid PRIMARY KEY,
    sha256     bytea NOT NULL UNIQUE, -- of the link's token
    tenant     text NOT NULL,
    expires_at timestamptz NOT NULL
);
