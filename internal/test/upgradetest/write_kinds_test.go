package upgradetest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"time"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

func (w *writer) addTenant() {
	w.Expect(http.StatusOK, http.MethodPatch, "/v1/tenants/healthy", testkit.Object{
		"name": "Healthy & Co", "metadata": testkit.Object{"plan": "gold"}, "max_backlog": 5000, "endpoint_defaults": testkit.Object{"max_concurrency": 3},
	})
	w.Expect(http.StatusCreated, http.MethodPut, "/v1/event-types/audit.logged", `{"description":"For some.","restricted":true,"deprecated":true}`)
	link, err := url.Parse(w.Expect(http.StatusCreated, http.MethodPost, "/v1/tenants/healthy/portal-links",
		testkit.Object{"read_only": true, "user": "Ann", "return_url": "https://app.example.com/webhooks"}).Text("url"))
	testkit.Must(w.t, err)
	w.Pages[link.RequestURI()] = "/hooks/healthy"
	w.Refresh = `UPDATE postrider.portal_links SET expires_at = now() + interval '1 hour'`
	w.later("/v1/tenants", "/v1/tenants/healthy", "/v1/event-types/audit.logged")
}

// create is addEndpoint with no credentials in the URL, or with no URL.
func (w *writer) create(tenant, target string, e endpoint, settings testkit.Object) {
	if settings["tenant"] = tenant; target != "" {
		settings["url"], e.Target = target+"/hooks", "/hooks"
	}
	created := w.Expect(http.StatusCreated, http.MethodPost, "/v1/endpoints", settings)
	e.ID, e.Secret, e.PullToken = created.Text("id"), created.Text("secret"), created.Text("pull_token")
	if keys, ok := created["public_keys"].([]any); ok {
		e.PublicKey, _ = keys[0].(string)
	}
	w.Endpoints[tenant] = e
}

func (w *writer) pause(tenant string) string {
	return w.Expect(http.StatusCreated, http.MethodPost, "/v1/pauses", testkit.Object{"tenant": tenant, "type": "invoice.*", "note": "until the upgrade"}).Text("id")
}

// addReceivers gives each way of receiving a delivered event, and one that waits.
func (w *writer) addReceivers() {
	from, until := time.Now().Add(-time.Hour), time.Now().AddDate(100, 0, 0)
	authority := rig.Certificate{}.IssueBetween("fixture", from, until)
	server, own := authority.IssueBetween("server", from, until), authority.IssueBetween("postrider", from, until)
	w.TLS = &serverTLS{Authority: []byte(authority.PEM), Certificate: []byte(server.PEM), Key: []byte(server.KeyPEM)}
	tokens := new(rig.TokenServer)
	tokenServer := httptest.NewServer(tokens)
	w.t.Cleanup(tokenServer.Close)
	w.create("bank", w.TLS.serve(w.t, tokens).URL, endpoint{}, testkit.Object{
		"oauth2":     testkit.Object{"token_url": tokenServer.URL + tokenPath, "client_id": rig.ClientID, "client_secret": rig.ClientSecret, "scopes": []string{"hooks"}},
		"tls":        testkit.Object{"certificate": own.PEM, "key": own.KeyPEM, "ca": authority.PEM},
		"signatures": []string{"v1", "v2a"},
	})
	w.addEvent("bank", "delivered", 1)
	w.pause("bank")
	w.addEvent("bank", "pending", 0)

	w.addEndpoint("shaped", testkit.Statuses(http.StatusOK), testkit.Object{
		"transform": `{"invoice": payload.id}`, "format": "form", "channels": []string{"eu"}, "metadata": testkit.Object{"team": "sales"},
	})
	w.addEvent("shaped", "delivered", 1, `"channels":["eu"]`)
	w.pause("shaped")
	shaped := w.addEvent("shaped", "pending", 0, `"channels":["eu"]`)
	shaped.Body = fmt.Sprint("invoice=", w.published)

	w.create("pulling", "", endpoint{}, testkit.Object{"pull": true})
	pulled := w.addEvent("pulling", "pending", 0)
	w.Endpoints["pulling"].pull(w.t, w.node)
	w.Await(pulled.ID, "delivered")
	pulled.Status, pulled.Attempts = "delivered", 1
	w.addEvent("pulling", "pending", 0)
}

func (w *writer) addOrderAndTimes() {
	w.addEndpoint("keyed", testkit.Statuses(http.StatusBadRequest), testkit.Object{"order_by_key": true, "hold_on_dead": true})
	w.addEvent("keyed", "dead", 1, `"ordering_key":"account-7"`)
	for range 2 {
		w.addEvent("keyed", "pending", 0, `"ordering_key":"account-7"`)
	}

	// The first is due whenever the fixture is read. The second is not, for a year.
	w.addEndpoint("scheduled", testkit.Statuses(http.StatusOK), nil)
	w.pause("scheduled")
	for _, at := range []time.Time{time.Now().Add(time.Second), time.Now().AddDate(0, 0, 360)} {
		w.addEvent("scheduled", "pending", 0, timeField("deliver_at", at)).DeliverAt = at
	}
}

func timeField(name string, at time.Time) string {
	return fmt.Sprintf("%q:%q", name, at.UTC().Format(time.RFC3339Nano))
}

// addEndings makes what is over, and must never be sent again.
func (w *writer) addEndings() {
	w.addEndpoint("ended", testkit.Statuses(http.StatusOK), nil)
	w.addEvent("ended", "delivered", 1)
	w.run("/v1/resends", testkit.Object{"tenant": "ended", "status": "delivered"})
	w.AwaitAttempts(w.Events[len(w.Events)-1].ID, 2)

	pause := w.pause("ended")
	expiring := w.publish("ended", timeField("expires_at", time.Now().Add(2*time.Second)))
	recalled, erased := w.publish("ended"), w.publish("ended")
	w.run("/v1/recalls", testkit.Object{"ids": []string{recalled.ID}, "note": "wrong totals"})
	w.run("/v1/erasures", testkit.Object{"ids": []string{erased.ID}})
	w.Gone = append(w.Gone, "/v1/events/"+erased.ID)
	for _, e := range []event{expiring, recalled} {
		w.later("/v1/events/"+e.ID, "/v1/deliveries/"+w.Await(e.ID, "discarded").Text("id"))
	}
	w.Expect(http.StatusNoContent, http.MethodDelete, "/v1/pauses/"+pause, nil)

	_, err := w.db.Exec(w.t.Context(), `SELECT postrider.publish('ended', $1, '{}', 'against-the-schema')`, eventType)
	testkit.Must(w.t, err)
	testkit.Eventually(w.t, "a refusal", func() bool { return len(w.Get("/v1/refusals").List("data")) > 0 })
	w.later("/v1/pauses", "/v1/refusals", "/v1/resends")
}

func (w *writer) run(path string, request testkit.Object) {
	id := w.Expect(http.StatusAccepted, http.MethodPost, path, request).Text("id")
	testkit.Eventually(w.t, "the run of "+path, func() bool { return w.Get("/v1/resends/"+id).Text("state") == "done" })
}

// addSvix writes as an import does, which brings ids of its own.
func (w *writer) addSvix() {
	const app, imported = "/api/v1/app/app_2fixture", "/endpoint/ep_2fixture"
	w.Expect(http.StatusCreated, http.MethodPost, "/api/v1/app", `{"id":"app_2fixture","uid":"moved","name":"From Svix"}`)
	w.Expect(http.StatusCreated, http.MethodPost, app+"/endpoint",
		testkit.Object{"id": "ep_2fixture", "uid": "main", "url": testkit.NewReceiver(w.t, testkit.Statuses(http.StatusOK)).URL})
	message := w.Expect(http.StatusAccepted, http.MethodPost, app+"/msg",
		testkit.Object{"eventType": eventType, "eventId": "paid-1", "payload": testkit.Object{"id": 1}}, "Idempotency-Key", "request-1").Text("id")
	w.Await(message, "delivered")
	w.later("/api/v1/app/moved", app+imported, app+"/msg/paid-1")
}
