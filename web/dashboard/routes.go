package dashboard

import (
	"example.com/postrider/internal/auth/users"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

func routes() []site.Route {
	var (
		get, post = site.Get, site.Post

		anyone                 site.Guard
		viewer, support, admin = signedIn(users.Viewer), signedIn(users.Support), signedIn(users.Admin)

		bulk            = pages.BulkForm{View: bulkView, Permit: anyAction}
		recovery        = pages.RecoveryForm{View: recoveryView, Find: pages.FindEndpoint, CountsMissing: true}
		recall, erasure = takeBackForm{}, takeBackForm{erases: true}
		editor          = pages.EndpointEditor{Stored: storedEndpointForm, Typed: typedEndpointForm}
	)
	return []site.Route{
		get("/sign-in", anyone, signInForm),
		post("/sign-in", anyone, signIn).WithPayload(), // It may carry a copy that was not sent.

		get("/", viewer, showOverview),
		get("/time-zone", viewer, pages.ShowZones),
		post("/time-zone", viewer, pages.ChooseZone).OnlyReads(),
		get("/search", viewer, search),
		get("/inbox", viewer, showInbox),
		get("/refusals", viewer, listRefusals),
		get("/refusals/:id/payload", viewer, downloadRefused),
		post("/refusals/:id/dismiss", support, dismissRefusal),

		get("/events", viewer, pages.ListEvents(eventsView)),
		get("/events/:id", viewer, pages.ShowEvent(eventView)),
		get("/events/:id/payload", viewer, pages.DownloadPayload),
		get("/events/:id/copy", support, copyForm),
		post("/events/:id/copy", support, sendCopy).WithPayload(),

		get("/deliveries", viewer, listDeliveries),
		get("/deliveries/export", viewer, exportDeliveries),
		get("/deliveries/:id", viewer, pages.ShowDelivery),
		post("/deliveries/:id", support, pages.ActOnDelivery(anyAction, eventView)),
		get("/deliveries/:id/try", viewer, tryForm),
		post("/deliveries/:id/try", support, tryDelivery),
		post("/suspects/check", support, checkSuspects),

		get("/pauses", viewer, listPauses),
		post("/pauses", support, startPause),
		get("/pauses/:id", viewer, showPause),
		post("/pauses/:id/end", support, endPause),

		get("/bulk", support, bulk.Preview),
		post("/bulk", support, bulk.Start),
		get("/recall", support, recall.preview),
		post("/recall", support, recall.start),
		get("/erase", admin, erasure.preview),
		post("/erase", admin, erasure.start),
		get("/runs", viewer, pages.ListRuns(runsView)),
		get("/runs/:id", viewer, pages.ShowRun(runView)),
		post("/runs/:id/cancel", support, pages.CancelRun),

		get("/endpoints", viewer, pages.ListEndpoints(endpointsView)),
		get("/endpoints/new", admin, newEndpoint),
		post("/endpoints", admin, editor.Create),
		get("/endpoints/:id", viewer, pages.ShowEndpoint(endpointView, deletedEndpointView)),
		get("/endpoints/:id/edit", admin, editor.Edit),
		post("/endpoints/:id/edit", admin, editor.Save),
		post("/endpoints/preview", admin, editor.Preview).OnlyReads(),
		post("/endpoints/:id/preview", admin, editor.Preview).OnlyReads(),
		post("/endpoints/:id/pull-token", admin, pages.RevealPullToken(endpointView)).OnlyReads(),
		post("/endpoints/:id/pull-token/rotate", admin, pages.RotatePullToken(endpointView)),
		post("/endpoints/:id/delete", admin, deleteEndpoint),
		post("/endpoints/:id/secret", admin, pages.RevealSecret(endpointView)).OnlyReads(),
		post("/endpoints/:id/rotate", admin, pages.RotateSecret(endpointView)),
		post("/endpoints/:id/state", support, setEndpointState),
		post("/endpoints/:id/test", support, pages.TestEndpoint),
		get("/endpoints/:id/recover", support, recovery.Preview),
		post("/endpoints/:id/recover", support, recovery.Submit),

		get("/account", viewer, showAccount),
		post(passwordRoute, viewer, changePassword),
		post("/sign-out", viewer, signOut),

		get("/access", admin, showAccess),
		post("/access/users", admin, actOnUser),
		post("/access/keys", admin, createKey),
		post("/access/keys/:id/revoke", admin, revokeKey),
		get("/audit", admin, listAudit),
	}
}

// anyAction permits every action on deliveries, as the routes have asked for the role already.
func anyAction(pages.Action) error { return nil }
