package queue

import "example.com/postrider/internal/values/ids"

// Offer is news of one wake-up. When the publisher is in the same process, it
// brings the deliveries that the wake-up added, which spares the lane a read.
// That is worth about a tenth of the throughput, and a fifth of the latency.
type Offer struct {
	Endpoint ids.Endpoint
	Version  int64 // of the lane's row after the wake-up
	Seen
	Deliveries []Loaded
}

// maxOffered bounds an offer's payloads, as one that waits is outside the node's memory capacity.
const maxOffered = 128 << 10

func newOffer(lane wokenLane, deliveries []Loaded) Offer {
	var bytes int64
	for _, d := range deliveries {
		bytes += d.Size
	}
	if bytes > maxOffered {
		deliveries = nil
	}
	return Offer{Endpoint: lane.Endpoint, Version: lane.Version, Seen: lane.Seen, Deliveries: deliveries}
}

// freshOf returns what a commit added to each lane. A lane that got any delivery
// which a person asked for, or which has a time of its own, is offered none.
func freshOf(events []*NewEvent) map[ids.Endpoint][]Loaded {
	fresh := make(map[ids.Endpoint][]Loaded, len(events))
	var mustRead []ids.Endpoint
	for _, e := range events {
		for _, d := range e.Deliveries {
			switch {
			case !e.Stored || d.Skipped:
			case e.RequestedBy != nil || e.Times != Times{}:
				mustRead = append(mustRead, d.Endpoint)
			default:
				waiting := Waiting{ID: d.ID, EventID: e.ID, Type: e.Type, OrderingKey: e.OrderingKey, Priority: Live, Size: int64(len(e.Payload))}
				fresh[d.Endpoint] = append(fresh[d.Endpoint], Loaded{Waiting: waiting, Event: &e.Event})
			}
		}
	}
	for _, endpoint := range mustRead {
		delete(fresh, endpoint)
	}
	return fresh
}
