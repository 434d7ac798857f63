-- +goose Up
-- Under a publication of all tables, Postgres refuses to delete from a table
-- whose rows it cannot identify. This one has no key.
ALTER TABLE postrider.backlog_changes REPLICA IDENTITY FULL;

-- River stamps a new job by the node's clock and fetches it by the database's,
-- so the jobs of a node that is ahead would wait.
-- +goose StatementBegin
CREATE FUNCTION postrider.stamp_job() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.state = 'available' THEN
        NEW.scheduled_at := now();
    END IF;
    RETURN NEW;
END $$;
-- +goose StatementEnd
REVOKE ALL ON FUNCTION postrider.stamp_job FROM PUBLIC;
CREATE TRIGGER stamp_before_insert BEFORE INSERT ON postrider.river_job
    FOR EACH ROW EXECUTE FUNCTION postrider.stamp_job();

-- Replacing a function keeps its grants.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION postrider.check_name(field text, value text, required boolean) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    bytes integer := octet_length(btrim(value, ' '));
BEGIN
    IF required AND coalesce(bytes, 0) = 0 THEN
        RAISE invalid_parameter_value USING MESSAGE = field || ' is required';
    ELSIF bytes > 255 THEN
        RAISE invalid_parameter_value USING MESSAGE = format('%s is %s bytes long, and the limit is 255', field, bytes);
    -- These are U+0000 to U+001F, U+007F to U+009F, U+2028 and U+2029. They are sought
    -- as bytes of UTF-8, because a database in SQL_ASCII knows no characters.
    ELSIF encode(convert_to(value, 'UTF8'), 'hex') ~ '^(?:..)*(?:[01].|7f|c2[89].|e280a[89])' THEN
        RAISE invalid_parameter_value USING MESSAGE = field || ' holds a control character or line break: remove it';
    END IF;
END $$;

CREATE OR REPLACE FUNCTION postrider.publish(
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
    ELSIF btrim(tenant, ' ') = '*' THEN
        RAISE invalid_parameter_value USING MESSAGE = 'tenant "*" is no wildcard: name one tenant, and publish once for each';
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
