// Package access knows who is asking and what they may reach.
package access

import (
	"slices"

	"github.com/jackc/pgx/v5/pgtype"

	"example.com/postrider/internal/db"
	"example.com/postrider/internal/input"
	"example.com/postrider/internal/problem"
)

// SystemTenant is reserved for Postrider's own alerts.
const SystemTenant = "_system"

// Scope is a kind of thing that an API key may do.
type Scope string

// The scopes. Admin includes the others, since it can make a key that has them.
const (
	Publish Scope = "publish"
	Read    Scope = "read"
	Admin   Scope = "admin"
)

// Actor is whoever makes a request.
type Actor struct {
	Name   string // as history shows it, such as "key:billing"
	Scopes []Scope
	Reach  Reach
	// Subscriber is set for a tenant's own people, who come by a portal link.
	// What the operator has set is not theirs to change.
	Subscriber bool
}

// Postrider is the actor of what the product does by itself.
func Postrider() Actor { return Actor{Name: "postrider", Reach: Everyone()} }

// May reports whether the actor has the scope.
func (a Actor) May(scope Scope) bool {
	return slices.Contains(a.Scopes, scope) || slices.Contains(a.Scopes, Admin)
}

// Reach is the tenants whose data a caller may touch. Every query that a
// caller can cause takes one. The zero value reaches nothing.
type Reach struct {
	all    bool
	tenant string
}

// Everyone reaches every tenant.
func Everyone() Reach { return Reach{all: true} }

// Only reaches one tenant.
func Only(tenant string) Reach { return Reach{tenant: tenant} }

// Bound returns the one tenant in reach, if the reach is limited to one.
func (r Reach) Bound() (tenant string, bound bool) { return r.tenant, !r.all }

// Tenant checks a tenant that the caller named. A caller bound to one may
// leave it out, and may name no other. For the rest it is required.
func (r Reach) Tenant(named string) (string, error) {
	tenant, err := r.Filter(named)
	if err == nil && tenant == "" {
		return "", problem.Missing("tenant", `name the customer, such as "acme"`)
	}
	return tenant, err
}

// Filter is Tenant for a list, where empty means every tenant in reach.
func (r Reach) Filter(named string) (string, error) {
	named, err := input.Name("tenant", named)
	switch {
	case err != nil || r.all:
		return named, err
	case named != "" && named != r.tenant:
		return "", problem.Forbidden("tenant %q is out of reach: these credentials are bound to %q", named, r.tenant)
	default:
		return r.tenant, nil
	}
}

// Narrow limits a query to the tenants in reach, and to the named one if any.
func (r Reach) Narrow(where *db.Where, column, named string) error {
	tenant, err := r.Filter(named)
	where.AndIf(tenant != "" || !r.all, column+" = ?", tenant)
	return err
}

// TextValue lets a Reach be a query argument, for "tenant = coalesce($1, tenant)".
func (r Reach) TextValue() (pgtype.Text, error) {
	return pgtype.Text{String: r.tenant, Valid: !r.all}, nil
}
