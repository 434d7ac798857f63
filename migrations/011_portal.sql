-- +goose Up
-- A link that has ended keeps its row for a while, so that its page can offer return_url.
ALTER TABLE postrider.portal_links
    ADD read_only boolean NOT NULL DEFAULT false,
    ADD user_name text NOT NULL DEFAULT '',
    ADD return_url text NOT NULL DEFAULT '',
    ADD revoked boolean NOT NULL DEFAULT false;
