package svix

import (
	"regexp"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/tenants"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// resolved is what came of looking for the path's application.
type resolved struct {
	tenant string
	err    error
}

// app returns the tenant that the path names. One that is out of reach is not found.
// On a route that publishes, another node may find it for a second after it has gone.
func (h handlers) app(c echo.Context) (tenant string, err error) {
	found := c.Get(tenantKey).(resolved)
	return found.tenant, found.err
}

// endpoint returns the endpoint that the path names, without its health.
func (h handlers) endpoint(c echo.Context) (endpoints.Endpoint, error) {
	return h.endpointNamed(c, api.PathText(c, "endpoint"))
}

// endpointNamed finds one of the application's endpoints by its id or its uid.
func (h handlers) endpointNamed(c echo.Context, name string) (endpoints.Endpoint, error) {
	tenant, err := h.app(c)
	if err != nil {
		return endpoints.Endpoint{}, err
	}
	return h.Endpoints.Named(c.Request().Context(), api.Actor(c).Reach, tenant, name)
}

// endpointID is the id that this API answers for an endpoint. Endpoints.ImportedIDs serves where only ours is at hand.
func endpointID(e endpoints.Endpoint) string {
	if e.ImportedID != nil {
		return *e.ImportedID
	}
	return e.ID.String()
}

var plainName = regexp.MustCompile(`^[a-zA-Z0-9_.-]+$`)

// checkPlain holds an id, a uid or a type's name to the characters that Svix allows.
func checkPlain(field, text string) error {
	if !plainName.MatchString(text) {
		return problem.Invalid(field, `is %q, and must be made of letters, digits, "-", "_" and "."`, input.Excerpt(text))
	}
	_, err := input.Name(field, text)
	return err
}

// checkUID also keeps a uid from passing for something else.
func checkUID(uid, idPrefix string) error {
	switch {
	case strings.HasPrefix(uid, idPrefix):
		return problem.Invalid("uid", "begins with %q, as only ids may: choose another", idPrefix)
	case uid == "." || uid == "..": // An SDK that is to delete the endpoint ".." asks for its application to be deleted.
		return problem.Invalid("uid", "is %q, which cannot stand in a path: choose another", uid)
	case uid == access.SystemTenant && idPrefix == tenants.AppPrefix:
		return problem.Invalid("uid", "is %q, which is reserved for Postrider's own alerts: choose another", uid)
	}
	return checkPlain("uid", uid)
}

// checkImportedID checks the id that an import gives a new application or endpoint.
func checkImportedID(c echo.Context, id, prefix string) error {
	by := api.Actor(c)
	if _, bound := by.Reach.Bound(); bound || !by.May(access.Admin) {
		return problem.Forbidden("id can be given only by an admin key that is not bound to a tenant")
	}
	if !strings.HasPrefix(id, prefix) {
		return problem.Invalid("id", "is %q, and must begin with %q", input.Excerpt(id), prefix)
	}
	return checkPlain("id", id)
}

// shownUID is nil for a name from /v1 that could not be a uid.
func shownUID(name, idPrefix string) *string {
	if checkUID(name, idPrefix) != nil {
		return nil
	}
	return &name
}

// keepsUID reports whether a PUT that has no uid leaves the stored one alone. It does if the
// path uses that uid, as the same PUT must find it again, or if this API never showed it.
func keepsUID(given input.Optional[string], stored, inPath, idPrefix string) bool {
	return given.Value == nil && (stored == inPath || shownUID(stored, idPrefix) == nil)
}

func checkSameID(given *string, stored string) error {
	if given != nil && *given != stored {
		return problem.Invalid("id", "must be %q or left out, as an id cannot change", stored)
	}
	return nil
}
