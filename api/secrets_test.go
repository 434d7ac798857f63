package api_test

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	kit "example.com/postrider/internal/test/testkit"
)

func TestSecretsImportAsPasted(t *testing.T) {
	t.Parallel()
	app := start(t)
	raw := []byte("\xfb\xff\xfe holds both + and / too")
	clean := base64.StdEncoding.EncodeToString(raw)
	for _, pasted := range []string{
		"whsec_" + clean, clean, strings.TrimRight(clean, "="), "whsec_" + base64.RawURLEncoding.EncodeToString(raw), " whsec_" + clean + "\r\n",
	} {
		kit.Equal(t, "imported "+pasted, app.Endpoint("acme", nowhere, kit.Object{"secret": pasted}).Text("secret"), "whsec_"+clean)
	}
	for pasted, word := range map[string]string{"": "empty", "whsec_": "empty", "not base64!": "base64", "c2hvcnQ=": "16", "whsec_****": "base64"} {
		refused(t, app.Do("POST", "/v1/endpoints", endpoint(kit.Object{"secret": pasted})), 422, "invalid_value", "secret", word)
	}

	path := "/v1/endpoints/" + app.Endpoint("acme", nowhere, nil).Text("id")
	app.Expect(200, "PATCH", path, kit.Object{"secret": clean})
	kit.Equal(t, "after an edit", app.Get(path+"/secret").Text("secret"), "whsec_"+clean)
}

func TestSecretsAreHiddenAndSurviveARoundTrip(t *testing.T) {
	t.Parallel()
	app, receiver := startSending(t), kit.NewReceiver(t, kit.Statuses(200))
	const password, token = "pass%40word-one", "header-token-two"
	host := strings.TrimPrefix(receiver.URL, "http://")
	created := app.Endpoint("acme", "http://user:"+password+"@"+host+"/hook", kit.Object{"name": "billing", "headers": kit.Object{"X-Token": token}})
	path, secret := "/v1/endpoints/"+created.Text("id"), created.Text("secret")
	has(t, "masked", created, kit.Object{"url": "http://user:****@" + host + "/hook", "headers": map[string]any{"X-Token": "****"}})

	app.Expect(200, "PATCH", path, app.Get(path))
	read := app.Get(path)
	read["secret"] = "whsec_****"
	app.Expect(200, "PUT", "/v1/tenants/acme/endpoints/billing", read)
	app.Expect(200, "PATCH", path, kit.Object{"url": read.Text("url") + "/moved", "headers": kit.Object{"x-token": "****", "X-New": "new"}})
	refused(t, app.Do("POST", "/v1/endpoints", endpoint(kit.Object{"url": read.Text("url")})), 422, "invalid_value", "masked")

	event := app.Publish("acme", "invoice.paid", `{}`)
	arrival := receiver.Await(1)[0]
	kit.Must(t, arrival.Verify(secret))
	user, sent, _ := (&http.Request{Header: arrival.Header}).BasicAuth()
	kit.Equal(t, "what arrived", []string{arrival.Target, user, sent, arrival.Header.Get("X-Token"), arrival.Header.Get("X-New")},
		[]string{"/hook/moved", "user", "pass@word-one", token, "new"})

	key := newKey(app.Client, kit.Object{"name": "support", "scopes": []string{"read"}})
	bare := strings.TrimPrefix(secret, "whsec_")
	raw, err := base64.StdEncoding.DecodeString(bare)
	kit.Must(t, err)
	places := map[string]string{
		"the answers": fmt.Sprint(app.Await(event, "delivered"), key.Get("/v1/endpoints"), key.Get("/v1/events/"+event), app.Get("/v1/keys")),
		"the tables":  dump(t, app),
		"the log":     app.Log(),
	}
	kit.Equal(t, "the dump holds the endpoint", strings.Contains(places["the tables"], "user:****@"), true)
	for place, content := range places {
		for _, hidden := range []string{"word-one", token, bare, string(raw), key.Key, kit.AdminKey, arrival.Header.Get("Authorization")} {
			if strings.Contains(content, hidden) || strings.Contains(content, hex.EncodeToString([]byte(hidden))) {
				t.Errorf("%q can be read in %s", hidden, place)
			}
		}
	}
}

// dump returns every row of every table as text, with bytea in hex.
func dump(t *testing.T, app *kit.App) string {
	query := func(sql string) []string {
		rows, err := app.DB.Query(t.Context(), sql)
		kit.Must(t, err)
		values, err := pgx.CollectRows(rows, pgx.RowTo[string])
		kit.Must(t, err)
		return values
	}
	var rows []string
	for _, table := range query(`SELECT relid::regclass::text FROM pg_stat_user_tables`) {
		rows = append(rows, query(`SELECT whole::text FROM `+table+` AS whole`)...)
	}
	return strings.Join(rows, "\n")
}
