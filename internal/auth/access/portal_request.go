package access

import (
	"time"

	"example.com/postrider/internal/values/brand"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

const (
	maxLinkLife = 7 * duration.Day
	// maxLinkUser keeps the actor's whole name within what the audit log can be filtered by.
	maxLinkUser = 200
)

// LinkRequest describes a link to make.
type LinkRequest struct {
	TTL      *duration.Duration `json:"ttl"` // an hour if left out
	ReadOnly bool               `json:"read_only"`
	// User is the person whom the link is for, as the audit log is to name them.
	User string `json:"user"`
	// ReturnURL is offered once the link has ended.
	ReturnURL string `json:"return_url"`
}

// checked returns the request tidied, and with its TTL set.
func (r LinkRequest) checked() (_ LinkRequest, err error) {
	if r.TTL == nil {
		r.TTL = new(duration.Duration(time.Hour))
	}
	if *r.TTL <= 0 || time.Duration(*r.TTL) > maxLinkLife {
		return r, problem.Invalid("ttl", "is %v, and must be more than 0s and at most 7d", *r.TTL)
	}
	if r.ReturnURL, err = brand.ParseURL(r.ReturnURL); err != nil {
		return r, problem.Invalid("return_url", "%v", err)
	}
	r.User, err = input.Line("user", r.User, maxLinkUser)
	return r, err
}

// summary is for the audit log. It leaves out the return URL, whose query may be private.
func (r LinkRequest) summary() string {
	text := "for " + r.TTL.String()
	if r.ReadOnly {
		text += ", read-only"
	}
	if r.User != "" {
		text += ", to " + r.User
	}
	return text
}
