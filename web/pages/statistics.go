package pages

import (
	"cmp"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/stats"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/web/display"
	"example.com/postrider/web/site"
)

// Statistics is a report, and the query that asked for it.
type Statistics struct {
	Query stats.Query
	stats.Report
	URL   string // of the endpoint, if it is about one that still exists
	Chart display.Chart
	// Spans lead to the usual reports, Download to this one as CSV, and AllEndpoints to its tenant's. Each is a URL's query.
	Spans                  []StatisticsSpan
	Download, AllEndpoints template.URL
	// TooLong is set if only the totals are shown.
	TooLong bool
	zone    display.Zone
	// Incomplete is set if the span reaches back to before counting began.
	Incomplete bool
}

// mostRows is the hours of the longest month. A year of them would be a page of megabytes, with bars too thin to see.
const mostRows = 31 * 24

// StatisticsSpan is one of the usual reports.
type StatisticsSpan struct {
	Name    string
	Query   template.URL
	Current bool
}

// when names a row's hour in the reader's zone, or its day, which is one of UTC.
func (s Statistics) when(start time.Time) string {
	if s.Interval == "day" {
		return start.Format("2 Jan 2006")
	}
	return s.zone.Format(start, "2 Jan 2006, 15:04")
}

// StatisticsRow is a line of the table.
type StatisticsRow struct {
	When string
	stats.Counts
}

// Busy is the rows in which anything happened, newest first.
func (s Statistics) Busy() (rows []StatisticsRow) {
	for _, r := range slices.Backward(s.Data) {
		if r.Published+r.Attempts+r.Dead > 0 {
			rows = append(rows, StatisticsRow{s.when(r.Start), r.Counts})
		}
	}
	return rows
}

// ShowStatistics is the page of the report that the query asks for, or with format=csv its file.
func ShowStatistics(view View[Statistics]) site.Handler {
	return func(v *site.Visit) (err error) {
		s := Statistics{Query: stats.Query{
			Tenant: v.Field("tenant"), Endpoint: v.Field("endpoint"), Interval: v.Field("interval"), Since: v.Field("first"),
		}}
		// The form names the last day, and the report ends after it.
		last, err := input.Time("the last day", v.Field("last"))
		query := s.Query
		if s.Query.Until = v.Field("last"); !last.IsZero() {
			query.Until = last.AddDate(0, 0, 1).Format(time.RFC3339)
		}
		if err == nil {
			s.Report, err = v.Stats.Report(v.Ctx, v.By.Reach, query)
		}
		if err == nil && strings.TrimSpace(query.Tenant) != "" { // Zeros would pass for the counts of a misspelt tenant.
			_, err = v.Tenants.Get(v.Ctx, v.By.Reach, query.Tenant)
		}
		if err != nil {
			return v.ShowForm(view(s), err)
		}
		if v.Field("format") == "csv" {
			v.Response().Header().Set("Content-Disposition", `attachment; filename="statistics.csv"`)
			return v.Blob(http.StatusOK, "text/csv; charset=utf-8", s.CSV())
		}
		if id := new(ids.Endpoint); id.UnmarshalText([]byte(query.Endpoint)) == nil {
			endpoint, err := v.Endpoints.Get(v.Ctx, v.By.Reach, *id)
			if err != nil && !site.IsNotFound(err) {
				return err
			}
			if err == nil {
				s.URL, s.Query.Tenant = display.Address(endpoint.URL, endpoint.ID), cmp.Or(s.Query.Tenant, endpoint.Tenant)
			}
		}
		s.Incomplete = len(s.Data) == 0 || !s.Data[0].Start.After(s.CountedSince)
		if s.TooLong = len(s.Data) > mostRows; s.TooLong {
			s.Data = nil
		}
		s.zone = v.Zone()
		s.draw()
		s.link(time.Now().UTC())
		return v.Show(view(s))
	}
}

func (s *Statistics) draw() {
	if len(s.Data) == 0 {
		return
	}
	tick := func(row stats.Row) string {
		if s.Interval == "day" {
			return row.Start.Format("2 Jan")
		}
		return s.zone.Format(row.Start, "2 Jan 15:04")
	}
	activity := db.Column(s.Data, func(r stats.Row) display.Activity {
		return display.Activity{From: r.Start, Delivered: r.Delivered, Retried: r.FailedAttempts, Dead: r.Dead}
	})
	// A young installation has few rows, which would each be drawn as wide as a wall. The time before it fills the chart.
	const fewestBars = 24
	ticks := slices.Compact([]string{tick(s.Data[0]), tick(s.Data[len(s.Data)/2]), tick(s.Data[len(s.Data)-1])})
	if s.Incomplete && len(activity) < fewestBars {
		activity, ticks = append(make([]display.Activity, fewestBars-len(activity)), activity...), []string{"", ticks[len(ticks)-1]}
	}
	s.Chart = display.NewChart(activity, "failed attempts", "given up", s.when, ticks)
}

func (s *Statistics) link(now time.Time) {
	queryOf := func(interval, first, last string) string {
		values := url.Values{"tenant": {s.Query.Tenant}, "endpoint": {s.Query.Endpoint}, "interval": {interval}, "first": {first}, "last": {last}}
		maps.DeleteFunc(values, func(_ string, value []string) bool { return value[0] == "" })
		return values.Encode()
	}
	current, month := queryOf(s.Interval, s.Query.Since, s.Query.Until), now.AddDate(0, 0, 1-now.Day())
	s.Download = template.URL(current + "&format=csv")
	all, _ := url.ParseQuery(current) // It has just been encoded.
	all.Del("endpoint")
	s.AllEndpoints = template.URL(all.Encode())
	for _, span := range [][2]string{
		{"24 hours", queryOf("hour", "", "")},
		{"30 days", queryOf("day", "", "")},
		{"Last month", queryOf("day", month.AddDate(0, -1, 0).Format(time.DateOnly), month.AddDate(0, 0, -1).Format(time.DateOnly))},
		{"Year", queryOf("day", now.AddDate(-1, 0, 1).Format(time.DateOnly), "")},
	} {
		s.Spans = append(s.Spans, StatisticsSpan{span[0], template.URL(span[1]), span[1] == current})
	}
}
