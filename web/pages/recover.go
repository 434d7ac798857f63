package pages

import (
	"cmp"
	"net/url"
	"time"

	"example.com/postrider/delivery/publish"
	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/display"
	"example.com/postrider/web/site"
)

// suggestedRate is the pace that the form starts with, in webhooks a second.
const suggestedRate = "20"

// Recovery is three steps on one page: test the endpoint, count what it is owed, and send that.
type Recovery struct {
	endpoints.Endpoint
	Test       *Delivery // nil until a test has been sent
	Since      string
	Preview    resend.Run
	Owed       int64 // without the events that it never had a delivery of
	Missing    bool  // those are to be sent too
	Rate, Note string
	Runs       []resend.Run // under way at this endpoint
}

// Shown is the form's note of the endpoint that it showed.
func (r Recovery) Shown() string { return string(r.State) + " " + r.URL }

// HasWork reports whether a recovery would send anything, or enable the endpoint.
func (r Recovery) HasWork() bool { return r.Preview.Total > 0 || r.State != endpoints.Active }

// RecoveryForm counts what an endpoint is owed, and sends it once confirmed.
type RecoveryForm struct {
	View View[Recovery]
	// Find reads the endpoint that the path names, and refuses one that the site's visitors may not recover.
	Find func(*site.Visit) (endpoints.Endpoint, error)
	// CountsMissing also counts the events that the endpoint never had a delivery of.
	CountsMissing bool
}

// Preview shows the count.
func (f RecoveryForm) Preview(v *site.Visit) error { return f.show(v, nil) }

// Submit is for all of the form's buttons, so that none loses what was typed
// under another. One sends a test, one counts again, and the last starts the run.
func (f RecoveryForm) Submit(v *site.Visit) error {
	endpoint, err := f.Find(v)
	if err != nil {
		return err
	}
	switch {
	case v.Field("step") == "test":
		test, err := v.Publisher.Test(v.Ctx, v.By, endpoint, publish.Sample{}, v.CorrelationID())
		if err != nil {
			return f.show(v, err)
		}
		return showAgain(v, endpoint.ID, test.String())
	case v.Field("step") == "count":
		return showAgain(v, endpoint.ID, v.Field("test"))
	case sinceWasEdited(v):
		return f.show(v, problem.Conflict("not_counted", "the time was changed after the count, so nothing was sent: check the new count below, and send again"))
	case v.Field("shown") != "" && v.Field("shown") != (Recovery{Endpoint: endpoint}).Shown():
		return f.show(v, problem.Conflict("not_as_shown",
			"the endpoint's state or URL has changed since this page was shown, so nothing was sent: check it below, and send again"))
	default:
		return f.start(v, endpoint.ID)
	}
}

// sinceWasEdited compares times, as a browser may spell the field's value in its own way.
func sinceWasEdited(v *site.Visit) bool {
	counted, _ := input.Time("counted", v.Field("counted"))
	typed, err := input.Time("since", v.Request().Form.Get("since"))
	return err == nil && !counted.IsZero() && !typed.Equal(counted)
}

func showAgain(v *site.Visit, endpoint ids.Endpoint, test string) error {
	query := url.Values{"rate": {v.Field("rate")}}
	for name, value := range map[string]string{"test": test, "since": v.Field("since"), "missing": v.Field("missing"), "note": v.Text("note")} {
		if value != "" {
			query.Set(name, value)
		}
	}
	return v.SeeOther("/endpoints/" + endpoint.String() + "/recover?" + query.Encode())
}

func (f RecoveryForm) start(v *site.Visit, endpoint ids.Endpoint) error {
	if v.Field("missing") != "" && !f.CountsMissing {
		return f.show(v, resend.ErrMissingForbidden)
	}
	options, err := runOptions(v)
	var run resend.Run
	if err == nil {
		extendWriteDeadline(v)
		recovery := resend.Recovery{Since: v.Field("since"), AllPending: true, Alone: true, Missing: v.Field("missing") != ""}
		run, err = v.Resends.Recover(v.Ctx, v.By, endpoint, recovery, options)
	}
	if err != nil {
		return f.show(v, err)
	}
	return showStarted(v, run, nil)
}

func (f RecoveryForm) show(v *site.Visit, refused error) (err error) {
	r := Recovery{Since: v.Field("since"), Rate: v.Field("rate"), Note: v.Text("note"), Missing: v.Field("missing") != ""}
	if r.Endpoint, err = f.Find(v); err != nil {
		return err
	}
	if r.Test, err = loadTest(v); err != nil {
		return err
	}
	if r.Runs, err = RunsUnderWay(v, r.ID.String()); err != nil {
		return err
	}
	if r.Since == "" {
		since, err := owedSince(v, r.ID)
		if err != nil {
			return err
		}
		r.Since = display.FormTime(since)
	}
	if !v.Request().Form.Has("rate") {
		r.Rate = suggestedRate
	}
	extendWriteDeadline(v)
	r.Preview, err = v.Resends.Recover(v.Ctx, v.By, r.ID, resend.Recovery{Since: r.Since, AllPending: true, Missing: f.CountsMissing}, resend.Options{DryRun: true})
	r.Owed = r.Preview.Total - r.Preview.Matched.Missing
	return v.ShowForm(f.View(r), cmp.Or(refused, err))
}

func loadTest(v *site.Visit) (*Delivery, error) {
	if v.Field("test") == "" {
		return nil, nil
	}
	var id ids.Delivery
	if err := input.ID("test", v.Field("test"), &id); err != nil {
		return nil, err
	}
	stored, err := v.History.Delivery(v.Ctx, v.By.Reach, id)
	if err != nil {
		return nil, err
	}
	test, err := loadDelivery(v, stored)
	return &test, err
}

// owedSince suggests how far back to go: to the oldest thing that is owed, and at least a day.
func owedSince(v *site.Visit, endpoint ids.Endpoint) (time.Time, error) {
	oldest, err := v.History.OldestOwed(v.Ctx, v.By.Reach, endpoint)
	if yesterday := time.Now().Add(-duration.Day); oldest.IsZero() || oldest.After(yesterday) {
		return yesterday, err
	}
	return oldest, err
}
