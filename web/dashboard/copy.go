package dashboard

import (
	"cmp"
	"strings"

	"example.com/postrider/delivery/publish"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

type copyPage struct {
	history.EventDetail
	Endpoints               []endpoints.Endpoint
	Endpoint, Payload, Note string
}

func loadCopyPage(v *site.Visit) (p copyPage, payload []byte, err error) {
	if p.EventDetail, err = pages.FindEvent(v); err != nil {
		return p, nil, err
	}
	list, err := v.Endpoints.List(v.Ctx, v.By.Reach, endpoints.Filter{Tenant: p.Tenant}, page.First(1000))
	if err != nil {
		return p, nil, err
	}
	payload, err = v.History.Payload(v.Ctx, v.By.Reach, p.ID)
	p.Endpoints, p.Endpoint, p.Payload, p.Note = list.Data, v.Field("endpoint"), string(payload), v.Text("note")
	return p, payload, err
}

func copyForm(v *site.Visit) error {
	p, _, err := loadCopyPage(v)
	if err != nil {
		return err
	}
	return v.Show(site.Page{Template: "copy", Title: "Send a copy", Data: p})
}

func sendCopy(v *site.Visit) error {
	p, original, err := loadCopyPage(v)
	if err != nil {
		return err
	}
	p.Payload = v.Text("payload")
	correction := publish.Correction{IdempotencyKey: v.Field("once"), Note: p.Note}
	// A browser rewrites line breaks, so an untouched payload is taken from the store.
	if p.Payload != strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(original)) {
		correction.Payload, err = input.Payload([]byte(p.Payload))
	}
	if p.Endpoint != "" {
		err = cmp.Or(err, input.ID("endpoint", p.Endpoint, &correction.Endpoint))
	}
	var receipt publish.Receipt
	if err == nil {
		receipt, err = v.Publisher.Copy(v.Ctx, v.By, p.ID, correction)
	}
	if err != nil {
		return v.ShowForm(site.Page{Template: "copy", Title: "Send a copy", Data: p}, err)
	}
	return v.Done("/events/"+receipt.ID.String(), copied)
}
