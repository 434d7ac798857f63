-- Ids are UUIDv7, so id order is creation order and lists page by id alone.
-- There are no foreign keys: on the path of an event each would cost a lookup
-- and a lock, and nothing is deleted by cascade.
-- Columns that follow id in an index let a filter or a count be answered from
-- the index alone, without another index for every event to enter.

-- +goose Up
CREATE TABLE postrider.endpoints (
    id              uuid PRIMARY KEY,
    tenant          text COLLATE "C" NOT NULL,
    name            text,
    url             text NOT NULL, -- with its credentials masked
    sealed          bytea NOT NULL, -- encrypted: the whole URL, the secret, custom headers
    description     text NOT NULL,
    event_types     text[] NOT NULL,
    filter          text,
    state           text NOT NULL CHECK (state IN ('active', 'paused', 'disabled', 'deleted')),
    disabled_reason text,
    timeout         interval NOT NULL,
    max_concurrency integer NOT NULL,
    rate_limit      double precision,
    ordered         boolean NOT NULL,
    retry           jsonb NOT NULL,
    retry_statuses  integer[] NOT NULL,
    created_at      timestamptz NOT NULL,
    updated_at      timestamptz NOT NULL,
    subscribed_at   timestamptz NOT NULL DEFAULT now() -- when event_types or filter last changed
);
CREATE INDEX endpoints_by_tenant ON postrider.endpoints (tenant, id);
CREATE UNIQUE INDEX endpoints_by_name ON postrider.endpoints (tenant, name)
    WHERE name IS NOT NULL AND state <> 'deleted';

-- Marks each change to who gets which events, so that nodes may remember that.
-- The revision follows the clock, so that none is used again after a restore.
-- The trigger waits for the commit, so the row's lock comes last and is brief.
CREATE TABLE postrider.routing (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    revision bigint NOT NULL
);
INSERT INTO postrider.routing (revision) VALUES (1);

-- +goose StatementBegin
CREATE FUNCTION postrider.note_routing_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP <> 'UPDATE' OR (OLD.tenant, OLD.state, OLD.event_types, OLD.filter)
        IS DISTINCT FROM (NEW.tenant, NEW.state, NEW.event_types, NEW.filter) THEN
        UPDATE postrider.routing SET revision = greatest(revision + 1, extract(epoch FROM now()) * 1000000);
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE CONSTRAINT TRIGGER routing_after_change AFTER INSERT OR UPDATE OR DELETE ON postrider.endpoints
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION postrider.note_routing_change();

CREATE TABLE postrider.lanes (
    endpoint_id    uuid PRIMARY KEY,
    state          text NOT NULL DEFAULT 'asleep' CHECK (state IN ('asleep', 'queued', 'running')),
    job_id         bigint, -- the fence: only this River job may write the row
    node_id        uuid,
    version        bigint NOT NULL DEFAULT 0, -- counts wake-ups
    empty_at       bigint DEFAULT 0, -- the version at which it last went to sleep, if it had nothing to wait for
    revision       bigint NOT NULL DEFAULT 0, -- counts edits of the endpoint
    resets         bigint NOT NULL DEFAULT 0, -- counts the edits that cleared holds
    wake_at        timestamptz,
    closed_until   timestamptz, -- a new event cannot be sent before this, so it need not wake the lane
    interrupted_at timestamptz, -- when its node was found dead, perhaps with requests open
    held_until     timestamptz, -- from Retry-After
    probe_at       timestamptz, -- set while the breaker is open
    failing_since  timestamptz,
    catching_up    boolean NOT NULL DEFAULT false, -- waiting retries are to be made due
    pace           jsonb NOT NULL DEFAULT '{}' -- window, rate and breaker counters
) WITH (fillfactor = 50, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);
CREATE INDEX lanes_to_wake ON postrider.lanes (wake_at) WHERE state = 'asleep' AND wake_at IS NOT NULL;
CREATE INDEX lanes_awake ON postrider.lanes (node_id) WHERE state <> 'asleep';

CREATE TABLE postrider.nodes (
    id         uuid PRIMARY KEY,
    expires_at timestamptz NOT NULL
);

CREATE TABLE postrider.events (
    id              uuid PRIMARY KEY,
    created_at      timestamptz NOT NULL,
    delivery_count  integer NOT NULL,
    payload_size    integer NOT NULL,
    tenant          text COLLATE "C" NOT NULL,
    type            text COLLATE "C" NOT NULL,
    idempotency_key text COLLATE "C" NOT NULL,
    correlation_id  text COLLATE "C" NOT NULL,
    copy_of         uuid,
    only_endpoint   uuid, -- set for a test or a copy that was meant for one endpoint alone
    tags            text[],
    passed_over     jsonb, -- the endpoints that got no delivery, and why
    payload_sha256  bytea NOT NULL,
    traceparent     text,
    payload         bytea, -- null once erased
    UNIQUE (idempotency_key, tenant) -- the key first, so that support can search by it alone
) WITH (autovacuum_vacuum_scale_factor = 0.05, autovacuum_vacuum_insert_scale_factor = 0.05);
CREATE INDEX events_by_tenant ON postrider.events (tenant, id, type);
CREATE INDEX events_by_correlation_id ON postrider.events (correlation_id);
CREATE INDEX events_by_original ON postrider.events (copy_of) WHERE copy_of IS NOT NULL;
CREATE INDEX events_by_tag ON postrider.events USING gin (tags) WHERE tags IS NOT NULL;

-- +goose StatementBegin
DO $$
BEGIN
    ALTER TABLE postrider.events ALTER payload SET COMPRESSION lz4; -- far cheaper than the default
EXCEPTION WHEN feature_not_supported THEN -- this Postgres was built without it
END $$;
-- +goose StatementEnd

CREATE SEQUENCE postrider.delivery_order;

CREATE TABLE postrider.deliveries (
    id                uuid PRIMARY KEY,
    event_id          uuid NOT NULL,
    endpoint_id       uuid NOT NULL,
    seq               bigint NOT NULL DEFAULT nextval('postrider.delivery_order'),
    created_at        timestamptz NOT NULL,
    next_attempt_at   timestamptz,
    last_attempt_at   timestamptz,
    status_since      timestamptz NOT NULL,
    budget_started_at timestamptz, -- the retry budget starts again at each resend
    budget_attempts   integer NOT NULL DEFAULT 0,
    attempt_count     integer NOT NULL DEFAULT 0,
    generation        integer NOT NULL DEFAULT 0, -- counts resends
    payload_size      integer NOT NULL, -- lets a lane reserve memory before it loads the payload
    priority          smallint NOT NULL, -- 0 test, 1 now, 2 live, 3 bulk
    test              boolean NOT NULL DEFAULT false,
    suspect           boolean NOT NULL DEFAULT false,
    maybe_received    boolean NOT NULL DEFAULT false, -- some attempt succeeded, or may have
    interrupted       boolean NOT NULL DEFAULT false, -- a node died that may have been sending it
    erased            boolean NOT NULL DEFAULT false, -- its payload was, so no answer is kept either
    run_id            uuid, -- the bulk run that last changed it
    tenant            text COLLATE "C" NOT NULL,
    type              text COLLATE "C" NOT NULL,
    status            text NOT NULL CHECK (status IN ('pending', 'delivered', 'dead', 'discarded', 'skipped')),
    reason            text,
    cause             text, -- what went wrong last, such as timeout or http_401
    requested_by      text, -- who asked for the last test, resend or discard
    note              text,
    CHECK ((status = 'pending') = (next_attempt_at IS NOT NULL))
) WITH (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 20000, autovacuum_vacuum_cost_limit = 1000);
CREATE INDEX deliveries_due ON postrider.deliveries (endpoint_id, priority, next_attempt_at, seq) WHERE status = 'pending';
CREATE INDEX deliveries_in_order ON postrider.deliveries (endpoint_id, seq) WHERE status = 'pending';
CREATE INDEX deliveries_by_event ON postrider.deliveries (event_id);
CREATE INDEX deliveries_by_endpoint ON postrider.deliveries (endpoint_id, id, type);
CREATE INDEX deliveries_by_tenant ON postrider.deliveries (tenant, id, type);
CREATE INDEX deliveries_given_up ON postrider.deliveries (status, id, reason, cause, tenant, endpoint_id, type, test)
    WHERE status IN ('dead', 'discarded', 'skipped');
CREATE INDEX deliveries_by_cause ON postrider.deliveries (cause, endpoint_id, status, tenant, id) WHERE cause IS NOT NULL;
CREATE INDEX deliveries_inbox ON postrider.deliveries (endpoint_id, status, cause) INCLUDE (created_at) WHERE status IN ('dead', 'skipped');
CREATE INDEX deliveries_by_run ON postrider.deliveries (run_id, status, id) WHERE run_id IS NOT NULL;
CREATE INDEX deliveries_suspect ON postrider.deliveries (id) WHERE suspect;

CREATE TABLE postrider.attempts (
    delivery_id      uuid NOT NULL,
    started_at       timestamptz NOT NULL,
    number           integer NOT NULL,
    duration_ms      integer NOT NULL,
    status_code      smallint,
    maybe_received   boolean NOT NULL,
    url              text NOT NULL,
    cause            text,
    error            text,
    requested_by     text,
    response_headers json,
    response_body    bytea,
    PRIMARY KEY (delivery_id, number)
) WITH (autovacuum_vacuum_scale_factor = 0.05, autovacuum_vacuum_insert_scale_factor = 0.05);

-- An endpoint's backlog is its row in backlogs plus its entries in
-- backlog_changes. Writers only append, so they never wait for each other;
-- nodes fold the changes into backlogs every second.
CREATE TABLE postrider.backlogs (
    endpoint_id uuid PRIMARY KEY,
    pending     bigint NOT NULL
) WITH (fillfactor = 50, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);

CREATE TABLE postrider.backlog_changes (
    endpoint_ids uuid[] NOT NULL,
    changes      integer[] NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000, vacuum_truncate = false);
ALTER TABLE postrider.backlog_changes ALTER endpoint_ids SET STORAGE EXTERNAL, ALTER changes SET STORAGE EXTERNAL;

-- +goose StatementBegin
CREATE FUNCTION postrider.note_backlog_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' THEN
        INSERT INTO postrider.backlog_changes
        SELECT array_agg(endpoint_id), array_agg(change)
        FROM (SELECT endpoint_id, 1 AS change FROM changed_rows WHERE status = 'pending'
              UNION ALL
              SELECT endpoint_id, -1 FROM old_rows WHERE status = 'pending') AS changed
        HAVING count(*) > 0;
    ELSE
        INSERT INTO postrider.backlog_changes
        SELECT array_agg(endpoint_id), array_agg(CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END)
        FROM changed_rows WHERE status = 'pending'
        HAVING count(*) > 0;
    END IF;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER backlog_after_insert AFTER INSERT ON postrider.deliveries
    REFERENCING NEW TABLE AS changed_rows EXECUTE FUNCTION postrider.note_backlog_change();
CREATE TRIGGER backlog_after_update AFTER UPDATE ON postrider.deliveries
    REFERENCING OLD TABLE AS old_rows NEW TABLE AS changed_rows EXECUTE FUNCTION postrider.note_backlog_change();
CREATE TRIGGER backlog_after_delete AFTER DELETE ON postrider.deliveries
    REFERENCING OLD TABLE AS changed_rows EXECUTE FUNCTION postrider.note_backlog_change();

CREATE VIEW postrider.current_backlogs AS
SELECT endpoint_id, sum(pending)::bigint AS pending
FROM (SELECT endpoint_id, pending FROM postrider.backlogs
      UNION ALL
      SELECT unnest(endpoint_ids), unnest(changes) FROM postrider.backlog_changes) AS parts
GROUP BY endpoint_id;

CREATE TABLE postrider.api_keys (
    id         uuid PRIMARY KEY,
    name       text NOT NULL,
    sha256     bytea NOT NULL UNIQUE,
    scopes     text[] NOT NULL,
    tenant     text,
    created_at timestamptz NOT NULL
);
