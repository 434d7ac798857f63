-- Indexes on tables that may be full, built without stopping their writers. A
-- build that was cut short leaves an index that does not work, so each is dropped first.

-- +goose NO TRANSACTION
-- +goose Up
DROP INDEX CONCURRENTLY IF EXISTS postrider.outbox_by_tenant;
CREATE INDEX CONCURRENTLY outbox_by_tenant ON postrider.outbox (tenant COLLATE "C", id);
DROP INDEX CONCURRENTLY IF EXISTS postrider.erased_dead_letters;
CREATE INDEX CONCURRENTLY erased_dead_letters ON postrider.deliveries (endpoint_id, status, cause) WHERE erased AND status IN ('dead', 'skipped');

-- These two replace those of the same columns, and leave out what is set aside.
DROP INDEX CONCURRENTLY IF EXISTS postrider.in_line_by_time;
CREATE INDEX CONCURRENTLY in_line_by_time ON postrider.deliveries (endpoint_id, priority, next_attempt_at, seq)
    WHERE status = 'pending' AND waits_for IS NULL;
DROP INDEX CONCURRENTLY IF EXISTS postrider.deliveries_due;

DROP INDEX CONCURRENTLY IF EXISTS postrider.in_line_by_seq;
CREATE INDEX CONCURRENTLY in_line_by_seq ON postrider.deliveries (endpoint_id, seq) WHERE status = 'pending' AND waits_for IS NULL;
DROP INDEX CONCURRENTLY IF EXISTS postrider.deliveries_in_order;

DROP INDEX CONCURRENTLY IF EXISTS postrider.deliveries_set_aside;
CREATE INDEX CONCURRENTLY deliveries_set_aside ON postrider.deliveries (endpoint_id, waits_for, next_attempt_at, seq)
    WHERE status = 'pending' AND waits_for IS NOT NULL;

DROP INDEX CONCURRENTLY IF EXISTS postrider.deliveries_expiring;
CREATE INDEX CONCURRENTLY deliveries_expiring ON postrider.deliveries (endpoint_id, expires_at) WHERE status = 'pending' AND expires_at IS NOT NULL;

DROP INDEX CONCURRENTLY IF EXISTS postrider.deliveries_by_key;
CREATE INDEX CONCURRENTLY deliveries_by_key ON postrider.deliveries (endpoint_id, ordering_key, status, seq)
    WHERE ordering_key IS NOT NULL AND status IN ('pending', 'dead', 'skipped');

DROP INDEX CONCURRENTLY IF EXISTS postrider.dead_letters_by_seq;
CREATE INDEX CONCURRENTLY dead_letters_by_seq ON postrider.deliveries (endpoint_id, seq) WHERE status IN ('dead', 'skipped') AND NOT erased;

-- This one leaves out the events whose correlation id is their own id.
DROP INDEX CONCURRENTLY IF EXISTS postrider.events_by_correlation;
CREATE INDEX CONCURRENTLY events_by_correlation ON postrider.events (correlation_id) WHERE correlation_id IS NOT NULL;
DROP INDEX CONCURRENTLY IF EXISTS postrider.events_by_correlation_id;
