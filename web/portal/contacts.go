package portal

import (
	"maps"

	"example.com/postrider/internal/mail"
	"example.com/postrider/web/site"
)

const (
	contactInvited site.Notice = "contact-invited"
	contactRemoved site.Notice = "contact-removed"
)

func init() {
	maps.Copy(notices, map[site.Notice]string{
		contactInvited: "An invitation is on its way. The address gets mail once its owner has confirmed.",
		contactRemoved: "The address is off the list, and gets no more of this mail.",
	})
}

// contactRoutes follow a link's root.
func contactRoutes() []site.Route {
	return []site.Route{
		site.Get("/contacts", ifMailIsOn, func(v *site.Visit) error { return showContacts(v, "", nil) }),
		site.Post("/contacts", ifMailIsOn, inviteContact),
		site.Post("/contacts/remove", ifMailIsOn, removeContact),
	}
}

// ifMailIsOn is byLink for pages that would promise mail which never comes.
func ifMailIsOn(v *site.Visit, next site.Handler) error {
	if !v.Mail.Enabled() {
		next = site.NoPage
	}
	return byLink(v, next)
}

type contactsPage struct {
	Contacts []contactRow
	Limit    int
	Typed    string
}

type contactRow struct {
	Address          string
	Invited, Refused bool
}

func contactsView(contacts []mail.Contact, typed string) site.Page {
	rows := each(contacts, func(c mail.Contact) contactRow { return contactRow{c.Address, c.Invited, c.Refused} })
	return site.Page{Template: "contacts", Title: "Contacts", Data: contactsPage{rows, mail.MaxContacts, typed}}
}

func showContacts(v *site.Visit, typed string, refused error) error {
	contacts, err := v.Mail.Contacts(v.Ctx, v.By)
	if err != nil {
		return err
	}
	return v.ShowForm(contactsView(contacts, typed), refused)
}

func inviteContact(v *site.Visit) error {
	if err := v.Mail.Invite(v.Ctx, v.By, v.Field("address")); err != nil {
		return showContacts(v, v.Field("address"), err)
	}
	return v.Done("/contacts", contactInvited)
}

func removeContact(v *site.Visit) error {
	if err := v.Mail.Remove(v.Ctx, v.By, v.Field("address")); err != nil {
		return err
	}
	return v.Done("/contacts", contactRemoved)
}
