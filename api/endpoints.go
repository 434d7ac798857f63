package api

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/delivery/publish"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
)

// editBody also takes, and ignores, the fields that only reads have, so that
// an endpoint can be read, changed and sent back.
type editBody struct {
	endpoints.Change
	ID            input.Raw `json:"id"`
	CreatedAt     input.Raw `json:"created_at"`
	UpdatedAt     input.Raw `json:"updated_at"`
	Health        input.Raw `json:"health"`
	CustomerTypes input.Raw `json:"customer_types"`
	PublicKeys    input.Raw `json:"public_keys"`
}

type secretBody struct {
	Secret string `json:"secret"`
}

func (h handlers) createEndpoint(c echo.Context) error {
	var change endpoints.Change
	if err := Decode(c, &change); err != nil {
		return err
	}
	return answerTagged(c, http.StatusCreated)(h.Endpoints.Create(c.Request().Context(), Actor(c), change))
}

func (h handlers) upsertEndpoint(c echo.Context) error {
	var body editBody
	if err := Decode(c, &body); err != nil {
		return err
	}
	saved, err := h.Endpoints.If(IfMatch(c)).Upsert(c.Request().Context(), Actor(c), PathText(c, "id"), PathText(c, "name"), body.Change)
	if saved.Secret != "" {
		return answerTagged(c, http.StatusCreated)(saved, err)
	}
	return answerTagged(c, http.StatusOK)(saved, err)
}

func (h handlers) listEndpoints(c echo.Context) error {
	var f endpoints.Filter
	request, err := spanQuery(c, filters{"tenant": &f.Tenant, "state": &f.State, "q": &f.Text}, &f.Span)
	if err != nil {
		return err
	}
	return Answer(c, http.StatusOK)(h.Endpoints.List(c.Request().Context(), Actor(c).Reach, f, request))
}

func (h handlers) getEndpoint(c echo.Context) error {
	var id ids.Endpoint
	if err := pathID(c, &id); err != nil {
		return err
	}
	return answerTagged(c, http.StatusOK)(h.Endpoints.Get(c.Request().Context(), Actor(c).Reach, id))
}

func (h handlers) editEndpoint(c echo.Context) error {
	var id ids.Endpoint
	var body editBody
	if err := cmp.Or(pathID(c, &id), Decode(c, &body)); err != nil {
		return err
	}
	return answerTagged(c, http.StatusOK)(h.Endpoints.If(IfMatch(c)).Edit(c.Request().Context(), Actor(c), id, body.Change))
}

func (h handlers) deleteEndpoint(c echo.Context) error {
	var id ids.Endpoint
	if err := pathID(c, &id); err != nil {
		return err
	}
	return NoContent(c, h.Endpoints.If(IfMatch(c)).Delete(c.Request().Context(), Actor(c), id))
}

func (h handlers) revealSecret(c echo.Context) error {
	var id ids.Endpoint
	if err := pathID(c, &id); err != nil {
		return err
	}
	secret, err := h.Endpoints.Secret(c.Request().Context(), Actor(c), id)
	return Answer(c, http.StatusOK)(secretBody{secret}, err)
}

func (h handlers) rotateSecret(c echo.Context) error {
	var id ids.Endpoint
	var rotation endpoints.Rotation
	if err := cmp.Or(pathID(c, &id), decodeOptional(c, &rotation, 0)); err != nil {
		return err
	}
	return answerTagged(c, http.StatusOK)(h.Endpoints.If(IfMatch(c)).Rotate(c.Request().Context(), Actor(c), id, rotation))
}

func (h handlers) testEndpoint(c echo.Context) error {
	var id ids.Endpoint
	var sample publish.Sample
	if err := cmp.Or(pathID(c, &id), decodeOptional(c, &sample, h.Publisher.MaxPayload())); err != nil {
		return err
	}
	ctx, by := c.Request().Context(), Actor(c)
	endpoint, err := h.Endpoints.Get(ctx, by.Reach, id)
	if err != nil {
		return err
	}
	delivery, err := h.Publisher.Test(ctx, by, endpoint, sample, CorrelationID(c))
	if err != nil {
		return err
	}
	return Answer(c, http.StatusAccepted)(h.History.Delivery(ctx, by.Reach, delivery))
}
