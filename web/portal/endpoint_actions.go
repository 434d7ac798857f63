package portal

import (
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

var errHeld = problem.Forbidden("we have paused or switched off this endpoint: ask our support to turn it on again")

// setEndpointState pauses an endpoint, or ends the customer's own pause.
func setEndpointState(v *site.Visit) error {
	var (
		id     ids.Endpoint
		notice site.Notice
	)
	err := pages.ActOnEndpoint(v, func(now endpoints.Endpoint, store *endpoints.Store) error {
		state, err := input.Choice("state", v.Field("state"), endpoints.Active, endpoints.Paused)
		switch id = now.ID; {
		case err != nil:
			return err
		case v.Stale(now.State):
			return problem.Conflict("state_changed", "the endpoint has become %s meanwhile", now.State).Naming(now.State)
		case pages.IsHeld(v, now):
			return errHeld
		case state == endpoints.Paused:
			notice = paused
			return store.PauseOwn(v.Ctx, v.By, id)
		}
		notice = resumed
		_, err = store.Edit(v.Ctx, v.By, id, endpoints.Change{State: new(string(state))})
		return err
	})
	if err != nil {
		return pages.RefuseOnEndpoint(v, endpointView, err)
	}
	return v.Done("/endpoints/"+id.String(), notice)
}

func deleteEndpoint(v *site.Visit) error {
	err := pages.ActOnEndpoint(v, func(now endpoints.Endpoint, store *endpoints.Store) error {
		switch {
		case pages.IsHeld(v, now):
			return errHeld
		case v.Stale(now.ETag()):
			return problem.Conflict("endpoint_changed", "the endpoint was changed meanwhile")
		}
		return store.DeleteOwn(v.Ctx, v.By, now.ID)
	})
	if err != nil {
		return pages.RefuseOnEndpoint(v, endpointView, err)
	}
	return v.Done("/endpoints", deleted)
}
