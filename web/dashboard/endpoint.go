package dashboard

import (
	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

func endpointsView(list pages.EndpointList) site.Page {
	return site.Page{Template: "endpoints", Title: "Endpoints", Data: list}
}

func endpointView(endpoint pages.Endpoint) site.Page {
	return site.Page{Template: "endpoint", Title: "Endpoint of " + endpoint.Tenant, Data: endpoint}
}

func deletedEndpointView(endpoint pages.DeletedEndpoint) site.Page {
	return site.Page{Template: "endpoint_deleted", Title: "Deleted endpoint of " + endpoint.Tenant, Data: endpoint}
}

func setEndpointState(v *site.Visit) error {
	var id ids.Endpoint
	if err := site.PathID(v, &id); err != nil {
		return err
	}
	state, err := input.Choice("state", v.Field("state"), endpoints.Active, endpoints.Paused, endpoints.Disabled)
	if err != nil {
		return err
	}
	if role := userOf(v).Role; state == endpoints.Disabled && !role.Includes(users.Admin) {
		return problem.Forbidden("disabling an endpoint needs the admin role, and yours is %s: pause it, or ask an admin", role)
	}
	if err := pages.ActOnEndpoint(v, func(now endpoints.Endpoint, store *endpoints.Store) error {
		if v.Stale(now.State) {
			return problem.Conflict("state_changed", "the endpoint has become %s meanwhile", now.State).Naming(now.State)
		}
		_, err := store.Edit(v.Ctx, v.By, id, endpoints.Change{State: new(string(state))})
		return err
	}); err != nil {
		return pages.RefuseOnEndpoint(v, endpointView, err)
	}
	return v.Done("/endpoints/"+id.String(), pages.Saved)
}

func deleteEndpoint(v *site.Visit) error {
	if err := pages.ActOnEndpoint(v, func(now endpoints.Endpoint, store *endpoints.Store) error {
		if v.Stale(now.ETag()) {
			return problem.Conflict("endpoint_changed", "the endpoint was changed meanwhile")
		}
		return store.Delete(v.Ctx, v.By, now.ID)
	}); err != nil {
		return pages.RefuseOnEndpoint(v, endpointView, err)
	}
	return v.Done("/endpoints", deleted)
}
