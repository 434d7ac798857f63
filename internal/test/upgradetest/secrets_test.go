package upgradetest

import (
	"encoding/hex"
	"net/http"
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

// These rows are as 0.1.0 wrote them, for what its fixture has none of.
const moreOldRows = `
	INSERT INTO postrider.endpoints
	SELECT '00000000-0000-7000-8000-000000000001', 'healthy', NULL, 'https://chat.test/services/T01/DeletedXk3fQ9vLw2Zp', sealed, '', '{}', NULL, 'deleted', NULL,
		timeout, max_concurrency, rate_limit, ordered, retry, retry_statuses, created_at, updated_at
	FROM postrider.endpoints WHERE tenant = 'healthy';

	UPDATE postrider.attempts SET url = 'https://chat.test/services/EarlierXk3fQ9vLw2Zp', response_body = 'Cannot POST /services/EarlierXk3fQ9vLw2Zp',
		response_headers = '{"Location":"/services/EarlierXk3fQ9vLw2Zp/"}'
	WHERE delivery_id IN (SELECT id FROM postrider.deliveries WHERE tenant = 'rejecting');

	INSERT INTO postrider.audit (id, created_at, actor, action, subject, detail) VALUES
		('00000000-0000-7000-8000-000000000002', now(), 'key:admin', 'endpoint.edit', 'edited',
			'url from https://chat.test/AuditedXk3fQ9vLw2Zp to https://chat.test/a?sig=Xk3fQ9vLw2Zp, headers'),
		('00000000-0000-7000-8000-000000000003', now(), 'key:product', 'portal_link.create', 'lnk_00000000000070008000000000000005', 'for 1h');

	INSERT INTO postrider.outbox (tenant, type, idempotency_key, payload) VALUES ('_system', 'endpoint.failing', 'waiting', convert_to($alert$ALERT$alert$, 'UTF8'));
	INSERT INTO postrider.events (id, created_at, delivery_count, payload_size, tenant, type, idempotency_key, correlation_id, payload_sha256, payload)
	SELECT '00000000-0000-7000-8000-000000000004', now(), 0, length(payload), tenant, type, 'sent', 'sent', sha256(payload), payload FROM postrider.outbox WHERE tenant = '_system';

	-- The receiver of alerts quoted one in its answer.
	INSERT INTO postrider.endpoints
	SELECT '00000000-0000-7000-8000-000000000008', '_system', NULL, 'https://chat.test/alerts', sealed, '', '{}', NULL, 'deleted', NULL,
		timeout, max_concurrency, rate_limit, ordered, retry, retry_statuses, created_at, updated_at
	FROM postrider.endpoints WHERE id = '00000000-0000-7000-8000-000000000001';
	WITH moved AS (
		UPDATE postrider.deliveries SET tenant = '_system', endpoint_id = '00000000-0000-7000-8000-000000000008'
		WHERE id = (SELECT id FROM postrider.deliveries WHERE tenant NOT IN ('healthy', 'rejecting') AND attempt_count > 0 ORDER BY id LIMIT 1) RETURNING id)
	UPDATE postrider.attempts SET response_body = (SELECT payload FROM postrider.outbox WHERE tenant = '_system') FROM moved WHERE delivery_id = moved.id;

	INSERT INTO postrider.api_keys VALUES ('00000000-0000-7000-8000-000000000006', 'product', sha256('prk_old'), '{admin}', NULL, now() - interval '1 day');
	INSERT INTO postrider.portal_links VALUES
		('00000000-0000-7000-8000-000000000005', sha256('OFTHEKEY'), 'healthy', now() + interval '1 hour'),
		('00000000-0000-7000-8000-000000000007', sha256('OFTHEADMINKEY'), 'healthy', now() + interval '1 hour')`

func oldAlert(token, value string) string {
	address := "https://chat.test/" + token + "?a=" + value
	return `{"type":"endpoint.failing","text":"The endpoint ` + "`" + address + `\u0026amp;b=` + value + "`" + ` of acme is failing. http://127.0.0.1:8080/endpoints/ep_019b",` +
		`"link":"http://127.0.0.1:8080/endpoints?tenant=acme","endpoint_url":"` + address + `\u0026b=` + value + `"}`
}

func TestTheFirstReleasesTokensAreMaskedAndItsLinksWork(t *testing.T) {
	t.Parallel()
	f, database := loadFixture(t, "testdata/0.1.0")
	pool := testkit.Connect(t, database)
	_, err := pool.Exec(t.Context(), strings.Replace(moreOldRows, "ALERT", oldAlert("AlertedXk3fQ9vLw2Zp", "Xk3fQ9vLw2Zp"), 1))
	testkit.Must(t, err)
	n := start(t, database, "ENCRYPTION_KEY="+f.EncryptionKey, "ROLES=api,web")

	reader := n.As(n.Expect(201, http.MethodPost, "/v1/keys", testkit.Object{"name": "reader", "scopes": []string{"read"}}).Text("key"))
	rejected := reader.Get("/v1/deliveries?tenant=rejecting").List("data")[0].Text("id")
	readAttempts := func() {
		testkit.Equal(t, "an answer that quoted the URL", reader.Get("/v1/deliveries/" + rejected).List("attempts")[0].Text("response_body"), "Cannot POST /services/****")
	}
	readAttempts()
	testkit.Equal(t, "the audit entry", n.Get("/v1/audit?subject=edited").List("data")[0].Text("detail"), "url from https://chat.test/**** to https://chat.test/a?sig=****, headers")
	testkit.Equal(t, "the alert", string(reader.Do(http.MethodGet, "/v1/events/evt_00000000000070008000000000000004/payload", nil).Body), oldAlert("****", "****"))

	testkit.Eventually(t, "the backfills to end", func() (done bool) {
		testkit.Must(t, pool.QueryRow(t.Context(), `SELECT NOT EXISTS (SELECT FROM postrider.backfills)`).Scan(&done))
		return done
	})
	readAttempts()
	dump := string(runClient(t, "pg_dump", database))
	for _, token := range []string{"Xk3fQ9vLw2Zp", "version=2"} {
		testkit.Equal(t, "the dump holds "+token, strings.Contains(dump, token) || strings.Contains(dump, hex.EncodeToString([]byte(token))), false)
	}
	delivered := n.Get("/v1/deliveries?tenant=healthy&status=delivered").List("data")[0].Text("id")
	testkit.Equal(t, "an admin still sees an attempt's query", strings.HasSuffix(n.Get("/v1/deliveries/" + delivered).List("attempts")[0].Text("url"), "?version=2"), true)

	opens := func(token string) bool {
		return strings.Contains(n.browse("/portal/open/"+token), "/hooks/healthy?version=2")
	}
	testkit.Equal(t, "old links open", opens("OFTHEKEY") && opens("OFTHEADMINKEY"), true)
	n.Expect(204, http.MethodDelete, "/v1/keys/key_00000000000070008000000000000006", nil)
	testkit.Equal(t, "which do once a key is revoked", []bool{opens("OFTHEKEY"), opens("OFTHEADMINKEY")}, []bool{false, true})
}
