package web

import (
	"time"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
)

const shownTroubles = 20

type overviewPage struct {
	Backlog history.Backlog
	Inbox   history.Inbox
	inboxCounts
	Troubled []troubledEndpoint
	More     bool
	Runs     []resend.Run
	Chart    chart
	Ranges   []chartRange
}

type troubledEndpoint struct {
	endpoints.Endpoint
	Cause *cause.Advice
}

type chartRange struct {
	Key, Name string
	step      time.Duration
	steps     int
}

var chartRanges = []chartRange{
	{"1h", "Hour", time.Minute, 60},
	{"24h", "Day", 30 * time.Minute, 48},
	{"7d", "Week", 3 * time.Hour, 56},
}

func (s *site) overview(v *visit) (err error) {
	p, reach := overviewPage{Ranges: chartRanges}, v.by.Reach
	if p.Backlog, err = s.History.Backlog(v.ctx, reach); err != nil {
		return err
	}
	if p.Inbox, err = s.History.Inbox(v.ctx, reach, "", ids.Endpoint{}, 1); err != nil {
		return err
	}
	if p.inboxCounts, err = s.countInbox(v); err != nil {
		return err
	}
	if p.Runs, err = s.Resends.Running(v.ctx, reach); err != nil {
		return err
	}
	troubled, err := s.Endpoints.Troubled(v.ctx, reach, shownTroubles+1)
	if err != nil {
		return err
	}
	p.More = len(troubled) > shownTroubles
	if p.Troubled, err = s.withCauses(v, troubled[:min(len(troubled), shownTroubles)]...); err != nil {
		return err
	}

	shown := chartRanges[0]
	for _, r := range chartRanges {
		if r.Key == v.field("range") {
			shown = r
		}
	}
	activity, err := s.History.Activity(v.ctx, shown.step, shown.steps)
	if err != nil {
		return err
	}
	p.Chart = newChart(shown, activity)
	return s.render(v, "overview", "Overview", p)
}

func (s *site) withCauses(v *visit, list ...endpoints.Endpoint) ([]troubledEndpoint, error) {
	causes, err := s.History.MainCauses(v.ctx, v.by.Reach, db.Column(list, func(e endpoints.Endpoint) ids.Endpoint { return e.ID })...)
	troubled := make([]troubledEndpoint, len(list))
	for i, endpoint := range list {
		troubled[i].Endpoint = endpoint
		if main, ok := causes[endpoint.ID]; ok && (endpoint.Health.FailingSince != nil || endpoint.State == endpoints.Disabled) {
			troubled[i].Cause = s.advise(main)
		}
	}
	return troubled, err
}
