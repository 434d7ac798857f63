package site

import (
	"cmp"
	"net/http"
	"time"
)

// WriteCookie sets a cookie that scripts and other sites' forms do not get.
// With no life, it deletes the cookie.
func (v *Visit) WriteCookie(name, value string, life time.Duration) {
	v.writeCookieUnder(cmp.Or(v.Root, "/"), name, value, life)
}

func (v *Visit) writeCookieUnder(path, name, value string, life time.Duration) {
	cookie := &http.Cookie{
		Name: name, Value: value, Path: path, MaxAge: int(life.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: v.overTLS(),
	}
	// A frame on another site gets only partitioned cookies, which the browser keeps apart for each site
	// in its address bar. Tabs get them too, or a frame on the same site would be sent two of each name.
	if v.InFrame() || v.mayBeFramed() && cookie.Secure {
		cookie.Partitioned, cookie.SameSite, cookie.Secure = true, http.SameSiteNoneMode, true
	}
	if life == 0 {
		cookie.MaxAge = -1
	}
	v.SetCookie(cookie)
}

func (v *Visit) mayBeFramed() bool { return len(v.site.config.FramedBy) > 0 }

// InFrame reports whether the page is for a frame. Browsers say so only over HTTPS and on loopback.
func (v *Visit) InFrame() bool {
	return v.mayBeFramed() && v.Request().Header.Get("Sec-Fetch-Dest") == "iframe"
}
