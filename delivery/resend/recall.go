package resend

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// Recall takes back the events that match now, and their unchanged copies. Once it has returned,
// their lanes start none of their deliveries, however long the run takes to discard them.
func (sv *Service) Recall(ctx context.Context, by access.Actor, selection EventSelection, options Options) (Run, error) {
	if strings.TrimSpace(selection.Text) != "" {
		return Run{}, problem.Unknown("q", "is no filter of a recall: use tenant, type, tag, correlation_id, since, until or ids")
	}
	return sv.takeBack(ctx, by, KindRecall, selection, options)
}

// namesRecall reports whether the selection asks for recalled deliveries as such.
func (sv *Service) namesRecall(ctx context.Context, s Selection) (named bool, err error) {
	if strings.Contains(strings.ToLower(s.Reason), "recalled") || strings.TrimSpace(s.Recall) != "" {
		return true, nil
	}
	if run := new(ids.Run); run.UnmarshalText([]byte(s.Run)) == nil {
		err = sv.pools.General.QueryRow(ctx, `SELECT EXISTS (SELECT FROM postrider.runs WHERE id = $1 AND kind = 'recall')`, *run).Scan(&named)
	}
	return named, err
}

// keepToRules narrows a plan to what the actor may see, and to what may be sent.
func (p *plan) keepToRules(by access.Actor) {
	p.where.AndIf(by.Reach.IsCustomer(), "NOT "+queue.Recalled)
	if p.kind == KindDiscard {
		return
	}
	p.where.And("NOT " + queue.NotYetDue)
	barred := queue.Recalled
	if p.reinstates(by) {
		barred = queue.AwaitsErasure
	}
	p.sendable = fmt.Sprintf("%s AND NOT %s AND NOT %s", p.sendable, queue.Expired, barred)
}

func (p *plan) reinstates(by access.Actor) bool {
	return p.wantsRecalled && p.kind != KindDiscard && by.May(access.Admin)
}

// overrideOnlyWhatIsSeen narrows a run that overrides recalls to those that its events have by now.
// A large recall takes seconds to commit, so one that is answered after the run began can bear an earlier time.
func overrideOnlyWhatIsSeen(ctx context.Context, tx pgx.Tx, id ids.Run) error {
	_, err := tx.Exec(ctx, `
		UPDATE postrider.runs SET reinstates = (
			SELECT max(recalled_at) FROM postrider.run_chunks, unnest(event_ids) AS listed (event) JOIN postrider.recalled_events ON event_id = event
			WHERE run_chunks.run_id = $1 AND recalled_at <= reinstates)
		WHERE id = $1`, id)
	return err
}
