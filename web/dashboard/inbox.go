package dashboard

import (
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/site"
)

const shownGroups = 50

type inboxPage struct {
	history.Inbox
	inboxCounts
	Tenant string
}

func showInbox(v *site.Visit) (err error) {
	p := inboxPage{Tenant: v.Field("tenant")}
	if p.inboxCounts, err = countInbox(v); err != nil {
		return err
	}
	p.Inbox, err = v.History.Inbox(v.Ctx, v.By.Reach, p.Tenant, ids.Endpoint{}, shownGroups)
	return v.ShowForm(site.Page{Template: "inbox", Title: "Dead letters", Data: p}, err)
}

// inboxCounts are the figures on the inbox's tabs.
type inboxCounts struct{ Suspects, Refused int64 }

func countInbox(v *site.Visit) (counts inboxCounts, err error) {
	if counts.Suspects, err = v.History.Suspects(v.Ctx, v.By.Reach); err != nil {
		return counts, err
	}
	counts.Refused, err = v.Refusals.Count(v.Ctx, v.By.Reach)
	return counts, err
}
