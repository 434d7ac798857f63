-- What Svix's messages and attempts need.

-- +goose Up
-- The key of the request that published the event, if the event has a key of its own. It tells a retry from a second use.
ALTER TABLE postrider.events ADD request_key text;
ALTER TABLE postrider.attempts ADD answer_erased boolean;
