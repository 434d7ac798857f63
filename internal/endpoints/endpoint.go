// Package endpoints keeps the URLs that tenants' webhooks go to, with their
// settings and secrets. Every change wakes the endpoint's lane.
package endpoints

import (
	"time"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/signing"
)

// State says whether an endpoint is sent to.
type State string

// The states. A deleted endpoint stays as a tombstone that no list shows.
const (
	Active   State = "active"
	Paused   State = "paused"
	Disabled State = "disabled"
	Deleted  State = "deleted"
)

// Why an endpoint is disabled.
const (
	DisabledByHand  = "manual"
	DisabledGone    = "gone"    // it answered 410
	DisabledFailing = "failing" // five days of nothing but failure
)

// Endpoint is an endpoint as it may be shown: its password and header values are
// masked, and so are the tokens in its URL unless the reader's reach has them.
type Endpoint struct {
	ID              ids.Endpoint      `json:"id"`
	Tenant          string            `json:"tenant"`
	Name            *string           `json:"name"`
	URL             string            `json:"url"`
	Description     string            `json:"description"`
	Headers         map[string]string `json:"headers"`
	LegacySignature *signing.Legacy   `json:"legacy_signature"`
	EventTypes      []string          `json:"event_types"`
	Filter          *string           `json:"filter"`
	State           State             `json:"state"`
	Timeout         duration.Duration `json:"timeout"`
	MaxConcurrency  int               `json:"max_concurrency"`
	RateLimit       *float64          `json:"rate_limit"`
	Ordered         bool              `json:"ordered"`
	Retry           Retry             `json:"retry"`
	RetryStatuses   []int             `json:"retry_statuses"`
	CreatedAt       time.Time         `json:"created_at"`
	UpdatedAt       time.Time         `json:"updated_at"`
	Health          Health            `json:"health"`
}

// Retry is an endpoint's retry schedule and budget.
type Retry struct {
	InitialDelay duration.Duration `json:"initial_delay"`
	Factor       float64           `json:"factor"`
	MaxDelay     duration.Duration `json:"max_delay"`
	MaxAttempts  int               `json:"max_attempts"`
	MaxAge       duration.Duration `json:"max_age"`
}

// Defaults returns the settings of an endpoint that was given none.
func Defaults() Endpoint {
	return Endpoint{
		EventTypes:     []string{},
		State:          Active,
		Timeout:        duration.Duration(15 * time.Second),
		MaxConcurrency: 20,
		Retry: Retry{
			InitialDelay: duration.Duration(time.Second),
			Factor:       2,
			MaxDelay:     duration.Duration(6 * time.Hour),
			MaxAttempts:  32,
			MaxAge:       duration.Duration(72 * time.Hour),
		},
		RetryStatuses: []int{},
	}
}

// Target is an endpoint with all that it takes to send to it. It is never shown.
type Target struct {
	Endpoint
	Private Private `json:"-"`
	// Quotable is set by [Store.Targets].
	Quotable Quotable `json:"-"`
}

// Address is an endpoint's URL with its tokens, and without its password.
type Address struct {
	URL     string
	Version int
}

// Address returns where the target is now.
func (t Target) Address() Address {
	return Address{URL: splitURL(t.Private.URL).withoutPassword().String(), Version: t.Private.URLVersion}
}

func (t Target) shownTo(reach access.Reach) Endpoint {
	if reach.SeesURLTokens() && t.State != Deleted {
		t.URL = t.Address().URL
	}
	return t.Endpoint
}

// Private is the part of an endpoint that is encrypted at rest, as this JSON.
type Private struct {
	URL string `json:"url"`
	// URLVersion counts the changes of URL. Attempts note it, as two URLs can be alike once masked.
	URLVersion int               `json:"url_version,omitempty"`
	Secret     signing.Secret    `json:"secret"`
	Headers    map[string]string `json:"headers,omitempty"`
	Retiring   []Retiring        `json:"retiring,omitempty"`
	Legacy     *signing.Legacy   `json:"legacy,omitempty"`
}
