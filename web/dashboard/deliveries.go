package dashboard

import (
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

type deliveriesPage struct {
	pages.DeliveryList
	Cause cause.Cause // the one that the list is filtered by
}

type suspectsPage struct {
	pages.DeliveryList
	inboxCounts
}

// listDeliveries shows a list of suspects as a tab of the inbox, and any other as a plain list.
func listDeliveries(v *site.Visit) error {
	request, err := v.PageRequest()
	if err != nil {
		return err
	}
	list, err := pages.LoadDeliveries(v, request)
	if err != nil || !list.Filter.WantsSuspects() {
		return v.ShowForm(site.Page{Template: "deliveries", Title: "Deliveries", Data: deliveriesPage{list, cause.Cause(list.Filter.Cause)}}, err)
	}
	counts, err := countInbox(v)
	return v.ShowForm(site.Page{Template: "suspects", Title: "Suspect deliveries", Section: "suspects", Data: suspectsPage{list, counts}}, err)
}

func exportDeliveries(v *site.Visit) error {
	export, err := v.History.Export(v.Ctx, v.By.Reach, pages.DeliveryFilter(v), v.Field("format"))
	if err == nil {
		export.ForSpreadsheets().ServeHTTP(v.Response(), v.Request())
	}
	return err
}

func checkSuspects(v *site.Visit) error {
	ticked, err := pages.TickedDeliveries(v)
	if err != nil {
		return err
	}
	for _, id := range ticked {
		if _, err := v.Resends.Check(v.Ctx, v.By, id, v.Text("note")); err != nil {
			return err
		}
	}
	return v.Done("/deliveries?suspect=true", pages.Checked)
}
