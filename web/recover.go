package web

import (
	"cmp"
	"time"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
)

// recoverPage is one flow: test the endpoint, count what it is owed, send it.
type recoverPage struct {
	endpoints.Endpoint
	Test       *fate
	Since      string
	Preview    resend.Run
	Owed       int64 // without the events that it never had a delivery of
	Missing    bool  // send those too
	Rate, Note string
}

func (s *site) previewRecovery(v *visit) error { return s.showRecovery(v, nil) }

func (s *site) showRecovery(v *visit, refused error) (err error) {
	p := recoverPage{Since: v.field("since"), Rate: v.field("rate"), Note: v.text("note"), Missing: v.field("missing") != ""}
	if p.Endpoint, err = s.findEndpoint(v); err != nil {
		return err
	}
	if v.heldByStaff(p.Endpoint) {
		return errHeldByStaff
	}
	if p.Test, err = s.loadTest(v); err != nil {
		return err
	}
	if p.Since == "" {
		since, err := s.owedSince(v, p.Endpoint)
		if err != nil {
			return err
		}
		p.Since = formTime(since)
	}
	if v.Request().Method == get {
		p.Rate = "20"
	}
	v.outlastCounting()
	p.Preview, err = s.Resends.Recover(v.ctx, v.by, p.ID, resend.Recovery{Since: p.Since, Missing: !v.by.Reach.IsCustomer()}, resend.Options{DryRun: true})
	p.Owed = p.Preview.Total - p.Preview.Matched.Missing
	return s.renderRefusal(v, "recover", "Recover an endpoint", p, cmp.Or(refused, err))
}

func (s *site) loadTest(v *visit) (*fate, error) {
	var id ids.Delivery
	if v.field("test") == "" {
		return nil, nil
	}
	if err := input.ID("test", v.field("test"), &id); err != nil {
		return nil, err
	}
	delivery, err := s.History.Delivery(v.ctx, v.by.Reach, id)
	if err != nil {
		return nil, err
	}
	detail, endpoint, err := s.loadFate(v, delivery)
	if err != nil {
		return nil, err
	}
	return &fate{Delivery: detail.Delivery, Sentence: s.say(tell(detail, endpoint, time.Now()))}, nil
}

// owedSince suggests how far back to go: to the oldest thing that is owed, and
// at least a day.
func (s *site) owedSince(v *visit, endpoint endpoints.Endpoint) (time.Time, error) {
	oldest, err := s.History.OldestOwed(v.ctx, v.by.Reach, endpoint.ID)
	if yesterday := time.Now().Add(-duration.Day); oldest.IsZero() || oldest.After(yesterday) {
		return yesterday, err
	}
	return oldest, err
}

func (s *site) startRecovery(v *visit) error {
	endpoint, err := s.findEndpoint(v)
	if err != nil {
		return err
	}
	if v.heldByStaff(endpoint) {
		return errHeldByStaff
	}
	options, err := v.runOptions()
	var run resend.Run
	if err == nil {
		v.outlastCounting()
		run, err = s.Resends.Recover(v.ctx, v.by, endpoint.ID, resend.Recovery{Since: v.field("since"), Missing: v.field("missing") != ""}, options)
	}
	if err != nil {
		return s.showRecovery(v, err)
	}
	return s.redirect(v, "/runs/"+run.ID.String(), "")
}
