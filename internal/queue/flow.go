package queue

import (
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// Flow is what a lane has learnt about its endpoint, and must outlive a job.
// Package policy has the rules that change it. The zero value is a fresh lane.
type Flow struct {
	HeldUntil    time.Time // from Retry-After
	ProbeAt      time.Time // set while the breaker is open
	FailingSince time.Time // the first failure since the last success
	CatchingUp   bool      // waiting retries are to be made due
	Pace
}

// Pace is the part of Flow that is stored as JSON.
type Pace struct {
	Window     float64        `json:"window,omitzero"`
	ShrunkAt   time.Time      `json:"shrunk_at,omitzero"` // the last overload
	LastSlot   time.Time      `json:"last_slot,omitzero"` // the last request, as the rate limit counts it
	Failures   int            `json:"failures,omitzero"`  // those in a row that count toward the breaker
	Failed     []ids.Delivery `json:"failed,omitzero"`    // the first few deliveries among them
	ProbeDelay time.Duration  `json:"probe_delay,omitzero"`
	CaughtUpAt time.Time      `json:"caught_up_at,omitzero"`
	Revision   int64          `json:"revision,omitzero"` // of the row, when the lane last looked
	Refused    []RefusedType  `json:"refused,omitempty"` // the one refused last is at the end
	Recent     Recent         `json:"recent,omitzero"`
	Streak
}

// Streak sums up the failures since the last success.
type Streak struct {
	FailedAt   time.Time     `json:"failed_at,omitzero"`  // the last of them
	FailedFor  time.Duration `json:"failed_for,omitzero"` // how long they have gone on, without the quiet gaps
	Exhausted  bool          `json:"exhausted,omitzero"`  // some delivery's retries ran out
	Rejections int           `json:"rejections,omitzero"` // deliveries that were given up at once
}

// RefusedType is an event type whose last answer was 401, 403, 404 or 405.
type RefusedType struct {
	Type        string    `json:"type"`
	At          time.Time `json:"at"`
	Since       time.Time `json:"since"`                 // when its refusals began
	OthersTaken bool      `json:"others_taken,omitzero"` // other types have been delivered while they went on
}

// FlowChange is a lane's flow, to be saved.
type FlowChange struct {
	Claim
	Resets int64 // as the lane knows it: a later edit's clearing of holds wins
	Flow   Flow
}

// KeepFlow is a FlowChange's Resets that no row has, so that the stored flow stays as it is.
const KeepFlow = -1

// saveFlows adds the saving of flows to the statements of db.CommitOnPath.
func saveFlows(statements *pgx.Batch, changes []FlowChange) {
	if len(changes) == 0 {
		return
	}
	changes = inLockOrder(changes)
	statements.Queue(`
		UPDATE postrider.lanes SET
			held_until = flow.held_until, probe_at = flow.probe_at, failing_since = flow.failing_since,
			catching_up = flow.catching_up, pace = flow.pace
		FROM unnest(`+flowArrays+`) AS flow (`+flowColumns+`)
		WHERE lanes.endpoint_id = ANY (ARRAY[flow.endpoint_id]) AND lanes.job_id = flow.job_id AND lanes.resets = flow.resets`,
		flowArgs(changes))
}

const (
	flowColumns = `endpoint_id, job_id, resets, held_until, probe_at, failing_since, catching_up, pace`
	flowArrays  = `@endpoint::uuid[], @job::bigint[], @resets::bigint[], @held_until::timestamptz[], @probe_at::timestamptz[],
		@failing_since::timestamptz[], @catching_up::boolean[], @pace::jsonb[]`
)

func flowArgs(changes []FlowChange) args {
	return args{
		"endpoint":      column(changes, func(c FlowChange) ids.Endpoint { return c.Endpoint }),
		"job":           column(changes, func(c FlowChange) int64 { return c.Job }),
		"resets":        column(changes, func(c FlowChange) int64 { return c.Resets }),
		"held_until":    column(changes, func(c FlowChange) pgtype.Timestamptz { return db.NullTime(c.Flow.HeldUntil) }),
		"probe_at":      column(changes, func(c FlowChange) pgtype.Timestamptz { return db.NullTime(c.Flow.ProbeAt) }),
		"failing_since": column(changes, func(c FlowChange) pgtype.Timestamptz { return db.NullTime(c.Flow.FailingSince) }),
		"catching_up":   column(changes, func(c FlowChange) bool { return c.Flow.CatchingUp }),
		"pace":          column(changes, func(c FlowChange) Pace { return c.Flow.Pace }),
	}
}
