-- Less disk for each event.

-- +goose Up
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

-- Recording an attempt enters its delivery again. Pages that were left full would all split in half.
ALTER INDEX postrider.deliveries_pkey SET (fillfactor = 70);
ALTER INDEX postrider.deliveries_by_event SET (fillfactor = 70);
