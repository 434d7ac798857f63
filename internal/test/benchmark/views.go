package main

import (
	"slices"
	"strings"
)

// view is one request of the pages scenario. Names in braces are week.Landmarks.
type view struct {
	path string
	want string // must be in the answer
	body string // makes it a POST to the API
}

func (v view) String() string { return strings.TrimSpace(v.path + " " + v.body) }

// What shows that a list has rows, or has none.
const (
	anEvent    = "evt_"
	aDelivery  = "dlv_"
	anEndpoint = "ep_"
	noRows     = `"data":[]`
	emptyPage  = `empty">`
)

func views() []view { return slices.Concat(dashboardViews(), searchViews(), apiViews()) }

// each makes a view of every query.
func each(path, want string, queries ...string) (views []view) {
	for _, query := range queries {
		views = append(views, view{path: strings.TrimSuffix(path+"?"+query, "?"), want: want})
	}
	return views
}

func dashboardViews() []view {
	return slices.Concat(
		each("/", "{large}", "", "range=24h", "range=7d"),
		each("/inbox", "{large}", "", "tenant=acme"),
		each("/inbox", emptyPage, "tenant=nobody"),
		each("/events", anEvent, "", "{deep}", "tenant=acme", "type=account.closed", "{4 hours}"),
		each("/events", "{event}", "tenant=acme&q=ref-{order}&{4 hours}"),
		each("/events", emptyPage, "tenant=nobody", "type=never.sent", "q=nothing"),
		each("/events/{event}", "{delivery}", ""),
		each("/events/{event}/payload", "ref-{order}", ""),
		each("/events/{event}/copy", "ref-{order}", ""),
		each("/deliveries", anEvent, "", "{deep}", "status=dead", "status=dead,skipped", "status=pending", "suspect=true",
			"status=dead&endpoint={large}&cause=http_503", "type=account.closed", "run={run}"),
		each("/deliveries", emptyPage, "cause=dns", "type=never.sent"),
		each("/deliveries/export", aDelivery, "format=csv&cause=certificate_expired"),
		each("/deliveries/{delivery}", "{event}", ""),
		each("/deliveries/{delivery}/try", "curl", ""),
		each("/bulk", "<h1>Resend", "action=resend", "action=resend&tenant=acme", "action=resend&status=dead&endpoint={large}&cause=http_503",
			"action=resend&type=invoice.*", "action=resend-selected&id={delivery}"),
		each("/bulk", "<h1>Discard", "action=discard", "action=discard&status=pending"),
		each("/runs", "Recovery", ""),
		each("/runs/{run}", "Recovery", ""),
		each("/endpoints", "/billing", "", "tenant=acme", "state=paused", "q=billing"),
		each("/endpoints", emptyPage, "q=nowhere"),
		each("/time-zone", "<form", ""),
		each("/endpoints/new", "<form", ""),
		each("/endpoints/{large}", anEvent, ""),
		each("/endpoints/{paused}", anEvent, ""),
		each("/endpoints/{small}", anEvent, ""),
		each("/endpoints/{large}/edit", "{url}", ""),
		each("/endpoints/{large}/recover", "Recover an endpoint", ""),
		each("/endpoints/{paused}/recover", "Recover an endpoint", ""),
		each("/endpoints/{small}/recover", "Recover an endpoint", ""),
		each("/account", "Your account", ""),
		each("/access", "admin-", ""),
		each("/audit", "admin-", ""),
		each("/audit", "ticket ", "{deep}", "tenant=acme", "actor=user:support", "subject={audited}"),
		each("/audit", emptyPage, "actor=nobody"),
	)
}

// Payload text is read, not indexed, so each search reads a bounded stretch. The spans
// are four hours of the largest tenant, and the week of an ordinary one.
func searchViews() []view {
	return slices.Concat(
		each("/search", "{event}", "q={event}", "q={delivery}", "q={key}", "q={trace}", "q=order-{order}", "q=order {order}",
			"q=Acme never got order {order}.",
			"q=ref-{order}&tenant=acme&{4 hours}", "q=acme ref-{order}&{4 hours}"),
		each("/search", "{large}", "q={large}", "q={url}", "q=acme"),
		each("/search", "Recovery", "q={run}"),
		each("/search", anEvent, "q=europe", "q=imported", "q=tenant-20", "q=tenant-20 customer", "q=tenant-20 europe", "q=acme europe"),
		each("/search", emptyPage, "q=nothing", "q=acme nothing", "q=tenant-20 nothing&{week}", "q=acme nothing&{4 hours}"),
	)
}

func apiViews() []view {
	return slices.Concat(
		each("/v1/events", anEvent, "", "limit=250", "{deep}", "{4 hours}", "tenant=acme", "tenant=tenant-20", "tenant=acme&{deep}",
			"type=invoice.paid", "type=invoice.*", "type=account.closed", "type=account.*", "tenant=acme&type=account.closed",
			"tag=europe", "tag=imported", "tag=europe&{deep}", "tag=europe&tenant=tenant-20"),
		each("/v1/events", "{event}", "idempotency_key={key}", "correlation_id={trace}", "tag=order-{order}", "tenant=acme&q=ref-{order}&{4 hours}"),
		each("/v1/events", noRows, "tenant=nobody", "type=never.sent", "type=never.*", "tenant=acme&type=never.sent", "idempotency_key=none",
			"correlation_id=none", "tag=none", "tag=none&tenant=acme", "until=2020-01-01", "tenant=tenant-20&q=nothing&{week}"),
		each("/v1/events/{event}", "{delivery}", ""),
		each("/v1/deliveries", aDelivery, "", "limit=250", "{deep}", "{4 hours}", "event={event}", "run={run}", "suspect=true", "suspect=false",
			"status=pending", "status=delivered", "status=dead", "status=skipped", "status=discarded", "status=dead,skipped",
			"status=pending,dead", "status=dead&{deep}", "status=dead&tenant=acme", "status=dead,skipped&tenant=acme",
			"status=dead&endpoint={large}", "status=dead,skipped&endpoint={large}", "status=pending&endpoint={paused}",
			"status=delivered&endpoint={paused}", "reason=exhausted", "reason=endpoint_disabled", "cause=http_503", "cause=certificate_expired",
			"cause=http_503&tenant=acme", "tenant=acme", "tenant=tenant-20", "endpoint={large}", "endpoint={small}", "endpoint={large}&{deep}",
			"type=invoice.paid", "type=invoice.*", "type=account.closed", "type=account.*", "type=account.closed&tenant=acme",
			"type=account.closed&endpoint={large}"),
		each("/v1/deliveries", noRows, "tenant=nobody", "reason=gone", "cause=dns", "cause=timeout&tenant=acme", "type=never.sent", "type=never.*",
			"status=pending&endpoint={large}", "status=pending&{deep}", "status=skipped&tenant=acme", "status=dead&endpoint={paused}",
			"status=dead&type=never.sent", "status=dead&run={run}", "suspect=true&status=dead", "type=order.created&endpoint={paused}", "until=2020-01-01"),
		each("/v1/deliveries/{delivery}", `"number":3`, ""),
		each("/v1/endpoints", anEndpoint, "", "limit=250", "tenant=acme", "state=disabled", "q=billing"),
		each("/v1/endpoints", noRows, "tenant=nobody", "q=nowhere"),
		each("/v1/endpoints/{paused}", `"backlog"`, ""),
		each("/v1/resends/{run}", `"outcomes"`, ""),
		each("/v1/keys", noRows, ""),
		each("/v1/audit", "admin-", ""),
		each("/v1/audit", "ticket ", "{deep}", "{4 hours}", "tenant=acme", "actor=user:support", "action=delivery.discard", "subject={audited}"),
		each("/v1/audit", noRows, "tenant=nobody", "actor=nobody", "action=none", "subject=none"),
		[]view{
			{"/v1/resends", `"dry_run":true`, `{"dry_run":true}`},
			{"/v1/discards", `"dry_run":true`, `{"dry_run":true,"tenant":"acme"}`},
			{"/v1/endpoints/{large}/recover", `"dry_run":true`, `{"dry_run":true}`},
		},
	)
}
