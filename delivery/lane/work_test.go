package lane

import (
	"testing"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/capacity"
	"example.com/postrider/internal/values/ids"
)

func TestAStrainedNodeOpensNoMoreForATenantThatHasMany(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		strained  bool
		elsewhere int64 // the requests that the tenant has open on other lanes
		want      int
	}{{false, 500, 4}, {true, 0, 4}, {true, 500, 1}} {
		target := &endpoints.Target{Endpoint: endpoints.Defaults()}
		node := Resources{Requests: capacity.New(2000), Memory: capacity.New(1 << 20), Strained: func() bool { return c.strained }}
		node.Requests.Charge(target.Tenant, c.elsewhere)
		news := queue.Offer{Version: 1, Seen: queue.Seen{At: epoch}}
		for n := range byte(4) {
			news.Deliveries = append(news.Deliveries, queue.Loaded{Waiting: queue.Waiting{ID: ids.Delivery{n + 1}, Priority: queue.Live}, Event: anEvent})
		}
		l := New(queue.Claim{}, queue.Row{Version: 1, OnlyNews: true}, target, news, node, epoch)
		if sent := len(l.Step(epoch, Conditions{Places: 100}).Send); sent != c.want {
			t.Errorf("%+v: %d requests were opened", c, sent)
		}
	}
}
