package web

import (
	"strings"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/cause"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/problem"
)

// This file keeps from subscribers what is the sender's own: who works there,
// what they noted, how their network looks, and the decisions they took.

var errStaffOnly = problem.Forbidden("only our support can do that: ask them")

// What the portal puts in place of an actor's name.
const (
	senderSide     = "side:sender"
	subscriberSide = "side:subscriber"
)

func cameByLink(actor string) bool { return strings.HasPrefix(actor, "portal:") }

func sideOf(actor string) string {
	if cameByLink(actor) {
		return subscriberSide
	}
	return senderSide
}

// hideInDelivery runs before any sentence is made from the delivery.
func (s *site) hideInDelivery(d *history.DeliveryDetail) {
	if !s.portal {
		return
	}
	if d.Note = nil; d.RequestedBy != nil {
		d.RequestedBy = new(sideOf(*d.RequestedBy))
	}
	for i := range d.Attempts {
		a := &d.Attempts[i]
		if a.RequestedBy != nil {
			a.RequestedBy = new(sideOf(*a.RequestedBy))
		}
		// These errors name the address that was blocked, or the egress proxy's.
		if a.Cause != nil && a.Error != nil && (*a.Cause == cause.BlockedAddress || strings.Contains(*a.Error, "proxy")) {
			a.Error = new(a.Cause.Phrase())
		}
	}
}

func (s *site) hideInRun(run resend.Run) resend.Run {
	if s.portal {
		run.RequestedBy, run.Note = sideOf(run.RequestedBy), nil
	}
	return run
}

// mayCancel keeps a subscriber from stopping what staff started.
func (s *site) mayCancel(run resend.Run) bool { return !s.portal || cameByLink(run.RequestedBy) }

// heldByStaff reports whether the endpoint was stopped by hand, which a subscriber cannot undo.
func (s *site) heldByStaff(e endpoints.Endpoint) bool {
	return s.portal && (e.State == endpoints.Paused || e.State == endpoints.Disabled && *e.Health.DisabledReason == endpoints.DisabledByHand)
}

var errHeldByStaff = problem.Forbidden("we have paused or switched off this endpoint: ask our support to turn it on again")
