package dashboard

import (
	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/display"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

const shownTroubles = 20

type overviewPage struct {
	Backlog history.Backlog
	Inbox   history.Inbox
	inboxCounts
	Troubled []pages.DiagnosedEndpoint
	More     bool
	Runs     []resend.Run
	Chart    display.Chart
	Range    chartRange
	Ranges   []chartRange
}

func showOverview(v *site.Visit) (err error) {
	p, reach := overviewPage{Ranges: chartRanges}, v.By.Reach
	if p.Backlog, err = v.History.Backlog(v.Ctx, reach); err != nil {
		return err
	}
	if p.Inbox, err = v.History.Inbox(v.Ctx, reach, "", ids.Endpoint{}, 1); err != nil {
		return err
	}
	if p.inboxCounts, err = countInbox(v); err != nil {
		return err
	}
	if p.Runs, err = pages.RunsUnderWay(v, ""); err != nil {
		return err
	}
	troubled, err := v.Endpoints.Troubled(v.Ctx, reach, shownTroubles+1)
	if err != nil {
		return err
	}
	p.More = len(troubled) > shownTroubles
	if p.Troubled, err = pages.Diagnose(v, troubled[:min(len(troubled), shownTroubles)]...); err != nil {
		return err
	}

	shown := chartRanges[0]
	for _, r := range chartRanges {
		if r.Key == v.Field("range") {
			shown = r
		}
	}
	activity, err := v.History.Activity(v.Ctx, shown.step, shown.steps)
	if err != nil {
		return err
	}
	p.Range, p.Chart = shown, newChart(shown, activity, v.Zone())
	return v.Show(site.Page{Template: "overview", Title: "Overview", Data: p})
}
