package web_test

import (
	"encoding/csv"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

// markup would add an element named x-bad, from text, an attribute or a textarea.
const markup = `"'></textarea></pre></title><x-bad>`

func TestHostileTextStaysText(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin := signedInAs(t, app, "admin")
	const tenant, note = "=tenant" + markup, "=note" + markup
	c := newCustomer(t, app, tenant, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; "+markup)
		w.WriteHeader(http.StatusBadRequest)
		_, _ = io.WriteString(w, "body"+markup+"\xff")
	}, object{"description": "description" + markup})
	c.api.Edit(c.endpoint, object{"url": c.URL + "/?to=" + markup})
	event, delivery := c.settle("key"+markup, "dead")
	raw := c.api.Publish(tenant, "order.paid", `{"text":"'></textarea></pre><x-bad>"}`)
	c.api.Await(raw, "dead")

	inert := func(p *page, texts ...string) {
		t.Helper()
		for node := range p.says(texts...).root.Descendants() {
			if node.Data == "x-bad" {
				t.Errorf("%s turned text into an element", p.path)
			}
		}
	}
	named := url.QueryEscape(tenant)
	inert(admin.open("/events/"+event).submit("Discard", "note", note).follow(), tenant, note, "key"+markup, "body"+markup, "?to=")
	inert(admin.open("/events/"+raw), `"'></textarea></pre><x-bad>"`)
	inert(admin.open("/events/"+raw+"/copy"), `"'></textarea></pre><x-bad>"`)
	inert(admin.open("/deliveries/"+delivery+"/try").submit("Send to the sandbox", "url", c.URL+"/?"+markup).is(http.StatusOK), "body"+markup)
	inert(admin.open("/bulk?action=discard&tenant="+named).submit("Discard 1 delivery", "note", note).follow(), note)
	inert(admin.open("/endpoints/"+c.endpoint+"/edit"), "Edit an endpoint")
	inert(admin.open("/endpoints/"+c.endpoint), "description"+markup)
	inert(admin.open("/audit"), note)
	inert(admin.search("x"+markup+"x"), "x"+markup+"x")
	inert(admin.open("/deliveries?cause=" + url.QueryEscape("http_400") + "&tenant=" + named))
	inert(newVisitor(t, app).open("/sign-in?next="+named), "Sign in")
	c.settle("another", "dead")
	for _, path := range []string{
		"/inbox", "/events", "/deliveries", "/endpoints", "/endpoints/" + c.endpoint + "/recover", "/search?q=other&tenant=" + named,
	} {
		inert(admin.open(path), tenant)
	}

	rows, err := csv.NewReader(strings.NewReader(admin.open("/deliveries?event=" + event).click("CSV").body)).ReadAll()
	testkit.Must(t, err)
	testkit.Equal(t, "rows", len(rows), 2)
	cells := map[string]string{}
	for i, name := range rows[0] {
		cells[name] = rows[1][i]
	}
	testkit.Equal(t, "cells that look like formulas", []string{cells["tenant"], cells["note"]}, []string{"'" + tenant, "'" + note})
}

func TestPayloadsAreShownAsSent(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	c := newCustomer(t, app, "acme", testkit.Statuses(200), nil)
	const payload = "{\"id\":12345678901234567890123,\r\n \"price\":1.10, \"far\":1e400, \"name\":\"\\u00e9\"}"
	p := support.open("/events/" + app.Publish("acme", "order.paid", payload))
	p.says(`"id": 12345678901234567890123,`, `"price": 1.10,`, `"far": 1e400,`, `"name": "\u00e9"`)
	download := support.open(p.path + "/payload")
	testkit.Equal(t, "the download", download.body, payload)
	testkit.Equal(t, "an attachment", strings.HasPrefix(download.header.Get("Content-Disposition"), "attachment"), true)
	p.click("Sandbox or curl").says("12345678901234567890123")

	p.click("Send a copy as a new event").submit("Send the copy").follow()
	testkit.Equal(t, "an untouched copy", string(c.Await(2)[1].Body), payload)

	large := app.Publish("acme", "order.paid", `"`+strings.Repeat("é", 100_000)+`"`)
	support.open("/events/"+large).says("This is only the start.", "Download (200,002 bytes)")
}
