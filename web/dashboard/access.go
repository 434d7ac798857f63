package dashboard

import (
	"slices"
	"strings"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

type accessPage struct {
	Users  []users.Listed
	Roles  []users.Role
	Scopes []access.Scope
	Keys   []access.Key
	Pager  site.Pager
	Shown  *shownOnce
	// NewUser and NewKey hold what was typed into the form that was refused.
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

func showAccess(v *site.Visit) error { return renderAccess(v, nil, nil) }

func renderAccess(v *site.Visit, shown *shownOnce, refused error) (err error) {
	p := accessPage{Roles: users.Roles(), Scopes: access.Scopes()}
	p.NewKey.Scopes = []string{string(access.Publish)}
	switch {
	case refused == nil:
		p.Shown = shown
	case v.Field("action") == "add":
		p.NewUser.Name, p.NewUser.Role = v.Field("name"), v.Field("role")
	case v.Path() == "/access/keys":
		p.NewKey.Name, p.NewKey.Tenant, p.NewKey.Scopes = v.Field("name"), v.Field("tenant"), v.Fields("scope")
		p.NewKey.ExpiresAt = v.Field("expires_at")
	}
	if p.Users, err = v.Users.List(v.Ctx); err != nil {
		return err
	}
	request, err := v.PageRequest()
	if err != nil {
		return err
	}
	keys, err := v.Keys.List(v.Ctx, v.By.Reach, access.KeyFilter{}, request)
	if err != nil {
		return err
	}
	p.Keys, p.Pager = keys.Data, v.PagerAt("/access", keys.NextCursor)
	return v.ShowForm(site.Page{Template: "access", Title: "People and keys", Data: p}, refused)
}

func actOnUser(v *site.Visit) error {
	name := v.Field("name")
	action, err := input.Choice("action", v.Field("action"), "add", "role", "password", "sign-out", "shut-out", "let-in", "remove")
	if err != nil {
		return err
	}
	password := &shownOnce{What: "The password of " + name, Secret: users.NewPassword()}
	asShown := v.Users.IfStill(v.Field("shown"))
	switch {
	case action == "add":
		_, err = v.Users.Add(v.Ctx, v.By, name, v.Field("role"), password.Secret)
		return renderAccess(v, password, err)
	case strings.EqualFold(name, userOf(v).Name):
		// So there is always an admin left.
		err = problem.Conflict("own_account", "you cannot change your own account here: use your account page, or ask another admin")
	case action == "password":
		return renderAccess(v, password, asShown.SetPassword(v.Ctx, v.By, name, password.Secret))
	case action == "role":
		err = asShown.SetRole(v.Ctx, v.By, name, v.Field("role"))
	case action == "sign-out":
		err = v.Users.SignOutEverywhere(v.Ctx, v.By, name)
	case action == "shut-out", action == "let-in":
		err = asShown.SetShutOut(v.Ctx, v.By, name, action == "shut-out")
	default:
		err = asShown.Remove(v.Ctx, v.By, name)
	}
	if err != nil {
		return renderAccess(v, nil, err)
	}
	return v.Done("/access", pages.Saved)
}

func createKey(v *site.Visit) error {
	request := access.KeyRequest{Name: v.Field("name"), Scopes: v.Fields("scope")}
	if tenant := v.Field("tenant"); tenant != "" {
		request.Tenant = &tenant
	}
	if at := v.Field("expires_at"); at != "" {
		request.ExpiresAt = &at
	}
	key, err := v.Keys.Create(v.Ctx, v.By, request)
	return renderAccess(v, &shownOnce{What: "The key “" + key.Name + "”", Secret: key.Secret}, err)
}

func revokeKey(v *site.Visit) error {
	var id ids.Key
	if err := site.PathID(v, &id); err != nil {
		return err
	}
	if err := v.Keys.Revoke(v.Ctx, v.By, id); err != nil {
		return err
	}
	return v.Done("/access", keyRevoked)
}
