package dashboard

import (
	"cmp"
	"strconv"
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
	// Shown is how many copies the visitor has been told of.
	Shown int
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
	p.Shown = len(p.Copies)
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
	if shown, err := strconv.Atoi(v.Field("shown")); err == nil {
		p.Shown = shown
	}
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
		receipt, err = v.Publisher.CopyShown(v.Ctx, v.By, p.ID, p.Shown, correction)
	}
	if err != nil {
		return refuseCopy(v, p, err)
	}
	return v.Done("/events/"+receipt.ID.String(), copied)
}

// refuseCopy keeps what was typed. Only the refusal that tells of new copies lets the form pass them next time.
func refuseCopy(v *site.Visit, p copyPage, refused error) (err error) {
	if refusal := site.Refusal(refused); refusal != nil && refusal.Code == publish.CopiedMeanwhile {
		if p.EventDetail, err = pages.FindEvent(v); err != nil {
			return err
		}
		p.Shown = len(p.Copies)
	}
	return v.ShowForm(site.Page{Template: "copy", Title: "Send a copy", Data: p}, refused)
}
