package svix

import (
	"cmp"
	"math"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/endpoints"
)

// endpointSummary is what a message's destination shows of its endpoint. Older SDKs have other names for two fields.
type endpointSummary struct {
	ID           string    `json:"id"`
	UID          *string   `json:"uid"`
	URL          string    `json:"url"`
	Description  string    `json:"description"`
	Disabled     bool      `json:"disabled"`
	Channels     []string  `json:"channels,omitempty"`
	EventTypes   []string  `json:"eventTypes,omitempty"`
	FilterTypes  []string  `json:"filterTypes,omitempty"`
	ThrottleRate int       `json:"throttleRate,omitempty"`
	RateLimit    int       `json:"rateLimit,omitempty"`
	Version      int       `json:"version"`
	CreatedAt    time.Time `json:"createdAt"`
	UpdatedAt    time.Time `json:"updatedAt"`
}

func summarize(c echo.Context, e endpoints.Endpoint) endpointSummary {
	s := endpointSummary{
		ID: endpointID(e), UID: shownUID(*cmp.Or(e.Name, new("")), "ep_"), URL: shownURL(e.URL), Description: e.Description,
		Disabled: e.State == endpoints.Disabled, Channels: e.Channels, FilterTypes: e.EventTypes,
		RateLimit: int(math.Ceil(*cmp.Or(e.RateLimit, new(0.0)))), Version: 1, CreatedAt: e.CreatedAt, UpdatedAt: e.UpdatedAt,
	}
	if !isStrict(c) {
		s.EventTypes, s.ThrottleRate = s.FilterTypes, s.RateLimit
	}
	return s
}

// shownURL gives a pull endpoint, which has none, something that passes for a URL.
func shownURL(url string) string { return cmp.Or(url, "postrider:pull") }
