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

// listDeliveries shows a list of suspects as a tab of the inbox, and any other as a plain list.
func listDeliveries(v *site.Visit) error {
	request, err := v.PageRequest()
	if err != nil {
		return err
	}
	list, err := pages.LoadDeliveries(v, request)
	if list.Filter.WantsSuspects() {
		return showSuspects(v, list, err)
	}
	return v.ShowForm(site.Page{Template: "deliveries", Title: "Deliveries", Data: deliveriesPage{list, cause.Cause(list.Filter.Cause)}}, err)
}

func exportDeliveries(v *site.Visit) error {
	export, err := v.History.Export(v.Ctx, v.By.Reach, pages.DeliveryFilter(v), v.Field("format"))
	if err == nil {
		export.ForSpreadsheets().ServeHTTP(v.Response(), v.Request())
	}
	return err
}
