package site

import (
	"errors"
	"net/http"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/problem"
)

// Refusal returns err if it is the visitor's to mend, and else nil.
func Refusal(err error) *problem.Error {
	p, _ := errors.AsType[*problem.Error](err)
	return p
}

// IsNotFound reports whether err says that a thing does not exist, or is out of reach.
func IsNotFound(err error) bool {
	p := Refusal(err)
	return p != nil && p.Status == http.StatusNotFound
}

// showError shows a refusal as it is. Any other error is logged, and the visitor gets only a reference to it.
func (v *Visit) showError(err error) error {
	p := Refusal(err)
	switch {
	case p != nil:
	case db.Unavailable(err):
		db.LogUnavailable(v.Ctx, v.Log, err)
		p = db.Explain(v.Ctx, err, "try again in a moment")
	default:
		v.Log.Error("page failed", "route", v.Path(), "correlation_id", v.CorrelationID(), "error", err)
		p = problem.New(http.StatusInternalServerError, "internal", "the fault is Postrider's: give an operator the reference %s", v.CorrelationID()).
			Naming(v.CorrelationID())
	}
	if v.Response().Committed {
		return err
	}
	page := v.site.config.ErrorPage(p)
	page.typed = Typed(v.Request().PostForm)
	return v.render(p.Status, page, "")
}
