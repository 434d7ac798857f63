INSERT INTO postrider.deliveries (id, event_id, endpoint_id, created_at, next_attempt_at, last_attempt_at, status_since,
    attempt_count, payload_size, priority, suspect, maybe_received, run_id, tenant, type, status, reason, cause)
SELECT id, event_id, endpoint_id, created_at, CASE WHEN status = 'pending' THEN created_at END, CASE WHEN attempts > 0 THEN created_at END,
    created_at, attempts, payload_size, 2, status = 'delivered' AND n % 499 = 7, status = 'delivered', CASE WHEN recovered THEN run_id END,
    tenant, type, status,
    CASE WHEN status = 'skipped' THEN cause WHEN attempts = 3 THEN 'exhausted' WHEN cause IS NOT NULL THEN 'rejected' END, cause
FROM week.deliveries, week.span;

INSERT INTO postrider.attempts (delivery_id, started_at, number, duration_ms, status_code, maybe_received, url, cause, response_body)
SELECT id, created_at + (number - 1) * interval '1 second', number, 20 + n % 200,
    CASE WHEN failure IS NULL THEN 200 WHEN failure LIKE 'http%' THEN right(failure, 3)::smallint END,
    failure IS NOT DISTINCT FROM 'timeout', url, failure, '{}'
FROM week.deliveries JOIN (VALUES (1), (2), (3)) AS tries (number) ON number <= attempts,
    LATERAL (SELECT CASE WHEN recovered AND number = 1 THEN 'http_401' ELSE cause END AS failure) AS judged;
