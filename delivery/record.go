package delivery

import (
	"fmt"
	"time"

	"example.com/postrider/delivery/lane"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/turns"
)

// record retries until the outcomes are stored or the process ends. An outcome
// that is lost means a webhook sent twice.
func (e *Engine) record(request *lane.RecordRequest) []queue.Recorded {
	for {
		results, err := e.tryToRecord(request)
		if err == nil {
			for i, o := range request.Outcomes {
				e.config.Reporter.Attempt(o, results[i])
			}
			return results
		}
		e.warn("cannot store outcomes yet", request.Outcomes[0].Target.ID, err)
		select {
		case <-time.After(lane.ErrorPause):
		case <-e.life.Done():
			return db.Column(request.Outcomes, func(o *lane.Outcome) queue.Recorded { return queue.Recorded{ID: o.Delivery, StillPending: true} })
		}
	}
}

func (e *Engine) tryToRecord(request *lane.RecordRequest) ([]queue.Recorded, error) {
	target := request.Outcomes[0].Target
	// This comes first, so that whoever sees the dead letter also sees the endpoint disabled.
	for _, o := range request.Outcomes {
		if o.Disable != "" {
			if err := e.config.Endpoints.Disable(turns.For(e.life, target.Tenant), target.ID, o.Disable, o.Resets); err != nil {
				return nil, fmt.Errorf("disable endpoint: %w", err)
			}
		}
	}
	records := e.records
	// An ordered lane waits for its records, and a very busy one would run out of room.
	if target.Ordered || target.OrderByKey || len(request.Outcomes) >= queue.MaxBusy/8 {
		records = e.promptRecords
	}
	return records.Do(e.life, queue.RecordRequest{
		Tenant: target.Tenant, Flow: request.Flow,
		Outcomes: db.Column(request.Outcomes, func(o *lane.Outcome) *queue.Outcome { return &o.Outcome }),
	})
}
