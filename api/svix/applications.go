package svix

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/internal/tenants"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// applicationIn is the body of every write to an application.
type applicationIn struct {
	ID           *string                           `json:"id"` // is ours, for an import
	Name         input.Optional[string]            `json:"name"`
	UID          input.Optional[string]            `json:"uid"`
	Metadata     input.Optional[map[string]string] `json:"metadata"`
	ThrottleRate *int                              `json:"throttleRate"`
	RateLimit    *int                              `json:"rateLimit"` // as version 1 of the SDKs calls it
	stamps
}

// stamps are taken and ignored, so that a thing can be read, changed and sent back.
type stamps struct {
	CreatedAt input.Raw `json:"createdAt"`
	UpdatedAt input.Raw `json:"updatedAt"`
}

type applicationOut struct {
	ID        string            `json:"id"`
	UID       *string           `json:"uid"`
	Name      string            `json:"name"`
	Metadata  map[string]string `json:"metadata"`
	CreatedAt time.Time         `json:"createdAt"`
	UpdatedAt time.Time         `json:"updatedAt"`
}

func showApplication(t tenants.Tenant) applicationOut {
	return applicationOut{
		ID: t.AppID, UID: shownUID(t.UID, tenants.AppPrefix), Name: cmp.Or(t.Name, t.ID), Metadata: neverNil(t.Metadata),
		CreatedAt: t.CreatedAt, UpdatedAt: t.UpdatedAt,
	}
}

func neverNil(labels map[string]string) map[string]string {
	if labels == nil {
		return map[string]string{}
	}
	return labels
}

// whole turns the body of a POST or a PUT into a patch that empties what it leaves out.
func (in applicationIn) whole() applicationIn {
	in.Name.Given, in.UID.Given, in.Metadata.Given = true, true, true
	return in
}

func (in applicationIn) uid() string { return *cmp.Or(in.UID.Value, new(string)) }

func (in applicationIn) change() (tenants.Change, error) {
	const instead = "it limits each endpoint and not a whole application, so set it on the endpoints"
	change := tenants.Change{Name: in.Name, Metadata: in.Metadata}
	switch {
	case in.ThrottleRate != nil:
		return change, unsupported("throttleRate", instead)
	case in.RateLimit != nil:
		return change, unsupported("rateLimit", instead)
	case in.Name.Given && (in.Name.Value == nil || strings.TrimSpace(*in.Name.Value) == ""):
		return change, problem.Missing("name", "give the customer's name")
	case in.UID.Value != nil:
		return change, checkUID(in.uid(), tenants.AppPrefix)
	}
	return change, nil
}

// addApplication creates an application, or returns the one that has its uid.
func (h handlers) addApplication(c echo.Context, in applicationIn) (_ tenants.Tenant, created bool, _ error) {
	app := tenants.Application{UID: in.uid()}
	change, err := in.whole().change()
	if err == nil && in.ID != nil {
		app.AppID, err = *in.ID, checkImportedID(c, *in.ID, tenants.AppPrefix)
	}
	if err != nil {
		return tenants.Tenant{}, false, err
	}
	saved, created, err := h.Tenants.CreateApplication(c.Request().Context(), api.Actor(c), app, change)
	c.Set(tenantKey, resolved{saved.ID, err})
	return saved, created, err
}

// appOrCreate is app for a body that may describe the application, in case the path names none yet.
func (h handlers) appOrCreate(c echo.Context, in *applicationIn) (tenant string, err error) {
	if tenant, err = h.app(c); in == nil || !isNotFound(err) {
		return tenant, err
	}
	if name := api.PathText(c, "app"); in.uid() != name {
		return "", problem.Invalid("application.uid", "must be %q, as in the path, for the application to be created", input.Excerpt(name))
	}
	saved, _, err := h.addApplication(c, *in)
	return saved.ID, nestedApplication.reword(err)
}

var nestedApplication = fieldNames{
	"id": "application.id", "name": "application.name", "uid": "application.uid", "metadata": "application.metadata",
	"throttleRate": "application.throttleRate", "rateLimit": "application.rateLimit",
}

func (h handlers) createApplication(c echo.Context) error {
	var ifExists string
	var in applicationIn
	if err := cmp.Or(readQuery(c, params{"get_if_exists": &ifExists}), api.Decode(c, &in)); err != nil {
		return err
	}
	mayExist, err := flag("get_if_exists", ifExists, false)
	if err != nil {
		return err
	}
	saved, created, err := h.addApplication(c, in)
	if err == nil && !created && !mayExist {
		err = errUIDTaken(in.uid())
	}
	return api.Answer(c, createdOrOK(created))(showApplication(saved), err)
}

func errUIDTaken(uid string) error {
	return problem.Conflict("uid_taken", "uid %q belongs to another application: choose another", uid)
}

func (h handlers) listApplications(c echo.Context) error {
	p, err := listQuery(c, params{}, ascending)
	if err != nil {
		return err
	}
	walk, err := p.walk(tenants.AppPrefix)
	if err != nil {
		return err
	}
	rows, err := h.Tenants.Walk(c.Request().Context(), api.Actor(c).Reach, walk)
	key := func(t tenants.Tenant) string { return idKey(tenants.AppPrefix, t.Position()) }
	return api.Answer(c, http.StatusOK)(pageOf(p, rows, key, showApplication), err)
}

func (h handlers) application(c echo.Context) (tenants.Tenant, error) {
	tenant, err := h.app(c)
	if err != nil {
		return tenants.Tenant{}, err
	}
	return h.Tenants.Get(c.Request().Context(), api.Actor(c).Reach, tenant)
}

func (h handlers) getApplication(c echo.Context) error {
	found, err := h.application(c)
	h.showVersion(c, "tenants", found.ID, found.ETag(), err)
	return api.Answer(c, http.StatusOK)(showApplication(found), err)
}

// putApplication creates the application if the path names none. The path then gives its uid, unless the body does.
func (h handlers) putApplication(c echo.Context) error {
	var in applicationIn
	if err := api.Decode(c, &in); err != nil {
		return err
	}
	name := api.PathText(c, "app")
	current, err := h.application(c)
	if isNotFound(err) && !strings.HasPrefix(name, tenants.AppPrefix) {
		in.UID.Value = cmp.Or(in.UID.Value, &name)
		var created bool
		if current, created, err = h.addApplication(c, in); created {
			return api.Answer(c, http.StatusCreated)(showApplication(current), err)
		}
		if err == nil && current.UID != name { // If it is the path's, another request has just created it.
			err = errUIDTaken(current.UID)
		}
	}
	if err != nil {
		return err
	}
	in = in.whole()
	in.UID.Given = !keepsUID(in.UID, current.UID, name, tenants.AppPrefix)
	return h.editApplication(c, current, in)
}

func (h handlers) patchApplication(c echo.Context) error {
	var in applicationIn
	if err := api.Decode(c, &in); err != nil {
		return err
	}
	current, err := h.application(c)
	if err != nil {
		return err
	}
	return h.editApplication(c, current, in)
}

func (h handlers) editApplication(c echo.Context, current tenants.Tenant, in applicationIn) error {
	change, err := in.change()
	if err = cmp.Or(err, checkSameID(in.ID, current.AppID)); err != nil {
		return err
	}
	var uid *string
	if in.UID.Given {
		uid = new(in.uid())
	}
	saved, err := h.Tenants.EditApplication(c.Request().Context(), api.Actor(c), current.ID, uid, change, api.IfMatch(c))
	return api.Answer(c, http.StatusOK)(showApplication(saved), err)
}

// deleteApplication erases the tenant. It answers when all is gone, and goes on even if the caller does not wait.
func (h handlers) deleteApplication(c echo.Context) error {
	tenant, err := h.Tenants.CloseApplication(c.Request().Context(), api.Actor(c), api.PathText(c, "app"))
	if err != nil {
		return err
	}
	_ = http.NewResponseController(c.Response()).SetWriteDeadline(time.Time{})
	return api.NoContent(c, h.Eraser.Tenant(context.WithoutCancel(c.Request().Context()), api.Actor(c), tenant))
}
