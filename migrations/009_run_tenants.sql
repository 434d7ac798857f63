-- +goose Up
-- The tenants that a run's filters named or matched. Erasing a tenant finds here
-- the runs whose notes may tell of it. The rows outlive their run, as its audit entries do.
CREATE TABLE postrider.run_tenants (
    tenant text COLLATE "C" NOT NULL,
    run_id uuid NOT NULL,
    PRIMARY KEY (tenant, run_id)
);
CREATE INDEX run_tenants_by_run ON postrider.run_tenants (run_id);
