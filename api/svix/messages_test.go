package svix_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
)

// customer is one tenant with one endpoint, both made through /v1.
type customer struct {
	*kit.Client
	t                    *testing.T
	name, path, endpoint string
	receiver             *kit.Receiver
}

func newCustomer(t *testing.T, app *kit.App, name string, settings kit.Object, statuses ...int) customer {
	c := customer{Client: app.For(t), t: t, name: name, path: "/api/v1/app/" + name, receiver: kit.NewReceiver(t, kit.Statuses(statuses...))}
	c.endpoint = c.Endpoint(name, c.receiver.URL, settings).Text("id")
	return c
}

// send takes the fields beside the type and the payload, with a comma after each.
func (c customer) send(status int, fields string, headers ...string) kit.Object {
	c.t.Helper()
	return c.Expect(status, "POST", c.path+"/msg", `{`+fields+`"eventType":"paid","payload":{"n":1}}`, headers...)
}

func (c customer) listed(path string) []string {
	c.t.Helper()
	return idsIn(c.Get(c.path + path))
}

func (c customer) withScopes(scopes ...string) customer {
	c.Client = c.As(c.Expect(201, "POST", "/v1/keys", kit.Object{"name": c.name, "scopes": scopes, "tenant": c.name}).Text("key"))
	return c
}

func idsIn(page kit.Object) (ids []string) {
	for _, row := range page.List("data") {
		ids = append(ids, row.Text("id"))
	}
	return ids
}

// pagesBothWays checks that a list, read a row at a time to its end and back, has just these rows.
func (c customer) pagesBothWays(path string, want []string) {
	c.t.Helper()
	page := c.Get(c.path + path + "limit=1")
	forth := idsIn(page)
	for page["done"] == false {
		page = c.Get(c.path + path + "limit=1&iterator=" + page.Text("iterator"))
		forth = append(forth, idsIn(page)...)
	}
	back := idsIn(page)
	for more := true; more; more = page["done"] == false {
		page = c.Get(c.path + path + "limit=1&iterator=" + page.Text("prevIterator"))
		back = append(idsIn(page), back...)
	}
	kit.Equal(c.t, "the pages of "+path, [][]string{forth, back}, [][]string{want, want})
}

func TestMessages(t *testing.T) {
	app := kit.Start(t)
	for name, test := range map[string]func(*testing.T, *kit.App){
		"keys": testMessageKeys, "bodies": testMessageBodies, "refusals": testMessageRefusals, "lists": testMessageLists,
		"attempts": testAttempts, "stages": testStages, "examples": testExamples, "walls": testMessageWalls,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, app)
		})
	}
}

func testMessageKeys(t *testing.T, app *kit.App) {
	c := newCustomer(t, app, "keys", nil, 200)
	const key = "Idempotency-Key"
	for _, fields := range []string{`"eventId":"a","tags":["x","x"],"deliverAt":"2020-01-01T01:00:00+01:00",`, ``} {
		answers := make([]kit.Object, 6)
		var racing sync.WaitGroup
		for i := range answers {
			racing.Go(func() { answers[i] = c.send(202, fields, key, "a") })
		}
		racing.Wait()
		kit.Equal(t, "the answers to one key", answers, slices.Repeat(answers[:1], len(answers)))
		changed := `{` + fields + `"eventType":"paid","payload":{"n":2}}`
		kit.Equal(t, "the answer to a changed retry", c.Expect(202, "POST", c.path+"/msg", changed, key, "a"), answers[0])
		unread := c.withScopes("publish").Expect(202, "POST", c.path+"/msg", changed, key, "a")
		kit.Equal(t, "what a key that cannot read learns", []any{unread["id"], len(unread.Object("payload")), unread["tags"]}, []any{answers[0]["id"], 0, nil})
	}
	kit.Equal(t, "messages, as an eventId is no request's key", len(c.listed("/msg")), 2)
	kit.Equal(t, "the code", c.send(409, `"eventId":"a",`, key, "b").Text("code"), "conflict")
	c.send(409, `"eventId":"a",`)
	c.send(202, `"eventId":"b",`)
	c.send(409, `"eventId":"b",`)

	long := strings.Repeat("k", 255)
	kit.Equal(t, "the answer to the longest key", c.send(202, ``, key, long), c.send(202, ``, key, long))
	one, other := c.send(202, ``), c.send(202, ``)
	kit.Equal(t, "two messages with no key", []any{one["id"] == other["id"], one["eventId"]}, []any{false, nil})

	own := c.Expect(202, "POST", "/v1/events", kit.Object{"tenant": c.name, "type": "paid", "payload": 1}, key, "from-v1")
	kit.Equal(t, "an event of /v1, by its key", c.Get(c.path + "/msg/from-v1")["id"], own["id"])
	c.send(409, `"eventId":"from-v1",`, key, "from-v1")

	// A bound key reads no message that went to no endpoint, and must still be told of a repeat.
	c.Edit(c.endpoint, kit.Object{"event_types": []string{"other"}})
	bound := c.withScopes("publish", "read")
	kit.Equal(t, "a bound key's retry", bound.send(202, ``, key, "unsent"), bound.send(202, ``, key, "unsent"))
	guess := bound.Expect(202, "POST", c.path+"/msg", `{"eventType":"guess","payload":{}}`, key, "unsent")
	kit.Equal(t, "what a guess learns", []any{guess["eventType"], len(guess.Object("payload"))}, []any{"guess", 0})
	bound.send(202, `"eventId":"unsent",`)
	bound.send(409, `"eventId":"unsent",`)
}

func testMessageBodies(t *testing.T, app *kit.App) {
	c := newCustomer(t, app, "bodies", kit.Object{"svix_headers": true}, 200)
	for i, row := range []struct{ fields, body, shown string }{
		{`"payload":{ "b": 1.0, "b": "\u003c" }`, `{ "b": 1.0, "b": "\u003c" }`, `{"b":1.0,"b":"\u003c"}`},
		{`"payload":{},"transformationsParams":{"rawPayload":" [1]\n"}`, " [1]\n", `{"raw":" [1]\n"}`},
		{`"payload":{},"payloadRetentionPeriod":90,"channels":null,"eventId":null,"deliverAt":null,"transformationsParams":null`, `{}`, `{}`},
	} {
		made := c.Expect(202, "POST", c.path+"/msg?with_content=false", `{"eventType":"paid",`+row.fields+`}`)
		arrival := c.receiver.Await(i + 1)[i]
		kit.Equal(t, "the webhook", []string{arrival.Header.Get("svix-id"), string(arrival.Body)}, []string{made.Text("id"), row.body})
		kit.Equal(t, "the payload that was not asked for", len(made.Object("payload")), 0)
		if shown := string(c.Do("GET", c.path+"/msg/"+made.Text("id"), nil).Body); !strings.Contains(shown, `"payload":`+row.shown) {
			t.Errorf("%s is shown as %s", row.body, shown)
		}
	}
}

func testMessageRefusals(t *testing.T, app *kit.App) {
	c := newCustomer(t, app, "refusals", nil, 200)
	for fields, field := range map[string]string{
		`"eventId":"a b",`: "eventId", `"eventId":"",`: "eventId", `"deliverAt":"soon",`: "deliverAt", `"deliverAt":"2999-01-01T00:00:00Z",`: "deliverAt",
		`"payloadRetentionPeriod":5,`: "payloadRetentionPeriod", `"payloadRetentionHours":1,`: "payloadRetentionHours", `"channels":["a,b"],`: "channels",
		`"transformationsParams":{"rawPayload":"<xml/>"},`:                   "transformationsParams.rawPayload",
		`"transformationsParams":{"headers":{"content-type":"text/plain"}},`: "transformationsParams.headers",
		`"transformationsParams":{"other":1},`:                               "transformationsParams.other",
	} {
		if said := c.send(422, fields).List("detail")[0].Text("msg"); !strings.HasPrefix(said, field) {
			t.Errorf("%s is refused with %q", fields, said)
		}
	}
	c.Expect(422, "POST", c.path+"/msg", `{"eventType":"paid","payload":[]}`)
	for _, query := range []string{"iterator=x", "after=x", "status=9", "with_content=x", "tag=%00", "event_types=%00", "channel=%ff"} {
		for _, path := range []string{"/msg?", "/attempt/endpoint/" + c.endpoint + "?", "/endpoint/" + c.endpoint + "/msg?"} {
			c.Expect(422, "GET", c.path+path+query, nil)
		}
	}
	c.Expect(404, "GET", c.path+"/msg/%00", nil)
	c.Expect(422, "POST", c.path+"/endpoint/"+c.endpoint+"/recover", `{}`)
	c.Expect(404, "POST", c.path+"/endpoint/"+c.endpoint+"/send-example", `{"eventType":"unknown"}`)
	kit.Equal(t, "messages", c.listed("/msg"), nil)
}

func testMessageLists(t *testing.T, app *kit.App) {
	c := newCustomer(t, app, "lists", nil, 200)
	var ids, times []string // newest first
	for _, fields := range []string{`"tags":["x"],`, `"channels":["eu"],`, `"tags":["x"],"channels":["eu"],`, ``} {
		time.Sleep(2 * time.Millisecond) // Times are to the millisecond.
		made := c.send(202, fields)
		ids, times = slices.Insert(ids, 0, made.Text("id")), slices.Insert(times, 0, url.QueryEscape(made.Text("timestamp")))
	}
	for _, path := range []string{"/msg?", "/endpoint/" + c.endpoint + "/msg?"} {
		c.pagesBothWays(path, ids)
		c.pagesBothWays(path+"tag=x&", []string{ids[1], ids[3]})
		c.pagesBothWays(path+"channel=eu&event_types=other,paid&", ids[1:3])
		c.pagesBothWays(path+"after="+times[3]+"&before="+times[0]+"&", ids[1:3])
		kit.Equal(t, "another type", c.listed(path+"event_types=other"), nil)

		since := path + "limit=2&after=" + times[3]
		first := c.Get(c.path + since)
		kit.Equal(t, "the page next to after, and where its iterators lead",
			[][]string{idsIn(first), c.listed(since + "&iterator=" + first.Text("iterator")), c.listed(since + "&iterator=" + first.Text("prevIterator"))},
			[][]string{ids[1:3], ids[:1], ids[:1]})
	}
}

func testAttempts(t *testing.T, app *kit.App) {
	c := newCustomer(t, app, "attempts", kit.Object{"retry": kit.Object{"max_attempts": 1}}, 500, 400, 200)
	old := c.send(202, `"tags":["x"],`).Text("id")
	c.Await(old, "dead")
	recent := c.send(202, ``).Text("id")
	c.Await(recent, "dead")
	c.receiver.Handle(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "thanks") })
	c.Expect(202, "POST", c.path+"/msg/"+old+"/endpoint/"+c.endpoint+"/resend", nil)
	delivery := c.Await(old, "delivered").Text("id")

	ofOld, ofRecent := c.listed("/attempt/msg/"+old), c.Get(c.path + "/attempt/msg/" + recent).List("data")[0]
	resent, first, rejected, list := ofOld[0], ofOld[1], ofRecent.Text("id"), "/attempt/endpoint/"+c.endpoint+"?"
	c.pagesBothWays("/attempt/msg/"+old+"?", ofOld)
	c.pagesBothWays(list, []string{rejected, resent, first})
	for query, want := range map[string][]string{
		"status=0": {resent}, "status=1": nil, "status=2": {rejected, first}, "status_code_class=0": nil, "status_code_class=400": {rejected},
		"status_code_class=500": {first}, "tag=x": ofOld, "channel=eu": nil, "event_types=other": nil,
		"after=" + ofRecent.Text("timestamp"): {resent}, "before=" + ofRecent.Text("timestamp"): {first},
	} {
		kit.Equal(t, query, c.listed(list+query), want)
	}

	attempt := c.path + "/msg/" + old + "/attempt/" + resent
	c.Expect(404, "GET", c.path+"/msg/"+recent+"/attempt/"+resent, nil)
	kit.Equal(t, "the answer", c.Get(attempt).Text("response"), "thanks")
	c.Expect(204, "DELETE", attempt+"/content", nil)
	kit.Equal(t, "the erased answer, in both APIs, and its neighbour", []string{
		c.Get(attempt).Text("response"), c.Get("/v1/deliveries/" + delivery).List("attempts")[1].Text("response_body"),
		c.Get(c.path + "/msg/" + old + "/attempt/" + first).Text("response"),
	}, []string{"EXPUNGED", "", ""})
	kit.Equal(t, "audit entries", app.Count(`SELECT count(*) FROM postrider.audit WHERE action = 'delivery.erase_answer' AND subject = $1`, delivery), 1)

	c.Expect(204, "DELETE", c.path+"/msg/"+recent+"/content", nil)
	kit.Equal(t, "the code", c.Expect(400, "POST", c.path+"/msg/"+recent+"/endpoint/"+c.endpoint+"/resend", nil).Text("code"), "missing_payload")
	second := c.Endpoint(c.name, c.receiver.URL, nil).Text("id")
	c.Expect(404, "POST", c.path+"/msg/"+old+"/endpoint/"+second+"/resend", nil)
	kit.Equal(t, "attempts at another endpoint", c.listed("/attempt/msg/"+old+"?endpoint_id="+second), nil)
	both := "/msg/" + c.send(202, ``).Text("id") + "/endpoint?"
	c.pagesBothWays(both, []string{second, c.endpoint})
	c.Expect(204, "DELETE", "/v1/endpoints/"+second, nil)
	kit.Equal(t, "destinations that are left", c.listed(both), []string{c.endpoint})
}

func testStages(t *testing.T, app *kit.App) {
	c := newCustomer(t, app, "stages", kit.Object{"retry": kit.Object{"initial_delay": "1h", "max_delay": "1h"}}, 200, 400, 500)
	await := func(fields string, attempts int) (id string) {
		id = c.send(202, fields).Text("id")
		c.AwaitAttempts(id, attempts)
		return id
	}
	later := `"deliverAt":"` + time.Now().Add(time.Hour).Format(time.RFC3339) + `",`
	arrived, dead, retrying, untried, discarded := await(``, 1), await(``, 1), await(``, 1), await(later, 0), await(later, 0)
	c.Expect(200, "POST", "/v1/deliveries/"+c.Delivery(discarded).Text("id")+"/discard", nil)

	endpoint := "/endpoint/" + c.endpoint
	for number, id := range []string{arrived, untried, dead, retrying, discarded} {
		page := c.Get(fmt.Sprintf("%s%s/msg?expanded_statuses=true&status=%d", c.path, endpoint, number))
		kit.Equal(t, "the messages of a status", []any{idsIn(page), page.List("data")[0].Int("status")}, []any{[]string{id}, number})
	}
	kit.Equal(t, "what has failed, to a caller who knows no other status", c.listed(endpoint+"/msg?status=2"), []string{discarded, dead})
	kit.Equal(t, "the statistics", c.Get(c.path+endpoint+"/stats"), kit.Object{"success": 1.0, "pending": 1.0, "fail": 1.0, "sending": 1.0, "canceled": 1.0})
	kit.Equal(t, "earlier successes", c.Get(c.path+endpoint+"/stats?until=2020-01-01T00:00:00Z").Int("success"), 0)

	c.Expect(202, "POST", "/v1/recalls", kit.Object{"ids": []string{untried}})
	c.Await(untried, "discarded")
	kit.Equal(t, "the canceled, after a recall", c.Get(c.path+endpoint+"/stats").Int("canceled"), 2)
	kit.Equal(t, "a customer's statistics, which leave the recalled out", c.withScopes("read").Get(c.path+endpoint+"/stats"),
		kit.Object{"success": 1.0, "pending": 0.0, "fail": 1.0, "sending": 1.0, "canceled": 1.0})

	const since = `{"since":"2020-01-01T00:00:00Z"}`
	c.receiver.Handle(kit.Statuses(200))
	c.Expect(202, "POST", c.path+endpoint+"/recover", since)
	c.Await(dead, "delivered")
	c.Edit(c.endpoint, kit.Object{"state": "disabled"})
	c.Expect(409, "POST", c.path+endpoint+"/recover", since)
}

func testExamples(t *testing.T, app *kit.App) {
	c := newCustomer(t, app, "examples", kit.Object{"event_types": []string{"other"}}, 200)
	c.Expect(201, "PUT", "/v1/event-types/shown", `{"example":{"n":0},"schema":{"examples":[{"n":1},{"n":2}]}}`)
	c.Expect(201, "PUT", "/v1/event-types/bare", `{}`)
	path := c.path + "/endpoint/" + c.endpoint + "/send-example"
	for i, row := range [][2]string{{`"shown"`, `{"n":0}`}, {`"shown","exampleIndex":1`, `{"n":2}`}, {`"svix.ping"`, `{"success": true}`}} {
		sent := c.Expect(200, "POST", path, `{"eventType":`+row[0]+`}`)
		arrival := c.receiver.Await(i + 1)[i]
		kit.Equal(t, "the example", []string{arrival.Header.Get("webhook-id"), string(arrival.Body)}, []string{sent.Text("id"), row[1]})
	}
	c.Expect(422, "POST", path, `{"eventType":"shown","exampleIndex":2}`)
	c.Expect(400, "POST", path, `{"eventType":"bare"}`)
}

func testMessageWalls(t *testing.T, app *kit.App) {
	theirs, mine := newCustomer(t, app, "theirs", nil, 200), newCustomer(t, app, "mine", nil, 200)
	id := theirs.send(202, `"eventId":"secret",`).Text("id")
	theirs.Await(id, "delivered")
	mine.send(202, `"eventId":"own",`)
	message, endpoint, attempt := "/msg/"+id, "/endpoint/"+theirs.endpoint, "/attempt/"+theirs.listed("/attempt/msg/" + id)[0]
	intruder, reader := mine.withScopes("admin"), theirs.withScopes("read")
	for route, body := range map[string]any{
		"GET " + message: nil, "GET /msg/secret": nil, "GET /attempt" + message: nil, "GET /attempt" + endpoint: nil, "GET " + message + attempt: nil,
		"GET /msg/own" + attempt: nil, "GET " + message + "/endpoint": nil, "GET " + endpoint + "/msg": nil, "GET " + endpoint + "/stats": nil,
		"DELETE " + message + "/content": nil, "DELETE " + message + attempt + "/content": nil, "DELETE /msg/own" + attempt + "/content": nil,
		"POST " + message + endpoint + "/resend": nil, "POST " + endpoint + "/recover": `{"since":"2020-01-01T00:00:00Z"}`,
		"POST " + endpoint + "/send-example": `{"eventType":"svix.ping"}`,
	} {
		method, path, _ := strings.Cut(route, " ")
		mine.Expect(404, method, mine.path+path, body)
		intruder.Expect(404, method, theirs.path+path, body)
		if method != "GET" {
			reader.Expect(403, method, theirs.path+path, body)
		}
	}
	intruder.Expect(404, "GET", theirs.path+"/msg", nil)
	intruder.Expect(404, "POST", theirs.path+"/msg", `{"eventType":"paid","payload":{}}`)
	intruder.Expect(403, "POST", theirs.path+"/msg", `{"eventType":"paid","payload":{},"application":{"name":"x","uid":"theirs"}}`)
	theirs.withScopes("publish").Expect(403, "GET", theirs.path+message, nil)
	reader.send(403, ``)
}
