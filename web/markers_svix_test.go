package web_test

import (
	"crypto/rand"
	"net/http"
	"regexp"
	"strings"
)

// crawledInSvixAPI is [crawled] for /api/v1. A name that nothing has keeps a route from destroying what was planted.
var crawledInSvixAPI = map[string][]string{
	"GET /api/v1/health": {""}, "HEAD /api/v1/health": {""}, "GET /api/v1/health/ping": {""}, "HEAD /api/v1/health/ping": {""},

	"GET /api/v1/app":          {"limit=250"},
	"POST /api/v1/app":         {`{"name":"Taken","uid":"acme"}`},
	"GET /api/v1/app/TENANT":   {""},
	"PUT /api/v1/app/SPARE":    {`{"name":"Spare"}`},
	"PATCH /api/v1/app/TENANT": {"{}"},
	"DELETE /api/v1/app/:app":  {""},

	"GET /api/v1/app/TENANT/endpoint":                          {""},
	"POST /api/v1/app/SPARE/endpoint":                          {`{"url":"http://127.0.0.1:1/spare"}`},
	"GET /api/v1/app/TENANT/endpoint/ENDPOINT":                 {""},
	"PUT /api/v1/app/SPARE/endpoint/:endpoint":                 {`{"url":"http://127.0.0.1:1/spare","uid":"spare"}`},
	"PATCH /api/v1/app/TENANT/endpoint/ENDPOINT":               {"{}", `{"url":"http://127.0.0.1:1/****"}`},
	"DELETE /api/v1/app/TENANT/endpoint/:endpoint":             {""},
	"GET /api/v1/app/TENANT/endpoint/ENDPOINT/headers":         {""},
	"PUT /api/v1/app/TENANT/endpoint/ENDPOINT/headers":         {`{"headers":{"Host":"refused.example"}}`},
	"PATCH /api/v1/app/TENANT/endpoint/ENDPOINT/headers":       {`{"headers":{}}`},
	"GET /api/v1/app/TENANT/endpoint/ENDPOINT/secret":          {""},
	"POST /api/v1/app/TENANT/endpoint/:endpoint/secret/rotate": {"{}"},
	"GET /api/v1/app/TENANT/endpoint/ENDPOINT/stats":           {""},
	"GET /api/v1/app/TENANT/endpoint/ENDPOINT/msg":             {""},
	"POST /api/v1/app/TENANT/endpoint/ENDPOINT/recover":        {`{"since":"2020-01-01T00:00:00Z","until":"2020-01-02T00:00:00Z"}`},
	"POST /api/v1/app/TENANT/endpoint/ENDPOINT/send-example":   {`{"eventType":"TYPE"}`},

	"POST /api/v1/app/TENANT/msg":                                 {`{"eventType":"order.paid","eventId":"order-1-paid","payload":{}}`},
	"GET /api/v1/app/TENANT/msg":                                  {"limit=250", "tag=shared"},
	"GET /api/v1/app/TENANT/msg/EVENT":                            {""},
	"DELETE /api/v1/app/TENANT/msg/:msg/content":                  {""},
	"GET /api/v1/app/TENANT/msg/EVENT/endpoint":                   {""},
	"GET /api/v1/app/TENANT/msg/SENT/endpoint/ENDPOINT/attempt":   {""},
	"POST /api/v1/app/TENANT/msg/:msg/endpoint/ENDPOINT/resend":   {""},
	"GET /api/v1/app/TENANT/attempt/endpoint/ENDPOINT":            {"with_msg=true"},
	"GET /api/v1/app/TENANT/attempt/msg/EVENT":                    {""},
	"GET /api/v1/app/TENANT/msg/SENT/attempt/ATTEMPT":             {""},
	"DELETE /api/v1/app/TENANT/msg/SENT/attempt/:attempt/content": {""},

	"GET /api/v1/event-type":          {"with_content=true&include_archived=true"},
	"POST /api/v1/event-type":         {`{"name":"TYPE","description":""}`},
	"GET /api/v1/event-type/TYPE":     {""},
	"PUT /api/v1/event-type/:name":    {`{"description":""}`},
	"PATCH /api/v1/event-type/TYPE":   {"{}"},
	"DELETE /api/v1/event-type/:name": {""},

	"POST /api/v1/import/check/app":                 {`{"name":"Taken","uid":"acme"}`},
	"POST /api/v1/import/check/app/TENANT/endpoint": {`{"url":"http://127.0.0.1:1/****","headers":{"X-Token":"****"}}`},

	"POST /api/v1/auth/app-portal-access/TENANT": {"{}"}, "POST /api/v1/auth/logout": {""},
}

// plantSvix fills what only Svix's API has: headers that can be read again, and the answers that it repeats.
func (p *planting) plantSvix(acme *customer) {
	const app = "/api/v1/app/acme"
	readable := p.mark("a header's value that came by Svix's API", rand.Text(), admins)
	p.last().only = regexp.MustCompile(`^GET /api/v1/.*/headers$`)
	p.app.Expect(204, http.MethodPatch, app+"/endpoint/"+acme.endpoint+"/headers", object{
		"headers": object{"X-Region": readable, "X-Api-Key": p.mark("a sensitive header's value", rand.Text())},
	})
	link := p.app.Expect(200, http.MethodPost, "/api/v1/auth/app-portal-access/acme", object{}, "idempotency-key", p.mark("an idempotency-key", rand.Text()))
	p.mark("a link's token in an answer that is kept", link.Text("token"))

	sent := p.app.Get("/v1/deliveries/" + p.things["DELIVERY"][0]).Text("event_id")
	p.things["SENT"] = []string{sent}
	p.things["ATTEMPT"] = []string{"atmpt_" + strings.TrimPrefix(p.things["DELIVERY"][0], "dlv_") + "0001"}
	p.app.Get(app + "/msg/" + sent + "/attempt/" + p.things["ATTEMPT"][0])
}
