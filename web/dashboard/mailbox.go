package dashboard

import (
	"net/http"

	"example.com/postrider/internal/auth/users"
	"example.com/postrider/web/site"
)

// mailPolicy lets a mail have its inline styles and its logo, and run nothing. Its links open in a new tab.
const mailPolicy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'; sandbox allow-popups allow-popups-to-escape-sandbox"

// mailRoutes show the mail that a node keeps instead of sending. They are for admins, as its links act.
func mailRoutes(services site.Services) []site.Route {
	if !services.Mail.Keeps() {
		return nil
	}
	admin := signedIn(users.Admin)
	return []site.Route{
		site.Get("/mail", admin, listMail),
		site.Get("/mail/:id", admin, showMail),
		site.Get("/mail/:id/html", admin, showMailHTML),
	}
}

func listMail(v *site.Visit) error {
	kept, err := v.Mail.ListKept(v.Ctx)
	if err != nil {
		return err
	}
	return v.Show(site.Page{Template: "mailbox", Title: "Mail", Data: kept})
}

func showMail(v *site.Visit) error {
	kept, err := v.Mail.GetKept(v.Ctx, v.Param("id"))
	if err != nil {
		return err
	}
	header := v.Response().Header()
	header.Set("Content-Security-Policy", header.Get("Content-Security-Policy")+"; frame-src 'self'")
	return v.Show(site.Page{Template: "mailbox_mail", Title: kept.Subject, Data: kept})
}

func showMailHTML(v *site.Visit) error {
	kept, err := v.Mail.GetKept(v.Ctx, v.Param("id"))
	if err != nil {
		return err
	}
	v.Response().Header().Set("Content-Security-Policy", mailPolicy)
	return v.HTML(http.StatusOK, kept.HTML)
}
