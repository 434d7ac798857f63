package svix

import (
	"cmp"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/problem"
)

// week is the longest that Svix lets an old secret or a portal link last.
const week = 7 * duration.Day

type secretOut struct {
	Key string `json:"key"`
}

type rotationIn struct {
	Key   *string `json:"key"`
	Grace *int    `json:"gracePeriodSeconds"`
}

func (h handlers) revealSecret(c echo.Context) error {
	current, err := h.endpoint(c)
	if err != nil {
		return err
	}
	secret, err := h.Endpoints.Secret(c.Request().Context(), api.Actor(c), current.ID)
	return api.Answer(c, http.StatusOK)(secretOut{secret}, err)
}

func (h handlers) rotateSecret(c echo.Context) error {
	var in rotationIn
	current, missing := h.endpoint(c)
	if err := cmp.Or(missing, decodeOptional(c, &in)); err != nil {
		return err
	}
	grace, err := upToAWeek("gracePeriodSeconds", in.Grace, 0, duration.Day)
	if err == nil {
		_, err = h.Endpoints.Rotate(c.Request().Context(), api.Actor(c), current.ID, endpoints.Rotation{Secret: in.Key, Grace: grace})
	}
	return api.NoContent(c, fieldNames{"secret": "key"}.reword(err))
}

// upToAWeek reads a number of seconds that may be left out.
func upToAWeek(field string, seconds *int, least int, byDefault time.Duration) (*duration.Duration, error) {
	if seconds == nil {
		return new(duration.Duration(byDefault)), nil
	}
	if most := int(week / time.Second); *seconds < least || *seconds > most {
		return nil, problem.Invalid(field, "is %d, and must be from %d to %d seconds", *seconds, least, most)
	}
	return new(duration.Duration(time.Duration(*seconds) * time.Second)), nil
}
