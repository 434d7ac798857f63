package portal

import (
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

type recoveryPage struct {
	ID               ids.Endpoint
	State            endpoints.State
	URL, Since, Rate string
	Test             *deliveryCard
	Matched          matched
	Runs             []runBanner
	Shown            string
	HasWork          bool
	Owed             int64
}

func recoveryView(r pages.Recovery) site.Page {
	p := recoveryPage{ID: r.ID, State: r.State, URL: r.URL, Since: r.Since, Rate: r.Rate, Matched: newMatched(r.Preview.Matched), Owed: r.Owed}
	p.Runs, p.Shown, p.HasWork = each(r.Runs, newRunBanner), r.Shown(), r.HasWork()
	if r.Test != nil {
		p.Test = new(newDeliveryCard(*r.Test))
	}
	return site.Page{Template: "recover", Title: "Recover an endpoint", Data: p}
}
