-- +goose Up
CREATE TABLE postrider.audit (
    id         uuid PRIMARY KEY,
    created_at timestamptz NOT NULL,
    actor      text NOT NULL,
    action     text NOT NULL,
    tenant     text,
    subject    text NOT NULL, -- the id or name of what was acted on
    detail     text,
    note       text
);
CREATE INDEX audit_by_subject ON postrider.audit (subject, id);
CREATE INDEX audit_by_tenant ON postrider.audit (tenant, id);

CREATE TABLE postrider.users (
    id            uuid PRIMARY KEY,
    name          text NOT NULL UNIQUE, -- in lower case
    role          text NOT NULL CHECK (role IN ('viewer', 'support', 'admin')),
    password_hash text NOT NULL,
    created_at    timestamptz NOT NULL
);

CREATE TABLE postrider.sign_ins (
    sha256     bytea PRIMARY KEY, -- of the cookie's token
    user_id    uuid NOT NULL REFERENCES postrider.users,
    expires_at timestamptz NOT NULL
);

CREATE TABLE postrider.sign_in_tries (
    who      text PRIMARY KEY, -- a name or an address
    tries    integer NOT NULL,
    ends_at  timestamptz NOT NULL
);

-- A run is a bulk resend, a recovery or a bulk discard.
CREATE TABLE postrider.runs (
    id              uuid PRIMARY KEY,
    kind            text NOT NULL CHECK (kind IN ('resend', 'recover', 'discard')),
    tenant          text,
    endpoint_id     uuid,
    fingerprint     bytea NOT NULL, -- of the request, so that a double click finds the first run
    idempotency_key text,
    state           text NOT NULL CHECK (state IN ('running', 'done', 'cancelled')),
    rate            double precision,
    matched         jsonb NOT NULL, -- counts by status at the start
    total           bigint NOT NULL,
    processed       bigint NOT NULL DEFAULT 0,
    changed         bigint NOT NULL DEFAULT 0,
    requested_by    text NOT NULL,
    note            text,
    job_id          bigint,
    next_step_at    timestamptz NOT NULL,
    created_at      timestamptz NOT NULL,
    finished_at     timestamptz,
    UNIQUE (fingerprint, idempotency_key)
);
CREATE UNIQUE INDEX runs_running ON postrider.runs (fingerprint) WHERE state = 'running';

-- What a run matched at its start, in order, a thousand to a row.
CREATE TABLE postrider.run_chunks (
    run_id       uuid NOT NULL,
    number       bigint NOT NULL,
    event_ids    uuid[] NOT NULL,
    delivery_ids uuid[] NOT NULL, -- null where the endpoint never had a delivery of the event
    generations  integer[] NOT NULL,
    statuses     text[] NOT NULL,
    PRIMARY KEY (run_id, number)
);
ALTER TABLE postrider.run_chunks ALTER event_ids SET STORAGE EXTERNAL, ALTER delivery_ids SET STORAGE EXTERNAL;

-- Outcomes by minute, for the overview's chart. Each connection adds to a row
-- of its own, so that writers never wait for each other.
CREATE TABLE postrider.activity (
    minute    timestamptz NOT NULL,
    writer    integer NOT NULL,
    delivered integer NOT NULL,
    retried   integer NOT NULL,
    dead      integer NOT NULL,
    PRIMARY KEY (minute, writer)
) WITH (fillfactor = 70);
