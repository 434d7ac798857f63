-- Indexes on tables that may be full, built without stopping their writers. A
-- build that was cut short leaves an index that does not work, so each is dropped first.

-- +goose NO TRANSACTION
-- +goose Up
DROP INDEX CONCURRENTLY IF EXISTS postrider.outbox_by_tenant;
CREATE INDEX CONCURRENTLY outbox_by_tenant ON postrider.outbox (tenant COLLATE "C", id);
DROP INDEX CONCURRENTLY IF EXISTS postrider.erased_dead_letters;
CREATE INDEX CONCURRENTLY erased_dead_letters ON postrider.deliveries (endpoint_id, status, cause) WHERE erased AND status IN ('dead', 'skipped');
