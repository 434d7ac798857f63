package api

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/stats"
	"example.com/postrider/internal/values/input"
)

func (h handlers) getStats(c echo.Context) error {
	var q stats.Query
	var format string
	err := readQuery(c, filters{"tenant": &q.Tenant, "endpoint": &q.Endpoint, "interval": &q.Interval, "since": &q.Since, "until": &q.Until, "format": &format})
	if err == nil {
		format, err = input.Choice("format", cmp.Or(format, "json"), "json", "csv")
	}
	if err != nil {
		return err
	}
	report, err := h.Stats.Report(c.Request().Context(), Actor(c).Reach, q)
	if err == nil && strings.TrimSpace(q.Tenant) != "" { // Zeros would pass for the counts of a misspelt tenant.
		_, err = h.Tenants.Get(c.Request().Context(), Actor(c).Reach, q.Tenant)
	}
	if err == nil && format == "csv" {
		return c.Blob(http.StatusOK, "text/csv; charset=utf-8", report.CSV())
	}
	return Answer(c, http.StatusOK)(report, err)
}
