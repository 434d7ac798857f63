-- What Svix's API calls things by. See package api/svix.

-- +goose NO TRANSACTION
-- +goose Up
-- While app_id is null, first_use gives the application's id, and the tenant's id is its uid.
ALTER TABLE postrider.tenants ADD IF NOT EXISTS app_id text COLLATE "C", ADD IF NOT EXISTS uid text COLLATE "C",
    ADD IF NOT EXISTS closing boolean NOT NULL DEFAULT false; -- its application has been deleted, and the erasure is not over
DROP INDEX CONCURRENTLY IF EXISTS postrider.tenants_by_app_id;
CREATE UNIQUE INDEX CONCURRENTLY tenants_by_app_id ON postrider.tenants (app_id) WHERE app_id IS NOT NULL;
DROP INDEX CONCURRENTLY IF EXISTS postrider.tenants_by_uid;
CREATE UNIQUE INDEX CONCURRENTLY tenants_by_uid ON postrider.tenants (uid) WHERE uid IS NOT NULL;

-- The id that an imported endpoint had. A deleted one keeps it, so that another import does not bring it back.
ALTER TABLE postrider.endpoints ADD IF NOT EXISTS imported_id text COLLATE "C";
DROP INDEX CONCURRENTLY IF EXISTS postrider.endpoints_by_imported_id;
CREATE UNIQUE INDEX CONCURRENTLY endpoints_by_imported_id ON postrider.endpoints (imported_id) WHERE imported_id IS NOT NULL;

ALTER TABLE postrider.event_types
    ADD IF NOT EXISTS archived        boolean NOT NULL DEFAULT false,
    ADD IF NOT EXISTS schema_advisory boolean NOT NULL DEFAULT false,
    ADD IF NOT EXISTS schema_versions bytea; -- a JSON object by version, whose latest is in schema

-- Whose a request's stored answer is. It is empty for nobody's, and null if that is not known, as for every form.
ALTER TABLE postrider.submissions ADD IF NOT EXISTS tenant text COLLATE "C";
DROP INDEX CONCURRENTLY IF EXISTS postrider.submissions_by_tenant;
CREATE INDEX CONCURRENTLY submissions_by_tenant ON postrider.submissions (tenant) WHERE tenant IS NOT NULL;
