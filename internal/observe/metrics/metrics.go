// Package metrics is what Prometheus scrapes. No label names a tenant or an
// endpoint, so the number of series does not grow with the business.
package metrics

import (
	"errors"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/problem"
)

// Metrics is one node's counters, and the gauges of the database that it shares.
type Metrics struct {
	handler                                http.Handler
	accepted, duplicate, deferred, refused prometheus.Counter
	attempts                               *prometheus.CounterVec
	retries, conflicts, suspects           prometheus.Counter
	attemptTime, firstAttempt              prometheus.Histogram
}

// New registers every metric.
func New(pool *pgxpool.Pool, version string) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), newGauges(pool))
	add := promauto.With(prometheus.WrapRegistererWithPrefix("postrider_", registry))
	counter := func(name, help string) prometheus.Counter {
		return add.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	histogram := func(name, help string, longer ...float64) prometheus.Histogram {
		buckets := append([]float64{.005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 15, 60}, longer...)
		return add.NewHistogram(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets})
	}
	add.NewGauge(prometheus.GaugeOpts{Name: "build_info", Help: "1, with the node's version.", ConstLabels: prometheus.Labels{"version": version}}).Set(1)
	publishes := add.NewCounterVec(prometheus.CounterOpts{
		Name: "publishes_total", Help: "Events by result: accepted, duplicate, deferred (429 or 503) or refused.",
	}, []string{"result"})

	m := &Metrics{
		handler:   promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		accepted:  publishes.WithLabelValues("accepted"),
		duplicate: publishes.WithLabelValues("duplicate"),
		deferred:  publishes.WithLabelValues("deferred"),
		refused:   publishes.WithLabelValues("refused"),
		attempts: add.NewCounterVec(prometheus.CounterOpts{
			Name: "attempts_total", Help: "Attempts by verdict (delivered, retry, dead, interrupted) and by the cause of failure.",
		}, []string{"verdict", "cause"}),
		retries:      counter("retries_total", "Attempts after the first of their retry budget."),
		conflicts:    counter("conflicts_total", "Attempts answered 409 and taken as delivered."),
		suspects:     counter("suspects_total", "Those 409s that no earlier attempt explains."),
		attemptTime:  histogram("attempt_duration_seconds", "The time of an attempt's whole exchange."),
		firstAttempt: histogram("first_attempt_delay_seconds", "The time from publishing to a delivery's first attempt.", 300, 3600),
	}
	m.attempts.WithLabelValues("delivered", "none")
	return m
}

// ServeHTTP answers a scrape.
func (m *Metrics) ServeHTTP(w http.ResponseWriter, r *http.Request) { m.handler.ServeHTTP(w, r) }

// Published counts one event, by the answer that its producer gets.
func (m *Metrics) Published(duplicate bool, err error) {
	switch refusal, _ := errors.AsType[*problem.Error](err); {
	case err == nil && duplicate:
		m.duplicate.Inc()
	case err == nil:
		m.accepted.Inc()
	case refusal != nil && refusal.Status < http.StatusTooManyRequests:
		m.refused.Inc()
	default:
		m.deferred.Inc()
	}
}

// Attempt is a stored attempt.
type Attempt struct {
	Verdict                  string
	Cause                    cause.Cause
	Duration                 time.Duration
	SincePublish             time.Duration
	First                    bool // of an event as it was published, so not a resend's
	Retry, Conflict, Suspect bool
}

// Attempted counts one attempt.
func (m *Metrics) Attempted(a Attempt) {
	if a.Cause == "" {
		a.Cause = "none"
	}
	m.attempts.WithLabelValues(a.Verdict, string(a.Cause)).Inc()
	m.attemptTime.Observe(a.Duration.Seconds())
	if a.First {
		m.firstAttempt.Observe(max(0, a.SincePublish.Seconds()))
	}
	if a.Retry {
		m.retries.Inc()
	}
	if a.Conflict {
		m.conflicts.Inc()
		if a.Suspect {
			m.suspects.Inc()
		}
	}
}
