-- What Svix's API needs. See package api/svix.

-- +goose Up
-- While app_id is null, first_use gives the application's id, and the tenant's id is its uid.
ALTER TABLE postrider.tenants ADD app_id text COLLATE "C", ADD uid text COLLATE "C",
    ADD closing boolean NOT NULL DEFAULT false; -- its application has been deleted, and the erasure is not over
CREATE UNIQUE INDEX tenants_by_app_id ON postrider.tenants (app_id) WHERE app_id IS NOT NULL;
CREATE UNIQUE INDEX tenants_by_uid ON postrider.tenants (uid) WHERE uid IS NOT NULL;

-- The id that an imported endpoint had. A deleted one keeps it, so that another import does not bring it back.
ALTER TABLE postrider.endpoints ADD imported_id text COLLATE "C";
CREATE UNIQUE INDEX endpoints_by_imported_id ON postrider.endpoints (imported_id) WHERE imported_id IS NOT NULL;

ALTER TABLE postrider.event_types
    ADD archived        boolean NOT NULL DEFAULT false,
    ADD schema_advisory boolean NOT NULL DEFAULT false,
    ADD schema_versions bytea; -- a JSON object by version, whose latest is in schema

-- Whose a request's stored answer is. It is empty for nobody's, and null if that is not known, as for every form.
ALTER TABLE postrider.submissions ADD tenant text COLLATE "C";
CREATE INDEX submissions_by_tenant ON postrider.submissions (tenant) WHERE tenant IS NOT NULL;

-- The key of the request that published the event, if the event has a key of its own. It tells a retry from a second use.
ALTER TABLE postrider.events ADD request_key text;
ALTER TABLE postrider.attempts ADD answer_erased boolean;
