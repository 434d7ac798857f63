package publish

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"runtime/debug"
	"strconv"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/share/intake"
)

// A batch of several tenants stays together for as long as it is quick to store.
// A tenant that has programs to run, or that a commit hands back, leaves with the
// rest of its events. Those go on beside the others, in its own turns and on its own account.

// part is the events of a tenant that has left its batch.
type part struct {
	events  group
	results []result
	err     error
	done    chan struct{}
}

// mixedAccount is shared by batches of about one size, so that no tenant's full account refuses the others' events.
func mixedAccount(events group) string {
	return "\nmixed " + strconv.Itoa(bits.Len(uint(events.weight()))/2)
}

// publishMixed is PublishAll for events of several tenants, once they are admitted.
func (p *Publisher) publishMixed(ctx context.Context, items []Item, events group) (failure error) {
	answered := false
	note := func(events group, results []result, err error) {
		fillIn(items, events, results, err)
		answered, failure = answered || len(results) > 0, cmp.Or(failure, err)
	}

	events, parts := p.splitOff(ctx, events, nil, p.lacksSchemaCheck)
	for len(events) > 0 {
		slice := events.first(sliceWeight)
		switch answer, err := p.commits.Do(ctx, slice); {
		case err != nil:
			note(events, nil, err)
			events = nil
		case answer.results != nil:
			note(slice, answer.results, nil)
			events = events[len(slice):]
		default:
			// A group is handed back only if one of its events would be, so some tenant leaves.
			var more []*part
			events, more = p.splitOff(ctx, events, answer.routes, func(s *submission) bool { return p.mustHandBack(group{s}, answer.routes) })
			parts = append(parts, more...)
		}
	}
	for _, own := range parts {
		intake.Move(ctx, own.events[0].Tenant) // the body stays in memory for this tenant's sake
		<-own.done
		note(own.events, own.results, own.err)
	}
	if answered {
		return nil
	}
	return failure
}

// splitOff starts a part for each tenant with an event that must leave, and returns the events that stay.
func (p *Publisher) splitOff(ctx context.Context, events group, routes map[string][]endpoints.Route, mustLeave func(*submission) bool) (stay group, parts []*part) {
	byTenant := map[string]*part{}
	for _, s := range events {
		if byTenant[s.Tenant] == nil && mustLeave(s) {
			byTenant[s.Tenant] = &part{done: make(chan struct{})}
			parts = append(parts, byTenant[s.Tenant])
		}
	}
	if parts == nil {
		return events, nil
	}
	for _, s := range events {
		if own := byTenant[s.Tenant]; own != nil {
			own.events = append(own.events, s)
		} else {
			stay = append(stay, s)
		}
	}
	for tenant, own := range byTenant {
		ctx, end := intake.Part(ctx, tenant)
		go func() {
			defer close(own.done)
			defer end()
			own.results, own.err = p.submitPart(ctx, own.events, routes)
		}()
	}
	return stay, parts
}

// submitPart survives a panic, as the request's own goroutine would.
func (p *Publisher) submitPart(ctx context.Context, events group, routes map[string][]endpoints.Route) (_ []result, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("panic: %v\n%s", failure, debug.Stack())
		}
	}()
	if err := intake.Add(ctx, len(events)*EventOverhead+events.weighAlong(routes)/weightPerByte); err != nil {
		return nil, err
	}
	return p.submit(ctx, events, time.Time{})
}
