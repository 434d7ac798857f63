package portal

import (
	"maps"
	"slices"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/display"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

type endpointPage struct {
	endpointRow
	Sentence          string
	Advice            *advice
	Held              bool // staff have stopped it
	State, Version    string
	Examples          []string
	Owed              owed
	Holds             holds
	Latest            []deliveryRow
	Runs              []runBanner
	Settings          settings
	Connection        connection
	Secret, PullToken string
	Edits             edits

	OldSecretUntil *time.Time
}

// edits lets a form that rotates a secret or a token say which one it means.
type edits struct{ Secret, PullToken int }

type connection struct {
	TokenURL, ClientID, Audience string
	Scopes                       []string
	Certificates, Authorities    []display.Certificate

	Signatures string
	PublicKeys []string
	UsesSecret bool

	Format, Transform, ContentType string

	PullAt       string
	LastPulledAt *time.Time
}

type owed struct {
	Pending, Dead, Skipped, Total int64
	OldestWait                    *duration.Duration
}

type holds struct {
	Largest     []hold
	Count, Held int64
}

type hold struct {
	Letter  ids.Delivery
	Key     *string
	Held    int64
	Expired bool
}

func endpointView(e pages.Endpoint) site.Page {
	return site.Page{Template: "endpoint", Title: "Endpoint of " + e.Tenant, Data: endpointPage{
		endpointRow: newEndpointRow(e.Endpoint),
		Sentence:    voice.Health(e.Condition),
		Advice:      advise(e.Cause),
		Held:        e.Held,
		State:       string(e.State),
		Version:     string(e.ETag()),
		Examples:    e.Examples,
		Owed:        owed(e.Owed),
		Holds:       holds{each(e.Holds.Largest, func(h history.Hold) hold { return hold(h) }), e.Holds.Count, e.Holds.Held},
		Latest:      each(e.Latest, newDeliveryRow),
		Runs:        each(e.Runs, newRunBanner),
		Settings:    newSettings(e.Endpoint),
		Secret:      e.Secret,
		Edits:       edits{Secret: e.Edits.Secret, PullToken: e.Edits.PullToken},
		PullToken:   e.PullToken,
		Connection:  connection(e.Connection),

		OldSecretUntil: e.Health.OldSecretUntil,
	}}
}

type deletedEndpointPage struct {
	ID               ids.Endpoint
	URL, Description string
	DeletedAt        time.Time
	Latest           []deliveryRow
}

func deletedEndpointView(e pages.DeletedEndpoint) site.Page {
	return site.Page{Template: "endpoint_deleted", Title: "Deleted endpoint", Data: deletedEndpointPage{
		ID: e.ID, URL: e.URL, Description: e.Description, DeletedAt: e.DeletedAt, Latest: each(e.Latest, newDeliveryRow),
	}}
}

// settings are those that a customer may read, which are more than they may change.
type settings struct {
	EventTypes, Channels, HeaderNames []string
	Filter                            *string
	LegacySignatureHeader             string

	Ordered, OrderByKey, HoldOnDead bool
	MaxConcurrency                  int
	RateLimit                       *float64
	Timeout                         duration.Duration

	MaxAttempts                    int
	MaxAge, InitialDelay, MaxDelay duration.Duration

	CreatedAt time.Time
}

func newSettings(e endpoints.Endpoint) settings {
	s := settings{
		EventTypes: e.EventTypes, Channels: e.Channels, HeaderNames: slices.Sorted(maps.Keys(e.Headers)), Filter: e.Filter,
		Ordered: e.Ordered, OrderByKey: e.OrderByKey, HoldOnDead: e.HoldOnDead,
		MaxConcurrency: e.MaxConcurrency, RateLimit: e.RateLimit, Timeout: e.Timeout,
		MaxAttempts: e.Retry.MaxAttempts, MaxAge: e.Retry.MaxAge, InitialDelay: e.Retry.InitialDelay, MaxDelay: e.Retry.MaxDelay,
		CreatedAt: e.CreatedAt,
	}
	if e.LegacySignature != nil {
		s.LegacySignatureHeader = e.LegacySignature.Header
	}
	return s
}
