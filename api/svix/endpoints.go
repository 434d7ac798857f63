package svix

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/problem"
)

func (h handlers) listEndpoints(c echo.Context) error {
	tenant, missing := h.app(c)
	p, err := listQuery(c, params{}, descending)
	if err = cmp.Or(missing, err); err != nil {
		return err
	}
	walk, err := p.walk(endpointPrefix)
	if err != nil {
		return err
	}
	rows, err := h.Endpoints.Walk(c.Request().Context(), api.Actor(c).Reach, tenant, walk)
	key := func(e endpoints.Endpoint) string { return idKey(endpointPrefix, e.ID) }
	return api.Answer(c, http.StatusOK)(pageOf(p, rows, key, endpointShower(c)), err)
}

func (h handlers) getEndpoint(c echo.Context) error {
	found, err := h.endpoint(c)
	h.showVersion(c, "endpoints", found.ID.String(), found.ETag(), err)
	return api.Answer(c, http.StatusOK)(endpointShower(c)(found), err)
}

func (h handlers) createEndpoint(c echo.Context) error {
	var in endpointIn
	if err := api.Decode(c, &in); err != nil {
		return err
	}
	saved, err := h.addEndpoint(c, in)
	return api.Answer(c, http.StatusCreated)(endpointShower(c)(saved), err)
}

func (h handlers) addEndpoint(c echo.Context, in endpointIn) (saved endpoints.Endpoint, _ error) {
	tenant, missing := h.app(c)
	names, err := in.tidy()
	if err == nil && in.ID != nil {
		err = checkImportedID(c, *in.ID, endpointPrefix)
	}
	change := in.change(endpoints.Endpoint{})
	change.Tenant = tenant
	if err == nil && in.ID == nil { // An imported endpoint keeps the archived types that it had.
		err = h.refuseArchivedFilter(in, nil)
	}
	if err = cmp.Or(missing, err); err == nil {
		saved, err = h.Endpoints.CreateLikeSvix(c.Request().Context(), api.Actor(c), change, in.ID)
	}
	return saved, rewordEndpoint(names, in, err)
}

// putEndpoint creates the endpoint if the path names none. The path then gives its uid, unless the body does.
func (h handlers) putEndpoint(c echo.Context) error {
	var in endpointIn
	if err := api.Decode(c, &in); err != nil {
		return err
	}
	name := api.PathText(c, "endpoint")
	current, err := h.endpoint(c)
	if isNotFound(err) && !strings.HasPrefix(name, endpointPrefix) {
		in.UID.Given, in.UID.Value = true, cmp.Or(in.UID.Value, &name)
		saved, refusal := h.addEndpoint(c, in)
		if refusal == nil {
			return c.JSON(http.StatusCreated, endpointShower(c)(saved))
		}
		if current, err = h.endpoint(c); err != nil { // If it is found now, another request has just created it.
			return refusal
		}
	}
	if err != nil {
		return err
	}
	in = in.whole()
	in.UID.Given = !keepsUID(in.UID, nameOf(current), name, endpointPrefix)
	return h.editEndpoint(c, current, in)
}

func (h handlers) patchEndpoint(c echo.Context) error {
	var in endpointIn
	current, missing := h.endpoint(c)
	if err := cmp.Or(missing, api.Decode(c, &in)); err != nil {
		return err
	}
	return h.editEndpoint(c, current, in)
}

func (h handlers) editEndpoint(c echo.Context, current endpoints.Endpoint, in endpointIn) error {
	names, err := in.tidy()
	if err = cmp.Or(err, checkSameID(in.ID, endpointID(current))); err != nil {
		return err
	}
	saved, err := h.Endpoints.If(api.IfMatch(c)).EditLikeSvix(c.Request().Context(), api.Actor(c), current.ID, func(stored endpoints.Endpoint) (endpoints.Change, error) {
		return in.change(stored), h.refuseArchivedFilter(in, stored.EventTypes)
	})
	return api.Answer(c, http.StatusOK)(endpointShower(c)(saved), rewordEndpoint(names, in, err))
}

// refuseArchivedFilter lets an endpoint keep an archived type, and gain none.
func (h handlers) refuseArchivedFilter(in endpointIn, stored []string) error {
	for _, name := range *cmp.Or(in.EventTypes.Value, new([]string)) {
		if err := h.refuseArchived("event_types", name); err != nil && !slices.Contains(stored, name) {
			return err
		}
	}
	return nil
}

func rewordEndpoint(names fieldNames, in endpointIn, err error) error {
	if p, ok := errors.AsType[*problem.Error](err); ok && p.Code == "name_taken" {
		return problem.Conflict(p.Code, "uid %q belongs to another endpoint of this application: choose another", *in.UID.Value)
	}
	return names.reword(err)
}

func (h handlers) deleteEndpoint(c echo.Context) error {
	current, err := h.endpoint(c)
	if err != nil {
		return err
	}
	return api.NoContent(c, h.Endpoints.Delete(c.Request().Context(), api.Actor(c), current.ID))
}
