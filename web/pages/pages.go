// Package pages loads and acts for the pages that both sites have. It has no
// templates and makes no sentences: a site gives each handler a [View], which
// chooses what of the loaded data its reader sees, and in which words.
package pages

import "example.com/postrider/web/site"

// View turns what was loaded into a site's page.
type View[Loaded any] func(Loaded) site.Page

// Action is something that a person can do about deliveries.
type Action string

// The actions, as forms spell them.
const (
	Resend  Action = "resend"
	Discard Action = "discard"
	Check   Action = "check"
)

// Permit returns a site's refusal of an action, or nil if its visitors may take it.
type Permit func(Action) error

// The notices that these handlers leave. A site words those that its routes can lead to.
const (
	Resent    site.Notice = "resend"
	Discarded site.Notice = "discard"
	Checked   site.Notice = "check"
	Tested    site.Notice = "tested"
	Created   site.Notice = "created"
	Saved     site.Notice = "saved"
	Unchanged site.Notice = "unchanged"
	Rotated   site.Notice = "rotated"

	RotatedPullToken site.Notice = "rotated_pull_token"

	ResentPaused site.Notice = "resend_paused"
	ResentHeld   site.Notice = "resend_held"
)
