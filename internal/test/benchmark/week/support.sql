UPDATE postrider.endpoints SET created_at = start - interval '1 day', subscribed_at = start - interval '1 day' FROM week.span;
UPDATE postrider.endpoints SET state = 'disabled', disabled_reason = 'failing' WHERE tenant = 'tenant-4';
UPDATE postrider.lanes SET failing_since = now() - interval '3 hours'
WHERE endpoint_id IN (SELECT main FROM week.tenants WHERE tenant = 'acme' OR tenant LIKE 'tenant-1_');

INSERT INTO postrider.runs (id, kind, tenant, endpoint_id, fingerprint, state, matched, total, processed, changed,
    requested_by, next_step_at, created_at, finished_at)
SELECT run_id, 'recover', tenant, main, '', 'done', jsonb_build_object('dead', total), total, total, total,
    'user:support', start + interval '48 hours', start + interval '48 hours', start + interval '49 hours'
FROM week.span, week.tenants, (SELECT count(*) AS total FROM week.deliveries WHERE recovered) AS counted
WHERE tenant = 'acme';

-- Each of a node's six connections writes a row of its own in a busy minute.
INSERT INTO postrider.activity (minute, writer, delivered, retried, dead)
SELECT date_trunc('minute', created_at), n % 6, count(*) FILTER (WHERE status = 'delivered'), sum(attempts - 1), count(*) FILTER (WHERE status = 'dead')
FROM week.deliveries WHERE attempts > 0 GROUP BY 1, 2;

INSERT INTO postrider.audit (id, created_at, actor, action, tenant, subject, note)
SELECT id, created_at, (ARRAY['user:support', 'user:admin', 'key:billing'])[1 + n % 3], CASE WHEN n % 7 = 0 THEN 'delivery.discard' ELSE 'delivery.resend' END,
    tenant, 'dlv_' || replace(id::text, '-', ''), 'ticket ' || n
FROM week.deliveries WHERE n % 53 = 0;

DROP TABLE week.events, week.deliveries;
