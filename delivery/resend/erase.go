package resend

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/textsearch"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// erasedText stands where an erasure's filter was named.
const erasedText = "[erased]"

// Erase deletes the events that match now, whole and with their copies. Once it has returned, none
// of them is sent, resent or copied. The filter is not stored, so all that needs it is done by then.
func (sv *Service) Erase(ctx context.Context, by access.Actor, selection EventSelection, options Options) (Run, error) {
	return sv.takeBack(ctx, by, KindErase, selection, options)
}

func countRefusals(ctx context.Context, from db.Querier, f eventFilter) (count int64, err error) {
	where := f.refusals()
	err = from.QueryRow(ctx, `SELECT count(*) FROM postrider.refusals WHERE `+where.SQL(), where.Args()...).Scan(&count)
	return count, err
}

func eraseRefusals(ctx context.Context, tx pgx.Tx, f eventFilter) (int64, error) {
	where := f.refusals()
	deleted, err := tx.Exec(ctx, `DELETE FROM postrider.refusals WHERE `+where.SQL(), where.Args()...)
	if err != nil {
		return 0, fmt.Errorf("erase refusals: %w", err)
	}
	return deleted.RowsAffected(), nil
}

// eraseMentions takes the filter's personal texts out of what was written about
// events and runs, such as an earlier recall by the same tag, or the erasure's own note.
func eraseMentions(ctx context.Context, tx *queue.Tx, reach access.Reach, f eventFilter) error {
	_, bound := reach.Bound()
	// What is about no one tenant is out of a bound key's reach.
	const mentions = `(@tenant IN ('', tenant) OR tenant IS NULL AND NOT @bound) AND concat_ws(' ', %s) ~ @whole`
	for _, text := range f.personal() {
		named := pgx.NamedArgs{
			"tenant": f.Tenant, "bound": bound, "whole": textsearch.AnyWhole([]string{text}), "text": textsearch.InText(text), "mask": erasedText,
		}
		var runs []ids.Run
		var deliveries []ids.Delivery
		err := tx.QueryRow(ctx, `
			WITH entries AS (
				UPDATE postrider.audit SET detail = regexp_replace(detail, @text, @mask, 'g'), note = regexp_replace(note, @text, @mask, 'g')
				WHERE action ~ '^(bulk|delivery|event|refusal)\.' AND `+fmt.Sprintf(mentions, "detail, note")+` RETURNING action, subject
			), masked AS (
				UPDATE postrider.runs SET note = regexp_replace(note, @text, @mask, 'g'),
					idempotency_key = CASE WHEN idempotency_key !~ @whole THEN idempotency_key END
				WHERE `+fmt.Sprintf(mentions, "note, idempotency_key")+` RETURNING id
			)
			SELECT ARRAY(SELECT id FROM masked), ARRAY(SELECT right(subject, 32)::uuid FROM entries WHERE action LIKE 'delivery.%')`,
			named).Scan(&runs, &deliveries)
		if err == nil {
			err = tx.MaskNotes(ctx, runs, deliveries, textsearch.InText(text), erasedText)
		}
		if err != nil {
			return fmt.Errorf("erase mentions of the filter: %w", err)
		}
	}
	return nil
}

// eraseEvents deletes the events with their repeats, and what people have written about them.
func eraseEvents(ctx context.Context, tx *queue.Tx, events []ids.Event) (queue.Changed, error) {
	var erased queue.Changed
	if err := tx.QueryRow(ctx, `
		WITH deleted AS (
			DELETE FROM postrider.events WHERE id = ANY (ARRAY(
				SELECT id FROM postrider.events WHERE id = ANY ($1) ORDER BY tenant, idempotency_key FOR UPDATE))
			RETURNING id, tenant, idempotency_key
		), refused AS (
			DELETE FROM postrider.refusals WHERE tenant = ANY (ARRAY(SELECT DISTINCT tenant FROM deleted)) AND event_id = ANY ($1)
		), waiting AS (
			DELETE FROM postrider.outbox WHERE tenant COLLATE "C" = ANY (ARRAY(SELECT DISTINCT tenant FROM deleted))
				AND (tenant COLLATE "C", btrim(idempotency_key) COLLATE "C") IN (SELECT tenant, idempotency_key FROM deleted)
		)
		SELECT count(*) FROM deleted`, events).Scan(&erased.Count); err != nil {
		return erased, fmt.Errorf("erase events: %w", err)
	}
	removed, err := tx.RemoveAll(ctx, events)
	if err != nil {
		return erased, err
	}
	erased.Lanes = removed.Lanes

	// A run that has other deliveries or events left was not about these, and keeps its note.
	subjects := append(db.Column(events, ids.Event.String), db.Column(removed.Deliveries, ids.Delivery.String)...)
	if _, err := tx.Exec(ctx, `
		WITH emptied AS (
			UPDATE postrider.runs SET note = NULL, idempotency_key = NULL, fingerprint = uuid_send(id)
			WHERE id = ANY ($2) AND kind <> 'erase' AND (state <> 'running' OR kind = 'recall')
				AND NOT EXISTS (SELECT FROM postrider.deliveries WHERE run_id = runs.id)
				AND NOT EXISTS (SELECT FROM postrider.recalled_events WHERE run_id = runs.id)
			RETURNING 'rsd_' || replace(id::text, '-', '') AS subject
		)
		UPDATE postrider.audit SET detail = NULL, note = NULL
		WHERE subject = ANY ($1::text[] || ARRAY(SELECT subject FROM emptied))`, subjects, removed.Runs); err != nil {
		return erased, fmt.Errorf("erase notes: %w", err)
	}
	return erased, nil
}
