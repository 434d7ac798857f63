-- +goose Up
CREATE TABLE postrider.event_types (
    id          uuid PRIMARY KEY,
    name        text COLLATE "C" NOT NULL UNIQUE,
    description text NOT NULL,
    schema      bytea,
    example     bytea,
    created_at  timestamptz NOT NULL,
    updated_at  timestamptz NOT NULL
);

-- Producers' transactions only append here, and touch nothing that a lane or
-- another producer needs. Rows are deleted once moved, not read past with a
-- cursor, so a late commit is never missed.
CREATE TABLE postrider.outbox (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant          text NOT NULL,
    type            text NOT NULL,
    idempotency_key text NOT NULL,
    correlation_id  text,
    tags            text[],
    payload         bytea NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);

-- Events from the outbox that could not be published.
CREATE TABLE postrider.refusals (
    id              uuid PRIMARY KEY,
    created_at      timestamptz NOT NULL,
    tenant          text COLLATE "C" NOT NULL,
    type            text NOT NULL,
    idempotency_key text NOT NULL,
    correlation_id  text NOT NULL,
    tags            text[] NOT NULL,
    code            text NOT NULL,
    detail          text NOT NULL,
    event_id        uuid, -- that holds the key
    payload         bytea NOT NULL
);
CREATE INDEX refusals_by_tenant ON postrider.refusals (tenant, id);

-- The one setting that postrider.publish needs. The last node to start wrote it.
CREATE TABLE postrider.limits (
    only_row    boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    max_payload integer NOT NULL
);
INSERT INTO postrider.limits (max_payload) VALUES (1048576);

-- +goose StatementBegin
CREATE FUNCTION postrider.check_name(field text, value text, required boolean) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    bytes integer := octet_length(btrim(value, ' '));
BEGIN
    IF required AND coalesce(bytes, 0) = 0 THEN
        RAISE invalid_parameter_value USING MESSAGE = field || ' is required';
    ELSIF bytes > 255 THEN
        RAISE invalid_parameter_value USING MESSAGE = format('%s is %s bytes long, and the limit is 255', field, bytes);
    ELSIF value COLLATE "C" ~ '[\u0001-\u001f\u007f-\u009f\u2028\u2029]' THEN
        RAISE invalid_parameter_value USING MESSAGE = field || ' holds a control character or line break: remove it';
    END IF;
END $$;

CREATE FUNCTION postrider.publish(
    tenant text, type text, payload text, idempotency_key text, tags text[] DEFAULT NULL, correlation_id text DEFAULT NULL
) RETURNS void LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    max_payload integer := (SELECT limits.max_payload FROM postrider.limits);
BEGIN
    PERFORM postrider.check_name('tenant', tenant, true), postrider.check_name('type', type, true),
        postrider.check_name('idempotency_key', idempotency_key, true), postrider.check_name('correlation_id', correlation_id, false);
    PERFORM postrider.check_name('a tag', tag, false) FROM unnest(tags) AS tag;
    IF btrim(tenant, ' ') = '_system' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'tenant "_system" is reserved for Postrider''s own alerts: use another';
    ELSIF cardinality(tags) > 20 THEN
        RAISE invalid_parameter_value USING MESSAGE = format('tags has %s entries, and the limit is 20', cardinality(tags));
    ELSIF payload IS NULL OR btrim(payload, E' \t\r\n') IN ('', 'null') THEN
        RAISE invalid_parameter_value USING MESSAGE = 'payload is required: give the JSON that subscribers receive';
    ELSIF octet_length(payload) > max_payload THEN
        RAISE program_limit_exceeded USING MESSAGE = format('payload is %s bytes, and the limit is %s', octet_length(payload), max_payload);
    END IF;
    -- The block writes nothing, so it takes no transaction id of its own.
    DECLARE
        fault text;
    BEGIN
        PERFORM payload::json;
    EXCEPTION WHEN invalid_text_representation THEN
        GET STACKED DIAGNOSTICS fault = PG_EXCEPTION_DETAIL;
        RAISE invalid_text_representation USING MESSAGE = 'payload is not valid JSON: ' || fault;
    END;

    INSERT INTO postrider.outbox (tenant, type, idempotency_key, correlation_id, tags, payload)
    VALUES (btrim(tenant, ' '), type, idempotency_key, correlation_id,
        ARRAY(SELECT tag FROM unnest(tags) AS tag WHERE tag IS NOT NULL), convert_to(payload, 'UTF8'));
END $$;
-- +goose StatementEnd

-- Postgres lets everyone call a new function. A producer's role is granted postrider.publish alone.
REVOKE ALL ON ALL FUNCTIONS IN SCHEMA postrider FROM PUBLIC;
