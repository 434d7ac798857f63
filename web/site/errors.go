package site

import (
	"errors"
	"net/http"
	"strings"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/display"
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

// Labels are what a site's forms call the fields that the API has other names for.
type Labels map[string]string

// Complaint says what is wrong with a form, naming the field by its label.
func (labels Labels) Complaint(p *problem.Error) string {
	if rest, leads := strings.CutPrefix(p.Detail, p.Field+" "); leads && labels[p.Field] != "" {
		return display.Sentence(labels[p.Field] + " " + rest)
	}
	return display.Sentence(p.Detail)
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
		p = problem.New(http.StatusInternalServerError, "internal", "the fault is Postrider's: give an operator the reference %s", v.CorrelationID())
	}
	if v.Response().Committed {
		return err
	}
	return v.render(p.Status, v.site.config.ErrorPage(p), "")
}
