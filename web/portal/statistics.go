package portal

import (
	"html/template"
	"time"

	"example.com/postrider/web/display"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

func statisticsRoutes() []site.Route {
	return []site.Route{site.Get("/statistics", byLink, pages.ShowStatistics(statisticsView))}
}

type statisticsPage struct {
	Query                  statisticsQuery
	Interval, URL          string
	Total                  counts
	Busy                   []statisticsRow
	Chart                  display.Chart
	Spans                  []statisticsSpan
	Download, AllEndpoints template.URL
	Incomplete, TooLong    bool
	CountedSince           time.Time
}

type statisticsQuery struct{ Endpoint, Since, Until string }

type counts struct {
	Published, Delivered, Dead, Attempts, FailedAttempts int64
	AnswerP50, AnswerP95, AnswerP99                      *int64
}

type statisticsRow struct {
	When string
	counts
}

type statisticsSpan struct {
	Name    string
	Query   template.URL
	Current bool
}

func statisticsView(s pages.Statistics) site.Page {
	return site.Page{Template: "statistics", Title: "Statistics", Data: statisticsPage{
		Query: statisticsQuery{s.Query.Endpoint, s.Query.Since, s.Query.Until}, Interval: s.Interval, URL: s.URL,
		Total: counts(s.Total), Chart: s.Chart, Download: s.Download, AllEndpoints: s.AllEndpoints,
		Incomplete: s.Incomplete, TooLong: s.TooLong, CountedSince: s.CountedSince,
		Busy:  each(s.Busy(), func(r pages.StatisticsRow) statisticsRow { return statisticsRow{r.When, counts(r.Counts)} }),
		Spans: each(s.Spans, func(span pages.StatisticsSpan) statisticsSpan { return statisticsSpan(span) }),
	}}
}
