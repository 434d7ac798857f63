package endpoints

import (
	"context"
	"sync"
	"time"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

const maxLongListBytes = 64 << 20

// longLists keeps long lists of event types until they change. Routes are read
// again after anyone's edit, inside a shared commit, and one tenant's lists can be 10 MB.
type longLists struct {
	mu    sync.Mutex
	kept  map[ids.Endpoint]longList
	bytes int
}

type longList struct {
	subscription
	subscribedAt time.Time
}

func (l *longLists) find(id ids.Endpoint, subscribedAt time.Time) (_ subscription, found bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	list, found := l.kept[id]
	return list.subscription, found && list.subscribedAt.Equal(subscribedAt)
}

// read returns the endpoints' lists as they are now, and keeps them.
func (l *longLists) read(ctx context.Context, from db.Querier, wanted []ids.Endpoint) (map[ids.Endpoint]subscription, error) {
	lists := make(map[ids.Endpoint]subscription, len(wanted))
	var id ids.Endpoint
	var patterns, customers []string
	var subscribedAt time.Time
	rows, _ := from.Query(ctx, `SELECT id, event_types, customer_types, subscribed_at FROM postrider.endpoints WHERE id = ANY ($1)`, wanted)
	return lists, db.Each(rows, []any{&id, &patterns, &customers, &subscribedAt}, func() {
		lists[id] = subscriptionTo(patterns, customers)
		l.keep(id, longList{lists[id], subscribedAt})
	})
}

// keep makes room by dropping lists at random.
func (l *longLists) keep(id ids.Endpoint, list longList) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.kept == nil {
		l.kept = map[ids.Endpoint]longList{}
	}
	l.bytes += list.bytes - l.kept[id].bytes
	l.kept[id] = list
	for other, dropped := range l.kept {
		if l.bytes <= maxLongListBytes {
			break
		}
		l.bytes -= dropped.bytes
		delete(l.kept, other)
	}
}
