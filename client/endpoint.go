package client

import (
	"encoding/json"
	"time"
)

// EndpointState says whether an endpoint is sent to.
type EndpointState string

// The states of an endpoint.
const (
	Active   EndpointState = "active"
	Paused   EndpointState = "paused"   // deliveries wait
	Disabled EndpointState = "disabled" // waiting deliveries die, and new ones are skipped
)

// Endpoint is where a tenant's events go. Header values, URL passwords and other secrets are masked.
type Endpoint struct {
	ID              string            `json:"id"`
	Tenant          string            `json:"tenant"`
	Name            string            `json:"name,omitempty"`
	URL             string            `json:"url"`
	Description     string            `json:"description"`
	Headers         map[string]string `json:"headers"`
	LegacySignature *LegacySignature  `json:"legacy_signature,omitempty"`
	EventTypes      []string          `json:"event_types"`
	CustomerTypes   []string          `json:"customer_types,omitempty"` // see [EndpointSettings.GrantTypes]
	Channels        []string          `json:"channels,omitzero"`
	Metadata        map[string]string `json:"metadata,omitzero"`
	Filter          string            `json:"filter,omitempty"`
	State           EndpointState     `json:"state"`
	Timeout         Duration          `json:"timeout"`
	MaxConcurrency  int               `json:"max_concurrency"`
	RateLimit       float64           `json:"rate_limit,omitempty"`
	Ordered         bool              `json:"ordered"`
	OrderByKey      bool              `json:"order_by_key"`
	HoldOnDead      bool              `json:"hold_on_dead"`
	Retry           Schedule          `json:"retry"`
	RetryStatuses   []int             `json:"retry_statuses"`
	OAuth2          *OAuth2           `json:"oauth2,omitempty"`
	TLS             *TLS              `json:"tls,omitempty"`
	Signatures      []string          `json:"signatures"`
	PublicKeys      []string          `json:"public_keys,omitempty"` // verify v2a together with ID; the newest is first
	SvixHeaders     bool              `json:"svix_headers"`
	Format          string            `json:"format"`
	Transform       string            `json:"transform,omitempty"`
	ContentType     string            `json:"content_type,omitempty"`
	Pull            bool              `json:"pull"`
	CreatedAt       time.Time         `json:"created_at"`
	UpdatedAt       time.Time         `json:"updated_at"`
	Health          Health            `json:"health"`
	// Secret signs the endpoint's requests. Only the call that created it fills this.
	Secret string `json:"secret,omitempty"`
	// PullToken is the key with which its subscriber pulls. Only the call that created it fills this.
	PullToken string `json:"pull_token,omitempty"`
	// ETag names this version of the settings, for [EndpointSettings.IfMatch]. A list leaves it empty.
	ETag string `json:"-"`
}

// Schedule is how the server retries an endpoint's deliveries.
type Schedule struct {
	InitialDelay Duration `json:"initial_delay,omitzero"`
	Factor       float64  `json:"factor,omitzero"`
	MaxDelay     Duration `json:"max_delay,omitzero"`
	MaxAttempts  int      `json:"max_attempts,omitzero"`
	MaxAge       Duration `json:"max_age,omitzero"`
}

// LegacySignature is an older sender's HMAC header, sent beside the standard ones.
// Both templates may also hold {id} and {timestamp}.
type LegacySignature struct {
	Header string `json:"header"`
	// Secret is raw text, and reads as "****". That, or none, keeps the stored one.
	Secret    string `json:"secret,omitzero"`
	Content   string `json:"content,omitzero"`   // what is signed, "{body}" by default
	Value     string `json:"value,omitzero"`     // of the header, "{signature}" by default
	Encoding  string `json:"encoding,omitzero"`  // "hex", the default, or "base64"
	Algorithm string `json:"algorithm,omitzero"` // "sha256", the default, "sha512" or "sha1"
}

// Health is how an endpoint is doing. What does not apply is zero.
type Health struct {
	Rating             string         `json:"rating"` // "healthy", "unreliable" or "failing"
	RecentFailures     RecentFailures `json:"recent_failures,omitzero"`
	Breaker            string         `json:"breaker"` // "closed" or "open"
	NextProbeAt        time.Time      `json:"next_probe_at,omitzero"`
	HeldUntil          time.Time      `json:"held_until,omitzero"`
	Backlog            int64          `json:"backlog"`
	OldestWait         Duration       `json:"oldest_wait,omitzero"`
	FailingSince       time.Time      `json:"failing_since,omitzero"`
	FilterFailingSince time.Time      `json:"filter_failing_since,omitzero"`
	DisabledReason     string         `json:"disabled_reason,omitempty"`
	OldSecretUntil     time.Time      `json:"old_secret_until,omitzero"` // while a secret from before a rotation still signs
	LastPulledAt       time.Time      `json:"last_pulled_at,omitzero"`
	// NotPulled is set at a pull endpoint if a delivery has waited for five minutes in which nobody pulled.
	NotPulled bool `json:"not_pulled,omitzero"`
	// CertificateExpiresAt is when the first of the certificates in its TLS settings ends.
	CertificateExpiresAt time.Time `json:"certificate_expires_at,omitzero"`
	// HeldBehind is the id of the oldest dead letter that holds other deliveries back.
	HeldBehind string `json:"held_behind,omitempty"`
}

// RecentFailures says how many of an endpoint's latest attempts failed, and when and why the last did.
type RecentFailures struct {
	Failed   int       `json:"failed"`
	Attempts int       `json:"attempts"`
	LastAt   time.Time `json:"last_at"`
	Cause    string    `json:"cause"`
}

// EndpointSettings creates or changes an endpoint. A zero field is not sent, so
// it keeps its default or its present value.
type EndpointSettings struct {
	Tenant      string            `json:"tenant,omitzero"`
	Name        string            `json:"name,omitzero"`
	URL         string            `json:"url,omitzero"`
	Description string            `json:"description,omitzero"`
	Headers     map[string]string `json:"headers,omitzero"`
	Secret      string            `json:"secret,omitzero"`
	// LegacySignature is replaced as a whole.
	LegacySignature *LegacySignature `json:"legacy_signature,omitzero"`
	// EventTypes are names, or prefixes such as "invoice.*". The default is all.
	EventTypes []string `json:"event_types,omitzero"`
	// GrantTypes grants names that the customer added to the event types, so that they
	// are sent even if they are restricted. A name that the sender adds needs no grant.
	GrantTypes []string `json:"grant_types,omitempty"`
	// Channels limit the endpoint to the events that share one of them. The default is all events.
	Channels []string `json:"channels,omitzero"`
	// Metadata is the sender's own labels. It is replaced as a whole.
	Metadata map[string]string `json:"metadata,omitzero"`
	// Filter is a CEL expression over type, tags and payload.
	Filter         string        `json:"filter,omitzero"`
	State          EndpointState `json:"state,omitzero"`
	Timeout        Duration      `json:"timeout,omitzero"`
	MaxConcurrency int           `json:"max_concurrency,omitzero"`
	RateLimit      float64       `json:"rate_limit,omitzero"` // requests a second
	Ordered        *bool         `json:"ordered,omitzero"`
	Retry          Schedule      `json:"retry,omitzero"`
	RetryStatuses  []int         `json:"retry_statuses,omitzero"`
	// OrderByKey keeps the order within each [Event.OrderingKey], and sends keys side by side. It cannot go with Ordered.
	OrderByKey *bool `json:"order_by_key,omitzero"`
	// HoldOnDead, with either kind of order, makes a dead letter hold what follows it until it is resent or discarded.
	HoldOnDead *bool `json:"hold_on_dead,omitzero"`
	// OAuth2 and TLS are each replaced as a whole.
	OAuth2 *OAuth2 `json:"oauth2,omitzero"`
	TLS    *TLS    `json:"tls,omitzero"`
	// Signatures are "v1", the default, "v2a", or both.
	Signatures []string `json:"signatures,omitzero"`
	// SvixHeaders also sends svix-id, svix-timestamp and svix-signature.
	SvixHeaders *bool `json:"svix_headers,omitzero"`
	// Format is "raw", the default, "envelope", "cloudevents", "form" or "slack".
	Format string `json:"format,omitzero"`
	// Transform is a CEL expression whose value takes the payload's place.
	Transform   string `json:"transform,omitzero"`
	ContentType string `json:"content_type,omitzero"`
	// Pull makes an endpoint with no URL, whose subscriber calls [Client.Pull]. It cannot be changed later.
	Pull bool `json:"pull,omitzero"`
	// Reset names fields to put back to their defaults, as JSON spells them:
	// "filter", "rate_limit". A field that is also given a value takes the value.
	Reset []string `json:"-"`
	// IfMatch is an [Endpoint.ETag]. An update or a put then fails with [ErrChanged] if
	// the endpoint has been written since, and a lost answer is not retried.
	IfMatch string `json:"-"`
}

// MarshalJSON writes null for each field that Reset names.
func (s EndpointSettings) MarshalJSON() ([]byte, error) {
	type plain EndpointSettings
	return marshalWithNulls(plain(s), s.Reset)
}

// marshalWithNulls writes an object, with null for each of the named fields that it lacks.
func marshalWithNulls(object any, names []string) ([]byte, error) {
	given, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	fields := map[string]json.RawMessage{}
	for _, name := range names {
		fields[name] = nil
	}
	if err := json.Unmarshal(given, &fields); err != nil {
		return nil, err
	}
	return json.Marshal(fields)
}
