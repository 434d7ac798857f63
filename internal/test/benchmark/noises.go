package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"example.com/postrider/internal/test/rig"
)

// A noise is one way in which a tenant could hurt the others.
type noise struct {
	name string
	// prepare sets one tenant up, and returns a round of its noise. Rounds are
	// repeated until the noise is stopped, unless one holds until then.
	prepare func(context.Context, *neighbour) (round, error)
	// probe is what the quiet tenant also does, once the noise is in force.
	probe func(*bystander, context.Context) error

	settings   []string
	maxFiles   int
	minTenants int
}

// A round notes the node's answers. Its error means that it could not make its noise.
type round func(context.Context) error

var noises = []noise{
	{name: "schema", prepare: branchingSchema},
	{name: "filter", prepare: doublingFilter},
	{name: "loops", prepare: loopingFilter},
	{name: "transform", prepare: costlyTransforms},
	{name: "outbox", prepare: filteredOutbox},
	{name: "gzip", prepare: gzippedBatches},
	{name: "fanout", prepare: wideBatches},
	{name: "payloads", prepare: slowLargePayloads, probe: (*bystander).failOnceAndTest, minTenants: 2},
	{name: "tokens", prepare: hungTokenServer},
	{name: "lock", prepare: lockedDeliveries},
	{name: "recover", prepare: manyRecoveries, settings: []string{"MAX_TENANT_BACKLOG=1000", "MAX_BACKLOG=10000"}},
	{name: "search", prepare: manySearches},
	{name: "resends", prepare: pacedResends, probe: (*bystander).finishRun},
	{name: "connections", prepare: idleConnections, probe: (*bystander).hangUp, maxFiles: 256},
}

func noiseNames() string {
	var names []string
	for _, n := range noises {
		names = append(names, n.name)
	}
	return strings.Join(names, ",")
}

// branchingSchema has a validator try two branches at every level of a payload whose leaf is wrong.
func branchingSchema(ctx context.Context, n *neighbour) (round, error) {
	const group = `{"type":"object","required":["op","args"],"properties":{"op":{"const":%q},"args":{"type":"array","items":{"$ref":"#"}}}}`
	schema := fmt.Appendf(nil, `{"schema":{"oneOf":[`+group+`,`+group+`,{"type":"string"}]}}`, "and", "or")
	_, _, err := n.api.Call(ctx, http.MethodPut, "/v1/event-types/"+n.eventType(), schema)
	depth := n.sized(30)
	return n.publishBothWays(strings.Repeat(`{"op":"and","args":[`, depth) + "5" + strings.Repeat("]}", depth)), err
}

// doublingFilter searches a list that it has doubled 40 times. It may be refused when it is saved.
func doublingFilter(_ context.Context, n *neighbour) (round, error) {
	filter := "[[1]]" + strings.Repeat(".map(x,x+x)", n.sized(40)) + ".exists(x, 2 in x)"
	saved := false
	return func(ctx context.Context) error {
		if !saved {
			err := n.addEndpoints(ctx, 1, func(int) rig.EndpointFields { return rig.EndpointFields{Filter: filter} })
			n.note("endpoint", http.StatusCreated, nil, err)
			saved = err == nil
		}
		return n.publishBothWays("{}")(ctx)
	}, nil
}

// loopsOverItems gives filters that all differ, and that run away only on a payload with many items.
func (n *neighbour) loopsOverItems(endpoint int) rig.EndpointFields {
	const loops = `payload.items.all(a, payload.items.all(b, payload.items.all(c, a > 0 && b > 0 && c > 0 && type != "%s-%d")))`
	return rig.EndpointFields{Filter: fmt.Sprintf(loops, n.tenant, endpoint)}
}

func items(count int) string { return `{"items":[1` + strings.Repeat(",1", count-1) + "]}" }

func loopingFilter(ctx context.Context, n *neighbour) (round, error) {
	return n.publishBothWays(items(n.sized(1000))), n.addEndpoints(ctx, 1, n.loopsOverItems)
}

// filteredOutbox publishes by SQL to endpoints whose filters all reach their limit.
func filteredOutbox(ctx context.Context, n *neighbour) (round, error) {
	return func(ctx context.Context) error {
		return n.publishBySQL(ctx, n.sized(300), items(1000))
	}, n.addEndpoints(ctx, n.atMost(20), n.loopsOverItems)
}

// gzippedBatches are a thousand times larger than they are on the wire.
func gzippedBatches(ctx context.Context, n *neighbour) (round, error) {
	batch := n.gzippedBatchOf(32, text(1_000_000))
	return n.burst(n.sized(40), func(ctx context.Context) {
		n.post(ctx, "batch", batchRoute, batch())
	}), n.addEndpoints(ctx, 1, plainEndpoint)
}

// wideBatches are small, and make 50,000 deliveries each.
func wideBatches(ctx context.Context, n *neighbour) (round, error) {
	return n.burst(n.sized(16), func(ctx context.Context) {
		n.post(ctx, "batch", batchRoute, n.tinyBatch(n.atMost(500)))
	}), n.addEndpoints(ctx, 100, plainEndpoint)
}

// slowLargePayloads keeps slow, healthy receivers owed more bytes than the node holds for sending.
func slowLargePayloads(ctx context.Context, n *neighbour) (round, error) {
	n.behaviour = answerAfter(time.Second)
	const endpoints = 20 // a lane starts with few open requests
	payload, owed := text(1_000_000), int64(n.sized(5*endpoints))
	return func(ctx context.Context) error {
		for published := int64(0); n.going.Err() == nil; {
			if published-n.answered.Load() < owed && n.post(ctx, "event", eventRoute, n.event(payload)) {
				published += endpoints
				continue
			}
			if n.answered.Load() > 0 {
				n.markInForce()
			}
			_ = sleep(n.going, 50*time.Millisecond)
		}
		return nil
	}, n.addEndpoints(ctx, endpoints, plainEndpoint)
}

// lockedDeliveries locks deliveries while their requests are open, and then answers those.
func lockedDeliveries(ctx context.Context, n *neighbour) (round, error) {
	locked, markLocked := context.WithCancel(ctx)
	n.behaviour = func(context.Context, int) int {
		<-locked.Done()
		return http.StatusNoContent
	}
	return func(ctx context.Context) error {
		defer markLocked()
		n.post(ctx, "batch", batchRoute, n.tinyBatch(n.sized(20)))
		if !poll(n.going, func() bool { return n.requests.Load() > 0 }) {
			return nil
		}
		tx, err := n.db.Begin(ctx)
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback(ctx) }()
		if _, err := tx.Exec(ctx, `SELECT FROM postrider.deliveries WHERE tenant = $1 AND status = 'pending' FOR UPDATE`, n.tenant); err != nil {
			return err
		}
		markLocked()
		return n.hold()
	}, n.addEndpoints(ctx, 1, plainEndpoint)
}

// manyRecoveries asks for every past event at each of 20 new endpoints, as the customer and then as an admin.
func manyRecoveries(ctx context.Context, n *neighbour) (round, error) {
	n.behaviour = hangUntil(nil)
	if err := n.fill(ctx, n.sized(600), "{}"); err != nil {
		return nil, err
	}
	since := time.Now().Add(-time.Hour).UTC().Format(time.RFC3339)
	portal, err := n.api.OpenPortal(ctx, n.tenant)
	return func(ctx context.Context) error {
		for i := 0; i < 20 && n.going.Err() == nil; i++ {
			n.notePage("add", portal.Submit(ctx, "/endpoints/new", "/endpoints", url.Values{"url": {n.url(i)}}))
		}
		endpoints, err := n.api.Endpoints(ctx, n.tenant)
		if err != nil {
			return err
		}
		for _, e := range endpoints {
			if n.going.Err() != nil {
				break
			}
			path := "/endpoints/" + e.ID + "/recover"
			n.notePage("recover", portal.Submit(ctx, path+"?since="+since, path, url.Values{"since": {since}, "missing": {"on"}}))
			n.post(ctx, "recover by key", "/v1"+path, fmt.Appendf(nil, `{"since":%q,"missing":true}`, since))
		}
		return n.hold()
	}, err
}

// manySearches look for a text that no payload holds.
func manySearches(ctx context.Context, n *neighbour) (round, error) {
	if err := n.fill(ctx, n.atMost(2000), text(100_000)); err != nil {
		return nil, err
	}
	portal, err := n.api.OpenPortal(ctx, n.tenant)
	return n.burst(n.sized(40), func(ctx context.Context) {
		_, err := portal.Get(ctx, "/events?q=absent")
		n.notePage("search", err)
	}), err
}

// pacedResends starts runs that would each take more than an hour.
func pacedResends(ctx context.Context, n *neighbour) (round, error) {
	if err := n.addEndpoints(ctx, 1, plainEndpoint); err != nil {
		return nil, err
	}
	if err := n.fill(ctx, 50, "{}"); err != nil {
		return nil, err
	}
	portal, err := n.api.OpenPortal(ctx, n.tenant)
	return func(ctx context.Context) error {
		const tabs = 4
		atOnce(tabs, func() {
			for started := range n.sized(600 / tabs) {
				if started == 10 { // ten tenants may not get to the end before the noise does
					n.inForce.Store(true)
				}
				// The same filters would be answered with the same run.
				since := time.Unix(60*n.serial.Add(1), 0).UTC().Format(time.RFC3339)
				if n.going.Err() == nil {
					n.notePage("resend", portal.Submit(ctx, "/bulk?action=resend&status=delivered,pending&since="+since, "/bulk", url.Values{"rate": {"0.01"}}))
				}
			}
		})
		n.heldAt = time.Now()
		return n.hold()
	}, err
}

// idleConnections are half silent, and half kept alive after one request. One that the node closes is opened again.
func idleConnections(_ context.Context, n *neighbour) (round, error) {
	return func(context.Context) error {
		var tried, open sync.WaitGroup
		defer open.Wait()
		for i := range n.sized(300) {
			tried.Add(1)
			markTried := sync.OnceFunc(tried.Done)
			open.Go(func() {
				for again := true; again; again = sleep(n.going, time.Second) == nil {
					conn, err := (&net.Dialer{Timeout: time.Second}).DialContext(n.going, "tcp", n.addr)
					markTried()
					if err == nil {
						n.idleOn(conn, i%2 == 0)
					}
				}
			})
		}
		tried.Wait()
		return n.hold()
	}, nil
}

func (n *neighbour) idleOn(conn net.Conn, askFirst bool) {
	defer conn.Close()
	defer context.AfterFunc(n.going, func() { _ = conn.Close() })()
	n.answers.add("connection opened")
	if askFirst {
		_, _ = fmt.Fprintf(conn, "GET /healthz HTTP/1.1\r\nHost: %s\r\n\r\n", n.addr)
	}
	if _, _ = io.Copy(io.Discard, conn); n.going.Err() == nil {
		n.answers.add("connection closed by the node")
	}
}
