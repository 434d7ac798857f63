package story

import (
	"time"

	"example.com/postrider/internal/endpoints"
)

// Obstacle is what keeps webhooks from an endpoint.
type Obstacle int

// The obstacles. An endpoint that has several is given the first.
const (
	NoObstacle      Obstacle = iota
	DisabledByHand           // staff switched it off
	DisabledAsGone           // it answered 410
	DisabledFailing          // it had failed for five days
	Paused
	SendingPaused // by a pause of all its types, which is the sender's doing
	AskedToWait
	NotPulled // deliveries wait, and its subscriber does not come for them
	Probing   // its breaker is open, so one webhook at a time is tried
	Failing
)

// Health is how an endpoint is doing.
type Health struct {
	Obstacle Obstacle
	// Until is when a hold ends, or the next probe is due.
	Until time.Time
	// FailingSince and FilterFailingSince are nil unless that is so at Now.
	FailingSince, FilterFailingSince *time.Time
	// Recent is nil unless some of its latest attempts failed.
	Recent *endpoints.RecentFailures
	// Held is set if a dead letter holds deliveries back, whatever the obstacle.
	Held bool
	Now  time.Time
}

// HealthOf tells how an endpoint is doing.
func HealthOf(e endpoints.Endpoint, now time.Time) Health {
	health := Health{FailingSince: e.Health.DownSince(), FilterFailingSince: e.Health.FilterFailingSince, Recent: e.Health.RecentFailures, Now: now}
	health.Held = e.Health.HeldBehind != nil
	switch {
	case e.State == endpoints.Disabled:
		// A disabled endpoint is sent nothing, whatever its filter does.
		health.Obstacle, health.FilterFailingSince = whyDisabled[*e.Health.DisabledReason], nil
	case e.State == endpoints.Paused:
		health.Obstacle = Paused
	case e.Health.SendingPaused:
		health.Obstacle = SendingPaused
	case e.Health.HeldUntil != nil:
		health.Obstacle, health.Until = AskedToWait, *e.Health.HeldUntil
	case e.Health.NotPulled:
		health.Obstacle = NotPulled
	case e.Health.NextProbeAt != nil:
		health.Obstacle, health.Until = Probing, *e.Health.NextProbeAt
	case health.FailingSince != nil:
		health.Obstacle = Failing
	}
	return health
}

var whyDisabled = map[string]Obstacle{
	endpoints.DisabledByHand:  DisabledByHand,
	endpoints.DisabledGone:    DisabledAsGone,
	endpoints.DisabledFailing: DisabledFailing,
}
