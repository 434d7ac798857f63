package delivery

import (
	"context"
	"slices"

	"example.com/postrider/delivery/lane"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// tidy takes a chunk of each step that the view calls for.
func (e *Engine) tidy(ctx context.Context, r *lane.FetchRequest, view queue.View) (result lane.Tidied, _ error) {
	store, todo := e.config.Queue, r.Tidy(view)
	of := queue.Tidying{Claim: r.Claim, Row: r.Row, Read: r.Read}
	// An ordered lane's front shows its open request, whose outcome brings the next read.
	mustRetire := slices.ContainsFunc(todo.Retire, func(id ids.Delivery) bool { return !slices.Contains(r.Read.Busy, id) })

	for _, step := range [...]struct {
		due  bool
		take func() (changed bool, err error)
	}{
		{todo.Expire, func() (bool, error) { return store.Expire(ctx, of) }},
		{todo.DiscardRecalled, func() (bool, error) { return store.DiscardRecalled(ctx, of, todo.Far) }},
		{todo.Admit, func() (bool, error) { return store.Admit(ctx, of, todo.AdmitAll) }},
		{todo.Recheck, func() (bool, error) { return true, store.Recheck(ctx, of, todo.RecheckAll) }},
		{todo.SetAside, func() (bool, error) { return store.SetAside(ctx, of, todo.Far) }},
		{mustRetire, func() (bool, error) { return store.Retire(ctx, of.Endpoint, string(r.Target.State), r.Read.Busy) }},
	} {
		if !step.due {
			continue
		}
		switch changed, err := step.take(); {
		case err != nil:
			return result, err
		case changed:
			result = lane.Changed
		default:
			result = max(result, lane.Locked)
		}
	}
	if result == lane.Changed && r.Target.Pull {
		return result, store.WakePulls(ctx, of.Endpoint)
	}
	return result, nil
}
