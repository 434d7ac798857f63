package api

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
)

type previewBody struct {
	editBody
	Event string `json:"event"`
	Type  string `json:"type"`
}

type previewAnswer struct {
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
}

func (h handlers) previewEndpoint(c echo.Context) error {
	var id ids.Endpoint
	var body previewBody
	if err := cmp.Or(pathID(c, &id), decodeOptional(c, &body, 0)); err != nil {
		return err
	}
	request := resend.PreviewRequest{Type: body.Type, Settings: body.Change}
	if body.Event != "" {
		if err := input.ID("event", body.Event, &request.Event); err != nil {
			return err
		}
	}
	preview, err := h.Resends.Preview(c.Request().Context(), Actor(c), id, request)
	headers := map[string]string{}
	for _, header := range preview.Headers {
		headers[header.Name] = header.Value
	}
	return Answer(c, http.StatusOK)(previewAnswer{preview.URL, headers, preview.Body}, err)
}
