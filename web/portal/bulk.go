package portal

import (
	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

type bulkPage struct {
	Action, Rate, Shown string
	Ticked              []ids.Delivery
	Rows                []deliveryRow
	Back                string
	Criteria            []criterion
	Total               int64
	Matched             matched
}

type criterion struct{ Name, Value, Shown string }

// matched leaves out the events that an endpoint never had a delivery of, which are not a customer's to know of.
type matched struct{ Pending, Delivered, Dead, Discarded, Skipped, Unsendable int64 }

func newMatched(m resend.Matched) matched {
	return matched{Pending: m.Pending, Delivered: m.Delivered, Dead: m.Dead, Discarded: m.Discarded, Skipped: m.Skipped, Unsendable: m.Unsendable}
}

func bulkView(b pages.Bulk) site.Page {
	return site.Page{Template: "bulk", Title: "Confirm", Data: bulkPage{
		Action: b.Action, Rate: b.Rate, Shown: b.Shown(), Ticked: b.Selection.IDs,
		Rows: each(b.Rows, newDeliveryRow), Back: b.Back,
		Criteria: each(b.Criteria, func(c pages.Criterion) criterion { return criterion(c) }),
		Total:    b.Preview.Total, Matched: newMatched(b.Preview.Matched),
	}}
}
