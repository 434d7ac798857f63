package pages

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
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
	// NamesRecalled is set if the selection asks for recalled deliveries as such. An admin's resend then overrides the recall.
	NamesRecalled bool
	Back          string // the list that led here, with its filter, if one did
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
	if err == nil {
		err = StartRun(v, bulk.starter(v))
	}
	if err != nil {
		return f.show(v, err)
	}
	return nil
}

// Shown is the form's note of what it counted.
func (b Bulk) Shown() string { return ShownOf(b.Preview) }

func (f BulkForm) show(v *site.Visit, refused error) error {
	bulk, err := f.read(v)
	if err != nil {
		return err
	}
	if bulk.Preview, err = CountRun(v, bulk.starter(v)); err != nil {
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
	if bulk.NamesRecalled, err = bulk.namesRecalled(v); err != nil {
		return err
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

func (b Bulk) starter(v *site.Visit) Starter {
	start := v.Resends.ResendAll
	if b.Discards {
		start = v.Resends.DiscardAll
	}
	return func(options resend.Options) (resend.Run, error) {
		b.Selection.KeepsRecalls = options.Shown != nil && v.Field("overrides_recall") == ""
		return start(v.Ctx, v.By, b.Selection, options)
	}
}

func (b Bulk) namesRecalled(v *site.Visit) (bool, error) {
	var id ids.Run
	if id.UnmarshalText([]byte(b.Selection.Run)) == nil {
		if run, err := v.Resends.Run(v.Ctx, v.By.Reach, id); run.Kind == resend.KindRecall || err != nil && !site.IsNotFound(err) {
			return true, err
		}
	}
	return b.Selection.Recall != "" || strings.Contains(strings.ToLower(b.Selection.Reason), "recalled") ||
		slices.ContainsFunc(b.Rows, func(d history.Delivery) bool { return d.Recalled }), nil
}

func (b Bulk) criteria(v *site.Visit) (criteria []Criterion, err error) {
	values := b.Selection.Values()
	for _, name := range slices.Sorted(maps.Keys(values)) {
		c := Criterion{name, values.Get(name), ShowCriterion(name, values.Get(name))}
		if name == "endpoint" && b.Preview.Endpoint != nil {
			endpoint, err := v.Endpoints.Get(v.Ctx, v.By.Reach, *b.Preview.Endpoint)
			if err != nil && !site.IsNotFound(err) {
				return nil, err
			}
			c.Shown = cmp.Or(endpoint.URL, c.Value) // A deleted one has only its id, and so has a pull endpoint.
		}
		criteria = append(criteria, c)
	}
	return criteria, nil
}

// ShowCriterion puts a filter's value into words.
func ShowCriterion(name, value string) string {
	switch name {
	case "status":
		return strings.ReplaceAll(value, ",", " or ")
	case "cause":
		return cause.Cause(value).Advise().Title
	case "since", "until":
		if t, err := input.Time(name, value); err == nil {
			return display.Moment(t)
		}
	}
	return value
}
