package endpoints

import (
	"strings"
	"time"

	"example.com/postrider/internal/values/problem"
)

// MaxLease is the longest that a subscriber can hold what it has pulled.
const MaxLease = time.Hour

var pullSetting = setting{
	name: "pull", customer: mayChange,
	value: pullColumn{column[bool]{
		field: func(e *Endpoint) *bool { return &e.Pull },
		given: func(c Change) patch[bool] { return c.Pull },
	}},
}

// pullColumn is fixed at creation, and brings a token with it.
type pullColumn struct{ column[bool] }

func (c pullColumn) apply(name string, e edit) error {
	if err := c.column.apply(name, e); err != nil {
		return err
	}
	now, change := e.target, e.change
	switch isStored := !e.before.UpdatedAt.IsZero(); {
	case isStored && now.Pull != e.before.Pull:
		return problem.Invalid(name, "must stay %t, as it cannot be changed once an endpoint exists: create another endpoint", e.before.Pull)
	case !now.Pull:
		return nil
	case change.URL.Value != nil && strings.TrimSpace(*change.URL.Value) != "":
		return notForPull("url")
	case change.OAuth2.Value != nil:
		return notForPull("oauth2")
	case change.TLS.Value != nil && *change.TLS.Value != TLS{}:
		return notForPull("tls")
	}
	now.Private.PullToken, now.Private.OldPullTokens = e.before.Private.PullToken, e.before.Private.OldPullTokens
	if now.Private.PullToken == "" {
		now.Private.PullToken = newPullToken()
	}
	return nil
}

func notForPull(field string) error {
	return problem.Invalid(field, "cannot be set on a pull endpoint, which Postrider never calls: leave it out, or create the endpoint without pull")
}
