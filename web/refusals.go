package web

import (
	"net/http"
	"slices"
	"strings"

	"example.com/postrider/delivery/outbox"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
)

// A refusal here is an event that a producer wrote with the SQL function, and
// that could not be published afterwards. Its producer never saw an error.

type refusalsPage struct {
	inboxCounts
	Filter   outbox.Filter
	Refusals []outbox.Refusal
	Pager    pager
}

func (s *site) listRefusals(v *visit) error {
	request, err := v.page()
	if err != nil {
		return err
	}
	p := refusalsPage{Filter: outbox.Filter{Tenant: v.field("tenant"), Text: v.field("q")}}
	if p.inboxCounts, err = s.countInbox(v); err != nil {
		return err
	}
	list, err := s.Refusals.List(v.ctx, v.by.Reach, p.Filter, request)
	p.Refusals, p.Pager = list.Data, v.pager(list.NextCursor)
	return s.renderRefusal(v, "refusals", "Refused events", p, err)
}

func (s *site) downloadRefused(v *visit) error {
	var id ids.Refusal
	if err := pathID(v, &id); err != nil {
		return err
	}
	payload, err := s.Refusals.Payload(v.ctx, v.by.Reach, id)
	if err != nil {
		return err
	}
	v.Response().Header().Set("Content-Disposition", `attachment; filename="`+id.String()+`.json"`)
	return v.JSONBlob(http.StatusOK, payload)
}

func (s *site) dismissRefusal(v *visit) error {
	var id ids.Refusal
	if err := pathID(v, &id); err != nil {
		return err
	}
	if err := s.Refusals.Dismiss(v.ctx, v.by, id); err != nil {
		return err
	}
	return s.redirect(v, "/refusals", "dismissed")
}

// findRefusals returns the hits of the first spelling that has any. Refusals
// match on part of a text, so a last word counts alone only if it is a number.
func (s *site) findRefusals(v *visit, p *searchPage) ([]outbox.Refusal, error) {
	if p.IsTenant {
		list, err := s.Refusals.List(v.ctx, v.by.Reach, outbox.Filter{Tenant: p.Text}, page.First(searchLimit))
		return list.Data, err
	}
	joined, last := spellings(p.Text)
	texts := []string{p.Text, joined}
	if strings.Trim(last, "0123456789") == "" {
		texts = append(texts, last)
	}
	for _, text := range slices.Compact(texts) {
		if strings.TrimSpace(text) == "" { // would match all
			continue
		}
		list, err := s.Refusals.List(v.ctx, v.by.Reach, outbox.Filter{Tenant: p.Tenant, Text: text}, page.First(searchLimit))
		if err != nil || len(list.Data) > 0 {
			return list.Data, err
		}
	}
	return nil, nil
}
