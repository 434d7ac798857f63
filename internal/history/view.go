package history

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
)

// This file fits stored rows to their reader. Every read of events, deliveries
// and attempts passes through it, so no page or route has anything left to hide.

const (
	eventRecalled = `(SELECT true FROM postrider.recalled_events WHERE event_id = events.id LIMIT 1) IS NOT NULL`
	// notTakenBack is the condition on postrider.deliveries under which a customer sees one.
	notTakenBack = `(status = 'delivered' OR NOT ` + queue.Recalled + `)`
	// wasSent is the same for postrider.events.
	wasSent = `(delivery_count > 0 AND (NOT ` + eventRecalled + `
		OR (SELECT true FROM postrider.deliveries WHERE event_id = events.id AND ` + notTakenBack + ` LIMIT 1) IS NOT NULL))`
)

// seenDeliveries is the condition under which the reach sees a delivery of its tenants.
func seenDeliveries(reach access.Reach) string {
	if reach.IsCustomer() {
		return notTakenBack
	}
	return "true"
}

// seenEvents limits a query of events to those that the reach sees.
func seenEvents(where *db.Where, reach access.Reach) { where.AndIf(reach.IsCustomer(), wasSent) }

// oneEvent is the condition that finds an event among the tenants in reach.
func oneEvent(reach access.Reach, id ids.Event) (where db.Where) {
	where.And("id = ? AND tenant = coalesce(?, tenant)", id, reach)
	return where
}

// fitEvents keeps a customer's copy from naming an original that was never sent.
func (r *Reader) fitEvents(ctx context.Context, reach access.Reach, events []Event) error {
	for i, e := range events {
		if e.CopyOf == nil || !reach.IsCustomer() {
			continue
		}
		var unsent bool
		if err := r.from.QueryRow(ctx, `SELECT EXISTS (SELECT FROM postrider.events WHERE id = $1 AND NOT `+wasSent+`)`, e.CopyOf).Scan(&unsent); err != nil {
			return fmt.Errorf("look for a copy's original: %w", err)
		}
		if unsent {
			events[i].CopyOf = nil
		}
	}
	return nil
}

func (r *Reader) addresses(ctx context.Context, reach access.Reach, wanted ...ids.Endpoint) (map[ids.Endpoint]endpoints.Address, error) {
	if r.endpoints == nil {
		return nil, nil
	}
	return r.endpoints.Addresses(ctx, r.from, reach, wanted)
}

func (r *Reader) fitDeliveries(ctx context.Context, reach access.Reach, deliveries []Delivery) error {
	addresses, err := r.addresses(ctx, reach, db.Column(deliveries, func(d Delivery) ids.Endpoint { return d.Endpoint })...)
	for i := range deliveries {
		d := &deliveries[i]
		d.EndpointURL = cmp.Or(addresses[d.Endpoint].URL, d.EndpointURL)
		if d.LastAttemptURL != nil { // Package backfill may not have masked it yet.
			d.LastAttemptURL = new(withTokens(endpoints.MaskURL(*d.LastAttemptURL), d.LastURLVersion, addresses[d.Endpoint]))
		}
		if reach.IsCustomer() {
			d.RequestedBy, d.Note = sideOf(d.RequestedBy), nil
		}
	}
	return err
}

func (r *Reader) fitPassedOver(ctx context.Context, reach access.Reach, list []PassedOver) error {
	addresses, err := r.addresses(ctx, reach, db.Column(list, func(p PassedOver) ids.Endpoint { return p.Endpoint })...)
	for i, passed := range list {
		list[i].URL = cmp.Or(addresses[passed.Endpoint].URL, passed.URL)
	}
	return err
}

// fit takes the endpoint's present address, which is zero unless the reach sees its tokens.
func (a storedAttempt) fit(reach access.Reach, present endpoints.Address) Attempt {
	// A row that package backfill has yet to mask still has its tokens.
	if masked := endpoints.MaskURL(a.URL); masked != a.URL && !reach.SeesURLTokens() {
		endpoints.QuotableOf(a.URL, nil).Conceal(cmp.Or(a.Error, new("")), a.ResponseHeaders, &a.body)
		a.URL = masked
	}
	a.URL = withTokens(a.URL, a.urlVersion, present)
	if a.ResponseBody = ReadableBody(a.ResponseHeaders, a.body); a.ResponseHeaders == nil {
		a.ResponseHeaders = map[string]string{}
	}
	if !reach.IsCustomer() {
		return a.Attempt
	}
	a.RequestedBy = sideOf(a.RequestedBy)
	// These errors tell of the sender's network: the address that was blocked, or the egress proxy.
	if a.Cause != nil && a.Error != nil && (*a.Cause == cause.BlockedAddress || a.StatusCode == nil && strings.Contains(*a.Error, "proxy")) {
		a.Error = new(a.Cause.Phrase())
	}
	return a.Attempt
}

// withTokens gives an attempt's masked URL its tokens if it is the present one. An earlier URL's are kept nowhere.
func withTokens(masked string, version int, present endpoints.Address) string {
	if version == present.Version && masked == endpoints.MaskURL(present.URL) {
		return present.URL
	}
	return masked
}

func sideOf(actor *string) *string {
	if actor == nil {
		return nil
	}
	return new(access.SideOf(*actor))
}
