package pages

import (
	"time"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/catalogue"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/site"
	"example.com/postrider/web/story"
)

const shownLatest, shownHolds = 10, 10

// Endpoint is an endpoint with how it is doing and what it is owed.
type Endpoint struct {
	DiagnosedEndpoint
	Condition  story.Health
	Held       bool     // the visitor may not reopen it
	Ungranted  []string // restricted types that the customer has added
	Owed       Owed
	Holds      history.Holds
	Latest     []history.Delivery
	Runs       []resend.Run // those under way
	Examples   []string     // the types whose example a customer may send as a test
	Connection Connection
	// Secret and PullToken are set only when they have just been asked for.
	Secret, PullToken string
}

// Owed counts the deliveries that an endpoint has not had.
type Owed struct {
	Pending, Dead, Skipped, Total int64
	OldestWait                    *duration.Duration // nil if none is due
}

// DiagnosedEndpoint is an endpoint with what went wrong there last.
type DiagnosedEndpoint struct {
	endpoints.Endpoint
	// Cause is empty unless it is rated as failing or unreliable, or its failures have disabled it.
	Cause cause.Cause
}

// FindEndpoint reads the endpoint that the path names.
func FindEndpoint(v *site.Visit) (endpoints.Endpoint, error) {
	var id ids.Endpoint
	if err := site.PathID(v, &id); err != nil {
		return endpoints.Endpoint{}, err
	}
	return v.Endpoints.Get(v.Ctx, v.By.Reach, id)
}

// IsHeld reports whether the endpoint was stopped in a way that the visitor may not undo.
func IsHeld(v *site.Visit, e endpoints.Endpoint) bool { return e.CheckReopen(v.By) != nil }

// Diagnose finds the present cause of each endpoint's trouble.
func Diagnose(v *site.Visit, list ...endpoints.Endpoint) ([]DiagnosedEndpoint, error) {
	causes, err := v.History.LatestCauses(v.Ctx, v.By.Reach, db.Column(list, func(e endpoints.Endpoint) ids.Endpoint { return e.ID })...)
	diagnosed := make([]DiagnosedEndpoint, len(list))
	for i, e := range list {
		diagnosed[i].Endpoint = e
		if e.Health.Rating != queue.Healthy || e.State == endpoints.Disabled && *e.Health.DisabledReason != endpoints.DisabledByHand {
			diagnosed[i].Cause = causes[e.ID]
		}
	}
	return diagnosed, err
}

// ShowEndpoint is the page of the endpoint that the path names, even if it has been deleted.
func ShowEndpoint(view View[Endpoint], deleted View[DeletedEndpoint]) site.Handler {
	return func(v *site.Visit) error {
		endpoint, err := loadEndpoint(v)
		if site.IsNotFound(err) {
			return showDeleted(v, deleted)
		}
		if err != nil {
			return err
		}
		return v.Show(view(endpoint))
	}
}

// DeletedEndpoint is what is left of an endpoint, with the last of its history.
type DeletedEndpoint struct {
	endpoints.Tombstone
	Latest []history.Delivery
}

func showDeleted(v *site.Visit, view View[DeletedEndpoint]) error {
	var id ids.Endpoint
	if err := site.PathID(v, &id); err != nil {
		return err
	}
	tombstone, err := v.Endpoints.Tombstone(v.Ctx, v.By.Reach, id)
	if err != nil {
		return err
	}
	latest, err := latestDeliveries(v, id)
	if err != nil {
		return err
	}
	return v.Show(view(DeletedEndpoint{tombstone, latest}))
}

func latestDeliveries(v *site.Visit, endpoint ids.Endpoint) ([]history.Delivery, error) {
	latest, err := v.History.Deliveries(v.Ctx, v.By.Reach, history.DeliveryFilter{Endpoint: endpoint.String()}, page.First(shownLatest))
	return latest.Data, err
}

func loadEndpoint(v *site.Visit) (Endpoint, error) {
	stored, err := FindEndpoint(v)
	if err != nil {
		return Endpoint{}, err
	}
	diagnosed, err := Diagnose(v, stored)
	if err != nil {
		return Endpoint{}, err
	}
	inbox, err := v.History.Inbox(v.Ctx, v.By.Reach, "", stored.ID, 1) // Only its totals are used.
	if err != nil {
		return Endpoint{}, err
	}
	latest, err := latestDeliveries(v, stored.ID)
	if err != nil {
		return Endpoint{}, err
	}
	holds, err := v.History.Holds(v.Ctx, v.By.Reach, stored, shownHolds)
	if err != nil {
		return Endpoint{}, err
	}
	var examples []catalogue.EventType
	if v.By.Subscriber && !v.By.ReadOnly {
		if examples, err = examplesFor(v, stored); err != nil {
			return Endpoint{}, err
		}
	}
	runs, err := RunsUnderWay(v, stored.ID.String())
	pending := stored.Health.Backlog
	return Endpoint{
		DiagnosedEndpoint: diagnosed[0],
		Condition:         story.HealthOf(stored, time.Now()),
		Held:              IsHeld(v, stored),
		Ungranted:         ungranted(v, stored),
		Owed: Owed{
			Pending: pending, Dead: inbox.Dead, Skipped: inbox.Skipped,
			Total: pending + inbox.Dead + inbox.Skipped, OldestWait: stored.Health.OldestWait,
		},
		Connection: connectionOf(v, stored),
		Holds:      holds,
		Latest:     latest,
		Runs:       runs,
		Examples:   db.Column(examples, func(t catalogue.EventType) string { return t.Name }),
	}, err
}

// TestEndpoint sends a test webhook, and leads to its delivery.
func TestEndpoint(v *site.Visit) error {
	endpoint, err := FindEndpoint(v)
	if err != nil {
		return err
	}
	sample, err := chosenSample(v, endpoint)
	if err != nil {
		return err
	}
	delivery, err := v.Publisher.Test(v.Ctx, v.By, endpoint, sample, v.CorrelationID())
	if err != nil {
		return err
	}
	return v.Done("/deliveries/"+delivery.String(), Tested)
}
