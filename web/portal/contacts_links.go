package portal

import (
	"context"
	"errors"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/mail"
	"example.com/postrider/web/site"
)

// mountContactLinks adds the pages that links in mail lead to. The token in the
// address is their only proof. Only a POST acts, as mail scanners follow links.
func mountContactLinks(s *site.Site, router *echo.Echo) {
	s.Mount(router, "",
		site.Get(mail.ConfirmPath+":token", nil, mailLinkPage(confirmStep, nil)),
		site.Post(mail.ConfirmPath+":token", nil, mailLinkPage(confirmStep, (*mail.Service).Confirm)),
		site.Get(mail.StopPath+":token", nil, mailLinkPage(stopStep, nil)),
		site.Post(mail.StopPath+":token", nil, mailLinkPage(stopStep, (*mail.Service).Unsubscribe)),
	)
}

// mailStep is what a link's page asks, or says has been done.
type mailStep struct{ Title, Address, Text, Button string }

func mailLinkView(step mailStep) site.Page {
	return site.Page{Template: "contacts_link", Title: step.Title, Data: step}
}

// mailLinkPage acts if it is given an action, and shows how the link stands then.
// It never redirects, which a mail program's one-click unsubscribe would not follow.
func mailLinkPage(step func(mail.Link) mailStep, act func(*mail.Service, context.Context, string) error) site.Handler {
	return func(v *site.Visit) error {
		var refused error
		if act != nil {
			refused = act(v.Mail, v.Ctx, v.Param("token"))
		}
		link, err := v.Mail.OpenLink(v.Ctx, v.Param("token"))
		if errors.Is(err, mail.ErrLinkEnded) {
			return v.ShowForm(mailLinkView(mailStep{Title: "This link no longer works", Text: "Use the link in a newer mail, or ask our support."}), err)
		} else if err != nil {
			return err
		}
		return v.ShowForm(mailLinkView(step(link)), refused)
	}
}

func confirmStep(link mail.Link) mailStep {
	switch {
	case link.IsOpen:
		return mailStep{"Get mail about webhooks?", link.Address,
			"We will write when an endpoint starts failing, is disabled or recovers, and when we give up on webhooks. Every mail has a link to stop it.", "Confirm"}
	case link.IsContact:
		return mailStep{"You are on the list", link.Address, "We will write when your webhooks need you. You can close this page.", ""}
	case link.IsDeclined:
		return mailStep{"This invitation has ended", link.Address, "Invitations to this address are stopped. If you want this mail, ask our support to add it.", ""}
	default:
		return mailStep{"This invitation has ended", link.Address, "If you want this mail, ask whoever invited you to do so again.", ""}
	}
}

func stopStep(link mail.Link) mailStep {
	switch {
	case link.IsContact && link.IsInvitation:
		return mailStep{"Stop this mail, and all invitations?", link.Address,
			"You will no longer be told when this account’s webhooks fail, and nobody will be able to invite this address for a year.", "Stop both"}
	case link.IsContact:
		return mailStep{"Stop this mail?", link.Address, "You will no longer be told when this account’s webhooks fail. The webhooks themselves go on.", "Stop this mail"}
	case link.IsDeclined:
		return mailStep{"Invitations are stopped", link.Address, "Nobody can invite this address for a year. You can close this page.", ""}
	case link.IsInvitation:
		return mailStep{"Stop these invitations?", link.Address, "Nobody will be able to invite this address to mail about webhooks for a year.", "Stop invitations"}
	default:
		return mailStep{"This mail is stopped", link.Address, "This address is off the account’s list of contacts. You can close this page.", ""}
	}
}
