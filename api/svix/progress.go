package svix

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
)

const (
	deliveryPrefix = "dlv_"
	// statsSpan is how far back statistics go unless they are told, as at Svix.
	statsSpan = 28 * 24 * time.Hour
)

type progressOut struct {
	statusOut
	NextAttempt *time.Time `json:"nextAttempt"`
}

func (v view) progress(p history.Progress) progressOut {
	return progressOut{v.stage(p.Stage), p.NextAttemptAt}
}

func progressKey(p history.Progress) string { return p.ID.String() }

// readProgress reads a page of the deliveries that the path names.
func (h handlers) readProgress(c echo.Context, s search, wanted *status) ([]history.Progress, error) {
	scope, missing := h.scope(c, "")
	walk, err := s.walk(deliveryPrefix)
	if err = cmp.Or(missing, err); err != nil {
		return nil, err
	}
	return h.History.Progress(c.Request().Context(), api.Actor(c).Reach, scope, s.filter, s.stagesShownAs(wanted), walk)
}

type attemptedMessageOut struct {
	messageOut
	progressOut
}

func (h handlers) listAttemptedMessages(c echo.Context) error {
	var wantedStatus string
	s, err := readSearch(c, params{"status": &wantedStatus})
	wanted, badStatus := readStatus(wantedStatus)
	if err = cmp.Or(err, badStatus); err != nil {
		return err
	}
	rows, err := h.readProgress(c, s, wanted)
	if err != nil {
		return err
	}
	messages, err := h.messagesByID(c, s.content, db.Column(rows, func(p history.Progress) ids.Event { return p.Event }))
	shown := searchPage(s, rows, progressKey, func(p history.Progress) attemptedMessageOut {
		return attemptedMessageOut{s.message(messages[p.Event]), s.progress(p)}
	})
	// Retention may have removed one between the two reads.
	shown.Data = slices.DeleteFunc(shown.Data, func(m attemptedMessageOut) bool { return m.EventType == "" })
	return api.Answer(c, http.StatusOK)(shown, err)
}

func (h handlers) messagesByID(c echo.Context, withPayload bool, wanted []ids.Event) (map[ids.Event]history.Message, error) {
	messages, err := h.messages(c, withPayload)
	if err != nil {
		return nil, err
	}
	return messages.ByID(c.Request().Context(), wanted...)
}

type destinationOut struct {
	endpointOut
	progressOut
	Metadata *struct{} `json:"metadata,omitempty"` // hides the endpoint's, which a destination does not have
}

func (h handlers) listDestinations(c echo.Context) (err error) {
	var s search
	var wanted viewParams
	if s.paging, err = listQuery(c, wanted.addTo(params{}), descending); err != nil {
		return err
	}
	if s.view, err = wanted.view(c); err != nil {
		return err
	}
	rows, err := h.readProgress(c, s, nil)
	if err != nil {
		return err
	}
	found := map[ids.Endpoint]endpoints.Endpoint{}
	for _, p := range rows {
		if found[p.Endpoint], err = h.endpointNamed(c, p.Endpoint.String()); err != nil {
			return err
		}
	}
	return c.JSON(http.StatusOK, pageOf(s.paging, rows, progressKey, func(p history.Progress) destinationOut {
		return destinationOut{endpointOut: endpointShower(c)(found[p.Endpoint]), progressOut: s.progress(p)}
	}))
}

type statsOut struct {
	Success  int64  `json:"success"`
	Pending  int64  `json:"pending"`
	Sending  int64  `json:"sending"`
	Fail     int64  `json:"fail"`
	Canceled *int64 `json:"canceled,omitempty"`
}

func (h handlers) getStats(c echo.Context) error {
	span, err := readStatsSpan(c)
	if err != nil {
		return err
	}
	endpoint, err := h.endpoint(c)
	if err != nil {
		return err
	}
	counts, err := h.History.CountStages(c.Request().Context(), api.Actor(c).Reach, endpoint.ID, span)
	out := statsOut{Success: counts[history.Arrived], Pending: counts[history.Untried], Sending: counts[history.Retrying], Fail: counts[history.Failed]}
	if isStrict(c) {
		out.Fail += counts[history.Withdrawn]
	} else {
		out.Canceled = new(counts[history.Withdrawn])
	}
	return api.Answer(c, http.StatusOK)(out, err)
}

func readStatsSpan(c echo.Context) (page.Span, error) {
	var since, until string
	if err := readQuery(c, params{"since": &since, "until": &until}); err != nil {
		return page.Span{}, err
	}
	span, err := page.ParseSpan(since, until)
	if span.Since.IsZero() {
		span.Since = cmp.Or(span.Until, time.Now()).Add(-statsSpan)
	}
	return span, err
}
