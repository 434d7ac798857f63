package dashboard

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/site"
)

const (
	signInCookie = "postrider_sign_in"
	// browserCookie holds the marks that past sign-ins left. Signing out leaves it.
	browserCookie     = "postrider_browser"
	browserCookieLife = 400 * duration.Day // the longest that browsers keep one
)

// userKey is where a visit keeps its user.
const userKey = "dashboard.user"

// userOf returns who is signed in, or the zero user.
func userOf(v *site.Visit) users.User {
	user, _ := v.Get(userKey).(users.User)
	return user
}

// findUser gives the visit its user and its token, or returns users.ErrSignedOut.
func findUser(v *site.Visit) error {
	cookie, err := v.Cookie(signInCookie)
	if err != nil {
		return users.ErrSignedOut
	}
	v.Token = cookie.Value
	user, err := v.Users.SignedIn(turns.For(v.Ctx, v.Token), v.Token)
	if err == nil {
		v.Set(userKey, user)
	}
	return err
}

// signedIn lets a visit through if it is signed in with the role or a higher one.
func signedIn(role users.Role) site.Guard {
	return func(v *site.Visit, next site.Handler) error {
		if err := findUser(v); errors.Is(err, users.ErrSignedOut) {
			return askToSignIn(v)
		} else if err != nil {
			return err
		}
		user := userOf(v)
		if err := v.Admit(user.Actor()); err != nil {
			return err
		}
		if !user.Role.Includes(role) {
			return problem.Forbidden("this needs the %s role, and yours is %s: ask an admin", role, user.Role)
		}
		return next(v)
	}
}

// askToSignIn leads to the sign-in form, and from there back to the page or the form that was asked for.
func askToSignIn(v *site.Visit) error {
	if form, ours := v.Unsent(); ours {
		return signInToSend(v, form)
	}
	if v.Request().Method != http.MethodGet || v.Path() == "/" {
		return v.SeeOther("/sign-in")
	}
	return v.SeeOther("/sign-in?next=" + url.QueryEscape(v.Request().URL.RequestURI()))
}

func signInToSend(v *site.Visit, form site.Unsent) error {
	// These forms end the sign-in that a second click still has.
	if form.Route == passwordRoute || form.Route == "/sign-out" {
		if repeated, err := v.RepeatRedirect(); repeated || err != nil {
			return err
		}
	}
	if form.Route == passwordRoute {
		return v.ShowForm(signInPage{Next: "/account"}.page(),
			problem.New(http.StatusUnauthorized, "signed_out", "your sign-in had ended, so nothing was done: sign in, and then change your password"))
	}
	if form.Route == "/sign-out" && form.Fields.Get("everywhere") == "" {
		return v.Done("/sign-in", signedOut)
	}
	return v.ShowForm(signInPage{Carried: form.Carried()}.page(),
		problem.New(http.StatusUnauthorized, "signed_out", "your sign-in had ended, so nothing was done this time: your form is kept, and you can send it once you have signed in"))
}

type signInPage struct {
	Name, Next string
	Carried    []site.Entry // a form that was sent after its sign-in had ended
	Refused    bool         // the provider knows the person, who may not come in
}

func (p signInPage) page() site.Page { return site.Page{Template: "signin", Title: "Sign in", Data: p} }

func signInForm(v *site.Visit) error { return v.Show(signInPage{Next: v.Field("next")}.page()) }

func signIn(v *site.Visit) error {
	form := signInPage{Name: v.Field("name"), Next: v.Field("next")}
	unsent, carried := v.CarriedUnsent()
	if carried {
		form.Carried = unsent.Carried()
	}
	if carried && v.Field("signed_on") != "" {
		return continueSignedOn(v, form, unsent)
	}
	session, err := v.Users.SignIn(v.Ctx, form.Name, v.Text("password"), browserOf(v))
	if err != nil {
		return v.ShowForm(form.page(), err)
	}
	keepSession(v, session)
	if page, kept := unsentView(unsent); carried && kept {
		v.Token = session.Token
		return v.Show(page)
	}
	return v.SeeOther(localPath(form.Next))
}

func browserOf(v *site.Visit) users.Browser {
	from := users.Browser{Address: v.ClientAddress()}
	if cookie, missing := v.Cookie(browserCookie); missing == nil {
		from.Marks = users.Marks(cookie.Value)
	}
	return from
}

func keepSession(v *site.Visit, session users.Session) {
	v.WriteCookie(signInCookie, session.Token, users.SignInTime)
	v.WriteCookie(browserCookie, string(session.Marks), browserCookieLife)
}

// localPath keeps a redirect on this site. Browsers read a backslash as a
// slash, and drop tabs and line breaks.
func localPath(path string) string {
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.ContainsFunc(path, func(r rune) bool { return r < ' ' || r == '\\' }) {
		return "/"
	}
	return path
}

func signOut(v *site.Visit) error {
	if err := v.Users.SignOut(v.Ctx, v.Token); err != nil {
		return err
	}
	if v.Field("everywhere") != "" {
		if err := v.Users.SignOutEverywhere(v.Ctx, v.By, userOf(v).Name); err != nil {
			return err
		}
	}
	v.WriteCookie(signInCookie, "", 0)
	if userOf(v).FromProvider {
		return v.Done("/sign-in", signedOutHere)
	}
	return v.Done("/sign-in", signedOut)
}
