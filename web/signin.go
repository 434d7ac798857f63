package web

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/problem"
)

const (
	signInCookie = "postrider_sign_in"
	// browserCookie holds the marks that past sign-ins left. Signing out leaves it.
	browserCookie     = "postrider_browser"
	browserCookieLife = 400 * duration.Day // the longest that browsers keep one
)

// noticeCookie differs by site, as the dashboard's cookies are sent to the portal too.
func (s *site) noticeCookie() string {
	if s.portal {
		return "postrider_portal_notice"
	}
	return "postrider_notice"
}

// cookie makes a cookie that scripts and other sites' forms do not get. One
// with no life is a deletion.
func (s *site) cookie(v *visit, name, value string, life time.Duration) *http.Cookie {
	cookie := &http.Cookie{
		Name: name, Value: value, Path: cmp.Or(s.root, "/"), MaxAge: int(life.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: s.overTLS(v),
	}
	if life == 0 {
		cookie.MaxAge = -1
	}
	return cookie
}

// signedIn lets a request through if its sender has the role.
func signedIn(role users.Role, handle func(*site, *visit) error) func(*site, *visit) error {
	return func(s *site, v *visit) error {
		err := users.ErrSignedOut
		if cookie, missing := v.Cookie(signInCookie); missing == nil {
			v.token = cookie.Value
			v.user, err = s.Users.SignedIn(turns.For(v.ctx, v.token), v.token)
		}
		if errors.Is(err, users.ErrSignedOut) {
			if v.Request().Method != get || v.Path() == "/" {
				return s.redirect(v, "/sign-in", "")
			}
			return s.redirect(v, "/sign-in?next="+url.QueryEscape(v.Request().URL.RequestURI()), "")
		}
		if err == nil {
			err = v.admit(v.user.Actor())
		}
		if err != nil {
			return err
		}
		if !v.user.Role.Includes(role) {
			return problem.Forbidden("this needs the %s role, and yours is %s: ask an admin", role, v.user.Role)
		}
		if err := v.checkFormToken(); err != nil {
			return err
		}
		return handle(s, v)
	}
}

// formToken proves that a form came from a page that was shown to this sign-in.
func (v *visit) formToken() string {
	digest := sha256.Sum256([]byte("form:" + v.token))
	return base64.RawURLEncoding.EncodeToString(digest[:])
}

func (v *visit) checkFormToken() error {
	if v.Request().Method == post && !hmac.Equal([]byte(v.Request().PostForm.Get("csrf")), []byte(v.formToken())) {
		return problem.Forbidden("this form is from another sign-in or another site, so nothing was done: reload the page and try again")
	}
	return nil
}

type signInPage struct{ Name, Next string }

func (s *site) signInForm(v *visit) error {
	return s.render(v, "signin", "Sign in", signInPage{Next: v.field("next")})
}

func (s *site) signIn(v *visit) error {
	form := signInPage{Name: v.field("name"), Next: v.field("next")}
	session, err := s.Users.SignIn(v.ctx, form.Name, v.text("password"), s.browser(v))
	if err != nil {
		return s.renderRefusal(v, "signin", "Sign in", form, err)
	}
	s.keepSession(v, session)
	return s.redirect(v, localPath(form.Next), "")
}

func (s *site) browser(v *visit) users.Browser {
	from := users.Browser{Address: s.clientAddress(v)}
	if cookie, missing := v.Cookie(browserCookie); missing == nil {
		from.Marks = users.Marks(cookie.Value)
	}
	return from
}

func (s *site) keepSession(v *visit, session users.Session) {
	http.SetCookie(v.Response(), s.cookie(v, signInCookie, session.Token, users.SignInTime))
	http.SetCookie(v.Response(), s.cookie(v, browserCookie, string(session.Marks), browserCookieLife))
}

// localPath keeps a redirect on this site. Browsers read a backslash as a
// slash, and drop tabs and line breaks.
func localPath(path string) string {
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.ContainsFunc(path, func(r rune) bool { return r < ' ' || r == '\\' }) {
		return "/"
	}
	return path
}

func (s *site) signOut(v *visit) error {
	if err := s.Users.SignOut(v.ctx, v.token); err != nil {
		return err
	}
	if v.field("everywhere") != "" {
		if err := s.Users.SignOutEverywhere(v.ctx, v.by, v.user.Name); err != nil {
			return err
		}
	}
	http.SetCookie(v.Response(), s.cookie(v, signInCookie, "", 0))
	return s.redirect(v, "/sign-in", "signed_out")
}

func (s *site) showAccount(v *visit) error { return s.render(v, "account", "Your account", nil) }

func (s *site) changePassword(v *visit) error {
	session, err := s.Users.ChangePassword(v.ctx, v.user, v.text("current"), v.text("password"), s.browser(v))
	if err != nil {
		return s.renderRefusal(v, "account", "Your account", nil, err)
	}
	s.keepSession(v, session)
	return s.redirect(v, "/account", "password")
}
