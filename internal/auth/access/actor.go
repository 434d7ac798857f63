// Package access knows who is asking and what they may reach.
package access

import (
	"cmp"
	"slices"
	"strings"

	"example.com/postrider/internal/values/ids"
)

// SystemTenant is reserved for Postrider's own alerts.
const SystemTenant = "_system"

// Scope is a kind of thing that an API key may do.
type Scope string

// The scopes. Admin includes the others, since it can make a key that has them.
const (
	Publish Scope = "publish"
	Read    Scope = "read"
	Metrics Scope = "metrics" // reads /metrics, as Read may too
	Portal  Scope = "portal"  // makes and revokes portal links
	Admin   Scope = "admin"
)

// Scopes lists every scope.
func Scopes() []Scope { return []Scope{Publish, Read, Metrics, Portal, Admin} }

// Actor is whoever makes a request.
type Actor struct {
	Name   string // as history shows it, such as "key:billing"
	Scopes []Scope
	Reach  Reach
	// Subscriber is set for a tenant's own people, who come by a portal link.
	// What the operator has set is not theirs to change.
	Subscriber bool
	// ReadOnly is set for the holder of a portal link that lets them only look.
	ReadOnly bool

	key ids.Key // the stored API key that the actor holds, if any
}

// Postrider is the actor of what the product does by itself.
func Postrider() Actor { return Actor{Name: "postrider", Reach: Everyone()} }

// May reports whether the actor has the scope.
func (a Actor) May(scope Scope) bool {
	return slices.Contains(a.Scopes, scope) || slices.Contains(a.Scopes, Admin) || scope == Metrics && a.May(Read)
}

// Account is whose share of the node the actor's request uses: that of their
// tenant, else of the tenant that the request names, else their own.
func (a Actor) Account(named string) string {
	if tenant, bound := a.Reach.Bound(); bound {
		return tenant
	}
	return cmp.Or(named, a.Name)
}

// What a customer is told in place of an actor's name.
const (
	SenderSide     = "sender"
	SubscriberSide = "subscriber"
)

const linkActor = "portal:" // leads the name of whoever holds a portal link

// SideOf says whether an actor's name is of the sender's people or the customer's.
func SideOf(actor string) string {
	if strings.HasPrefix(actor, linkActor) {
		return SubscriberSide
	}
	return SenderSide
}
