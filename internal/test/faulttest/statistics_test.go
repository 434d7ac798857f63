package faulttest

import (
	"context"
	"encoding/json"
	"net/http"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

// checkStatistics wants the counts to be exact, whatever was killed as it counted.
func (r *run) checkStatistics(l ledger) {
	type counts struct{ Published, Delivered, Attempts int }
	want := counts{Published: len(l.acks), Delivered: -len(l.undelivered)}
	for _, a := range l.acks {
		want.Delivered += a.deliveries
	}
	// A receiver cannot tell which of its answers a killed node had stored.
	testkit.Must(r.t, testkit.Connect(r.t, r.postgres.URL("postgres")).QueryRow(r.ctx, `SELECT count(*) FROM postrider.attempts`).Scan(&want.Attempts))

	var report struct{ Total counts }
	testkit.Must(r.t, r.call(r.ctx, patience, func(ctx context.Context, client *rig.Client) error {
		_, body, err := client.Call(ctx, http.MethodGet, "/v1/stats", nil)
		if err != nil {
			return err
		}
		return json.Unmarshal(body, &report)
	}))
	testkit.Equal(r.t, "the statistics", report.Total, want)
}
