package portal

import (
	"time"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/display"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

// runBanner tells of a run on the page of its endpoint.
type runBanner struct {
	ID               *ids.Run
	Kind             resend.Kind
	RequestedBy      string
	Processed, Total int64
}

func newRunBanner(r resend.Run) runBanner {
	return runBanner{ID: r.ID, Kind: r.Kind, RequestedBy: r.RequestedBy, Processed: r.Processed, Total: r.Total}
}

type runPage struct {
	runBanner
	CreatedAt time.Time
	Rate      *float64
	Endpoint  *ids.Endpoint

	Badge                                        display.Badge
	Finished, Changed, Untouched, Unreached      int64
	Outcomes                                     outcomes
	WaitingSince                                 *time.Time
	MayGoOn, MayCancel, IsPaused, PausedEndpoint bool
	Live                                         string
}

type outcomes struct{ Pending, Delivered, Dead, Withdrawn int64 }

var runTitles = map[resend.Kind]string{resend.KindResend: "Bulk resend", resend.KindRecover: "Recovery", resend.KindDiscard: "Bulk discard"}

func newRunPage(r pages.Run) runPage {
	return runPage{
		runBanner: newRunBanner(r.Run), CreatedAt: r.CreatedAt, Rate: r.Rate, Endpoint: r.Endpoint,
		Badge: r.Badge, Finished: r.Finished, Changed: r.Changed, Untouched: r.Untouched, Unreached: r.Unreached, Outcomes: outcomes(r.Outcomes),
		WaitingSince: r.WaitingSince, MayGoOn: r.MayGoOn, MayCancel: r.MayCancel, IsPaused: r.IsPaused, PausedEndpoint: r.PausedEndpoint, Live: r.Live,
	}
}

func runView(r pages.Run) site.Page {
	return site.Page{Template: "run", Title: runTitles[r.Kind], Data: newRunPage(r)}
}

type runsPage struct {
	Runs  []runPage
	Pager site.Pager
}

func runsView(list pages.RunList) site.Page {
	return site.Page{Template: "runs", Title: "Bulk actions", Data: runsPage{Runs: each(list.Runs, newRunPage), Pager: list.Pager}}
}
