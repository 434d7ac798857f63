package display

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/web/story"
)

// Badge is a status in a word. Its tone gives it a colour and a symbol.
type Badge struct{ Label, Tone string }

// The tones are classes in the style sheet.
const (
	good    = "good"
	waiting = "waiting"
	warning = "warning"
	bad     = "bad"
	quiet   = "quiet"
)

// behindAfter is how long an endpoint's oldest delivery may wait before the endpoint counts as behind.
const behindAfter = duration.Duration(time.Minute)

// removed stands for deliveries that retention has removed.
var removed = Badge{"No longer kept", quiet}

// Recalled is for an event that was taken back, and for the deliveries that this stopped.
var Recalled = Badge{"Recalled", quiet}

// waits have the badges of pending deliveries that cannot go, unless they only wait their turn.
var waits = map[history.WaitingFor]Badge{
	history.ForDiscard:    {"Being discarded", quiet},
	history.ForDeliverAt:  {"Scheduled", waiting},
	history.ForPause:      {"Paused", quiet},
	history.ForDeadLetter: {"Held", warning},
}

// ByUrgency sorts first the badges that need a person most.
func ByUrgency(a, b Badge) int {
	order := []string{bad, warning, waiting, quiet, good}
	return slices.Index(order, a.Tone) - slices.Index(order, b.Tone)
}

// DeliveryBadge says where a delivery stands.
func DeliveryBadge(d history.Delivery) Badge {
	switch {
	case d.Suspect:
		return Badge{"Suspect", warning}
	case d.Status == history.Delivered:
		return Badge{"Delivered", good}
	case story.IsRecalled(d):
		return Recalled
	case story.IsExpired(d, time.Now()):
		return Badge{"Expired", quiet}
	case d.WaitingFor != nil && *d.WaitingFor != history.ForEarlierDelivery:
		return waits[*d.WaitingFor]
	case d.Status == history.Pending && d.BudgetAttempts > 0:
		return Badge{"Retrying", waiting}
	case d.Status == history.Pending:
		return Badge{"Pending", waiting}
	case story.IsFailedTest(d):
		return Badge{"Test failed", bad}
	case d.Status == history.Dead:
		return Badge{"Dead", bad}
	case d.Status == history.Skipped:
		return Badge{"Skipped", warning}
	default:
		return Badge{"Discarded", quiet}
	}
}

// DeliveryWait says in a few words, to stand under its badge, what a delivery waits for. It is empty for most.
func DeliveryWait(d history.Delivery) string {
	switch {
	case d.WaitingFor == nil || story.IsExpired(d, time.Now()):
		return ""
	case *d.WaitingFor == history.ForDeliverAt:
		return "for " + Moment(*d.DeliverAt)
	case *d.WaitingFor == history.ForDeadLetter:
		return "behind a dead letter"
	case *d.WaitingFor == history.ForEarlierDelivery:
		return "behind an earlier one"
	default:
		return ""
	}
}

// EventBadges gives each badge of an event's deliveries once, or says why it has none.
func EventBadges(event history.Event, deliveries []history.Delivery) (badges []Badge) {
	for _, d := range deliveries {
		if badge := DeliveryBadge(d); !slices.Contains(badges, badge) {
			badges = append(badges, badge)
		}
	}
	switch {
	case badges != nil:
		return badges
	case event.DeliveryCount > 0:
		return []Badge{removed}
	default:
		return []Badge{{"Not sent", quiet}}
	}
}

// PassedOverBadge says why an endpoint has no delivery of an event.
func PassedOverBadge(passed history.PassedOver) Badge {
	switch passed.Reason {
	case history.Expired:
		return removed
	case history.Abandoned:
		return Badge{"Endpoint disabled", warning}
	case history.FilterFailed:
		return Badge{"Filter failed", warning}
	default:
		return Badge{"Passed over", quiet}
	}
}

// AttemptBadge says what came of an attempt.
func AttemptBadge(a history.Attempt) Badge {
	switch {
	case a.Cause != nil:
		return Badge{a.Cause.Advise().Title, bad}
	case a.StatusCode != nil:
		return Badge{strings.TrimSpace(fmt.Sprint(*a.StatusCode, " ", http.StatusText(*a.StatusCode))), good}
	default:
		return Badge{"Accepted", good}
	}
}

// EndpointBadge says how an endpoint is doing.
func EndpointBadge(e endpoints.Endpoint) Badge {
	switch {
	case e.State == endpoints.Disabled:
		return Badge{"Disabled", bad}
	case e.State == endpoints.Paused:
		return Badge{"Paused", quiet}
	case e.Health.HeldBehind != nil:
		return Badge{"Held by a dead letter", bad}
	case e.Health.HeldUntil != nil:
		return Badge{"Asked to wait", warning}
	case e.Health.NotPulled:
		return Badge{"Not pulled", warning}
	case e.Health.Rating == queue.Failing:
		return Badge{"Failing", bad}
	case e.Health.FilterFailingSince != nil:
		return Badge{"Filter failing", bad}
	case e.Health.Rating == queue.Unreliable:
		return Badge{"Unreliable", warning}
	case e.Health.SendingPaused:
		return Badge{"Sending paused", quiet}
	case e.Health.OldestWait != nil && *e.Health.OldestWait > behindAfter:
		return Badge{"Behind", waiting}
	case e.Health.CertificateExpiresAt != nil && e.Health.CertificateExpiresAt.Before(time.Now()):
		return Badge{"Certificate expired", bad}
	case e.Health.CertificateExpiresSoon(time.Now()):
		return Badge{"Certificate expiring", warning}
	default:
		return Badge{"Healthy", good}
	}
}

// RunBadge says how far a bulk run has got.
func RunBadge(run resend.Run) Badge {
	switch {
	case run.State == resend.Running:
		return Badge{"Running", waiting}
	case run.State == resend.Cancelled:
		return Badge{"Cancelled", quiet}
	case run.Outcomes.Pending > 0:
		return Badge{"Sending", waiting}
	case run.Outcomes.Dead > 0:
		return Badge{"Done, with failures", warning}
	case (run.Kind == resend.KindResend || run.Kind == resend.KindRecover) && run.Outcomes.Delivered < run.Total:
		return Badge{"Done", quiet}
	default:
		return Badge{"Done", good}
	}
}
