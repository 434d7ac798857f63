package portal

import (
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

// routes are all that a link opens. Their paths follow the link's root.
func routes() []site.Route {
	var (
		get  = func(path string, handle site.Handler) site.Route { return site.Get(path, byLink, handle) }
		form = func(path string, handle site.Handler) site.Route { return site.Get(path, toChange, handle) }
		post = func(path string, handle site.Handler) site.Route { return site.Post(path, byLink, handle) }

		bulk     = pages.BulkForm{View: bulkView, Permit: onlyResends}
		recovery = pages.RecoveryForm{View: recoveryView, Find: findRecoverable}
		editor   = pages.EndpointEditor{Stored: storedEndpointForm, Typed: typedEndpointForm}
	)
	return []site.Route{
		get("", pages.ListEndpoints(endpointsView)), // The router drops a trailing slash.
		get("/time-zone", pages.ShowZones),
		site.Post("/time-zone", toLook, pages.ChooseZone).OnlyReads(),
		get("/search", search),

		get("/events", pages.ListEvents(eventsView)),
		get("/events/:id", pages.ShowEvent(eventView)),
		get("/events/:id/payload", pages.DownloadPayload),

		get("/deliveries", listDeliveries),
		get("/deliveries/:id", pages.ShowDelivery),
		post("/deliveries/:id", pages.ActOnDelivery(onlyResends, eventView)),

		form("/bulk", bulk.Preview),
		post("/bulk", bulk.Start),
		get("/runs", pages.ListRuns(runsView)),
		get("/runs/:id", pages.ShowRun(runView)),
		post("/runs/:id/cancel", pages.CancelRun),

		get("/endpoints", pages.ListEndpoints(endpointsView)),
		form("/endpoints/new", editor.New),
		post("/endpoints", editor.Create),
		get("/endpoints/:id", pages.ShowEndpoint(endpointView, deletedEndpointView)),
		form("/endpoints/:id/edit", editor.Edit),
		post("/endpoints/:id/edit", editor.Save),
		post("/endpoints/preview", editor.Preview).OnlyReads(),
		post("/endpoints/:id/preview", editor.Preview).OnlyReads(),
		post("/endpoints/:id/pull-token", pages.RevealPullToken(endpointView)).OnlyReads(),
		post("/endpoints/:id/pull-token/rotate", pages.RotatePullToken(endpointView)),
		post("/endpoints/:id/secret", pages.RevealSecret(endpointView)).OnlyReads(),
		post("/endpoints/:id/rotate", pages.RotateSecret(endpointView)),
		post("/endpoints/:id/state", setEndpointState),
		post("/endpoints/:id/delete", deleteEndpoint),
		post("/endpoints/:id/test", pages.TestEndpoint),
		form("/endpoints/:id/recover", recovery.Preview),
		post("/endpoints/:id/recover", recovery.Submit),
	}
}

func onlyResends(action pages.Action) error {
	if action != pages.Resend {
		return problem.Forbidden("only our support can do that: ask them")
	}
	return nil
}

// findRecoverable refuses an endpoint that staff have stopped, as a recovery would turn it on again.
func findRecoverable(v *site.Visit) (endpoints.Endpoint, error) {
	endpoint, err := pages.FindEndpoint(v)
	if err == nil && pages.IsHeld(v, endpoint) {
		err = errHeld
	}
	return endpoint, err
}
