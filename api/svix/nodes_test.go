package svix_test

import (
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestTwoNodes(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	other := kit.Start(t, kit.OnDatabase(app.DatabaseURL))
	testAPostActsOnceForItsKey(t, app, other)
	testDeletingAnApplication(t, app, other)
}

func testDeletingAnApplication(t *testing.T, app, other *kit.App) {
	const message = `{"eventType":"paid","payload":{}}`
	busy, deleted := newApp(app.Client, "busy"), make(chan int)
	other.Expect(202, "POST", busy+"/msg", message)
	go func() { deleted <- app.Do("DELETE", busy, nil).Status }()
	kit.Eventually(t, "the other node to refuse messages", func() bool { return other.Do("POST", busy+"/msg", message).Status == 404 })
	kit.Equal(t, "the deletion", <-deleted, 204)
	app.Expect(404, "GET", "/v1/tenants/busy", nil)

	id := app.Get(newApp(app.Client, "stuck")).Text("id")
	app.Publish("stuck", "paid", `{}`)
	app.Exec(`
		CREATE FUNCTION public.fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''cut short''; END';
		CREATE TRIGGER fail BEFORE DELETE ON postrider.events FOR EACH ROW EXECUTE FUNCTION public.fail()`)
	app.Expect(500, "DELETE", apps+"/"+id, nil)
	app.Expect(404, "GET", apps+"/"+id, nil)
	app.Expect(409, "POST", apps+"?get_if_exists=true", `{"name":"Again","uid":"stuck"}`)
	app.Exec(`DROP FUNCTION public.fail CASCADE`)
	other.Expect(204, "DELETE", apps+"/"+id, nil)
	other.Expect(404, "DELETE", apps+"/"+id, nil)
	kit.Equal(t, "the events that are left", app.Count(`SELECT count(*) FROM postrider.events WHERE tenant IN ('busy', 'stuck')`), 0)
}

func testAPostActsOnceForItsKey(t *testing.T, app, other *kit.App) {
	nodes := []*kit.App{app, other}
	list, body := newApp(app.Client, "acme")+"/endpoint", kit.Object{"url": nowhere}
	post := func(c *kit.Client, status int, path string, body any) kit.Object {
		t.Helper()
		return c.Expect(status, "POST", path, body, "idempotency-key", "same")
	}

	post(app.Client, 422, list, `{}`) // A refusal leaves the key free.
	answers, statuses := atOnce(6, func(i int) kit.Answer { return nodes[i%2].Do("POST", list, body, "idempotency-key", "same") })
	kit.Equal(t, "the answers", statuses, map[int]int{201: 6})
	for _, answer := range answers {
		kit.Equal(t, "a repeat's answer", string(answer.Body), string(answers[0].Body))
	}
	kit.Equal(t, "the endpoints", len(app.Get(list).List("data")), 1)
	first := answers[0].JSON.Text("id")

	rotate := list + "/" + first + "/secret/rotate"
	post(app.Client, 204, rotate, `{}`)
	secret := app.Get(list + "/" + first + "/secret")
	post(nodes[1].Client, 204, rotate, `{}`)
	kit.Equal(t, "the secret after a repeated rotation", app.Get(list+"/"+first+"/secret"), secret)
	kit.Equal(t, "another key got the answer", post(keyFor(app.Client, "", "admin"), 201, list, body).Text("id") == first, false)

	// An erasure takes its own tenant's answers, and no other's.
	const create = `{"name":"Globex","uid":"globex"}`
	post(app.Client, 201, apps, create)
	app.Expect(204, "DELETE", apps+"/globex", nil)
	has(t, post(app.Client, 409, apps, create), map[string]string{"code": "conflict"})
	kit.Equal(t, "rows that name the tenant", app.Count(`SELECT count(*) FROM postrider.submissions WHERE tenant = 'globex'`), 0)
	kit.Equal(t, "the answer after another's erasure", post(app.Client, 201, list, body).Text("id"), first)

	app.Exec(`UPDATE postrider.submissions SET state = 'acting', sent_at = now() - interval '1 minute'`) // as if its node had died
	post(app.Client, 409, list, body)
	app.Exec(`UPDATE postrider.submissions SET sent_at = now() - interval '12 hours'`)
	kit.Equal(t, "a lapsed key got the answer", post(app.Client, 201, list, body).Text("id") == first, false)
}
