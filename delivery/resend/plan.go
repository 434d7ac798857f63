package resend

import (
	"context"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// plan is a run that has yet to start.
type plan struct {
	kind        Kind
	tenant      string
	endpoint    ids.Endpoint
	named       named
	description string // for the audit log
	where       db.Where
	sendable    string // the condition under which a match can be acted on
	// wantsRecalled is set if the selection asks for recalled deliveries on purpose.
	wantsRecalled bool
	// open runs last in the transaction that starts the run.
	open func(context.Context, *queue.Tx, Run) error

	// The rest is for a recovery. With alone, any recovery that is under way at its endpoint makes it needless.
	alone bool
	// prepare runs before a real start, once the request is known to be good.
	prepare func(context.Context) error
	// missing returns a query for more candidates, which depend on the moment, with the arguments of both.
	missing func(context.Context, db.Where) (string, db.Where, error)
}

// candidates is a query for what a run will work through, and its arguments.
type candidates struct {
	sql   string
	where db.Where
}

func (p plan) matches() string {
	return `SELECT event_id, id, generation, status, ` + p.sendable + ` AS sendable, endpoint_id, cause FROM postrider.deliveries WHERE ` + p.where.SQL()
}

func (p plan) candidates(ctx context.Context) (candidates, error) {
	if p.missing == nil {
		return candidates{p.matches(), p.where}, nil
	}
	more, where, err := p.missing(ctx, p.where)
	return candidates{p.matches() + ` UNION ALL ` + more, where}, err
}
