package web_test

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/test/testkit"
)

// planting is an installation with a marker in everything that someone must not read.
type planting struct {
	t       *testing.T
	app     *testkit.App
	markers []marker
	things  map[string][]string // by the words in capitals of the routes
	keys    map[string]string   // by reader
	people  map[string]*visitor // by reader
	alerts  *testkit.Receiver
}

func (p *planting) mark(what, text string, readers ...[]string) string {
	p.markers = append(p.markers, marker{what: what, text: text, readers: slices.Concat(readers...)})
	return text
}

func (p *planting) last() *marker { return &p.markers[len(p.markers)-1] }

// quoteRequest rejects a webhook, and quotes all that it can of it.
func quoteRequest(w http.ResponseWriter, r *http.Request) {
	user, password, _ := r.BasicAuth()
	w.Header().Set("Location", r.RequestURI)
	w.WriteHeader(http.StatusBadRequest)
	_ = json.NewEncoder(w).Encode(object{"error": "Cannot POST " + r.RequestURI, "headers": r.Header, "user": user, "password": password})
}

func plant(t *testing.T, app *testkit.App) *planting {
	p := &planting{t: t, app: app, things: map[string][]string{}, keys: map[string]string{}, people: map[string]*visitor{}}
	p.alerts = testkit.NewReceiver(t, testkit.Statuses(200))
	app.Endpoint("_system", p.alerts.URL, nil)
	acme := newCustomer(t, app, "acme", quoteRequest, object{"event_types": []string{"order.*"}, "filter": `!has(payload.internal)`})
	p.plantReaders(acme)
	p.plantSecrets(acme)
	p.plantRecords(acme)
	p.plantHistory(acme)
	p.plantControl(acme)
	p.things["TENANT"], p.things["ENDPOINT"] = []string{"acme"}, []string{acme.endpoint}
	p.plantConnections()
	p.plantSvix(acme)

	// An alert quotes the URL of an endpoint that is switched off.
	app.Edit(acme.endpoint, object{"state": "disabled"})
	testkit.Eventually(t, "an alert about the endpoint", func() bool {
		return slices.ContainsFunc(p.alerts.Arrivals(), func(a testkit.Arrival) bool { return strings.Contains(string(a.Body), "/services/") })
	})
	testkit.Eventually(t, "a mail about it", func() bool {
		return app.Count(`SELECT count(*) FROM postrider.mail_messages WHERE content::text LIKE '%disabled%'`) > 0
	})
	p.things["MAIL"] = p.column(`SELECT id::text FROM postrider.mail_messages`)
	p.things["STOP"] = p.column(`SELECT stop_token::text FROM postrider.mail_recipients WHERE tenant = 'acme'`)
	app.Edit(acme.endpoint, object{"state": "active"})
	return p
}

func (p *planting) column(sql string) []string {
	found, err := db.Collect(p.t.Context(), p.app.DB, pgx.RowTo[string], sql)
	testkit.Must(p.t, err)
	return found
}

var stored = []string{"dump"}

func (p *planting) plantReaders(acme *customer) {
	for reader, request := range map[string]object{
		"publish key": {"scopes": []string{"publish"}}, "metrics key": {"scopes": []string{"metrics"}}, "portal key": {"scopes": []string{"portal"}},
		"read key": {"scopes": []string{"read"}}, "acme's read key": {"scopes": []string{"read"}, "tenant": "acme"},
		"admin key": {"scopes": []string{"admin"}}, "acme's admin key": {"scopes": []string{"admin"}, "tenant": "acme"},
	} {
		request["name"] = p.mark("the name of the "+reader, "name-"+rand.Text(), sender, stored)
		p.keys[reader] = p.mark("the "+reader, p.app.Expect(201, http.MethodPost, "/v1/keys", request).Text("key"))
	}
	for _, role := range []string{"viewer", "support", "admin"} {
		name := p.mark("the name of the "+role, strings.ToLower("name-"+rand.Text()), sender, stored)
		_, err := p.app.Node.Users().Add(p.t.Context(), access.Postrider(), name, role, password)
		testkit.Must(p.t, err)
		p.people[role] = newVisitor(p.t, p.app).signIn(name, password)
	}
	link := acme.link()
	p.people["portal"], p.people["signed out"] = newVisitor(p.t, p.app).enter(link), newVisitor(p.t, p.app)
	readOnly := p.app.Expect(201, http.MethodPost, "/v1/tenants/acme/portal-links", object{
		"read_only": true, "user": p.mark("a link's user", rand.Text(), sender, stored, []string{"read-only portal"}),
	})
	p.people["read-only portal"] = newVisitor(p.t, p.app).enter(strings.TrimPrefix(readOnly.Text("url"), p.app.BaseURL))
	p.mark("the portal link", path.Base(link))
	p.mark("staff's password", password)
	p.mark("the first admin key", testkit.AdminKey)
}

func (p *planting) plantSecrets(acme *customer) {
	editors, passedAround := append([]string{"portal"}, admins...), regexp.MustCompile(`/(export|curl|audit)$`)
	token := func(what string) string {
		text := p.mark(what, rand.Text(), editors)
		p.last().never = passedAround
		return text
	}
	credentials := "hooks:" + p.mark("the URL's password", rand.Text())
	p.mark("the URL's credentials as they are sent", base64.StdEncoding.EncodeToString([]byte(credentials)))
	p.app.Edit(acme.endpoint, object{"url": acme.URL + "/services/" + p.mark("an earlier URL's token", rand.Text())})
	p.app.Edit(acme.endpoint, object{
		"url":              strings.Replace(acme.URL, "//", "//"+credentials+"@", 1) + "/services/" + token("the path's token") + "?sig=" + token("the query's value"),
		"headers":          object{"X-Token": "Bearer " + p.mark("a header's value", rand.Text())},
		"legacy_signature": object{"header": "X-Old", "secret": p.mark("the legacy secret", rand.Text())},
	})
	p.mark("the retiring secret", strings.TrimPrefix(acme.secret, "whsec_")[:20])
	secret := p.app.Expect(200, http.MethodPost, "/v1/endpoints/"+acme.endpoint+"/secret/rotate", object{}).Text("secret")
	// Pages escape the + of base64, so the marker is the longest stretch without one.
	p.mark("the signing secret", slices.MaxFunc(strings.Split(secret, "+"), func(a, b string) int { return len(a) - len(b) }), editors)
	p.last().only = regexp.MustCompile(`/secret$`)
	p.things["SANDBOX"] = []string{acme.URL + "/sandbox/" + p.mark("a sandbox's token", rand.Text())}
}

// plantRecords fills the tenants' records and the catalogue. The endpoint's prefix matches the restricted type.
func (p *planting) plantRecords(acme *customer) {
	private := func(what string) string { return p.mark(what, strings.ToLower(rand.Text()), sender, stored) }
	p.app.Expect(200, http.MethodPut, "/v1/tenants/acme", object{
		"name": private("a tenant's name"), "metadata": object{"plan": private("a tenant's metadata")},
		"contacts": []string{p.mark("a contact", strings.ToLower(rand.Text()), sender, customers, stored, []string{"mail", "signed out"}) + "@acme.example"},
	})
	p.app.Expect(201, http.MethodPut, "/v1/tenants/initech", object{
		"contacts": []string{p.mark("another tenant's contact", strings.ToLower(rand.Text()), sender[:5], stored) + "@initech.example"},
	})
	p.app.Edit(acme.endpoint, object{"metadata": object{"ticket": private("an endpoint's metadata")}})

	restricted := "order." + private("a restricted type's name")
	p.app.Expect(201, http.MethodPut, "/v1/event-types/"+restricted, object{
		"restricted": true, "description": private("a restricted type's description"), "example": object{"risk": private("a restricted type's example")},
		"schema": object{"properties": object{private("a restricted type's field"): object{}}},
	})
	p.app.Expect(201, http.MethodPut, "/v1/event-types/order.paid", object{
		"description": p.mark("an open type's description", rand.Text(), sender, customers, stored, []string{"signed out"}),
	})
	event := p.app.Publish("acme", restricted, `{"risk": "`+private("a restricted payload")+`"}`)
	p.things["TYPE"], p.things["EVENT"] = []string{restricted, "order.paid"}, []string{p.mark("a restricted event's id", event, sender, stored)}
}

func (p *planting) plantHistory(acme *customer) {
	app, support, key := p.app, p.people["support"], p.app.As(p.keys["admin key"])
	private := func(what string) string { return p.mark(what, "order-"+rand.Text(), sender, stored) }
	publish := func(tenant, eventType, key string, payload object) string {
		event := app.Expect(202, http.MethodPost, "/v1/events", object{
			"tenant": tenant, "type": eventType, "idempotency_key": key, "correlation_id": "shared", "tags": []string{"shared"}, "payload": payload,
		}).Text("id")
		p.things["EVENT"] = append(p.things["EVENT"], event)
		return event
	}
	unsent := func(what, eventType string, payload object) string {
		return p.mark("the id of "+what, publish("acme", eventType, private("the key of "+what), payload), sender, stored)
	}

	payload := object{"order": p.mark("a payload that was sent", rand.Text(), sender, customers, stored)}
	sent := publish("acme", "order.paid", "order-1-paid", payload)
	delivery := app.Await(sent, "dead").Text("id")
	unsent("a twin of a type that no endpoint takes", "internal.note", payload)
	unsent("an event of that type", "internal."+private("an unsent type"), object{"text": private("an unsent payload")})
	filtered := unsent("a filtered event", "order.paid", object{"internal": private("a filtered payload")})
	publish("globex", "order.paid", "order-1-paid", object{"text": p.mark("another tenant's payload", "order-"+rand.Text(), sender[:5], stored)})

	corrected := key.Expect(202, http.MethodPost, "/v1/events/"+filtered+"/copies", object{"payload": object{}, "note": private("a copy's note")}).Text("id")
	dropped := key.Expect(202, http.MethodPost, "/v1/events/"+sent+"/copies", object{"payload": object{"internal": private("an unsent copy's payload")}}).Text("id")
	p.things["EVENT"] = append(p.things["EVENT"], corrected, p.mark("the id of an unsent copy", dropped, sender, stored))

	support.post("/deliveries/"+delivery, "action", "resend", "note", private("a resend's note")).is(303)
	app.AwaitAttempts(sent, 2)
	support.post("/deliveries/"+delivery, "action", "discard", "note", private("a discard's note")).is(303)
	p.things["DELIVERY"] = []string{delivery, app.Await(corrected, "dead").Text("id")}
	acme.settleMany(3, "dead")
	run := key.Expect(202, http.MethodPost, "/v1/resends", object{"endpoint": acme.endpoint, "rate": 0.01, "note": private("a run's note")})
	p.things["RUN"] = []string{run.Text("id")}

	app.Exec(`SELECT postrider.publish('acme', 'order.paid', to_json($1::text)::text, 'order-1-paid', ARRAY['shared', $2])`, private("a refused payload"), private("a refusal's tag"))
	testkit.Eventually(p.t, "the refusal", func() bool { return len(app.Get("/v1/refusals").List("data")) > 0 })
	p.things["REFUSAL"] = []string{app.Get("/v1/refusals").List("data")[0].Text("id")}
}

// plantControl leaves a pause in force, one delivery waiting for it, and one that was recalled meanwhile.
func (p *planting) plantControl(acme *customer) {
	key := p.app.As(p.keys["admin key"])
	private := func(what, text string) string { return p.mark(what, text, sender, stored) }
	p.things["PAUSE"] = []string{key.Expect(201, http.MethodPost, "/v1/pauses", object{
		"tenant": "acme", "type": "order.held", "note": private("a pause's note", rand.Text()),
	}).Text("id")}
	waiting := p.app.Publish("acme", "order.held", `{}`)
	recalled := p.app.Expect(202, http.MethodPost, "/v1/events", object{
		"tenant": "acme", "type": "order.held", "idempotency_key": private("a recalled event's key", "order-"+rand.Text()),
		"tags": []string{"shared"}, "payload": object{"order": private("a recalled payload", rand.Text())},
	}).Text("id")
	run := key.Expect(202, http.MethodPost, "/v1/recalls", object{"tenant": "acme", "ids": []string{recalled}, "note": private("a recall's note", rand.Text())})
	p.things["EVENT"] = append(p.things["EVENT"], waiting, p.mark("a recalled event's id", recalled, sender, stored))
	p.things["DELIVERY"] = append(p.things["DELIVERY"], p.mark("a recalled delivery's id", p.app.Await(recalled, "discarded").Text("id"), sender, stored))
	p.things["RUN"] = append(p.things["RUN"], private("a recall's id", run.Text("id")))
}

// spare makes a thing of another tenant for a route to destroy.
func (p *planting) spare(request string) string {
	const nowhere = "http://127.0.0.1:1/spare"
	switch kind := regexp.MustCompile(`(\w+)/SPARE`).FindStringSubmatch(request)[1]; kind {
	case "tenants":
		return "spare"
	case "app":
		return p.app.Expect(201, http.MethodPost, "/api/v1/app", object{"name": "Spare"}).Text("id")
	case "keys":
		return p.app.Expect(201, http.MethodPost, "/v1/keys", object{"name": "spare", "scopes": []string{"read"}}).Text("id")
	case "runs", "resends":
		return p.app.Expect(202, http.MethodPost, "/v1/resends", object{"tenant": "spare"}).Text("id")
	case "pauses":
		return p.app.Expect(201, http.MethodPost, "/v1/pauses", object{"tenant": "spare"}).Text("id")
	case "endpoints":
		return p.app.Endpoint(rand.Text(), nowhere, nil).Text("id")
	case "refusals":
		id := hex.EncodeToString([]byte(rand.Text()[:16]))
		p.app.Exec(`INSERT INTO postrider.refusals VALUES ($1, now(), 'spare', 'spare', 'spare', '', '{}', 'schema_violation', '', NULL, '{}')`, id)
		return "ref_" + id
	default:
		tenant := rand.Text()
		p.app.Endpoint(tenant, nowhere, object{"state": "paused"})
		event := p.app.Publish(tenant, "spare", `{}`)
		return map[string]string{"events": event, "deliveries": p.app.Delivery(event).Text("id")}[kind]
	}
}

// expand fills a request in, once for each of the things that it names.
func (p *planting) expand(request string) (filled []string) {
	for word, things := range p.things {
		if strings.Contains(request, word) {
			for _, thing := range things {
				filled = append(filled, p.expand(strings.ReplaceAll(request, word, thing))...)
			}
			return filled
		}
	}
	return []string{strings.NewReplacer("/lnk_:link", "", "/assets/:name", "/assets/style.css").Replace(request)}
}

func isAPIPath(path string) bool { return strings.HasPrefix(strings.TrimPrefix(path, "/api"), "/v1/") }

// sendAs returns a function that sends "METHOD path?form", and gives all that comes back.
// People ask for pages, keys call the API, and a stranger tries both.
func (p *planting) sendAs(reader string) func(request string) string {
	return func(request string) string {
		method, rest, _ := strings.Cut(request, " ")
		inPortal := strings.HasSuffix(reader, "portal")
		v, isAPI := p.people[reader], isAPIPath(rest) || strings.HasPrefix(rest, "/metrics")
		if reader != "signed out" && (isAPI != (v == nil) || strings.HasPrefix(rest, "/portal") != inPortal) {
			return ""
		}
		if before, after, found := strings.Cut(rest, "SPARE"); found {
			rest = before + p.spare(rest) + after
		}
		target, form, _ := strings.Cut(rest, "?")
		if isAPI && method == http.MethodGet {
			target, form = rest, ""
		}
		if isAPI {
			answer := p.app.As(p.keys[reader]).Do(method, target, form)
			return fmt.Sprint(answer.Header, string(answer.Body))
		}
		answer := v.request("", method+" "+target, form, v.csrf)
		for answer.status == http.StatusSeeOther {
			next, _, _ := strings.Cut(answer.header.Get("Location"), "#")
			answer = v.get(next)
		}
		return fmt.Sprint(answer.header, answer.body)
	}
}
