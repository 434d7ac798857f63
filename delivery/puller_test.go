package delivery_test

import (
	"crypto/rand"
	"maps"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

// puller is a subscriber that fetches.
type puller struct {
	*subscriber
	token string
}

func newPuller(app *kit.App, settings kit.Object) *puller {
	app.T.Helper()
	body := kit.Object{"tenant": rand.Text(), "pull": true, "retry": quickRetries(5)}
	maps.Copy(body, settings)
	endpoint := app.Expect(201, "POST", "/v1/endpoints", body)
	return &puller{&subscriber{app: app, tenant: body.Text("tenant"), id: endpoint.Text("id"), secret: endpoint.Text("secret")}, endpoint.Text("pull_token")}
}

// at returns the puller as another node serves it.
func (p *puller) at(app *kit.App) *puller { return &puller{p.through(app), p.token} }

func (p *puller) call(route string, body any) kit.Answer {
	p.app.T.Helper()
	return p.app.As(p.token).Do("POST", "/v1/endpoints/"+p.id+"/"+route, body)
}

// pull waits for as long as it may unless the request says otherwise, and its leases outlast the test.
func (p *puller) pull(request kit.Object) []kit.Object {
	p.app.T.Helper()
	body := kit.Object{"wait": "30s", "lease": "1h"}
	maps.Copy(body, request)
	return p.app.As(p.token).Expect(200, "POST", "/v1/endpoints/"+p.id+"/pull", body).List("data")
}

// expect pulls until it has as many as are wanted, which must be those events in that order, and no more.
func (p *puller) expect(events ...string) (pulled []kit.Object) {
	p.app.T.Helper()
	for len(pulled) < len(events) {
		more := p.pull(nil)
		if len(more) == 0 {
			p.app.T.Fatalf("pulled only %v of %v", eventsOf(pulled), events)
		}
		pulled = append(pulled, more...)
	}
	pulled = append(pulled, p.pull(kit.Object{"wait": "0s"})...)
	kit.Equal(p.app.T, "the events pulled", eventsOf(pulled), events)
	return pulled
}

// startPull returns once the pull has looked, and found nothing.
func (p *puller) startPull() <-chan kit.Answer {
	p.app.T.Helper()
	p.app.Exec(`UPDATE postrider.lanes SET pulled_at = NULL WHERE endpoint_id = $1`, p.uuid())
	answer := make(chan kit.Answer, 1)
	go func() { answer <- p.call("pull", kit.Object{"wait": "30s", "lease": "1h"}) }()
	kit.Eventually(p.app.T, "the pull to wait", func() bool { return p.health()["last_pulled_at"] != nil })
	return answer
}

// settle sends an ack or a nack, and checks how many were accepted. The rest must be stale.
func (p *puller) settle(route string, accepted int, webhooks ...kit.Object) {
	p.app.T.Helper()
	var receipts []string
	for _, webhook := range webhooks {
		receipts = append(receipts, webhook.Text("receipt"))
	}
	answer := p.app.As(p.token).Expect(200, "POST", "/v1/endpoints/"+p.id+"/"+route, kit.Object{"receipts": receipts})
	kit.Equal(p.app.T, "accepted and stale in a "+route, []int{answer.Int("accepted"), len(answer.List("stale"))}, []int{accepted, len(receipts) - accepted})
}

func (p *puller) ack(webhooks ...kit.Object)  { p.settle("ack", len(webhooks), webhooks...) }
func (p *puller) nack(webhooks ...kit.Object) { p.settle("nack", len(webhooks), webhooks...) }

func (p *puller) leases() int {
	return p.app.Count(`SELECT count(*) FROM postrider.pull_leases WHERE endpoint_id = $1`, p.uuid())
}

func eventsOf(webhooks []kit.Object) (events []string) {
	for _, webhook := range webhooks {
		events = append(events, webhook.Object("headers").Text("webhook-id"))
	}
	return events
}

// causes lists those of a delivery's attempts, with "" for a success.
func causes(t *testing.T, delivery kit.Object) (all []string) {
	for _, attempt := range delivery.List("attempts") {
		kit.Equal(t, "the status and URL of a pull", []any{attempt["status_code"], attempt["url"]}, []any{nil, ""})
		all = append(all, attempt.Text("cause"))
	}
	return all
}
