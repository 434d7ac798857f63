package site

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/share/intake"
)

// Visit is one request, who makes it, and the services that answer it.
type Visit struct {
	echo.Context
	*Services
	Ctx context.Context
	// By reaches nothing until a guard has admitted the visitor.
	By access.Actor
	// Token is the secret of the sign-in or of the portal link. The form token is made from it.
	Token string
	// Root is the path that this visit's links, redirects and cookies lie under. Like every
	// path that a handler sees or gives, it leaves out the public URL's own.
	Root string

	site *Site
	held *heldAnswer // set while a form acts
}

// Admit says who makes the visit, and counts it towards their share of the node.
func (v *Visit) Admit(by access.Actor) (err error) {
	v.By = by
	v.Ctx, err = intake.Admit(v.Ctx, by.Account(""))
	v.SetRequest(v.Request().WithContext(v.Ctx))
	return err
}

// CorrelationID is the reference by which the log knows this request.
func (v *Visit) CorrelationID() string { return v.Response().Header().Get("X-Correlation-Id") }

// SeeOther sends the browser to a path under the root.
func (v *Visit) SeeOther(path string) error {
	return v.send(answer{Status: http.StatusSeeOther, Location: v.Root + path})
}

// Download answers with JSON that the browser saves as name.json.
func (v *Visit) Download(name string, content []byte) error {
	v.Response().Header().Set("Content-Disposition", `attachment; filename="`+name+`.json"`)
	return v.JSONBlob(http.StatusOK, content)
}
