package web

import (
	"net/url"
	"time"

	"example.com/postrider/delivery/publish"
	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

type endpointsPage struct {
	Filter    endpoints.Filter
	Endpoints []endpoints.Endpoint
	Pager     pager
}

func (s *site) listEndpoints(v *visit) error {
	request, err := v.page()
	if err != nil {
		return err
	}
	p := endpointsPage{Filter: endpoints.Filter{Tenant: v.field("tenant"), State: v.field("state"), Text: v.field("q")}}
	list, err := s.Endpoints.List(v.ctx, v.by.Reach, p.Filter, request)
	p.Endpoints, p.Pager = list.Data, v.pager(list.NextCursor)
	return s.renderRefusal(v, "endpoints", "Endpoints", p, err)
}

type endpointPage struct {
	troubledEndpoint
	Sentence string
	Held     bool // the visitor cannot recover it
	Owed     history.Inbox
	Total    int64 // pending, dead and skipped
	Latest   []history.Delivery
	Runs     []resend.Run
	Secret   string // only just after it was made or asked for
}

func (s *site) findEndpoint(v *visit) (endpoints.Endpoint, error) {
	var id ids.Endpoint
	if err := pathID(v, &id); err != nil {
		return endpoints.Endpoint{}, err
	}
	return s.Endpoints.Get(v.ctx, v.by.Reach, id)
}

func (s *site) showEndpoint(v *visit) error {
	endpoint, err := s.findEndpoint(v)
	if err != nil {
		return err
	}
	return s.renderEndpoint(v, endpoint, "")
}

func (s *site) renderEndpoint(v *visit, endpoint endpoints.Endpoint, secret string) error {
	troubled, err := s.withCauses(v, endpoint)
	if err != nil {
		return err
	}
	p := endpointPage{troubledEndpoint: troubled[0], Sentence: s.say(tellHealth(endpoint, time.Now())), Held: v.heldByStaff(endpoint), Secret: secret}
	if p.Owed, err = s.History.Inbox(v.ctx, v.by.Reach, "", endpoint.ID, shownGroups); err != nil {
		return err
	}
	latest, err := s.History.Deliveries(v.ctx, v.by.Reach, history.DeliveryFilter{Endpoint: endpoint.ID.String()}, page.First(10))
	if err != nil {
		return err
	}
	runs, err := s.Resends.Running(v.ctx, v.by.Reach)
	if err != nil {
		return err
	}
	for _, run := range runs {
		if run.Endpoint != nil && *run.Endpoint == endpoint.ID {
			p.Runs = append(p.Runs, run)
		}
	}
	p.Latest, p.Total = latest.Data, endpoint.Health.Backlog+p.Owed.Dead+p.Owed.Skipped
	return s.render(v, "endpoint", "Endpoint of "+endpoint.Tenant, p)
}

func (s *site) setEndpointState(v *visit) error {
	var id ids.Endpoint
	if err := pathID(v, &id); err != nil {
		return err
	}
	state, err := input.Choice("state", v.field("state"), endpoints.Active, endpoints.Paused, endpoints.Disabled)
	if err != nil {
		return err
	}
	if state == endpoints.Disabled && !v.user.Role.Includes(users.Admin) {
		return problem.Forbidden("disabling an endpoint needs the admin role, and yours is %s: pause it, or ask an admin", v.user.Role)
	}
	if _, err := s.Endpoints.Edit(v.ctx, v.by, id, endpoints.Change{State: new(string(state))}); err != nil {
		return err
	}
	return s.redirect(v, "/endpoints/"+id.String(), "saved")
}

func (s *site) testEndpoint(v *visit) error {
	endpoint, err := s.findEndpoint(v)
	if err != nil {
		return err
	}
	delivery, err := s.Publisher.Test(v.ctx, v.by, endpoint, publish.Sample{}, v.Response().Header().Get("X-Correlation-Id"))
	if err != nil {
		return err
	}
	if v.field("then") == "recover" {
		query := url.Values{"test": {delivery.String()}, "since": {v.field("since")}}
		return s.redirect(v, "/endpoints/"+endpoint.ID.String()+"/recover?"+query.Encode(), "")
	}
	return s.redirect(v, "/deliveries/"+delivery.String(), "tested")
}
