package web

import (
	"slices"
	"strings"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

type accessPage struct {
	Users  []users.Listed
	Roles  []users.Role
	Scopes []access.Scope
	Keys   []access.Key
	Pager  pager
	Shown  *shownOnce
	// What was typed into the form that was refused.
	NewUser struct{ Name, Role string }
	NewKey  struct {
		Name, Tenant, ExpiresAt string
		Scopes                  []string
	}
}

// Ticks reports whether the key form has the scope ticked.
func (p accessPage) Ticks(scope access.Scope) bool {
	return slices.Contains(p.NewKey.Scopes, string(scope))
}

// shownOnce is a password or key that was just made, and is not stored as it is.
type shownOnce struct{ What, Secret string }

func (s *site) showAccess(v *visit) error { return s.renderAccess(v, nil, nil) }

func (s *site) renderAccess(v *visit, shown *shownOnce, refused error) (err error) {
	p := accessPage{Roles: users.Roles(), Scopes: access.Scopes()}
	p.NewKey.Scopes = []string{string(access.Publish)}
	switch {
	case refused == nil:
		p.Shown = shown
	case v.field("action") == "add":
		p.NewUser.Name, p.NewUser.Role = v.field("name"), v.field("role")
	case v.Path() == "/access/keys":
		p.NewKey.Name, p.NewKey.Tenant, p.NewKey.Scopes = v.field("name"), v.field("tenant"), v.Request().Form["scope"]
		p.NewKey.ExpiresAt = v.field("expires_at")
	}
	if p.Users, err = s.Users.List(v.ctx); err != nil {
		return err
	}
	request, err := v.page()
	if err != nil {
		return err
	}
	keys, err := s.Keys.List(v.ctx, v.by.Reach, access.KeyFilter{}, request)
	if err != nil {
		return err
	}
	p.Keys, p.Pager = keys.Data, v.pagerAt("/access", keys.NextCursor)
	return s.renderRefusal(v, "access", "People and keys", p, refused)
}

func (s *site) actOnUser(v *visit) error {
	name := v.field("name")
	action, err := input.Choice("action", v.field("action"), "add", "role", "password", "sign-out", "remove")
	if err != nil {
		return err
	}
	password := &shownOnce{What: "The password of " + name, Secret: users.NewPassword()}
	switch {
	case action == "add":
		_, err = s.Users.Add(v.ctx, v.by, name, v.field("role"), password.Secret)
		return s.renderAccess(v, password, err)
	case strings.EqualFold(name, v.user.Name):
		// So there is always an admin left.
		err = problem.Conflict("own_account", "you cannot change your own account here: use your account page, or ask another admin")
	case action == "password":
		return s.renderAccess(v, password, s.Users.SetPassword(v.ctx, v.by, name, password.Secret))
	case action == "role":
		err = s.Users.SetRole(v.ctx, v.by, name, v.field("role"))
	case action == "sign-out":
		err = s.Users.SignOutEverywhere(v.ctx, v.by, name)
	default:
		err = s.Users.Remove(v.ctx, v.by, name)
	}
	if err != nil {
		return s.renderAccess(v, nil, err)
	}
	return s.redirect(v, "/access", "saved")
}

func (s *site) createKey(v *visit) error {
	request := access.KeyRequest{Name: v.field("name"), Scopes: v.Request().Form["scope"]}
	if tenant := v.field("tenant"); tenant != "" {
		request.Tenant = &tenant
	}
	if at := v.field("expires_at"); at != "" {
		request.ExpiresAt = &at
	}
	key, err := s.Keys.Create(v.ctx, v.by, request)
	return s.renderAccess(v, &shownOnce{What: "The key “" + key.Name + "”", Secret: key.Secret}, err)
}

func (s *site) revokeKey(v *visit) error {
	var id ids.Key
	if err := pathID(v, &id); err != nil {
		return err
	}
	if err := s.Keys.Revoke(v.ctx, v.by, id); err != nil {
		return err
	}
	return s.redirect(v, "/access", "key_revoked")
}

type auditPage struct {
	Filter  history.AuditFilter
	Entries page.Of[history.AuditEntry]
	Pager   pager
}

func (s *site) listAudit(v *visit) error {
	request, err := v.page()
	if err != nil {
		return err
	}
	p := auditPage{Filter: history.AuditFilter{Tenant: v.field("tenant"), Actor: v.field("actor"), Subject: v.field("subject")}}
	p.Entries, err = s.History.Audit(v.ctx, v.by.Reach, p.Filter, request)
	p.Pager = v.pager(p.Entries.NextCursor)
	return s.renderRefusal(v, "audit", "Audit log", p, err)
}
