package query_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/postrider/internal/values/input"
	"example.com/postrider/web/query"
)

const (
	event    = "evt_0193a5c2d4e87b31a9f0c6d2e4b81357"
	delivery = "dlv_0193a5c2d4e87b31a9f0c6d2e4b82468"
)

// whole returns the terms that must stand whole, but for a text of several words that is looked for as it is.
func whole(q query.Query) (texts []string) {
	for _, term := range q.Terms {
		if !term.Partial && (term.Text != q.Text || !strings.Contains(q.Text, " ")) {
			texts = append(texts, term.Text)
		}
	}
	return texts
}

func TestRead(t *testing.T) {
	type list = []string
	for _, c := range []struct {
		pasted            string
		terms, names, ids list // the names need only be among those read
		url               string
	}{
		{pasted: ""},
		{pasted: " \u200b\u00a0"},
		{pasted: "1042", terms: list{"1042"}, names: list{"1042", "order-1042"}},
		{pasted: "#1042.", terms: list{"1042"}, names: list{"order-1042"}},
		{pasted: "“1042”", terms: list{"1042"}},
		{pasted: "(*1042*)", terms: list{"1042"}},
		{pasted: "\u202a10\u200b42\u202c", terms: list{"1042"}},
		{pasted: "Order\u00a0#1042", terms: list{"1042"}, names: list{"order-1042", "ORDER_1042", "Order:1042"}},
		{pasted: "invoice no. 77", terms: list{"77"}, names: list{"invoice-77"}},
		{pasted: "order#1042", terms: list{"order#1042", "1042"}, names: list{"order-1042"}},
		{pasted: `{"order_id": 1042}`, terms: list{"1042"}, names: list{"order-1042"}},
		{pasted: "INV‑1042", terms: list{"INV-1042", "1042"}, names: list{"inv-1042", "INV‑1042"}},
		{pasted: "INV/26/7,", terms: list{"INV/26/7"}},
		{pasted: "order 1,042", terms: list{"1,042", "1042"}},
		{pasted: "1042,1043", terms: list{"1042,1043", "1042", "1043"}},
		{pasted: "order:1042:paid", terms: list{"order:1042:paid", "1042"}, names: list{"order:1042:paid"}},
		{pasted: "We tried 3 times at 10:30 on March 3, 2026 and got a 500 for 1042 (49.90 EUR).", terms: list{"1042"}},
		{pasted: "Ticket #88213: re 5531, they never got order 1042!", terms: list{"1042", "5531"}},
		{pasted: "1001 1002 1003 1004 1005", terms: list{"1001", "1002", "1003", "1004"}},
		{pasted: "Sales <sales+eu@example.com>", terms: list{"sales+eu@example.com"}},
		{pasted: "mailto:sales@example.com.", terms: list{"mailto:sales@example.com", "sales@example.com"}},
		{pasted: "they never got the “Blue Widget” one", terms: list{"Blue Widget"}},
		{pasted: "Mu\u0308ller’s webhook is missing", terms: list{"Müller"}},
		{pasted: "ЗАКАЗ №1042", terms: list{"1042"}, names: list{"заказ-1042"}},
		{pasted: "注文１０４２が届かない", terms: list{"注文1042が届かない", "1042"}},
		{pasted: "X-Correlation-Id: Trace-abc", terms: list{"Trace-abc"}, names: list{"Trace-abc", "trace-abc"}},
		{pasted: "the key is `9f1c2b7e-5a1d-4c3b-8e2f-0a1b2c3d4e5f`.", terms: list{"9f1c2b7e-5a1d-4c3b-8e2f-0a1b2c3d4e5f"}},
		{pasted: ".*", terms: list{".*"}},
		{pasted: "[" + strings.ToUpper(event) + "].", terms: list{strings.ToUpper(event), event}, ids: list{event}},
		{pasted: "> webhook-id: " + event, terms: list{event}, ids: list{event}},
		{pasted: "X-Idempotency-Key: shop-" + event + ":" + strings.Repeat("ab12", 20), terms: list{event}, ids: list{event}},
		{pasted: event + "0", terms: list{event + "0"}},
		{pasted: event + " or order 1042", terms: list{"1042"}, ids: list{event}},
		{
			pasted: "see https://hooks.example.com/events/" + event + "#" + delivery, terms: list{event, delivery},
			ids: list{event, delivery}, url: "https://hooks.example.com/events/" + event + "#" + delivery,
		},
		{pasted: "https://hooks.example.com/search?q=order+%231042", terms: list{"1042"}, url: "https://hooks.example.com/search?q=order+%231042"},
		{pasted: "<https://shop.example/orders/1042>.", terms: list{"https://shop.example/orders/1042", "1042"}, url: "https://shop.example/orders/1042"},
		{pasted: "Is shop.example/in/**** down?", terms: list{"shop.example/in/****"}, url: "shop.example/in/****"},
		{pasted: strings.Repeat("k", 300)},
	} {
		q := query.Read(c.pasted)
		if got := whole(q); !slices.Equal(got, c.terms) {
			t.Errorf("%q: the terms are %q, want %q", c.pasted, got, c.terms)
		}
		if !slices.Equal(q.IDs, c.ids) || q.URL != c.url {
			t.Errorf("%q: the ids are %q and the URL %q, want %q and %q", c.pasted, q.IDs, q.URL, c.ids, c.url)
		}
		for _, name := range c.names {
			if !slices.Contains(q.Names, name) {
				t.Errorf("%q: the names %q lack %q", c.pasted, q.Names, name)
			}
		}
	}
}

func TestATenantIsTakenOutOfTheText(t *testing.T) {
	for _, c := range []struct{ pasted, tenant, rest string }{
		{"Acme", "acme", ""},
		{"“ACME”.", "acme", ""},
		{`acme "1042"`, "acme", "1042"},
		{"acme: #1042", "acme", "1042"},
		{"Acme’s order 1042", "acme", "order 1042"},
		{"order 1042 (Acme Corp)", "acme corp", "order 1042"},
		{"ΟΔΌΣ 1042", "οδός", "1042"},
		{"17 1042", "17", "1042"},
		{"https://hooks.example.com/events?tenant=acme&q=1042", "acme", "1042"},
	} {
		q := query.Read(c.pasted)
		if len(query.Among([]string{c.tenant}, q.TenantNames())) == 0 || q.Without(c.tenant).Text != c.rest {
			t.Errorf("%q may name %q, and leaves %q, want %q and %q", c.pasted, q.TenantNames(), q.Without(c.tenant).Text, c.tenant, c.rest)
		}
	}
	for _, pasted := range []string{"1042", "order 1042", "1042 is missing"} {
		if names := query.Read(pasted).TenantNames(); slices.Contains(names, "1042") {
			t.Errorf("%q takes its number for a tenant", pasted)
		}
	}
}

func FuzzWhatIsReadIsSmallAndFitForPostgres(f *testing.F) {
	for _, seed := range []string{"a\x00b\xff 1042", strings.Repeat("order 1042 \"x\" "+event+" ", 900), "https://x.example/search?q=%00%ff1", "\"\u2028\"", "１\n２"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pasted string) {
		q := query.Read(pasted)
		if len(q.Terms) > 14 || len(q.Names) > 150 {
			t.Errorf("there are %d terms and %d names", len(q.Terms), len(q.Names))
		}
		texts := slices.Concat(q.Names, q.TenantNames())
		for _, term := range q.Terms {
			texts = append(texts, term.Text)
		}
		for _, text := range texts {
			if _, err := input.RequiredName("text", text, ""); err != nil {
				t.Errorf("%q: %v", text, err)
			}
		}
	})
}
