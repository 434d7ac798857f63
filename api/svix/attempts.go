package svix

import (
	"cmp"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

const attemptPrefix = "atmpt_"

// The reasons for an attempt.
const (
	scheduled = 0
	manual    = 1
)

type attemptOut struct {
	ID                 string `json:"id"`
	MsgID              string `json:"msgId"`
	EndpointID         string `json:"endpointId"`
	URL                string `json:"url"`
	Response           string `json:"response"`
	ResponseStatusCode int    `json:"responseStatusCode"`
	ResponseDurationMs int    `json:"responseDurationMs"`
	statusOut
	TriggerType int         `json:"triggerType"`
	Timestamp   time.Time   `json:"timestamp"`
	Msg         *messageOut `json:"msg,omitempty"`
}

// attemptID is the delivery's digits and the attempt's number, as attempts have no id of their own.
func attemptID(key history.AttemptKey) string {
	return idKey(attemptPrefix, key.Delivery) + fmt.Sprintf("%04d", key.Number)
}

func parseAttemptID(id string) (key history.AttemptKey, ok bool) {
	const digits = 2 * len(key.Delivery)
	rest := strings.TrimPrefix(id, attemptPrefix)
	if len(rest) <= digits || key.Delivery.UnmarshalText([]byte(deliveryPrefix+rest[:digits])) != nil {
		return key, false
	}
	number, err := strconv.ParseInt(rest[digits:], 10, 32)
	key.Number = int(number)
	return key, err == nil && attemptID(key) == id
}

// attempt takes the ids of endpoints that were imported.
func (v view) attempt(listed history.ListedAttempt, imported map[ids.Endpoint]string) attemptOut {
	a := listed.Attempt
	out := attemptOut{
		ID: attemptID(listed.Key), MsgID: listed.Event.String(), EndpointID: cmp.Or(imported[listed.Endpoint], listed.Endpoint.String()),
		URL: a.URL, ResponseStatusCode: *cmp.Or(a.StatusCode, new(0)), ResponseDurationMs: a.DurationMS,
		statusOut: v.status(success), TriggerType: scheduled, Timestamp: a.StartedAt.UTC().Truncate(time.Millisecond),
	}
	if a.Cause != nil {
		out.statusOut = v.status(fail)
	}
	if a.RequestedBy != nil {
		out.TriggerType = manual
	}
	switch {
	case !v.content:
		out.Response = "{}"
	case listed.AnswerErased:
		out.Response = "EXPUNGED"
	case a.StatusCode == nil && a.Error != nil:
		out.Response = *a.Error
	default:
		out.Response = a.ResponseBody
	}
	return out
}

// scope returns what the path names, of a message and an endpoint. A parameter may name the endpoint instead.
func (h handlers) scope(c echo.Context, endpoint string) (scope history.Scope, _ error) {
	if c.Param("msg") != "" {
		found, err := h.message(c, false)
		if scope.Event = found.ID; err != nil {
			return scope, err
		}
	}
	if name := cmp.Or(api.PathText(c, "endpoint"), endpoint); name != "" || scope.Event.IsZero() {
		found, err := h.endpointNamed(c, name)
		if scope.Endpoint = found.ID; err != nil {
			return scope, err
		}
	}
	return scope, nil
}

// attemptSearch is a request for a page of attempts.
type attemptSearch struct {
	search
	matching    history.AttemptFilter
	stretch     history.AttemptWalk
	endpoint    string
	withMessage bool
	// none is set if the status is one that no attempt has: each is stored once it has succeeded or failed.
	none bool
}

func readAttemptSearch(c echo.Context) (s attemptSearch, err error) {
	var wantedStatus, class, withMessage string
	own := params{"status": &wantedStatus, "status_code_class": &class, "with_msg": &withMessage}
	if c.Param("endpoint") == "" {
		own["endpoint_id"] = &s.endpoint
	}
	if s.search, err = readSearch(c, own); err != nil {
		return s, err
	}
	s.matching.MessageFilter = s.filter
	s.stretch = history.AttemptWalk{Ascending: s.readsUp(), Rows: s.rows(), WithAnswers: s.content}
	if from, ok := parseAttemptID(s.from); ok {
		s.stretch.From = from
	} else if s.from != "" {
		return s, errIterator
	}
	wanted, err := readStatus(wantedStatus)
	if err != nil {
		return s, err
	}
	if wanted != nil {
		s.matching.Succeeded, s.none = new(*wanted == success), *wanted != success && *wanted != fail
	}
	if s.matching.StatusClass, err = readNumber("status_code_class", class, 0, 100, 200, 300, 400, 500); err != nil {
		return s, err
	}
	s.withMessage, err = flag("with_msg", withMessage, false)
	return s, err
}

func (h handlers) listAttempts(c echo.Context) error {
	s, err := readAttemptSearch(c)
	if err != nil {
		return err
	}
	scope, err := h.scope(c, s.endpoint)
	if err != nil {
		return err
	}
	var rows []history.ListedAttempt
	if !s.none {
		if rows, err = h.History.WalkAttempts(c.Request().Context(), api.Actor(c).Reach, scope, s.matching, s.stretch); err != nil {
			return err
		}
	}
	var messages map[ids.Event]history.Message
	if s.withMessage {
		if messages, err = h.messagesByID(c, s.content, db.Column(rows, func(a history.ListedAttempt) ids.Event { return a.Event })); err != nil {
			return err
		}
	}
	imported, err := h.importedIDs(c, rows...)
	key := func(a history.ListedAttempt) string { return attemptID(a.Key) }
	return api.Answer(c, http.StatusOK)(searchPage(s.search, rows, key, func(a history.ListedAttempt) attemptOut {
		out := s.attempt(a, imported)
		if message, found := messages[a.Event]; found {
			out.Msg = new(s.message(message))
		}
		return out
	}), err)
}

func (h handlers) importedIDs(c echo.Context, attempts ...history.ListedAttempt) (map[ids.Endpoint]string, error) {
	return h.Endpoints.ImportedIDs(c.Request().Context(), api.Actor(c).Reach,
		db.Column(attempts, func(a history.ListedAttempt) ids.Endpoint { return a.Endpoint }))
}

// attempt returns the one that the path names.
func (h handlers) attempt(c echo.Context, withAnswer bool) (history.ListedAttempt, error) {
	var found []history.ListedAttempt
	id := api.PathText(c, "attempt")
	scope, err := h.scope(c, "")
	if key, ok := parseAttemptID(id); ok && err == nil {
		found, err = h.History.WalkAttempts(c.Request().Context(), api.Actor(c).Reach, scope,
			history.AttemptFilter{Only: key}, history.AttemptWalk{Rows: 1, WithAnswers: withAnswer})
	}
	if err != nil || len(found) == 0 {
		return history.ListedAttempt{}, cmp.Or[error](err, problem.New(http.StatusNotFound, "not_found", "the message has no attempt %q", input.Excerpt(id)))
	}
	return found[0], nil
}

func (h handlers) getAttempt(c echo.Context) error {
	v, err := readView(c)
	if err != nil {
		return err
	}
	found, err := h.attempt(c, v.content)
	if err != nil {
		return err
	}
	imported, err := h.importedIDs(c, found)
	return api.Answer(c, http.StatusOK)(v.attempt(found, imported), err)
}

func (h handlers) expungeAttempt(c echo.Context) error {
	found, err := h.attempt(c, false)
	if err != nil {
		return err
	}
	return api.NoContent(c, h.Eraser.Answer(c.Request().Context(), api.Actor(c), found.Key.Delivery, found.Key.Number))
}
