package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"

	"example.com/postrider/internal/test/rig"
)

func (b *bench) svix(ctx context.Context) error {
	w := b.throughputWorkload()
	own := &entry{sender: product, variant: "/v1", workload: w}
	w.svix = true
	adapted := &entry{sender: product, variant: "/api/v1", workload: w}
	b.printf("\nSvix's API: %d events to %d endpoints, made and published through each API\n", w.events, w.tenants)
	if err := b.runInTurn(ctx, []*entry{own, adapted}); err != nil {
		return err
	}
	b.reportRace(own, adapted)
	b.checkRatio(adapted, 0.9, own)
	return nil
}

// createSvixEndpoint also creates the application, if this is its first.
func (t *traffic) createSvixEndpoint(ctx context.Context, fields rig.EndpointFields) (created rig.Endpoint, err error) {
	app := fmt.Appendf(nil, `{"name":%[1]q,"uid":%[1]q}`, fields.Tenant)
	if _, _, err := t.node.Client.Call(ctx, http.MethodPost, "/api/v1/app?get_if_exists=true", app); err != nil {
		return created, err
	}
	endpoint := fmt.Appendf(nil, `{"url":%q,"secret":%q}`, fields.URL, fields.Secret)
	_, answer, err := t.node.Client.Call(ctx, http.MethodPost, "/api/v1/app/"+fields.Tenant+"/endpoint", endpoint)
	if err == nil {
		err = json.Unmarshal(answer, &created)
	}
	return created, err
}

// publishMessage asks as the npm SDKs do, and has an eventId beside the request's key, which is the costlier case.
func (p *publisher) publishMessage(ctx context.Context, app string, event int) error {
	p.composeTo("/api/v1/app/"+app+"/msg?with_content=false", `{"eventType":"invoice.paid","eventId":"id-`+strconv.Itoa(event)+`","payload":`, event)
	return p.send(ctx, http.StatusAccepted)
}
