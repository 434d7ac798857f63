-- Decides every event and delivery. "at" runs from 0, a week ago, to 1, now.
-- Twenty events make 25 deliveries, so the shares below are exact at any size.

CREATE FUNCTION week.id(at timestamptz, n bigint) RETURNS uuid LANGUAGE sql STABLE RETURN
    encode(int8send(((extract(epoch FROM at) * 1000)::bigint << 16) | 28672 | (n & 4095))
        || int8send((hashint8extended(n, 0) & (-1::bigint # (3::bigint << 62))) | (1::bigint << 63)), 'hex')::uuid;

CREATE TABLE week.span AS
SELECT date_trunc('second', now()) - interval '168 hours' AS start, week.id(date_trunc('second', now()) - interval '5 days', 0) AS run_id;

-- acme publishes two events in five. A quarter are invoices, and five in all are of a rare type.
CREATE UNLOGGED TABLE week.events AS
SELECT n, at, created_at, week.id(created_at, n) AS id,
    CASE WHEN n % 5 < 2 THEN 'acme' ELSE 'tenant-' || 1 + dice % 49 END AS tenant,
    CASE WHEN n % 4 = 0 THEN (ARRAY['invoice.paid', 'invoice.paid', 'invoice.void'])[1 + dice % 3]
        WHEN n % (events / 5) = 1 THEN 'account.closed'
        ELSE (ARRAY['order.created', 'order.shipped', 'user.updated'])[1 + dice % 3] END AS type,
    convert_to('{"order":"ref-' || n || '","customer":"Customer ' || dice % 5000 || '","total":' || dice % 99999 || ',"currency":"EUR"}', 'UTF8') AS payload
FROM week.span, week.size, LATERAL (
    SELECT n, n::float8 / events AS at, hashint4(n) & 2147483647 AS dice,
        start + (n::bigint * 604800000 / events) * interval '1 millisecond' AS created_at
    FROM generate_series(0, events - 1) AS n OFFSET 0) AS numbered;

-- Each tenant has an endpoint for everything, and one for invoices.
CREATE TABLE week.tenants AS
SELECT a.tenant, a.id AS main, b.id AS billing, a.url AS main_url, b.url AS billing_url
FROM postrider.endpoints AS a JOIN postrider.endpoints AS b USING (tenant)
WHERE a.event_types = '{}' AND b.event_types <> '{}';
ANALYZE week.events, week.tenants;

CREATE UNLOGGED TABLE week.deliveries AS
SELECT *, CASE WHEN cause IN ('timeout', 'http_503', 'certificate_expired') THEN 3
        WHEN status IN ('pending', 'skipped') THEN 0 WHEN recovered THEN 2 ELSE 1 END AS attempts
FROM (
    SELECT *, CASE WHEN status = 'skipped' THEN 'endpoint_disabled' WHEN status = 'discarded' THEN 'http_404'
        WHEN status <> 'dead' THEN NULL WHEN tenant = 'acme' THEN 'http_503' WHEN n = 2 THEN 'certificate_expired'
        ELSE (ARRAY['timeout', 'http_503', 'http_401', 'http_404'])[1 + n / 160 % 4] END AS cause
    FROM (
        SELECT week.id(created_at, -2 * n - 1 - billed) AS id, events.id AS event_id, n, created_at, tenant, type, length(payload) AS payload_size,
            CASE billed WHEN 0 THEN main ELSE billing END AS endpoint_id, CASE billed WHEN 0 THEN main_url ELSE billing_url END AS url,
            tenant = 'acme' AND billed = 0 AND at >= 0.1 AND at < 0.2 AS recovered,
            CASE WHEN tenant = 'acme' AND billed = 0 AND at >= 0.4 AND at < 0.525 THEN 'dead' -- one outage: 4%
                WHEN tenant <> 'acme' AND billed = 0 AND n / 20 % 8 = 0 THEN 'dead' -- all week long: 6%
                WHEN tenant = 'acme' AND billed = 1 AND at >= 0.85 THEN 'pending'
                WHEN tenant IN ('tenant-1', 'tenant-2', 'tenant-3') AND at >= 0.7 THEN 'pending'
                WHEN tenant = 'tenant-4' AND at >= 0.5 THEN 'skipped'
                WHEN tenant = 'tenant-5' AND at < 0.4 THEN 'discarded'
                ELSE 'delivered' END AS status
        FROM week.events JOIN week.tenants USING (tenant) JOIN (VALUES (0), (1)) AS copies (billed) ON billed = 0 OR n % 4 = 0
        ORDER BY n) AS fated
    OFFSET 0) AS explained;
