package pages

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/web/display"
	"example.com/postrider/web/site"
)

// Bulk is a bulk resend or discard that waits to be confirmed.
type Bulk struct {
	Action     string // the button that led here
	Discards   bool
	Selection  resend.Selection
	Criteria   []Criterion
	Preview    resend.Run
	Rate, Note string
	Rows       []history.Delivery // those that were ticked
	Back       string             // the list that led here, with its filter, if one did
}

// Criterion is one filter of a bulk action: as the form carries it, and as it is shown.
type Criterion struct{ Name, Value, Shown string }

// BulkForm counts what a bulk action would touch, and starts it once confirmed.
type BulkForm struct {
	View   View[Bulk]
	Permit Permit
}

// Preview shows the count.
func (f BulkForm) Preview(v *site.Visit) error { return f.show(v, nil) }

// Start begins the run, and leads to its page.
func (f BulkForm) Start(v *site.Visit) error {
	bulk, err := f.read(v)
	options, badOptions := runOptions(v)
	options.Shown = readShown(v)
	var run resend.Run
	if err = cmp.Or(err, badOptions); err == nil {
		run, err = bulk.run(v, options)
	}
	if err != nil {
		return f.show(v, err)
	}
	return showStarted(v, run, options.Shown)
}

// Shown is the form's note of what it counted and when, so that confirming it takes no more than that.
func (b Bulk) Shown() string {
	return fmt.Sprintf("%d@%d", b.Preview.Total, b.Preview.CreatedAt.UnixMicro())
}

func readShown(v *site.Visit) *resend.Shown {
	var total, at int64
	if _, err := fmt.Sscanf(v.Field("shown"), "%d@%d", &total, &at); err != nil {
		return nil
	}
	return &resend.Shown{Total: total, At: time.UnixMicro(at)}
}

func (f BulkForm) show(v *site.Visit, refused error) error {
	bulk, err := f.read(v)
	if err != nil {
		return err
	}
	if bulk.Preview, err = bulk.run(v, resend.Options{DryRun: true}); err != nil {
		return err
	}
	if bulk.Criteria, err = bulk.criteria(v); err != nil {
		return err
	}
	if ticked := bulk.Selection.IDs; len(ticked) > 0 {
		if bulk.Rows, err = v.History.DeliveriesByID(v.Ctx, v.By.Reach, ticked); err != nil {
			return err
		}
	}
	if back := v.Back(v.CameFrom("")); strings.HasPrefix(back, "/deliveries") || strings.HasPrefix(back, "/inbox") {
		bulk.Back = back
	}
	return v.ShowForm(f.View(bulk), refused)
}

func (f BulkForm) read(v *site.Visit) (bulk Bulk, err error) {
	if bulk.Action, err = input.Choice("action", v.Field("action"), "resend", "discard", "resend-selected", "discard-selected"); err != nil {
		return bulk, err
	}
	action, onlyTicked := strings.CutSuffix(bulk.Action, "-selected")
	if err := f.Permit(Action(action)); err != nil {
		return bulk, err
	}
	bulk.Discards, bulk.Rate, bulk.Note = Action(action) == Discard, v.Field("rate"), v.Text("note")
	if onlyTicked {
		bulk.Selection.IDs, err = TickedDeliveries(v)
	} else {
		bulk.Selection.DeliveryFilter = DeliveryFilter(v)
	}
	return bulk, err
}

func (b Bulk) run(v *site.Visit, options resend.Options) (resend.Run, error) {
	extendWriteDeadline(v)
	if b.Discards {
		return v.Resends.DiscardAll(v.Ctx, v.By, b.Selection, options)
	}
	return v.Resends.ResendAll(v.Ctx, v.By, b.Selection, options)
}

func (b Bulk) criteria(v *site.Visit) (criteria []Criterion, err error) {
	values := b.Selection.Values()
	for _, name := range slices.Sorted(maps.Keys(values)) {
		c := Criterion{name, values.Get(name), values.Get(name)}
		switch {
		case name == "status":
			c.Shown = strings.ReplaceAll(c.Value, ",", " or ")
		case name == "cause":
			c.Shown = cause.Cause(c.Value).Advise().Title
		case name == "since" || name == "until":
			if t, err := input.Time(name, c.Value); err == nil {
				c.Shown = display.Moment(t)
			}
		case name == "endpoint" && b.Preview.Endpoint != nil:
			endpoint, err := v.Endpoints.Get(v.Ctx, v.By.Reach, *b.Preview.Endpoint)
			if err != nil && !site.IsNotFound(err) {
				return nil, err
			}
			c.Shown = cmp.Or(endpoint.URL, c.Value) // A deleted one has only its id.
		}
		criteria = append(criteria, c)
	}
	return criteria, nil
}
