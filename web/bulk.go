package web

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/input"
)

// bulkPage counts before a bulk action.
type bulkPage struct {
	Action     string // the button that led here
	Discards   bool
	Selection  resend.Selection
	Facts      []fact
	Preview    resend.Run
	Rate, Note string
}

func (v *visit) bulkPage() (p bulkPage, err error) {
	if p.Action, err = input.Choice("action", v.field("action"), "resend", "discard", "resend-selected", "discard-selected"); err != nil {
		return p, err
	}
	p.Discards, p.Rate, p.Note = strings.HasPrefix(p.Action, "discard"), v.field("rate"), v.text("note")
	if p.Discards && v.by.Subscriber {
		return p, errStaffOnly
	}
	if strings.HasSuffix(p.Action, "-selected") {
		p.Selection.IDs, err = v.selected()
	} else {
		p.Selection.DeliveryFilter = v.deliveryFilter()
	}
	return p, err
}

func (s *site) runBulk(v *visit, p bulkPage, options resend.Options) (resend.Run, error) {
	v.outlastCounting()
	if p.Discards {
		return s.Resends.DiscardAll(v.ctx, v.by, p.Selection, options)
	}
	return s.Resends.ResendAll(v.ctx, v.by, p.Selection, options)
}

// outlastCounting keeps the connection for as long as a run of any size may take
// to count, or it would start and its page never come.
func (v *visit) outlastCounting() {
	_ = http.NewResponseController(v.Response()).SetWriteDeadline(time.Now().Add(resend.StartTimeout + time.Minute))
}

// runOptions reads the fields that end every bulk form.
func (v *visit) runOptions() (resend.Options, error) {
	rate, err := v.number("rate")
	return resend.Options{Rate: rate, Note: v.text("note"), IdempotencyKey: v.field("once")}, err
}

func (s *site) previewBulk(v *visit) error { return s.showBulk(v, nil) }

func (s *site) showBulk(v *visit, refused error) error {
	p, err := v.bulkPage()
	if err != nil {
		return err
	}
	if p.Preview, err = s.runBulk(v, p, resend.Options{DryRun: true}); err != nil {
		return err
	}
	if p.Facts, err = s.describeFilter(v, p); err != nil {
		return err
	}
	return s.renderRefusal(v, "bulk", "Confirm", p, refused)
}

// fact is one filter of a bulk action: as the form carries it, and in words.
type fact struct{ Name, Value, Shown string }

func (s *site) describeFilter(v *visit, p bulkPage) (facts []fact, err error) {
	values := p.Selection.Values()
	for _, name := range slices.Sorted(maps.Keys(values)) {
		f := fact{name, values.Get(name), values.Get(name)}
		switch {
		case name == "status":
			f.Shown = strings.ReplaceAll(f.Value, ",", " or ")
		case name == "cause":
			f.Shown = cause.Cause(f.Value).Advise().Title
		case name == "since" || name == "until":
			if t, err := input.Time(name, f.Value); err == nil {
				f.Shown = moment(t)
			}
		case name == "endpoint" && p.Preview.Endpoint != nil:
			endpoint, err := s.Endpoints.Get(v.ctx, v.by.Reach, *p.Preview.Endpoint)
			if err != nil && !notFound(err) {
				return nil, err
			}
			f.Shown = cmp.Or(endpoint.URL, f.Value) // a deleted one has only its id
		}
		facts = append(facts, f)
	}
	return facts, nil
}

func (s *site) startBulk(v *visit) error {
	p, err := v.bulkPage()
	options, badOptions := v.runOptions()
	var run resend.Run
	if err = cmp.Or(err, badOptions); err == nil {
		run, err = s.runBulk(v, p, options)
	}
	if err != nil {
		return s.showBulk(v, err)
	}
	return s.redirect(v, "/runs/"+run.ID.String(), "")
}
