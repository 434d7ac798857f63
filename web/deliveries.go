package web

import (
	"html/template"
	"slices"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

type deliveriesPage struct {
	Filter     history.DeliveryFilter
	Query      template.URL // the filter, for links
	Statuses   []string
	Advice     *cause.Advice
	Deliveries []history.Delivery
	Pager      pager
	inboxCounts
}

func (v *visit) deliveryFilter() (filter history.DeliveryFilter) {
	for name, text := range filter.Fields() {
		*text = v.field(name)
	}
	return filter
}

func (s *site) listDeliveries(v *visit) error {
	p := deliveriesPage{Filter: v.deliveryFilter(), Statuses: []string{"pending", "delivered", "dead", "skipped", "discarded", "dead,skipped"}}
	p.Query = template.URL(p.Filter.Values().Encode()) // escaped by Encode
	if p.Filter.Status != "" && !slices.Contains(p.Statuses, p.Filter.Status) {
		p.Statuses = append(p.Statuses, p.Filter.Status)
	}
	if p.Filter.Cause != "" {
		p.Advice = s.advise(cause.Cause(p.Filter.Cause))
	}
	request, err := v.page()
	if err != nil {
		return err
	}
	list, err := s.History.Deliveries(v.ctx, v.by.Reach, p.Filter, request)
	p.Deliveries, p.Pager = list.Data, v.pager(list.NextCursor)
	if err == nil && p.Filter.WantsSuspects() && !s.portal {
		p.inboxCounts, err = s.countInbox(v)
		return s.renderRefusal(v, "suspects", "Suspect deliveries", p, err)
	}
	return s.renderRefusal(v, "deliveries", "Deliveries", p, err)
}

func (s *site) exportDeliveries(v *visit) error {
	export, err := s.History.Export(v.ctx, v.by.Reach, v.deliveryFilter(), v.field("format"))
	if err == nil {
		export.ForSpreadsheets().ServeHTTP(v.Response(), v.Request())
	}
	return err
}

func (s *site) findDelivery(v *visit) (history.Delivery, error) {
	var id ids.Delivery
	if err := pathID(v, &id); err != nil {
		return history.Delivery{}, err
	}
	return s.History.Delivery(v.ctx, v.by.Reach, id)
}

// pathOf is a delivery's place on its event's page.
func pathOf(d history.Delivery) string { return "/events/" + d.Event.String() + "#" + d.ID.String() }

func (s *site) showDelivery(v *visit) error {
	delivery, err := s.findDelivery(v)
	if err != nil {
		return err
	}
	return s.redirect(v, pathOf(delivery), "")
}

func (s *site) actOnDelivery(v *visit) error {
	delivery, err := s.findDelivery(v)
	if err != nil {
		return err
	}
	action, err := input.Choice("action", v.field("action"), "resend", "discard", "check")
	if err != nil {
		return err
	}
	if s.portal && action != "resend" {
		return errStaffOnly
	}
	act := s.Resends.Resend
	switch action {
	case "discard":
		act = s.Resends.Discard
	case "check":
		act = s.Resends.Check
	}
	if _, err := act(v.ctx, v.by, delivery.ID, v.text("note")); err != nil {
		return err
	}
	return s.redirect(v, "/events/"+delivery.Event.String(), action)
}

// selected reads the ticked deliveries.
func (v *visit) selected() ([]ids.Delivery, error) {
	selected := make([]ids.Delivery, len(v.Request().Form["id"]))
	for i, text := range v.Request().Form["id"] {
		if err := input.ID("id", text, &selected[i]); err != nil {
			return nil, err
		}
	}
	if len(selected) == 0 {
		return nil, problem.Invalid("the selection", "is empty: go back and tick at least one delivery")
	}
	return selected, nil
}

func (s *site) checkSuspects(v *visit) error {
	selected, err := v.selected()
	if err != nil {
		return err
	}
	for _, id := range selected {
		if _, err := s.Resends.Check(v.ctx, v.by, id, v.text("note")); err != nil {
			return err
		}
	}
	return s.redirect(v, "/deliveries?suspect=true", "check")
}
