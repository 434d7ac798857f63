package dashboard

import (
	"time"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/web/display"
)

// chartRange is a span of time that the chart can show.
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

func newChart(shown chartRange, activity []history.Activity, zone display.Zone) display.Chart {
	layout := "15:04"
	if shown.step > time.Hour {
		layout = "2 Jan 15:04"
	}
	ticks := []string{zone.Format(activity[0].From, layout), zone.Format(activity[len(activity)/2].From, layout), "now"}
	bars := db.Column(activity, func(a history.Activity) display.Activity { return display.Activity(a) })
	return display.NewChart(bars, "retried", "dead", display.Moment, ticks)
}
