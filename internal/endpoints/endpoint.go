// Package endpoints keeps the URLs that tenants' webhooks go to, with their
// settings and secrets. Every change wakes the endpoint's lane.
package endpoints

import (
	"example.com/postrider/internal/auth/access"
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

// Defaults returns the settings of an endpoint that was given none.
func Defaults() Endpoint {
	e := Endpoint{State: Active}
	for _, c := range columns {
		c.setDefault(&e)
	}
	return e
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
	if t.Pull {
		return Address{}
	}
	return Address{URL: splitURL(t.Private.URL).withoutPassword().String(), Version: t.Private.URLVersion}
}

func (t Target) shownTo(reach access.Reach) Endpoint {
	if !reach.SeesURLTokens() || t.State == Deleted {
		return t.withholdFrom(reach)
	}
	t.URL = t.Address().URL
	shown := t.withholdFrom(reach)
	shown.OAuth2 = withWholeTokenURL(t.Private.OAuth2)
	return shown
}

// Private is the part of an endpoint that is encrypted at rest, as this JSON.
type Private struct {
	URL string `json:"url"`
	// URLVersion counts the changes of URL. Attempts note it, as two URLs can be alike once masked.
	URLVersion int               `json:"url_version,omitempty"`
	Secret     signing.Secret    `json:"secret"`
	Headers    map[string]string `json:"headers,omitempty"`
	// ReadableHeaders names those of Headers whose values came by Svix's API, which shows them again.
	ReadableHeaders []string        `json:"readable_headers,omitempty"`
	Retiring        []Retiring      `json:"retiring,omitempty"`
	Legacy          *signing.Legacy `json:"legacy,omitempty"`
	OAuth2          *OAuth2         `json:"oauth2,omitempty"`
	TLS             *TLS            `json:"tls,omitempty"`
	Keys            []SigningKey    `json:"keys,omitempty"`
	PullToken       string          `json:"pull_token,omitempty"`
	// OldPullTokens still work, each until its time.
	OldPullTokens []OldPullToken `json:"old_pull_tokens,omitempty"`
	// ShapeID is the row that keeps its format and transform, for attempts to note. It is 0 for the plain payload.
	ShapeID int64 `json:"shape_id,omitempty"`
	// These count changes too, so that a form can tell that what it showed has been replaced.
	HeadersVersion int `json:"headers_version,omitempty"`
	SecretVersion  int `json:"secret_version,omitempty"`
	OAuth2Version  int `json:"oauth2_version,omitempty"`
	TLSVersion     int `json:"tls_version,omitempty"`

	PullTokenVersion int `json:"pull_token_version,omitempty"`
}
