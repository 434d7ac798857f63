package endpoints

import (
	"fmt"
	"time"

	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/signing"
)

// MaxTimeout is the longest that an endpoint can have a request stay open.
const MaxTimeout = time.Minute

// This file defines the settings. Each has a field in Endpoint, a field in
// Change, and an entry in the list that joins the two. Defaults, patching,
// checking, storing, the audit entry and what a customer may do follow from that entry.

// Endpoint is an endpoint as it may be shown: its password and header values are
// masked, and so are the tokens in its URL unless the reader's reach has them.
// In one that was read for a customer, the settings that are closed to them are zero.
type Endpoint struct {
	ID              ids.Endpoint      `json:"id"`
	Tenant          string            `json:"tenant"`
	Name            *string           `json:"name"`
	URL             string            `json:"url"`
	Description     string            `json:"description"`
	Headers         map[string]string `json:"headers"`
	LegacySignature *signing.Legacy   `json:"legacy_signature"`
	EventTypes      []string          `json:"event_types"`
	CustomerTypes   []string          `json:"customer_types,omitempty"` // the names in EventTypes that are not granted; see grants.go
	Channels        []string          `json:"channels"`
	Metadata        map[string]string `json:"metadata"`
	Filter          *string           `json:"filter"`
	State           State             `json:"state"`
	Timeout         duration.Duration `json:"timeout"`
	MaxConcurrency  int               `json:"max_concurrency"`
	RateLimit       *float64          `json:"rate_limit"`
	Ordered         bool              `json:"ordered"`
	OrderByKey      bool              `json:"order_by_key"`
	HoldOnDead      bool              `json:"hold_on_dead"`
	Retry           Retry             `json:"retry"`
	RetryStatuses   []int             `json:"retry_statuses"`
	OAuth2          *OAuth2           `json:"oauth2"`
	TLS             *TLS              `json:"tls"`
	Signatures      []string          `json:"signatures"`
	PublicKeys      []string          `json:"public_keys,omitempty"` // newest first, if it signs with v2a
	SvixHeaders     bool              `json:"svix_headers"`
	Format          string            `json:"format"`
	Transform       *string           `json:"transform"`
	ContentType     *string           `json:"content_type"`
	Pull            bool              `json:"pull"`
	CreatedAt       time.Time         `json:"created_at"`
	UpdatedAt       time.Time         `json:"updated_at"`
	Health          Health            `json:"health"`
	Edits           Edits             `json:"-"`
	ImportedID      *string           `json:"-"` // the id that it had at Svix

	withheld []string // names the settings that its reader may not see
	// withheldTypes is CustomerTypes, if its reader may not see them.
	withheldTypes []string
	// pausedByCustomer marks a pause that the customer made, and so may end.
	pausedByCustomer bool
}

// Change is what a caller sends to create or edit an endpoint. A field that is
// left out stays as it is, and null restores its default.
type Change struct {
	Tenant          string                            `json:"tenant"`
	Name            input.Optional[string]            `json:"name"`
	URL             input.Optional[string]            `json:"url"`
	Description     input.Optional[string]            `json:"description"`
	Headers         input.Optional[map[string]string] `json:"headers"`
	Secret          *string                           `json:"secret"`
	LegacySignature input.Optional[signing.Legacy]    `json:"legacy_signature"`
	EventTypes      input.Optional[[]string]          `json:"event_types"`
	GrantTypes      []string                          `json:"grant_types"`
	Channels        input.Optional[[]string]          `json:"channels"`
	Metadata        input.Optional[map[string]string] `json:"metadata"`
	Filter          input.Optional[string]            `json:"filter"`
	State           *string                           `json:"state"`
	Timeout         input.Optional[duration.Duration] `json:"timeout"`
	MaxConcurrency  input.Optional[int]               `json:"max_concurrency"`
	RateLimit       input.Optional[float64]           `json:"rate_limit"`
	Ordered         input.Optional[bool]              `json:"ordered"`
	OrderByKey      input.Optional[bool]              `json:"order_by_key"`
	HoldOnDead      input.Optional[bool]              `json:"hold_on_dead"`
	Retry           input.Optional[RetryChange]       `json:"retry"`
	RetryStatuses   input.Optional[[]int]             `json:"retry_statuses"`
	OAuth2          input.Optional[OAuth2]            `json:"oauth2"`
	TLS             input.Optional[TLS]               `json:"tls"`
	Signatures      input.Optional[[]string]          `json:"signatures"`
	SvixHeaders     input.Optional[bool]              `json:"svix_headers"`
	Format          input.Optional[string]            `json:"format"`
	Transform       input.Optional[string]            `json:"transform"`
	ContentType     input.Optional[string]            `json:"content_type"`
	Pull            input.Optional[bool]              `json:"pull"`

	svix *svixChange // is set for a change that comes by Svix's API
}

// settings are applied and audited in this order, so one may rely on those above it.
var settings = []setting{
	pullSetting,
	{
		name: "url", customer: mayChange,
		value: sealed{
			secret: func(p *Private) any { return p.URL },
			edit:   editURL,
			mask:   func(to *Endpoint, from *Target) { to.URL = from.URL }, // it is stored masked as well, for searches
		},
		describe: func(before, after *Target) string { return fmt.Sprintf("url from %s to %s", before.URL, after.URL) },
	},
	{
		name: "secret", customer: mayChange,
		value: sealed{
			secret: func(p *Private) any { return p.Secret },
			edit:   editSecret,
		},
	},
	{
		name: "headers", customer: mayChange,
		value: sealed{
			secret: func(p *Private) any { return p.Headers },
			edit:   editHeaders,
			mask:   func(to *Endpoint, from *Target) { to.Headers = maskHeaders(from.Private.Headers) },
		},
	},
	{
		name: "legacy_signature", customer: maySee,
		value: sealed{
			secret: func(p *Private) any { return p.Legacy },
			edit:   editLegacy,
			mask:   func(to *Endpoint, from *Target) { to.LegacySignature = maskLegacy(from.Private.Legacy) },
		},
	},
	{
		name: "name", customer: maySee,
		value: column[*string]{
			field: func(e *Endpoint) **string { return &e.Name },
			given: func(c Change) patch[*string] { return nullable[string](c.Name) },
			check: unlessNull(checkName),
		},
	},
	{
		name: "description", customer: mayChange,
		value: column[string]{
			field: func(e *Endpoint) *string { return &e.Description },
			given: func(c Change) patch[string] { return c.Description },
			check: prose(1024),
		},
	},
	{
		name: "event_types", customer: mayChange,
		value: column[[]string]{
			field:     func(e *Endpoint) *[]string { return &e.EventTypes },
			given:     func(c Change) patch[[]string] { return c.EventTypes },
			byDefault: []string{},
			check:     checkEventTypes,
		},
	},
	{
		name: "channels", customer: maySee,
		value: column[[]string]{
			field:     func(e *Endpoint) *[]string { return &e.Channels },
			given:     func(c Change) patch[[]string] { return c.Channels },
			byDefault: []string{},
			check:     checkChannels,
		},
	},
	{
		name: "metadata",
		value: column[map[string]string]{
			field:     func(e *Endpoint) *map[string]string { return &e.Metadata },
			given:     func(c Change) patch[map[string]string] { return c.Metadata },
			byDefault: map[string]string{},
			check:     checkMetadata,
		},
	},
	{
		name: "filter", customer: maySee,
		value: column[*string]{
			field: func(e *Endpoint) **string { return &e.Filter },
			given: func(c Change) patch[*string] { return nullable[string](c.Filter) },
			check: checkProgramText,
		},
	},
	{
		name: "timeout", customer: maySee,
		value: column[duration.Duration]{
			field:     func(e *Endpoint) *duration.Duration { return &e.Timeout },
			given:     func(c Change) patch[duration.Duration] { return c.Timeout },
			byDefault: duration.Duration(15 * time.Second),
			check:     between(duration.Duration(100*time.Millisecond), duration.Duration(MaxTimeout)),
		},
	},
	{
		name: "max_concurrency", customer: maySee,
		value: column[int]{
			field:     func(e *Endpoint) *int { return &e.MaxConcurrency },
			given:     func(c Change) patch[int] { return c.MaxConcurrency },
			byDefault: 20,
			check:     between(1, 200),
		},
	},
	{
		name: "rate_limit", customer: maySee,
		value: column[*float64]{
			field: func(e *Endpoint) **float64 { return &e.RateLimit },
			given: func(c Change) patch[*float64] { return nullable[float64](c.RateLimit) },
			check: unlessNull(between(0.001, 100_000)),
		},
	},
	{
		name: "ordered", customer: maySee,
		value: column[bool]{
			field: func(e *Endpoint) *bool { return &e.Ordered },
			given: func(c Change) patch[bool] { return c.Ordered },
		},
	},
	{
		name: "order_by_key", customer: maySee,
		value: column[bool]{
			field: func(e *Endpoint) *bool { return &e.OrderByKey },
			given: func(c Change) patch[bool] { return c.OrderByKey },
		},
	},
	{
		name: "hold_on_dead", customer: maySee,
		value: column[bool]{
			field: func(e *Endpoint) *bool { return &e.HoldOnDead },
			given: func(c Change) patch[bool] { return c.HoldOnDead },
		},
	},
	{
		name: "retry", customer: maySee,
		value: column[Retry]{
			field:     func(e *Endpoint) *Retry { return &e.Retry },
			given:     func(c Change) patch[Retry] { return retryPatch(c.Retry) },
			byDefault: defaultRetry,
			check:     checkRetry,
		},
	},
	{
		name: "retry_statuses", customer: maySee,
		value: column[[]int]{
			field:     func(e *Endpoint) *[]int { return &e.RetryStatuses },
			given:     func(c Change) patch[[]int] { return c.RetryStatuses },
			byDefault: []int{},
			check:     sortedSet(between(300, 599)),
		},
	},
	oauth2Setting, tlsSetting,
	signaturesSetting, svixHeadersSetting,
	formatSetting, transformSetting, contentTypeSetting,
}
