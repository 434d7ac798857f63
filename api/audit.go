package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/history"
)

func (h handlers) listAudit(c echo.Context) error {
	var f history.AuditFilter
	request, err := spanQuery(c, filters{
		"tenant": &f.Tenant, "actor": &f.Actor, "action": &f.Action, "subject": &f.Subject,
	}, &f.Span)
	if err != nil {
		return err
	}
	return Answer(c, http.StatusOK)(h.History.Audit(c.Request().Context(), Actor(c).Reach, f, request))
}
