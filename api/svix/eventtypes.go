package svix

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/internal/catalogue"
	"example.com/postrider/internal/values/etag"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// eventTypeIn is the body of every write to an event type.
type eventTypeIn struct {
	Name         *string                              `json:"name"`
	Description  *string                              `json:"description"`
	Archived     *bool                                `json:"archived"`
	Deprecated   *bool                                `json:"deprecated"`
	Schemas      input.Optional[map[string]input.Raw] `json:"schemas"`
	FeatureFlag  string                               `json:"featureFlag"`
	FeatureFlags []string                             `json:"featureFlags"`
	GroupName    string                               `json:"groupName"`
	stamps
}

type eventTypeOut struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Archived    bool            `json:"archived"`
	Deprecated  bool            `json:"deprecated"`
	CreatedAt   time.Time       `json:"createdAt"`
	UpdatedAt   time.Time       `json:"updatedAt"`
	Schemas     json.RawMessage `json:"schemas"`
}

const insteadOfFlags = `to keep a type from some customers, save it through /v1/event-types with "restricted": true`

// readEventType takes a body as large as a payload, since schemas can be long.
func (h handlers) readEventType(c echo.Context) (in eventTypeIn, err error) {
	body, err := api.ReadBody(c, h.Publisher.MaxPayload())
	if err == nil {
		err = input.Decode(body, &in)
	}
	switch inPath := api.PathText(c, "name"); {
	case err != nil:
	case in.FeatureFlag != "":
		err = unsupported("featureFlag", insteadOfFlags)
	case len(in.FeatureFlags) > 0:
		err = unsupported("featureFlags", insteadOfFlags)
	case in.GroupName != "":
		err = unsupported("groupName", "the catalogue has no groups, so leave it out")
	case inPath != "" && in.Name != nil && *in.Name != inPath:
		err = problem.Invalid("name", "differs from the one in the path: leave it out, as a type cannot be renamed")
	}
	return in, err
}

func (in eventTypeIn) patch() catalogue.Revision {
	return catalogue.Revision{Description: in.Description, Archived: in.Archived, Deprecated: in.Deprecated, Schemas: in.Schemas}
}

// whole is the change of a POST or a PUT, which resets what it leaves out.
func (in eventTypeIn) whole() (catalogue.Revision, error) {
	r := in.patch()
	r.Archived, r.Deprecated, r.Schemas.Given, r.MayCreate = cmp.Or(r.Archived, new(false)), cmp.Or(r.Deprecated, new(false)), true, true
	if r.Description == nil {
		return r, problem.Missing("description", "say what the event means")
	}
	return r, nil
}

func (h handlers) revise(c echo.Context, name string, r catalogue.Revision) error {
	r.Only = api.IfMatch(c)
	saved, created, err := h.Catalogue.Revise(c.Request().Context(), api.Actor(c), name, r)
	return api.Answer(c, createdOrOK(created || r.MustCreate))(showEventType(saved), fieldNames{"schema": "schemas"}.reword(err))
}

func showEventType(t catalogue.Versioned) eventTypeOut { return eventTypeOut(t) }

func (h handlers) createEventType(c echo.Context) error {
	in, err := h.readEventType(c)
	if err == nil && in.Name == nil {
		err = problem.Missing("name", `name the type, such as "invoice.paid"`)
	}
	if err != nil {
		return err
	}
	r, err := in.whole()
	if err = cmp.Or(checkPlain("name", *in.Name), err); err != nil {
		return err
	}
	r.MustCreate = true
	return h.revise(c, *in.Name, r)
}

func (h handlers) putEventType(c echo.Context) error {
	in, err := h.readEventType(c)
	r, lacking := in.whole()
	if err = cmp.Or(err, lacking); err != nil {
		return err
	}
	return h.revise(c, api.PathText(c, "name"), r)
}

func (h handlers) patchEventType(c echo.Context) error {
	in, err := h.readEventType(c)
	if err != nil {
		return err
	}
	return h.revise(c, api.PathText(c, "name"), in.patch())
}

func (h handlers) getEventType(c echo.Context) error {
	found, err := h.Catalogue.GetVersioned(c.Request().Context(), api.Actor(c).Reach, api.PathText(c, "name"))
	h.showVersion(c, "event-types", found.Name, etag.Of(found.UpdatedAt), err)
	return api.Answer(c, http.StatusOK)(showEventType(found), err)
}

// listEventTypes goes by name. A name may begin with the mark of a backward iterator, so keys have a prefix.
func (h handlers) listEventTypes(c echo.Context) error {
	const keyPrefix = "type."
	var archived, content string
	p, err := listQuery(c, params{"include_archived": &archived, "with_content": &content}, ascending)
	withArchived, badArchived := flag("include_archived", archived, false)
	withSchemas, badContent := flag("with_content", content, false)
	if err = cmp.Or(err, badArchived, badContent); err != nil {
		return err
	}
	from, ours := strings.CutPrefix(p.from, keyPrefix)
	if _, err := input.Name("iterator", from); err != nil || p.from != "" && !ours {
		return errIterator
	}
	rows, err := h.Catalogue.Walk(c.Request().Context(), api.Actor(c).Reach, catalogue.Stretch{
		From: from, Ascending: p.readsUp(), Rows: p.rows(), WithArchived: withArchived, WithSchemas: withSchemas,
	})
	key := func(t catalogue.Versioned) string { return keyPrefix + t.Name }
	return api.Answer(c, http.StatusOK)(pageOf(p, rows, key, showEventType), err)
}

// deleteEventType archives the type, unless it is to be expunged.
func (h handlers) deleteEventType(c echo.Context) error {
	var text string
	badQuery := readQuery(c, params{"expunge": &text})
	expunge, err := flag("expunge", text, false)
	ctx, name := c.Request().Context(), api.PathText(c, "name")
	switch err = cmp.Or(badQuery, err); {
	case err != nil:
	case expunge:
		err = h.Catalogue.Delete(ctx, api.Actor(c), name, etag.Condition{})
	default:
		_, _, err = h.Catalogue.Revise(ctx, api.Actor(c), name, catalogue.Revision{Archived: new(true)})
	}
	return api.NoContent(c, err)
}

// refuseArchived keeps an archived type out of new messages and new filters.
func (h handlers) refuseArchived(field, eventType string) error {
	if h.Catalogue.IsArchived(eventType) {
		return problem.Invalid(field, "names %q, which is archived: create the event type again to use it", eventType)
	}
	return nil
}
