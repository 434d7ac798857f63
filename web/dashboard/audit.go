package dashboard

import (
	"cmp"
	"regexp"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/web/site"
)

type auditPage struct {
	Filter  history.AuditFilter
	Who     string // as it was typed
	Entries page.Of[history.AuditEntry]
	Pager   site.Pager
}

func listAudit(v *site.Visit) error {
	request, err := v.PageRequest()
	if err != nil {
		return err
	}
	p := auditPage{Who: v.Field("actor")}
	p.Filter = history.AuditFilter{Tenant: v.Field("tenant"), Who: actorCalled(p.Who), Subject: v.Field("subject")}
	p.Entries, err = v.History.Audit(v.Ctx, v.By.Reach, p.Filter, request)
	p.Pager = v.Pager(p.Entries.NextCursor)
	return v.ShowForm(site.Page{Template: "audit", Title: "Audit log", Data: p}, err)
}

var (
	keyInWords      = regexp.MustCompile(`(?i)^(?:the )?API key [“"]?(.+?)[”"]?$`)
	customerInWords = regexp.MustCompile(`(?i)^the customer(?: \(portal link (.+)\))?$`)
)

// actorCalled undoes [person], so that the name that an entry shows finds it.
func actorCalled(words string) string {
	if found := keyInWords.FindStringSubmatch(words); found != nil {
		return "key:" + found[1]
	}
	if found := customerInWords.FindStringSubmatch(words); found != nil {
		return "portal:" + found[1]
	}
	return words
}

var auditActions = map[string]string{
	"delivery.resend": "Resent a delivery", "delivery.discard": "Discarded a delivery", "delivery.erase_answer": "Erased an answer",
	"delivery.check": "Checked a suspect", "delivery.try": "Tried a sandbox", "event.copy": "Sent a copy",
	"bulk.resend": "Started a bulk resend", "bulk.discard": "Started a bulk discard",
	"bulk.recover": "Started a recovery", "bulk.cancel": "Cancelled a bulk action",
	"bulk.recall": "Started a recall", "bulk.erase": "Started an erasure", "pause.create": "Paused sending", "pause.end": "Ended a pause",
	"endpoint.create": "Added an endpoint", "endpoint.edit": "Changed an endpoint", "endpoint.delete": "Deleted an endpoint",
	"endpoint.test": "Sent a test", "endpoint.reveal_secret": "Revealed a secret", "endpoint.rotate_secret": "Rotated a secret",
	"endpoint.reveal_pull_token": "Revealed a pull token", "endpoint.rotate_pull_token": "Rotated a pull token",
	"event.erase": "Erased a payload", "tenant.erase": "Erased a tenant", "refusal.dismiss": "Dismissed a refused event",
	"tenant.create": "Added a tenant", "tenant.edit": "Changed a tenant",
	"contact.invite": "Invited a contact", "contact.confirm": "Confirmed a contact", "contact.remove": "Removed a contact",
	"contact.unsubscribe": "Stopped their mail", "contact.decline": "Declined an invitation",
	"event_type.put": "Described an event type", "event_type.delete": "Removed an event type",
	"portal_link.create": "Made a portal link", "portal_link.revoke": "Revoked a portal link",
	"encryption_key.rotate": "Rotated the encryption key",
	"key.create":            "Made an API key", "key.revoke": "Revoked an API key",
	"user.add": "Added a person", "user.remove": "Removed a person", "user.set_role": "Changed a role",
	"user.set_password": "Changed a password", "user.sign_out": "Signed a person out",
	"user.rename": "Renamed a person", "user.shut_out": "Shut a person out", "user.let_in": "Let a person in again",
}

// tellAction says what an entry of the audit log records.
func tellAction(action string) string { return cmp.Or(auditActions[action], action) }
