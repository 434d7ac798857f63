-- +goose Up
-- What has happened and is not yet in stats. Each statement that changes
-- deliveries appends one row, so the counts commit with what they count.
CREATE TABLE postrider.stats_changes (
    at        timestamptz NOT NULL DEFAULT now(),
    tenants   text[] NOT NULL,
    endpoints uuid[] NOT NULL,
    facts     integer[] NOT NULL, -- each a sum of queue.Fact
    answer_ms integer[] NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);
ALTER TABLE postrider.stats_changes REPLICA IDENTITY FULL,
    ALTER tenants SET STORAGE EXTERNAL, ALTER endpoints SET STORAGE EXTERNAL, ALTER facts SET STORAGE EXTERNAL, ALTER answer_ms SET STORAGE EXTERNAL;

-- One day of one endpoint, so that a year is few rows. The endpoint is all zeros for
-- events that had none, and the tenant is empty too in the row that sums all tenants.
CREATE TABLE postrider.stats (
    tenant      text COLLATE "C" NOT NULL,
    day         timestamptz NOT NULL,
    endpoint_id uuid NOT NULL,
    counts      bytea NOT NULL, -- see package stats
    PRIMARY KEY (tenant, day, endpoint_id)
) WITH (fillfactor = 80);
CREATE INDEX stats_by_day ON postrider.stats (day);

-- Nothing is known of the time before.
CREATE TABLE postrider.stats_start (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    at       timestamptz NOT NULL
);
INSERT INTO postrider.stats_start (at) VALUES (now());
