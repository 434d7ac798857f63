package dashboard

import (
	"cmp"
	"net/url"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
	"example.com/postrider/web/story"
)

type suspectsPage struct {
	pages.DeliveryList
	inboxCounts
	Rows []suspectRow
	// Filtered is set if the list may leave suspects out.
	Filtered bool
	// Uncopied is set if some row has no copy that stands in for it.
	Uncopied bool
}

type suspectRow struct {
	history.Delivery
	Version resend.Version
	Copy    story.CopyDelivery
}

// showSuspects shows the list, or its filter with the refusal.
func showSuspects(v *site.Visit, list pages.DeliveryList, refused error) (err error) {
	p := suspectsPage{DeliveryList: list, Filtered: len(list.Filter.Values()) > 1}
	if p.inboxCounts, err = countInbox(v); err != nil {
		return err
	}
	copies, err := v.History.CopiesOf(v.Ctx, v.By.Reach, db.Column(list.Deliveries, func(d history.Delivery) ids.Event { return d.Event }))
	for _, d := range list.Deliveries {
		row := suspectRow{d, resend.VersionOf(d), story.CopyTo(d.Endpoint, story.CopiesOf(d.Event, copies[d.Event]))}
		p.Rows, p.Uncopied = append(p.Rows, row), p.Uncopied || !row.Copy.StandsIn()
	}
	return v.ShowForm(site.Page{Template: "suspects", Title: "Suspect deliveries", Section: "suspects", Data: p}, cmp.Or(err, refused))
}

// checkSuspects passes over a ticked delivery that has changed since it was shown, and then says so.
func checkSuspects(v *site.Visit) error {
	ticked, err := pages.TickedDeliveries(v)
	if err != nil {
		return err
	}
	changed := 0
	for _, id := range ticked {
		_, err := v.Resends.CheckShown(v.Ctx, v.By, id, resend.Version(v.Field("shown-"+id.String())), v.Text("note"))
		if resend.IsChanged(err) {
			changed++
		} else if err != nil {
			return err
		}
	}
	filter := pages.DeliveryFilter(v)
	filter.Suspect = "true"
	back := url.URL{Path: "/deliveries", RawQuery: filter.Values().Encode()}
	switch changed {
	case 0:
		return v.Done(back.String(), pages.Checked)
	case len(ticked):
		return v.Done(back.String(), noneChecked)
	default:
		return v.Done(back.String(), someChecked)
	}
}

// tellCopyState is for a cell of a table.
func tellCopyState(c story.CopyDelivery) string {
	switch c.State {
	case story.CopyDelivered:
		return "Delivered"
	case story.CopyUnderWay:
		return "On its way"
	default:
		return "Not accepted"
	}
}
