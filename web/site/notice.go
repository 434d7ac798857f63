package site

import "time"

// Notice names what an action did. Each site has its own sentence for it, in [Config].
type Notice string

// Done ends a form that has acted: it leads to the path, whose page shows the notice.
func (v *Visit) Done(path string, notice Notice) error {
	v.WriteCookie(v.site.config.NoticeCookie, string(notice), time.Minute)
	return v.SeeOther(path)
}

// takeNotice returns the sentence about the action that led here, if one did. It is shown only once.
func (v *Visit) takeNotice() string {
	cookie, err := v.Cookie(v.site.config.NoticeCookie)
	if err != nil {
		return ""
	}
	v.WriteCookie(cookie.Name, "", 0)
	return v.site.config.Notices[Notice(cookie.Value)]
}
