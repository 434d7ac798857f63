package dashboard

import (
	"example.com/postrider/delivery/outbox"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/site"
)

// A refusal here is an event that a producer wrote with the SQL function, and
// that could not be published afterwards. Its producer never saw an error.

type refusalsPage struct {
	inboxCounts
	Filter   outbox.Filter
	Refusals []outbox.Refusal
	Pager    site.Pager
	Here     string // for a dismissal to come back to
}

func listRefusals(v *site.Visit) error {
	request, err := v.PageRequest()
	if err != nil {
		return err
	}
	p := refusalsPage{Here: v.Here(), Filter: outbox.Filter{Tenant: v.Field("tenant"), Text: v.Field("q")}}
	if p.inboxCounts, err = countInbox(v); err != nil {
		return err
	}
	list, err := v.Refusals.List(v.Ctx, v.By.Reach, p.Filter, request)
	p.Refusals, p.Pager = list.Data, v.Pager(list.NextCursor)
	return v.ShowForm(site.Page{Template: "refusals", Title: "Refused events", Data: p}, err)
}

func downloadRefused(v *site.Visit) error {
	var id ids.Refusal
	if err := site.PathID(v, &id); err != nil {
		return err
	}
	payload, err := v.Refusals.Payload(v.Ctx, v.By.Reach, id)
	if err != nil {
		return err
	}
	return v.Download(id.String(), payload)
}

func dismissRefusal(v *site.Visit) error {
	var id ids.Refusal
	if err := site.PathID(v, &id); err != nil {
		return err
	}
	if err := v.Refusals.Dismiss(v.Ctx, v.By, id); err != nil {
		return err
	}
	return v.Done(v.Back("/refusals"), dismissed)
}
