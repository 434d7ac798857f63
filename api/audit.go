package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/page"
)

func (h handlers) listAudit(c echo.Context) error {
	var f history.AuditFilter
	var since, until string
	request, err := listQuery(c, filters{
		"tenant": &f.Tenant, "actor": &f.Actor, "action": &f.Action, "subject": &f.Subject, "since": &since, "until": &until,
	})
	if err != nil {
		return err
	}
	if f.Span, err = page.ParseSpan(since, until); err != nil {
		return err
	}
	return answer(c, http.StatusOK)(h.History.Audit(c.Request().Context(), actor(c).Reach, f, request))
}
