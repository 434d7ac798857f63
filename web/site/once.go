package site

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"time"

	"example.com/postrider/internal/auth/submissions"
	"example.com/postrider/internal/values/problem"
)

// The hidden fields that the part "csrf" puts in every form.
const (
	tokenField = "csrf"
	onceField  = "once"
)

// storeTimeout bounds the storing of a result, which follows the form's own time limit.
const storeTimeout = 5 * time.Second

// answer is a redirect or a page.
type answer struct {
	Status   int
	Location string
	Cookies  []string
	HTML     []byte
}

// heldAnswer is a form's answer, which waits until a repeat of the form would get it too.
type heldAnswer struct {
	first answer
	// repeatHTML is the page again, with the words that say that it is a repeat.
	repeatHTML []byte
}

// submissionKey reports false for a form that has no once-key, which acts each time.
func (v *Visit) submissionKey() (submissions.Key, bool) {
	request := v.Request()
	fields := maps.Clone(request.PostForm)
	fields.Del(tokenField)
	once := fields.Get(onceField)
	return submissions.NewKey(once, request.URL.RequestURI()+"\n"+fields.Encode(), v.Token), once != ""
}

// actOnce runs the handler for the first request with this form and input, and gives later ones its answer.
func (v *Visit) actOnce(handle Handler) error {
	key, keyed := v.submissionKey()
	if !keyed {
		return handle(v)
	}
	for {
		// A second click makes the browser drop the first request, which must finish all the same.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(v.Ctx), submissions.TimeLimit)
		claimed, err := v.Submissions.Claim(ctx, key)
		if claimed {
			err = v.act(ctx, key, handle)
		}
		if cancel(); claimed || err != nil {
			return err
		}
		earlier, err := v.Submissions.Await(v.Ctx, key)
		if err != nil {
			return err
		}
		if earlier.State != submissions.Unseen { // Otherwise the first was refused, and this one has its own try.
			return v.repeat(earlier)
		}
	}
}

func (v *Visit) act(ctx context.Context, key submissions.Key, handle Handler) error {
	// Handlers use this field as an idempotency key, so it must change with the input.
	v.Request().Form.Set(onceField, "form-"+key.String())
	held, ofRequest := &heldAnswer{}, v.Ctx
	v.Ctx, v.held = ctx, held
	err := handle(v)
	v.Ctx, v.held = ofRequest, nil

	if failure := v.settle(key, held, err); failure != nil {
		v.Log.Warn("a form's result was not stored", "route", v.Path(), "correlation_id", v.CorrelationID(), "error", failure)
	}
	if err != nil || v.Response().Committed {
		return err
	}
	return v.send(held.first)
}

// settle records how the handler ended.
func (v *Visit) settle(key submissions.Key, held *heldAnswer, err error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(v.Ctx), storeTimeout)
	defer cancel()
	status := held.first.Status
	if p := Refusal(err); p != nil {
		status = p.Status
	} else if err != nil {
		status = http.StatusInternalServerError
	}
	switch {
	case status >= http.StatusInternalServerError:
		return v.Submissions.Abandon(ctx, key)
	case status >= http.StatusBadRequest:
		return v.Submissions.Release(ctx, key)
	case status == 0: // The handler wrote its own answer, such as a file.
		return v.Submissions.Finish(ctx, key, nil)
	}
	result, err := json.Marshal(answer{
		Status: status, Location: held.first.Location, Cookies: v.Response().Header().Values("Set-Cookie"), HTML: held.repeatHTML,
	})
	if err != nil {
		return err
	}
	return v.Submissions.Finish(ctx, key, result)
}

// repeat answers a form that has been sent before.
func (v *Visit) repeat(earlier submissions.Earlier) error {
	if earlier.State == submissions.Uncertain {
		return problem.Conflict("outcome_unknown",
			"this form was sent before and did not finish, so it may or may not have acted, and it was not tried again: check, and if need be open the form afresh")
	}
	var stored answer
	if json.Unmarshal(earlier.Result, &stored) != nil {
		return problem.Conflict("already_done",
			"this form was sent before and acted then, so nothing was done again, and its answer is no longer kept: to do it once more, open the form afresh")
	}
	return v.sendAgain(stored)
}

// RepeatRedirect is for a guard that finds the sign-in ended, as this very form may have
// ended it. If so, it gives the first answer again. It never repeats a page.
func (v *Visit) RepeatRedirect() (repeated bool, err error) {
	key, keyed := v.submissionKey()
	if !keyed || v.Token == "" || !v.hasFormToken() {
		return false, nil
	}
	earlier, err := v.Submissions.Await(v.Ctx, key)
	var stored answer
	if err != nil || json.Unmarshal(earlier.Result, &stored) != nil || len(stored.Cookies) == 0 || stored.Location == "" {
		return false, err
	}
	return true, v.sendAgain(stored)
}

func (v *Visit) sendAgain(stored answer) error {
	if stored.Location != "" {
		for _, cookie := range stored.Cookies {
			v.Response().Header().Add("Set-Cookie", cookie)
		}
		v.WriteCookie(v.repeatCookie(), "yes", time.Minute)
	}
	return v.send(stored)
}

// send writes the answer, or holds it while a form is acting.
func (v *Visit) send(a answer) error {
	switch {
	case v.held != nil:
		v.held.first = a
		return nil
	case a.Location != "":
		return v.Redirect(a.Status, a.Location)
	default:
		return v.HTMLBlob(a.Status, a.HTML)
	}
}

func (v *Visit) repeatCookie() string { return v.site.config.NoticeCookie + "_repeat" }

// takeRepeat reports whether a repeat of a form led here. It says so only once.
func (v *Visit) takeRepeat() bool {
	_, err := v.Cookie(v.repeatCookie())
	if err == nil {
		v.WriteCookie(v.repeatCookie(), "", 0)
	}
	return err == nil
}
