package web

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/share/intake"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

const contentSecurityPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; frame-ancestors 'none'; base-uri 'none'"

// visit is one request, and who makes it.
type visit struct {
	echo.Context
	ctx   context.Context
	user  users.User
	by    access.Actor // reaches nothing until someone is signed in
	token string       // of the sign-in, or of the portal link
}

// open does what every page needs: it sets the browser's defences, refuses
// other sites' forms, reads ours, and shows an error as a page.
func (s *site) open(handle func(*site, *visit) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		v := &visit{Context: c, ctx: c.Request().Context()}
		err := s.readForm(v)
		if err == nil {
			err = handle(s, v)
		}
		if err != nil {
			return s.showError(v, err)
		}
		return nil
	}
}

func (s *site) readForm(v *visit) error {
	request := v.Request()
	if s.sameSite.Check(request) != nil {
		return problem.Forbidden("this form was sent from another site, so nothing was done")
	}
	limit := int64(256 << 10)
	if strings.HasSuffix(v.Path(), "/copy") {
		limit += 6 * int64(s.Publisher.MaxPayload()) // a line break becomes %0D%0A
	}
	request.Body = http.MaxBytesReader(v.Response().Writer, io.NopCloser(intake.Reader(v.ctx, request.Body, 0)), limit)
	if err := request.ParseForm(); err != nil {
		return cmp.Or(refusal(err), problem.New(http.StatusBadRequest, "malformed_form", "the form or the address cannot be read: %v", err))
	}
	return nil
}

// admit says who makes the visit, and puts it to their account.
func (v *visit) admit(by access.Actor) (err error) {
	v.by = by
	v.ctx, err = intake.Admit(v.ctx, by.Account(""))
	v.SetRequest(v.Request().WithContext(v.ctx))
	return err
}

// field returns a value of the form, or of the URL's query.
func (v *visit) field(name string) string { return strings.TrimSpace(v.Request().Form.Get(name)) }

// text is field for a value whose spaces count. Browsers send line breaks as CRLF.
func (v *visit) text(name string) string {
	return strings.ReplaceAll(v.Request().Form.Get(name), "\r\n", "\n")
}

// number reads an optional number.
func (v *visit) number(name string) (*float64, error) {
	text := v.field(name)
	if text == "" {
		return nil, nil
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || strings.Trim(text, "0123456789.") != "" {
		return nil, problem.Invalid(name, "must be a number such as 20 or 0.5")
	}
	return &number, nil
}

func (v *visit) page() (page.Request, error) { return page.Parse("", v.field("cursor")) }

// pathID reads the route's id.
func pathID[K ids.Kind](v *visit, into *ids.ID[K]) error {
	text, _ := url.PathUnescape(v.Param("id"))
	if err := into.UnmarshalText([]byte(text)); err != nil {
		return problem.New(http.StatusNotFound, "not_found", "the address %v", err)
	}
	return nil
}

// notFoundAsPage shows a browser a page for an address that nothing serves.
// Other callers keep the API's answer.
func notFoundAsPage(dashboard, portal *site) echo.MiddlewareFunc {
	noPage := func(*site, *visit) error {
		return problem.New(http.StatusNotFound, "not_found", "there is no page at this address")
	}
	showStaff, showSubscriber, resume := dashboard.open(signedIn(users.Viewer, noPage)), portal.byLink(noPage), portal.open((*site).resumeLink)
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			switch err, request := next(c), c.Request(); {
			case !errors.Is(err, echo.ErrNotFound) || request.Method != get:
				return err
			case strings.HasPrefix(request.URL.Path, linkRoot):
				return showSubscriber(c)
			case strings.HasPrefix(request.URL.Path, portalRoot+"/"):
				return resume(c)
			case !strings.Contains(request.Header.Get("Accept"), "text/html") || strings.HasPrefix(request.URL.Path, "/v1/"):
				return err
			default:
				return showStaff(c)
			}
		}
	}
}

// redirect ends a form's request. The notice is a key of notices.
func (s *site) redirect(v *visit, path, notice string) error {
	if notice != "" {
		http.SetCookie(v.Response(), s.cookie(v, s.noticeCookie(), notice, time.Minute))
	}
	return v.Redirect(http.StatusSeeOther, s.root+path)
}

// refusal returns err if it is the visitor's to mend, and else nil.
func refusal(err error) *problem.Error {
	p, _ := errors.AsType[*problem.Error](err)
	return p
}

func notFound(err error) bool {
	p := refusal(err)
	return p != nil && p.Status == http.StatusNotFound
}

type errorPage struct {
	Heading string
	Detail  string
	Missing bool
}

func (s *site) showError(v *visit, err error) error {
	p := refusal(err)
	switch correlation := v.Response().Header().Get("X-Correlation-Id"); {
	case p != nil:
	case db.Unavailable(err):
		db.LogUnavailable(v.ctx, s.Log, err)
		p = db.Explain(v.ctx, err, "try again in a moment")
	default:
		s.Log.Error("page failed", "route", v.Path(), "correlation_id", correlation, "error", err)
		p = problem.New(http.StatusInternalServerError, "internal", "the fault is Postrider's: give an operator the reference %s", correlation)
	}
	if v.Response().Committed {
		return err
	}
	heading := "That did not work"
	switch p.Status {
	case http.StatusNotFound:
		heading = "Not found"
	case http.StatusForbidden:
		heading = "Not allowed"
	}
	if errors.Is(err, access.ErrLinkRefused) {
		heading = "This link no longer works"
	}
	return s.renderWith(v, p.Status, "error", heading, errorPage{heading, s.complain(p), p.Status == http.StatusNotFound}, nil)
}
