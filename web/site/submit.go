package site

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"net/http"

	"example.com/postrider/internal/share/intake"
	"example.com/postrider/internal/values/problem"
)

const maxFormBytes = 256 << 10

// readForm refuses other sites' forms, and parses ours together with the URL's query.
func (v *Visit) readForm(carriesPayload bool) error {
	request := v.Request()
	if v.site.sameSite.Check(request) != nil {
		return problem.Forbidden("this form was sent from another site, so nothing was done")
	}
	limit := int64(maxFormBytes)
	if carriesPayload {
		limit += 6 * int64(v.Publisher.MaxPayload()) // A line break becomes %0D%0A.
	}
	request.Body = http.MaxBytesReader(v.Response().Writer, io.NopCloser(intake.Reader(v.Ctx, request.Body, 0)), limit)
	if err := request.ParseForm(); err != nil {
		return cmp.Or(Refusal(err), problem.New(http.StatusBadRequest, "malformed_form", "the form or the address cannot be read: %v", err))
	}
	return nil
}

// submit is the way to the handler of every POST route, once its guard has let the visitor in.
func (r Route) submit(v *Visit) error {
	if r.guard != nil && !v.hasFormToken() {
		return v.refuseToken()
	}
	if r.guard == nil || r.onlyReads {
		return r.handle(v)
	}
	return v.actOnce(r.handle)
}

// refuseToken keeps the form of a tab that was opened before the browser signed in again.
func (v *Visit) refuseToken() error {
	if form, ours := v.Unsent(); ours && v.site.config.UnsentPage != nil {
		if page, kept := v.site.config.UnsentPage(form); kept {
			return v.render(http.StatusForbidden, page, "")
		}
	}
	return problem.Forbidden("this form is from another sign-in or another site, so nothing was done: reload the page and try again")
}

func (v *Visit) hasFormToken() bool {
	return hmac.Equal([]byte(v.Request().PostForm.Get(tokenField)), []byte(v.formToken()))
}

// formToken proves that a form came from a page that was shown to this sign-in or link.
func (v *Visit) formToken() string {
	digest := sha256.Sum256([]byte("form:" + v.Token))
	return base64.RawURLEncoding.EncodeToString(digest[:])
}
