package web

import (
	"cmp"
	"strings"

	"example.com/postrider/delivery/publish"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
)

type copyPage struct {
	history.EventDetail
	Endpoints               []endpoints.Endpoint
	Endpoint, Payload, Note string
}

func (s *site) loadCopyPage(v *visit) (p copyPage, payload []byte, err error) {
	var id ids.Event
	if err := pathID(v, &id); err != nil {
		return p, nil, err
	}
	if p.EventDetail, err = s.History.Event(v.ctx, v.by.Reach, id); err != nil {
		return p, nil, err
	}
	list, err := s.Endpoints.List(v.ctx, v.by.Reach, endpoints.Filter{Tenant: p.Tenant}, page.First(1000))
	if err != nil {
		return p, nil, err
	}
	payload, err = s.History.Payload(v.ctx, v.by.Reach, id)
	p.Endpoints, p.Endpoint, p.Payload, p.Note = list.Data, v.field("endpoint"), string(payload), v.text("note")
	return p, payload, err
}

func (s *site) copyForm(v *visit) error {
	p, _, err := s.loadCopyPage(v)
	if err != nil {
		return err
	}
	return s.render(v, "copy", "Send a copy", p)
}

func (s *site) sendCopy(v *visit) error {
	p, original, err := s.loadCopyPage(v)
	if err != nil {
		return err
	}
	p.Payload = v.text("payload")
	correction := publish.Correction{IdempotencyKey: v.field("once"), Note: p.Note}
	// A browser rewrites line breaks, so an untouched payload is taken from the store.
	if p.Payload != strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(original)) {
		correction.Payload, err = input.Payload([]byte(p.Payload))
	}
	if p.Endpoint != "" {
		err = cmp.Or(err, input.ID("endpoint", p.Endpoint, &correction.Endpoint))
	}
	var receipt publish.Receipt
	if err == nil {
		receipt, err = s.Publisher.Copy(v.ctx, v.by, p.ID, correction)
	}
	if err != nil {
		return s.renderRefusal(v, "copy", "Send a copy", p, err)
	}
	return s.redirect(v, "/events/"+receipt.ID.String(), "copied")
}
