-- Every event has a tag of its own. One tag is on a third of them, and another only on the oldest.
INSERT INTO postrider.events (id, created_at, delivery_count, payload_size, tenant, type, idempotency_key, correlation_id,
    tags, passed_over, payload_sha256, payload)
SELECT id, created_at, CASE WHEN n % 4 = 0 THEN 2 ELSE 1 END, length(payload), tenant, type, 'key-' || n, 'trace-' || md5(n::text),
    CASE WHEN at < 0.02 THEN ARRAY['order-' || n, 'imported'] WHEN n % 3 = 0 THEN ARRAY['order-' || n, 'europe'] ELSE ARRAY['order-' || n] END,
    CASE WHEN n % 4 <> 0 THEN passed_over END, sha256(payload), payload
FROM week.events JOIN (
    SELECT tenant, jsonb_build_array(jsonb_build_object('endpoint_id', 'ep_' || replace(billing::text, '-', ''), 'reason', 'event_type')) AS passed_over
    FROM week.tenants OFFSET 0) AS tenants USING (tenant);
