package web

import (
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/ids"
)

const shownGroups = 50

type inboxPage struct {
	history.Inbox
	inboxCounts
	Tenant string
}

func (s *site) inbox(v *visit) (err error) {
	p := inboxPage{Tenant: v.field("tenant")}
	if p.inboxCounts, err = s.countInbox(v); err != nil {
		return err
	}
	p.Inbox, err = s.History.Inbox(v.ctx, v.by.Reach, p.Tenant, ids.Endpoint{}, shownGroups)
	return s.renderRefusal(v, "inbox", "Dead letters", p, err)
}

// inboxCounts are the figures on the inbox's tabs.
type inboxCounts struct{ Suspects, Refused int64 }

func (s *site) countInbox(v *visit) (counts inboxCounts, err error) {
	if counts.Suspects, err = s.History.Suspects(v.ctx, v.by.Reach); err != nil {
		return counts, err
	}
	counts.Refused, err = s.Refusals.Count(v.ctx, v.by.Reach)
	return counts, err
}
