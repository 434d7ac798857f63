package interop

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	svix "github.com/svix/svix-webhooks/go"

	"example.com/postrider/internal/test/rig"
	kit "example.com/postrider/internal/test/testkit"
)

const (
	goApp      = "go"
	goEndpoint = "main"
	goType     = "go.paid"
)

// goSDK is one run of Svix's Go package, which fails on any field of an answer that it does not know.
type goSDK struct {
	*svix.Svix
	t        *testing.T
	receiver *kit.Receiver
	secret   string
}

func driveGoSDK(t *testing.T, server *url.URL) {
	options := &svix.SvixOptions{ServerUrl: server} // With no address, the SDK would call Svix.
	sdk := &goSDK{Svix: svix.New(rig.AdminKey, options), t: t, receiver: kit.NewReceiver(t, kit.Statuses(200))}
	sdk.eventTypes()
	sdk.applications()
	sdk.endpoints()
	sdk.messages()
	sdk.attempts()

	ctx := t.Context()
	access := got(sdk.Authentication.AppPortalAccess(ctx, goApp, &svix.AppPortalAccessIn{})).in(t)
	kit.Must(t, svix.New(access.Token, options).Authentication.Logout(ctx))
	kit.Must(t, sdk.Endpoint.Delete(ctx, goApp, goEndpoint))
	kit.Must(t, sdk.EventType.Delete(ctx, goType))
	kit.Must(t, sdk.Application.Delete(ctx, goApp))
	kit.Equal(t, "a deleted application", got(sdk.Application.Get(ctx, goApp)).refusal(), 404)
}

type result[T any] struct {
	value T
	err   error
}

func got[T any](value T, err error) result[T] { return result[T]{value, err} }

func (r result[T]) in(t *testing.T) T {
	t.Helper()
	if failure, ok := errors.AsType[*svix.Error](r.err); ok {
		t.Fatalf("%v: %s", failure, failure.Body())
	}
	kit.Must(t, r.err)
	return r.value
}

func (r result[T]) refusal() (status int) {
	if failure, ok := errors.AsType[*svix.Error](r.err); ok {
		return failure.Status()
	}
	return 0
}

// verified returns the nth webhook of a message, once Svix's verifier has passed it by the svix-* headers alone.
func (sdk *goSDK) verified(id string, nth int) kit.Arrival {
	var found []kit.Arrival
	kit.Eventually(sdk.t, "a webhook of "+id, func() bool {
		found = slices.DeleteFunc(sdk.receiver.Arrivals(), func(a kit.Arrival) bool { return a.Header.Get("svix-id") != id })
		return len(found) >= nth
	})
	arrival := found[nth-1]
	header := arrival.Header.Clone()
	maps.DeleteFunc(header, func(name string, _ []string) bool { return !strings.HasPrefix(name, "Svix-") })
	kit.Must(sdk.t, got(svix.NewWebhook(sdk.secret)).in(sdk.t).Verify(arrival.Body, header))
	return arrival
}

func (sdk *goSDK) eventTypes() {
	t, ctx := sdk.t, sdk.t.Context()
	schemas := kit.Object{"1": kit.Object{"type": "object"}}
	got(sdk.EventType.Create(ctx, &svix.EventTypeIn{Name: goType, Description: "first"})).in(t)
	got(sdk.EventType.Update(ctx, goType, &svix.EventTypeUpdate{Description: "second", Schemas: schemas})).in(t)
	got(sdk.EventType.Patch(ctx, goType, &svix.EventTypePatch{Description: new("third")})).in(t)
	kit.Equal(t, "the description", got(sdk.EventType.Get(ctx, goType)).in(t).Description, "third")
	listed := got(sdk.EventType.List(ctx, &svix.EventTypeListOptions{WithContent: new(true)})).in(t).Data
	kit.Equal(t, "the type is listed", slices.ContainsFunc(listed, func(e svix.EventTypeOut) bool { return e.Name == goType }), true)
}

func (sdk *goSDK) applications() {
	t, ctx := sdk.t, sdk.t.Context()
	in := &svix.ApplicationIn{Name: "Acme", Uid: new(goApp)}
	app := got(sdk.Application.Create(ctx, in)).in(t)
	kit.Equal(t, "a second create", got(sdk.Application.Create(ctx, in)).refusal(), 409)
	kit.Equal(t, "get or create", got(sdk.Application.GetOrCreate(ctx, in)).in(t).Id, app.Id)
	got(sdk.Application.Update(ctx, goApp, in)).in(t)
	got(sdk.Application.Patch(ctx, app.Id, &svix.ApplicationPatch{Name: new("Acme Ltd")})).in(t)
	kit.Equal(t, "the name", got(sdk.Application.Get(ctx, goApp)).in(t).Name, "Acme Ltd")
	listed := got(sdk.Application.List(ctx, nil)).in(t).Data
	kit.Equal(t, "the application is listed", slices.ContainsFunc(listed, func(a svix.ApplicationOut) bool { return a.Id == app.Id }), true)
}

func (sdk *goSDK) endpoints() {
	t, ctx, url := sdk.t, sdk.t.Context(), sdk.receiver.URL
	id := got(sdk.Endpoint.Create(ctx, goApp, &svix.EndpointIn{Url: url, Uid: new(goEndpoint), Version: svix.Int32(1)})).in(t).Id
	got(sdk.Endpoint.Update(ctx, goApp, id, &svix.EndpointUpdate{Url: url, Uid: new(goEndpoint), FilterTypes: []string{goType}, RateLimit: svix.Int32(500)})).in(t)
	got(sdk.Endpoint.Patch(ctx, goApp, id, &svix.EndpointPatch{Description: new("the main one")})).in(t)
	saved := got(sdk.Endpoint.Get(ctx, goApp, goEndpoint)).in(t)
	kit.Equal(t, "the endpoint", []any{saved.FilterTypes, saved.GetRateLimit(), saved.Description}, []any{[]string{goType}, int32(500), "the main one"})
	kit.Equal(t, "the listed endpoint", got(sdk.Endpoint.List(ctx, goApp, nil)).in(t).Data[0].Id, id)

	kit.Must(t, sdk.Endpoint.UpdateHeaders(ctx, goApp, id, &svix.EndpointHeadersIn{Headers: map[string]string{"x-one": "1"}}))
	kit.Must(t, sdk.Endpoint.PatchHeaders(ctx, goApp, id, &svix.EndpointHeadersPatchIn{Headers: map[string]string{"x-two": "2"}}))
	headers := got(sdk.Endpoint.GetHeaders(ctx, goApp, id)).in(t)
	kit.Equal(t, "headers", len(headers.Headers)+len(headers.Sensitive), 2)
	kit.Must(t, sdk.Endpoint.RotateSecret(ctx, goApp, id, &svix.EndpointSecretRotateIn{}))
	sdk.secret = got(sdk.Endpoint.GetSecret(ctx, goApp, id)).in(t).Key
}

func (sdk *goSDK) messages() {
	t, ctx := sdk.t, sdk.t.Context()
	paid := &svix.MessageIn{EventType: goType, EventId: new("order-1"), Payload: kit.Object{"n": 1}, Tags: []string{"vip"}, Channels: []string{"eu"}}
	once := &svix.PostOptions{IdempotencyKey: new("once")}
	first := got(sdk.Message.CreateWithOptions(ctx, goApp, paid, once)).in(t)
	kit.Equal(t, "a retry", got(sdk.Message.CreateWithOptions(ctx, goApp, paid, once)).in(t), first)
	kit.Equal(t, "a repeated eventId", got(sdk.Message.Create(ctx, goApp, paid)).refusal(), 409)
	kit.Equal(t, "the message", got(sdk.Message.Get(ctx, goApp, "order-1")).in(t), first)
	arrival := sdk.verified(first.Id, 1)
	kit.Equal(t, "the webhook", []string{string(arrival.Body), arrival.Header.Get("x-one"), arrival.Header.Get("x-two")}, []string{`{"n":1}`, "1", "2"})

	// This constructor also sends payloadRetentionPeriod.
	raw := got(sdk.Message.Create(ctx, goApp, svix.NewMessageInRaw(goType, `{ "n": 2.0 }`, svix.StaticNullableString("application/json")))).in(t)
	kit.Equal(t, "the raw body", string(sdk.verified(raw.Id, 1).Body), `{ "n": 2.0 }`)

	newest := got(sdk.Message.List(ctx, goApp, &svix.MessageListOptions{Limit: svix.Int32(1), EventTypes: &[]string{"other", goType}})).in(t)
	oldest := got(sdk.Message.List(ctx, goApp, &svix.MessageListOptions{Iterator: newest.Iterator.Get()})).in(t)
	back := got(sdk.Message.List(ctx, goApp, &svix.MessageListOptions{Iterator: oldest.PrevIterator})).in(t)
	kit.Equal(t, "the pages", [][]svix.MessageOut{newest.Data, oldest.Data, back.Data}, [][]svix.MessageOut{{*raw}, {*first}, {*raw}})
	kit.Equal(t, "an empty page is done", got(sdk.Message.List(ctx, goApp, &svix.MessageListOptions{Tag: new("none")})).in(t).Done, true)

	kit.Must(t, sdk.Message.ExpungeContent(ctx, goApp, first.Id))
	kit.Equal(t, "an erased payload", got(sdk.Message.Get(ctx, goApp, first.Id)).in(t).Payload, kit.Object{"expired": true})
}

func (sdk *goSDK) attempts() {
	t, ctx, attempts := sdk.t, sdk.t.Context(), sdk.MessageAttempt
	sdk.receiver.Handle(kit.Statuses(http.StatusBadRequest, http.StatusOK))
	failed := got(sdk.Message.Create(ctx, goApp, &svix.MessageIn{EventType: goType, Payload: kit.Object{}})).in(t)
	await := func(count int) (made []svix.MessageAttemptOut) {
		kit.Eventually(t, "an attempt", func() bool {
			made = got(attempts.ListByMsg(ctx, goApp, failed.Id, nil)).in(t).Data
			return len(made) >= count
		})
		return made
	}
	failure := await(1)[0]
	onlyFailed := &svix.MessageAttemptListOptions{Status: new(svix.MessageStatus(2)), WithMsg: new(true)}
	kit.Equal(t, "the failure's message", got(attempts.ListByEndpoint(ctx, goApp, goEndpoint, onlyFailed)).in(t).Data[0].Msg, failed)
	kit.Equal(t, "the failure", got(attempts.ListAttemptsForEndpoint(ctx, goApp, failed.Id, goEndpoint, nil)).in(t).Data[0].Id, failure.Id)
	kit.Equal(t, "the failed message", got(attempts.ListAttemptedMessages(ctx, goApp, goEndpoint, onlyFailed)).in(t).Data[0].Id, failed.Id)
	kit.Equal(t, "the destination's status", got(attempts.ListAttemptedDestinations(ctx, goApp, failed.Id, nil)).in(t).Data[0].Status, 2)
	stats := got(sdk.Endpoint.GetStatsWithOptions(ctx, goApp, goEndpoint, svix.EndpointStatsOptions{Since: &failed.Timestamp})).in(t)
	kit.Equal(t, "the statistics", *stats, svix.EndpointStats{Fail: 1})

	got(sdk.Endpoint.Recover(ctx, goApp, goEndpoint, &svix.RecoverIn{Since: time.Now().Add(-time.Hour)})).in(t)
	kit.Equal(t, "the recovered attempt's status", await(2)[0].Status, 0)
	kit.Must(t, attempts.Resend(ctx, goApp, failed.Id, goEndpoint))
	sdk.verified(failed.Id, 3)
	_, err := sdk.Endpoint.SendExample(ctx, goApp, goEndpoint, &svix.EventExampleIn{EventType: goType})
	kit.Equal(t, "this version's own fault, before any request", fmt.Sprint(err), "eventExampleIn is required and must be specified")

	kit.Must(t, attempts.ExpungeContent(ctx, goApp, failed.Id, failure.Id))
	kit.Equal(t, "an erased answer", got(attempts.Get(ctx, goApp, failed.Id, failure.Id)).in(t).Response, "EXPUNGED")
}
