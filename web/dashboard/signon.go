package dashboard

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"example.com/postrider/internal/auth/signon"
	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/site"
)

const (
	// attemptCookie leads the name of an attempt's cookie, which ends in its state. So each tab has its own.
	attemptCookie = "postrider_sign_on_"
	attemptLife   = 15 * time.Minute
	// maxAttemptBytes is for all such cookies together, as proxies refuse a Cookie header of 8 kB.
	maxAttemptBytes = 4000
	// maxAttempts bounds the rest: each name ends in the public URL's path, and dropping a cookie takes a header.
	maxAttempts = 8
)

// signOnRoutes start with a link and not a form, as the policy's form-action would stop a form's redirect to the provider.
func signOnRoutes(services site.Services) []site.Route {
	if services.SignOn == nil {
		return nil
	}
	return []site.Route{site.Get(signon.StartPath, nil, beginSignOn), site.Get(signon.CallbackPath, nil, finishSignOn)}
}

// SignOnURL is where single sign-on starts, or empty if there is none.
func (f frame) SignOnURL() string {
	if f.visit.SignOn == nil {
		return ""
	}
	return f.visit.SignOn.StartURL()
}

// TakesPasswords reports whether a password signs anyone in.
func (f frame) TakesPasswords() bool { return f.visit.Users.TakesPasswords() }

func beginSignOn(v *site.Visit) error {
	attempt, next := signon.NewAttempt(), localPath(v.Field("next"))
	address, err := v.SignOn.Begin(attempt, v.Field("afresh") != "")
	if err != nil {
		return v.ShowForm(signInPage{Next: next}.page(), err)
	}
	keepAttempt(v, attempt, next)
	return v.Redirect(http.StatusSeeOther, address)
}

func finishSignOn(v *site.Visit) error {
	attempt, next, found := takeAttempt(v, v.Field("state"))
	if !found {
		return v.ShowForm(signInPage{}.page(), problem.New(http.StatusBadRequest, "stale_sign_on",
			"this sign-in has been used already, took over %.0f minutes, or was begun in another browser: start again", attemptLife.Minutes()))
	}
	person, err := v.SignOn.Finish(v.Ctx, attempt, v.Request().Form)
	if err != nil {
		return v.ShowForm(signInPage{Next: next}.page(), err)
	}
	token, err := v.Users.SignOn(v.Ctx, person)
	if refusal := site.Refusal(err); refusal != nil {
		v.Log.Info("refused a sign-on", "reason", refusal.Code, "issuer", person.Issuer, "subject", person.Subject)
		return v.ShowForm(signInPage{Next: next, Refused: true}.page(), refusal)
	} else if err != nil {
		return err
	}
	v.WriteCookie(signInCookie, token, users.SignInTime)
	return v.SeeOther(localPath(next))
}

// keepAttempt leaves the attempt in the browser, with the page to return to, and drops the oldest that have no room.
func keepAttempt(v *site.Visit, attempt signon.Attempt, next string) {
	if next = url.QueryEscape(next); len(next) > maxAttemptBytes/2 {
		next = ""
	}
	name, value := attemptCookie+attempt.State(), string(attempt)+":"+next
	v.WriteCookie(name, value, attemptLife)

	count, size := 1, len(name)+len(value)
	for _, cookie := range slices.Backward(v.Cookies()) { // Browsers send the oldest first.
		if strings.HasPrefix(cookie.Name, attemptCookie) {
			if count, size = count+1, size+len(cookie.Name)+len(cookie.Value); count > maxAttempts || size > maxAttemptBytes {
				older, _, _ := strings.Cut(cookie.Value, ":")
				v.WriteCookie(attemptCookie+signon.Attempt(older).State(), "", 0)
			}
		}
	}
}

// takeAttempt returns the attempt that this browser began with the state, and ends it.
func takeAttempt(v *site.Visit, state string) (attempt signon.Attempt, next string, found bool) {
	cookie, missing := v.Cookie(attemptCookie + state)
	if missing != nil {
		return "", "", false
	}
	v.WriteCookie(cookie.Name, "", 0)
	secret, next, _ := strings.Cut(cookie.Value, ":")
	next, _ = url.QueryUnescape(next)
	attempt = signon.Attempt(secret)
	return attempt, next, attempt.State() == state
}

// continueSignedOn offers a kept form again once the person has signed on in another tab.
// The form waits in this one, as it could not travel through the provider.
func continueSignedOn(v *site.Visit, form signInPage, unsent site.Unsent) error {
	err := findUser(v)
	if errors.Is(err, users.ErrSignedOut) {
		return v.ShowForm(form.page(), problem.New(http.StatusUnauthorized, "signed_out",
			"you are not signed in yet: sign in with single sign-on in the new tab, and then continue here"))
	} else if err != nil {
		return err
	}
	if page, kept := unsentView(unsent); kept {
		return v.Show(page)
	}
	return v.SeeOther("/")
}
