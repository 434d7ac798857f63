package dashboard

import (
	"example.com/postrider/web/site"
)

func accountPage() site.Page { return site.Page{Template: "account", Title: "Your account"} }

func showAccount(v *site.Visit) error { return v.Show(accountPage()) }

func changePassword(v *site.Visit) error {
	session, err := v.Users.ChangePassword(v.Ctx, userOf(v), v.Text("current"), v.Text("password"), browserOf(v))
	if err != nil {
		return v.ShowForm(accountPage(), err)
	}
	keepSession(v, session)
	return v.Done("/account", passwordChanged)
}
