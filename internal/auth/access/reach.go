package access

import (
	"cmp"

	"github.com/jackc/pgx/v5/pgtype"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Reach is the tenants whose data a caller may touch, and how much of it they
// see. Every query that a caller can cause takes one. The zero value reaches nothing.
type Reach struct {
	all       bool
	tenant    string
	customer  bool
	urlTokens bool
}

// Everyone reaches every tenant.
func Everyone() Reach { return Reach{all: true} }

// Only reaches one tenant.
func Only(tenant string) Reach { return Reach{tenant: tenant} }

// Customer reaches what was sent to one tenant. It leaves out the events that
// none of their endpoints was given, and the sender's names and notes.
func Customer(tenant string) Reach { return Reach{tenant: tenant, customer: true} }

// IsCustomer reports whether the reach is that of [Customer].
func (r Reach) IsCustomer() bool { return r.customer }

// WithURLTokens also sees the tokens in endpoints' URLs, as those who may edit them must.
func (r Reach) WithURLTokens() Reach {
	r.urlTokens = true
	return r
}

// SeesURLTokens reports whether the reach is one of [Reach.WithURLTokens].
func (r Reach) SeesURLTokens() bool { return r.urlTokens }

// Within limits the reach to the named tenant, if one is named.
func (r Reach) Within(named string) (Reach, error) {
	tenant, err := r.Filter(named)
	if err != nil {
		return Reach{}, err
	}
	r.tenant, r.all = tenant, r.all && tenant == ""
	return r, nil
}

// Bound returns the one tenant in reach, if the reach is limited to one.
func (r Reach) Bound() (tenant string, bound bool) { return r.tenant, !r.all }

// Tenant checks a tenant that the caller named. A caller bound to one may
// leave it out, and may name no other. For the rest it is required.
func (r Reach) Tenant(named string) (string, error) {
	tenant, err := r.StoredTenant(named)
	return tenant, cmp.Or(err, refuseWildcard(tenant))
}

// StoredTenant is Tenant for removing what is stored, which may be under the name "*".
func (r Reach) StoredTenant(named string) (string, error) {
	tenant, err := r.Filter(named)
	if err == nil && tenant == "" {
		return "", problem.Missing("tenant", `name the customer, such as "acme"`)
	}
	return tenant, err
}

func refuseWildcard(tenant string) error {
	if tenant == "*" {
		return problem.Invalid("tenant", `"*" is no wildcard: name one tenant, and repeat the request for each`)
	}
	return nil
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
