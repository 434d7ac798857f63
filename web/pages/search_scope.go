package pages

import (
	"regexp"
	"slices"

	"example.com/postrider/internal/tenants"
	"example.com/postrider/web/query"
	"example.com/postrider/web/site"
)

// Scope is whose events a search or a list looks at.
type Scope struct {
	Tenant   string // as it is stored, or empty for all
	Unknown  bool   // no event or endpoint was found under that name
	FromText bool   // the name stood in the text, where it may have meant something else
	// OtherTenants may have been meant instead.
	OtherTenants []string
}

// ScopeOf finds the tenant that a form names.
func ScopeOf(v *site.Visit, named string) (scope Scope, err error) {
	err = scope.resolve(v, named)
	return scope, err
}

// resolve takes the tenant that a form names, in any case.
func (s *Scope) resolve(v *site.Visit, named string) error {
	s.Tenant = named
	if own, bound := v.By.Reach.Bound(); bound && (named == "" || query.Alike(named, own)) {
		s.Tenant = own
		return nil
	}
	if _, err := v.By.Reach.Within(named); err != nil || named == "" {
		return err
	}
	alike, err := tenantsLike(v, []string{named})
	if err == nil && len(alike) == 0 {
		alike, err = applicationNamed(v, named)
	}
	if s.Unknown = len(alike) == 0; len(alike) == 1 {
		s.Tenant = alike[0]
	}
	s.OtherTenants = slices.DeleteFunc(alike, func(tenant string) bool { return tenant == s.Tenant })
	return err
}

// takeTenantFromText reads "acme 1042" as a search for 1042 among acme's events.
// If the text could name several tenants, all are searched.
func (s *Search) takeTenantFromText(v *site.Visit) error {
	names := s.TenantNames()
	if at := slices.IndexFunc(names, appID.MatchString); at >= 0 {
		found, err := applicationNamed(v, names[at])
		if len(found) > 0 {
			s.Query, s.Tenant, s.FromText = s.Without(names[at]), found[0], true
		}
		if len(found) > 0 || err != nil {
			return err
		}
	}
	known, err := tenantsLike(v, append(slices.Clip(names), s.Text))
	if err != nil {
		return err
	}
	meant := query.Among(known, names)
	// Of tenants that differ only in case, it is the one that was spelt exactly.
	if len(meant) > 1 && len(query.Among(meant, meant[:1])) == len(meant) {
		meant = slices.DeleteFunc(meant, func(tenant string) bool { return !slices.Contains(names, tenant) })
	}
	if slices.Contains(meant, s.Text) {
		meant = []string{s.Text}
	}
	if len(meant) == 1 {
		s.Query, s.Tenant, s.FromText = s.Without(meant[0]), meant[0], true
	}
	s.OtherTenants = slices.DeleteFunc(known, func(tenant string) bool { return tenant == s.Tenant })
	return nil
}

var appID = regexp.MustCompile(`^` + tenants.AppPrefix + `[\w.-]+$`)

// applicationNamed returns the one tenant in reach that Svix's API finds by the name, or none.
func applicationNamed(v *site.Visit, name string) ([]string, error) {
	tenant, err := v.Tenants.Resolve(v.Ctx, v.By.Reach, name)
	switch {
	case site.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, err
	}
	return []string{tenant}, nil
}

// Among returns the address of this search among another tenant's events.
func (s Search) Among(tenant string) string {
	return s.With("tenant", tenant, "q", s.Without(tenant).Text)
}

// tenantsLike returns the tenants in reach that have one of the names, in any case.
func tenantsLike(v *site.Visit, names []string) (tenants []string, err error) {
	if own, bound := v.By.Reach.Bound(); bound {
		tenants = []string{own}
	} else {
		var spellings []string
		for _, name := range names {
			spellings = append(spellings, query.Cases(name)...)
		}
		tenants, err = v.History.TenantsLike(v.Ctx, v.By.Reach, spellings)
	}
	return query.Among(tenants, names), err
}
