package web_test

import (
	"encoding/hex"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/testkit"
)

// A marker is a text that is planted in one place, and that only some may read.
type marker struct {
	what, text string
	readers    []string
	// only, if set, matches the routes that may show it to them.
	only *regexp.Regexp
	// never, if set, matches routes that must not, whoever asks.
	never *regexp.Regexp
}

// The readers. The alerts, mail, the log and a dump are readers too.
var (
	admins    = []string{"admin", "admin key", "acme's admin key"}
	sender    = append([]string{"viewer", "support", "read key"}, admins...)
	customers = []string{"portal", "read-only portal", "acme's read key"}
	outsiders = []string{"signed out", "publish key", "metrics key", "portal key"}
)

// crawled has every route, with the queries, forms or bodies to send it. A word
// in capitals stands for each thing of that kind in turn. Routes that destroy
// what they name are given SPARE things, of another tenant.
var crawled = map[string][]string{
	"GET /healthz": {""}, "HEAD /healthz": {""}, "GET /readyz": {""}, "HEAD /readyz": {""}, "GET /openapi.yaml": {""}, "GET /metrics": {""},

	"POST /v1/events":                  {`{"tenant":"acme","type":"order.paid","idempotency_key":"order-1-paid","payload":{}}`},
	"POST /v1/events/batch":            {`{"events":[{"tenant":"acme","type":"order.paid","idempotency_key":"order-1-paid","payload":{}}]}`},
	"GET /v1/events":                   {"", "tenant=acme&q=order", "tag=shared", "correlation_id=shared", "type=internal.*", "tenant=_system"},
	"GET /v1/events/EVENT":             {""},
	"GET /v1/events/EVENT/payload":     {""},
	"DELETE /v1/events/SPARE/payload":  {""},
	"POST /v1/events/EVENT/copies":     {`{"idempotency_key":"order-1-paid"}`},
	"GET /v1/refusals":                 {"", "q=shared"},
	"GET /v1/refusals/REFUSAL/payload": {""},
	"DELETE /v1/refusals/SPARE":        {""},

	"GET /v1/event-types": {""}, "GET /v1/event-types/TYPE": {""}, "GET /v1/catalogue/openapi.json": {""},
	"PUT /v1/event-types/:name": {"{}"}, "DELETE /v1/event-types/:name": {""},

	"POST /v1/endpoints":                         {`{"tenant":"spare","url":"http://127.0.0.1:1/spare"}`},
	"GET /v1/endpoints":                          {"", "q=services"},
	"GET /v1/endpoints/ENDPOINT":                 {""},
	"PATCH /v1/endpoints/ENDPOINT":               {"{}", `{"url":"http://127.0.0.1:1/****"}`},
	"DELETE /v1/endpoints/SPARE":                 {""},
	"GET /v1/endpoints/ENDPOINT/secret":          {""},
	"POST /v1/endpoints/SPARE/secret/rotate":     {"{}"},
	"POST /v1/endpoints/ENDPOINT/test":           {"{}"},
	"POST /v1/endpoints/ENDPOINT/recover":        {`{"dry_run":true,"missing":true,"since":"2020-01-01"}`},
	"POST /v1/endpoints/ENDPOINT/preview":        {"{}"},
	"GET /v1/endpoints/ENDPOINT/pull-token":      {""},
	"POST /v1/endpoints/SPARE/pull-token/rotate": {"{}"},
	"POST /v1/endpoints/ENDPOINT/pull":           {`{"wait":"0s"}`},
	"POST /v1/endpoints/:id/ack":                 {"{}"},
	"POST /v1/endpoints/:id/nack":                {"{}"},
	"GET /v1/tenants":                            {""},
	"GET /v1/tenants/TENANT":                     {""},
	"PUT /v1/tenants/SPARE":                      {"{}"},
	"PATCH /v1/tenants/TENANT":                   {"{}"},
	"GET /v1/stats":                              {"", "endpoint=ENDPOINT&format=csv"},
	"DELETE /v1/tenants/SPARE":                   {""},
	"POST /v1/tenants/TENANT/portal-links":       {"{}"},
	"DELETE /v1/tenants/SPARE/portal-links":      {""},
	"DELETE /v1/tenants/SPARE/portal-links/:id":  {""},
	"PUT /v1/tenants/SPARE/endpoints/:name":      {`{"url":"http://127.0.0.1:1/spare"}`},

	"GET /v1/deliveries":                   {"", "run=RUN", "event=EVENT"},
	"GET /v1/deliveries/export":            {"format=csv", "format=jsonl", "reason=recalled", "recall=RUN&received=true"},
	"GET /v1/deliveries/DELIVERY":          {""},
	"GET /v1/deliveries/DELIVERY/curl":     {""},
	"POST /v1/deliveries/SPARE/resend":     {"{}"},
	"POST /v1/deliveries/DELIVERY/discard": {"{}"},
	"POST /v1/deliveries/DELIVERY/check":   {"{}"},
	"POST /v1/deliveries/DELIVERY/try":     {`{"url":"SANDBOX"}`},
	"POST /v1/resends":                     {`{"dry_run":true}`},
	"POST /v1/discards":                    {`{"dry_run":true}`},
	"GET /v1/resends/RUN":                  {""},
	"GET /v1/resends":                      {"", "endpoint=ENDPOINT"},
	"POST /v1/resends/SPARE/cancel":        {""},

	"POST /v1/recalls": {`{"dry_run":true,"tenant":"acme"}`}, "POST /v1/erasures": {`{"dry_run":true,"tenant":"acme"}`},
	"POST /v1/pauses": {`{"type":"no type"}`}, "GET /v1/pauses": {""}, "DELETE /v1/pauses/SPARE": {""},

	"POST /v1/keys": {`{"name":"spare","scopes":["read"]}`}, "GET /v1/keys": {""}, "DELETE /v1/keys/SPARE": {""}, "GET /v1/audit": {"limit=250"},

	"GET /assets/:name": {""}, "GET /sign-in": {""}, "POST /sign-in": {""}, "POST /sign-out": nil, // it would end the crawl, and only redirects
	"GET /": {""}, "GET /inbox": {""}, "GET /account": {""}, "POST /account/password": {"current=wrong"},
	"GET /refusals": {""}, "GET /refusals/REFUSAL/payload": {""}, "POST /refusals/SPARE/dismiss": {""},
	"GET /events/EVENT/copy": {""}, "POST /events/EVENT/copy": {"payload=not+JSON"}, "GET /deliveries/export": {"format=csv", "format=jsonl"},
	"GET /deliveries/DELIVERY/try": {""}, "POST /deliveries/DELIVERY/try": {"url=SANDBOX"}, "POST /suspects/check": {"id=DELIVERY"},

	"GET /access": {""}, "POST /access/users": {"action=add"}, "POST /access/keys": {""}, "POST /access/keys/SPARE/revoke": {""}, "GET /audit": {""},
	"GET /pauses": {""}, "GET /pauses/PAUSE": {""}, "POST /pauses": {"action=part"}, "POST /pauses/SPARE/end": {""},
	"GET /recall": {"tenant=acme"}, "POST /recall": {"id=none"}, "GET /erase": {"tenant=acme"}, "POST /erase": {"id=none"},
	"GET /tenants": {"", "q=acme"}, "GET /tenants/TENANT": {""}, "GET /tenants/TENANT/edit": {""}, "POST /tenants/TENANT/edit": {"max_backlog=many"},
	"GET /mail": {""}, "GET /mail/MAIL": {""}, "GET /mail/MAIL/html": {""},

	"GET /portal": {""}, "GET /portal/open/:token": {""},
	"GET /portal/lnk_:link/contacts": {""}, "POST /portal/lnk_:link/contacts": {"address=none"}, "POST /portal/lnk_:link/contacts/remove": {"address=none"},
	"GET /portal/mail/confirm/STOP": {""}, "POST /portal/mail/confirm/STOP": {""}, "GET /portal/mail/stop/STOP": {""}, "POST /portal/mail/stop/:token": {""},
}

// crawledOnBothSites is more of the same, which the portal serves too.
var crawledOnBothSites = map[string][]string{
	"GET /search":                             {"q=acme", "q=shared", "q=acme+order", "q=order", "q=services", "q=EVENT", "q=DELIVERY", "q=RUN", "q=PAUSE"},
	"GET /events":                             {"", "tenant=acme&q=order", "type=internal.*"},
	"GET /time-zone":                          {""},
	"POST /time-zone":                         {"zone=UTC"},
	"GET /events/EVENT":                       {""},
	"GET /events/EVENT/payload":               {""},
	"GET /deliveries":                         {"", "suspect=true", "event=EVENT", "reason=recalled", "recall=RUN", "tag=shared"},
	"GET /deliveries/DELIVERY":                {""},
	"POST /deliveries/SPARE":                  {"action=resend"},
	"GET /bulk":                               {"action=resend&endpoint=ENDPOINT", "action=resend&event=EVENT"},
	"POST /bulk":                              {"action=resend&endpoint=ENDPOINT&rate=fast"},
	"GET /runs":                               {"", "endpoint=ENDPOINT"},
	"GET /runs/RUN":                           {""},
	"POST /runs/SPARE/cancel":                 {""},
	"POST /endpoints/SPARE/delete":            {""},
	"POST /endpoints/ENDPOINT/state":          {"state=active"},
	"GET /statistics":                         {"", "endpoint=ENDPOINT", "format=csv"},
	"GET /catalogue":                          {""},
	"GET /catalogue/types/TYPE":               {""},
	"GET /catalogue/openapi.json":             {""},
	"GET /endpoints":                          {""},
	"GET /endpoints/new":                      {""},
	"POST /endpoints":                         {"url=none"},
	"GET /endpoints/ENDPOINT":                 {""},
	"GET /endpoints/ENDPOINT/edit":            {""},
	"POST /endpoints/ENDPOINT/edit":           {"url=http://127.0.0.1:1/****&event_types=none"},
	"POST /endpoints/ENDPOINT/secret":         {""},
	"POST /endpoints/preview":                 {"tenant=acme&sample=EVENT", "tenant=acme&sample=type:TYPE"},
	"POST /endpoints/ENDPOINT/preview":        {"format=envelope"},
	"POST /endpoints/ENDPOINT/pull-token":     {""},
	"POST /endpoints/SPARE/pull-token/rotate": {"grace=1h"},
	"POST /endpoints/SPARE/rotate":            {"grace=1h"},
	"POST /endpoints/ENDPOINT/test":           {"", "type=TYPE"},
	"GET /endpoints/ENDPOINT/recover":         {"", "test=DELIVERY"},
	"POST /endpoints/ENDPOINT/recover":        {"since=2020-01-01&missing=on&rate=fast"},
}

func everyCrawledRoute() map[string][]string {
	all := maps.Clone(crawled)
	maps.Copy(all, crawledInSvixAPI)
	for route, forms := range crawledOnBothSites {
		all[route], all[strings.Replace(route, " /", " /portal/lnk_:link/", 1)] = forms, forms
	}
	all["GET /portal/lnk_:link"] = []string{""}
	return all
}

func withEveryPage(c *node.Config) { c.Mail.Keep, c.PublicCatalogue = true, true }

func TestEveryRouteIsCrawledForMarkers(t *testing.T) {
	t.Parallel()
	parameter := regexp.MustCompile(`/(:\w+|[A-Z]+\b)`)
	var listed, served []string
	for route := range everyCrawledRoute() {
		listed = append(listed, parameter.ReplaceAllString(route, "/:"))
	}
	for _, r := range testkit.Start(t, withEveryPage).Node.Routes() {
		served = append(served, parameter.ReplaceAllString(r.Method+" "+r.Path, "/:"))
	}
	for _, route := range served {
		testkit.Equal(t, route+" is crawled", slices.Contains(listed, route), true)
	}
	testkit.Equal(t, "the routes that are crawled", len(listed), len(served))
}

func TestNoMarkerShowsWhereItShouldNot(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t, withEveryPage)
	planted := plant(t, app)
	shown := map[string]bool{}
	look := func(reader, route, asked, content string) {
		for _, m := range planted.markers {
			if strings.Contains(asked, m.text) || !strings.Contains(content, m.text) && !strings.Contains(content, hex.EncodeToString([]byte(m.text))) {
				continue
			}
			if shown[m.what] = true; !slices.Contains(m.readers, reader) || m.only != nil && !m.only.MatchString(route) || m.never != nil && m.never.MatchString(route) {
				t.Errorf("%s shows for %s at %s", m.what, reader, route+" "+asked)
			}
		}
	}

	routes := everyCrawledRoute()
	for _, reader := range slices.Concat(outsiders, customers, sender) {
		send := planted.sendAs(reader)
		for _, route := range slices.Sorted(maps.Keys(routes)) {
			for _, form := range routes[route] {
				for _, request := range planted.expand(route + "?" + form) {
					look(reader, route, request, send(request))
				}
			}
		}
	}
	for _, alert := range planted.alerts.Arrivals() {
		look("alerts", "", "", string(alert.Body))
	}
	for _, id := range planted.things["MAIL"] {
		look("mail", "", "", planted.people["admin"].open("/mail/"+id).content("text")+planted.people["admin"].open("/mail/"+id+"/html").body)
	}
	dump, err := exec.CommandContext(t.Context(), testkit.PostgresProgram(t, "pg_dump"), app.DatabaseURL).Output()
	testkit.Must(t, err)
	look("dump", "", "", string(dump))
	look("log", "", "", app.Log())

	for _, m := range planted.markers {
		testkit.Equal(t, m.what+" was seen by someone who may", shown[m.what], len(m.readers) > 0)
	}
}
