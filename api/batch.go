package api

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/postrider/delivery/publish"
	"example.com/postrider/internal/observe/tracing"
	"example.com/postrider/internal/values/bytesize"
	"example.com/postrider/internal/values/input"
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
	var texts [][]byte
	body, err := readUpTo(c, maxBatchBytes, "is too large: the limit for a batch is "+maxBatchBytes.String())
	if err == nil {
		texts, err = input.Events(body, publish.MaxBatch)
	}
	if err != nil {
		h.Metrics.Published(false, err) // how many events it held is not known
		return err
	}
	span := h.startSpan(c)
	defer span.End(func() tracing.Facts { return tracing.Facts{} })
	items := make([]publish.Item, len(texts))
	for i, text := range texts {
		event := &items[i].Event
		items[i].Err = input.Decode(text, event)
		event.CorrelationID = cmp.Or(strings.Trim(event.CorrelationID, " "), CorrelationID(c))
		event.Traceparent = span.Traceparent
	}
	err = h.Publisher.PublishAll(c.Request().Context(), Actor(c).Reach, items)
	for _, item := range items {
		h.Metrics.Published(item.Receipt.Duplicate, cmp.Or(item.Err, err))
	}
	if err != nil {
		return err
	}

	answer := batchAnswer{Results: make([]batchResult, len(items))}
	for i, item := range items {
		if item.Err == nil {
			answer.Results[i] = batchResult{Status: statusOf(item.Receipt), Receipt: &item.Receipt}
			continue
		}
		p := ProblemOf(c, item.Err)
		if p.Status == http.StatusInternalServerError {
			return item.Err // so that its cause is logged; the batch is safe to send again
		}
		answer.Results[i] = batchResult{Status: p.Status, Error: new(bodyOf(p)), RetryAfter: int(p.RetryAfter.Seconds())}
		answer.Failed++
	}
	return c.JSON(http.StatusOK, answer)
}
