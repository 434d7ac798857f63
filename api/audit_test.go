package api_test

import (
	"slices"
	"strings"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestEveryActionIsAuditedWithWhoAndWhy(t *testing.T) {
	t.Parallel()
	app, receiver := start(t), kit.NewReceiver(t, kit.Statuses(200))
	support := newKey(app.Client, kit.Object{"name": "support", "scopes": []string{"admin"}})
	why := func(note string) kit.Object { return kit.Object{"note": note, "tenant": "acme"} }
	var want []string
	expect := func(action, subject, note string) { want = append(want, action+" "+subject+" "+note) }

	created := support.Endpoint("acme", "http://user:hunter2@127.0.0.1:1/hook", kit.Object{"headers": kit.Object{"X-Token": "hunter2"}})
	id := created.Text("id")
	path := "/v1/endpoints/" + id
	expect("endpoint.create", id, "")
	for range 2 { // the second changes nothing
		support.Edit(id, kit.Object{"url": "http://user:hunter2@127.0.0.1:1/new"})
	}
	expect("endpoint.edit", id, "")
	support.Get(path + "/secret")
	expect("endpoint.reveal_secret", id, "")
	support.Expect(202, "POST", path+"/test", nil)
	expect("endpoint.test", id, "")

	event := seed(app, id, "delivered", 1)[0]
	app.Exec(`UPDATE postrider.deliveries SET suspect = true WHERE status = 'delivered'`)
	delivery := app.Delivery(event).Text("id")
	has(t, "checked", support.Expect(200, "POST", "/v1/deliveries/"+delivery+"/check", kit.Object{"note": "they have it"}),
		kit.Object{"suspect": false, "status": "delivered", "requested_by": "key:support"})
	expect("delivery.check", delivery, "they have it")
	support.Expect(202, "POST", "/v1/deliveries/"+delivery+"/resend", kit.Object{"note": "again"})
	expect("delivery.resend", delivery, "again")
	refused(t, support.Do("POST", "/v1/deliveries/"+delivery+"/check", nil), 409, "not_suspect")
	support.Expect(200, "POST", "/v1/deliveries/"+delivery+"/discard", kit.Object{"note": "not wanted"})
	expect("delivery.discard", delivery, "not wanted")
	support.Expect(200, "POST", "/v1/deliveries/"+delivery+"/try", kit.Object{"url": strings.Replace(receiver.URL, "//", "//user:hunter2@", 1)})
	expect("delivery.try", delivery, "")
	support.Expect(202, "POST", "/v1/events/"+event+"/copies", kit.Object{"payload": "hunter2", "note": "corrected"})
	expect("event.copy", event, "corrected")

	seed(app, id, "dead", 1)
	support.Expect(200, "POST", "/v1/resends", kit.Object{"dry_run": true})
	expect("bulk.resend", support.Expect(202, "POST", "/v1/resends", why("mended")).Text("id"), "mended")
	expect("bulk.discard", support.Expect(202, "POST", "/v1/discards", why("churned")).Text("id"), "churned")
	run := support.Expect(202, "POST", path+"/recover", why("back up")).Text("id")
	expect("bulk.recover", run, "back up")
	support.Expect(200, "POST", "/v1/resends/"+run+"/cancel", nil)
	expect("endpoint.edit", id, "") // the pause, as a pending delivery was still to be released
	expect("bulk.cancel", run, "")

	key := support.Expect(201, "POST", "/v1/keys", kit.Object{"name": "billing", "scopes": []string{"read"}, "tenant": "acme"})
	expect("key.create", key.Text("id"), "")
	support.Expect(204, "DELETE", "/v1/keys/"+key.Text("id"), nil)
	expect("key.revoke", key.Text("id"), "")
	support.Expect(204, "DELETE", path, nil)
	expect("endpoint.delete", id, "")

	log := app.Do("GET", "/v1/audit?actor=key:support&tenant=acme", nil)
	var got []string
	for _, entry := range slices.Backward(log.JSON.List("data")) {
		got = append(got, entry.Text("action")+" "+entry.Text("subject")+" "+entry.Text("note"))
	}
	kit.Equal(t, "the log", got, want)
	for _, secret := range []string{"hunter2", created.Text("secret"), key.Text("key")} {
		kit.Equal(t, "the log holds "+secret, strings.Contains(string(log.Body), secret), false)
	}
	kit.Equal(t, "by subject", column(app.Get("/v1/audit?subject="+run).List("data"), "action"), []string{"bulk.cancel", "bulk.recover"})
	kit.Equal(t, "by action", column(app.Get("/v1/audit?action=event.copy").List("data"), "subject"), []string{event})
}
