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
