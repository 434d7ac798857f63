package api

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/postrider/delivery/publish"
	"example.com/postrider/internal/bytesize"
	"example.com/postrider/internal/input"
)

const maxBatchBytes = 32 * bytesize.MiB

type batchAnswer struct {
	Failed  int           `json:"failed"`
	Results []batchResult `json:"results"`
}

type batchResult struct {
	Status int `json:"status"`
	*publish.Receipt
	Error      *problemBody `json:"error,omitempty"`
	RetryAfter int          `json:"retry_after,omitempty"` // seconds
}

func (h handlers) publishBatch(c echo.Context) error {
	body, err := readUpTo(c, maxBatchBytes, "is too large: the limit for a batch is "+maxBatchBytes.String())
	if err != nil {
		return err
	}
	texts, err := input.Events(body, publish.MaxBatch)
	if err != nil {
		return err
	}
	items := make([]publish.Item, len(texts))
	for i, text := range texts {
		event := &items[i].Event
		items[i].Err = input.Decode(text, event)
		event.CorrelationID = cmp.Or(strings.Trim(event.CorrelationID, " "), correlationID(c))
	}
	if err := h.Publisher.PublishAll(c.Request().Context(), actor(c).Reach, items); err != nil {
		return err
	}

	answer := batchAnswer{Results: make([]batchResult, len(items))}
	for i, item := range items {
		if item.Err == nil {
			answer.Results[i] = batchResult{Status: statusOf(item.Receipt), Receipt: &item.Receipt}
			continue
		}
		p := problemOf(c, item.Err)
		answer.Results[i] = batchResult{Status: p.Status, Error: new(bodyOf(p)), RetryAfter: int(p.RetryAfter.Seconds())}
		answer.Failed++
	}
	return c.JSON(http.StatusOK, answer)
}
