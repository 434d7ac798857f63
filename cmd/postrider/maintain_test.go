package main

import (
	"bytes"
	"encoding/hex"
	"encoding/pem"
	"io"
	"log"
	"strings"
	"testing"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

// finish runs a command to its end, and returns what it printed.
func finish(t *testing.T, code int, database, command string, settings ...string) string {
	t.Helper()
	p := spawn(t, rig.Options{Args: []string{command}, DatabaseURL: database, Settings: settings})
	testkit.Equal(t, "the exit code of "+command, p.awaitExit(), code)
	return p.Log()
}

func TestVersionNeedsNoDatabase(t *testing.T) {
	t.Parallel()
	testkit.Equal(t, "the first word", strings.Fields(finish(t, 0, "", "version"))[0], "postrider")
}

func TestMigrateAndANewerSchema(t *testing.T) {
	t.Parallel()
	database := testkit.EmptyDatabase(t)
	mentions(t, finish(t, 0, database, "migrate", "ENCRYPTION_KEY="), "001_delivery.sql", "up to date")
	testkit.Equal(t, "a second run", finish(t, 0, database, "migrate"), "The schema is up to date.\n")

	pool := testkit.Connect(t, database)
	_, err := pool.Exec(t.Context(), `INSERT INTO postrider.migrations (version_id, is_applied) VALUES (999, true)`)
	testkit.Must(t, err)
	for _, command := range []string{"serve", "migrate", "rekey"} {
		output := finish(t, 1, database, command)
		testkit.Equal(t, "the lines printed", strings.Count(output, "\n"), 1)
		mentions(t, output, "999", "newer than this binary")
	}

	_, err = pool.Exec(t.Context(), `INSERT INTO postrider.compatible_migrations VALUES (999)`)
	testkit.Must(t, err)
	spawn(t, rig.Options{DatabaseURL: database}).awaitReady().Publish("acme", "a", "1")
}

func TestRekeyWhileANodeRuns(t *testing.T) {
	t.Parallel()
	const oldKey, newKey = testkit.EncryptionKey, "YW5vdGhlci1lbmNyeXB0aW9uLWtleS0wMTIzNDU2Nzg="
	database, receiver := testkit.EmptyDatabase(t), testkit.NewReceiver(t, testkit.Statuses(200))
	serve := func(keys string) *testkit.Client {
		return spawn(t, rig.Options{DatabaseURL: database, Settings: []string{"ENCRYPTION_KEY=" + keys}}).awaitReady()
	}
	api := serve(oldKey + "," + newKey)
	endpoint := api.Endpoint("acme", receiver.URL, nil)
	api.Expect(204, "DELETE", "/v1/endpoints/"+api.Endpoint("acme", receiver.URL, nil).Text("id"), nil)

	mentions(t, finish(t, 1, database, "rekey", "ENCRYPTION_KEY="+newKey), "does not decrypt")
	mentions(t, finish(t, 0, database, "rekey", "ENCRYPTION_KEY="+newKey+","+oldKey), "Encrypted 2 ")
	mentions(t, finish(t, 0, database, "rekey", "ENCRYPTION_KEY="+newKey+","+oldKey), "Encrypted 0 ")
	api.Publish("acme", "a", "1")
	testkit.Must(t, receiver.Await(1)[0].Verify(endpoint.Text("secret")))
	testkit.Equal(t, "the secret", serve(newKey).Get("/v1/endpoints/"+endpoint.Text("id")+"/secret").Text("secret"), endpoint.Text("secret"))
	testkit.Equal(t, "the audit entry before that reading", api.Get("/v1/audit").List("data")[1].Text("action"), "encryption_key.rotate")
}

func TestExtraCAsAreTrusted(t *testing.T) {
	t.Parallel()
	receiver := testkit.NewUnstartedReceiver(t, testkit.Statuses(200))
	receiver.Config.ErrorLog = log.New(io.Discard, "", 0)
	receiver.StartTLS()
	database := testkit.EmptyDatabase(t)
	mentions(t, finish(t, 1, database, "serve", "EXTRA_CA_FILE="+writeFile(t, "text")), "POSTRIDER_EXTRA_CA_FILE", "no certificate")

	file := writeFile(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: receiver.Certificate().Raw})))
	api := spawn(t, rig.Options{DatabaseURL: database, Settings: []string{"EXTRA_CA_FILE=" + file}}).awaitReady()
	api.Endpoint("acme", receiver.URL, nil)
	api.Await(api.Publish("acme", "a", "1"), "delivered")
}

func TestSpansAreExportedOverOTLP(t *testing.T) {
	const trace = "0af7651916cd43dd8448eb211c80319c"
	collector, receiver := testkit.NewReceiver(t, testkit.Statuses(200)), testkit.NewReceiver(t, testkit.Statuses(200))
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.URL)
	t.Setenv("OTEL_SERVICE_NAME", "our-webhooks")
	t.Setenv("OTEL_BSP_SCHEDULE_DELAY", "10")
	api := spawn(t, rig.Options{DatabaseURL: testkit.EmptyDatabase(t)}).awaitReady()
	api.Endpoint("acme", receiver.URL+"/hidden", nil)
	event := api.Expect(202, "POST", "/v1/events", `{"tenant":"acme","type":"a","payload":"hidden"}`,
		"Idempotency-Key", "k", "Traceparent", "00-"+trace+"-b7ad6b7169203331-01").Text("id")

	// Protobuf holds strings and ids as they are.
	var exported []byte
	testkit.Eventually(t, "both spans", func() bool {
		exported = nil
		for _, arrival := range collector.Arrivals() {
			exported = append(exported, arrival.Body...)
		}
		return bytes.Contains(exported, []byte("publish")) && bytes.Contains(exported, []byte("attempt"))
	})
	testkit.Equal(t, "the path", collector.Arrivals()[0].Target, "/v1/traces")
	mentions(t, string(exported), "our-webhooks", event)
	mentions(t, hex.EncodeToString(exported), trace)
	testkit.Equal(t, "holds the payload or URL", bytes.Contains(exported, []byte("hidden")), false)
}
