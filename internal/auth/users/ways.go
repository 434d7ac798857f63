package users

import (
	"net/http"

	"example.com/postrider/internal/values/problem"
)

// Ways say how people may sign in. A sign-in that came by another way counts for nothing.
type Ways struct {
	NoPasswords bool
	Issuer      string // empty without single sign-on
	// GroupRoles is the role that each of the provider's groups gives.
	GroupRoles map[string]Role
}

// Allowing returns a store with those ways in. A new store allows passwords alone.
func (s *Store) Allowing(ways Ways) *Store {
	limited := *s
	limited.ways = ways
	return &limited
}

// TakesPasswords reports whether a password signs anyone in.
func (s *Store) TakesPasswords() bool { return !s.ways.NoPasswords }

func (s *Store) refuseIfNoPasswords() error {
	if s.ways.NoPasswords {
		return problem.New(http.StatusForbidden, "passwords_off", "passwords are turned off by POSTRIDER_PASSWORD_SIGN_IN=false, so single sign-on is the only way in")
	}
	return nil
}
