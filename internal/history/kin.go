package history

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// kinAtOnce is how many of the events that copies tie to one event are read, from the nearest.
const kinAtOnce = 20

// Tie is how copies lead from an event to a relative.
type Tie int

// The ties.
const (
	NoTie      Tie = iota // it only has the same payload
	Kin                   // it is an original, at any remove, or stems from one
	Descendant            // it is a copy, or a copy of a copy
)

// kin is the events that copies tie to one event. Some may be removed, or hidden from the reader.
type kin struct {
	ties map[ids.Event]Tie
	more bool // there are others
}

// link leads from an event to its original, or down to a copy.
type link struct {
	From, To ids.Event
	Down     bool
}

// kinOf follows copies from each of the events, a generation at a time. It follows
// originals too if the farthest tie is Kin. The result has an entry for every event.
func (r *Reader) kinOf(ctx context.Context, events []ids.Event, farthest Tie) (map[ids.Event]*kin, error) {
	type step struct {
		start, at ids.Event
		tie       Tie
	}
	found := map[ids.Event]*kin{}
	var steps []step
	for _, id := range events {
		if found[id] == nil {
			found[id], steps = &kin{ties: map[ids.Event]Tie{}}, append(steps, step{id, id, Descendant})
		}
	}
	for len(steps) > 0 {
		links, err := r.linksFrom(ctx, db.Column(steps, func(s step) ids.Event { return s.at }))
		if err != nil {
			return nil, err
		}
		var next []step
		for _, s := range steps {
			for _, l := range links[s.at] {
				tie := Kin
				if l.Down {
					tie = s.tie
				}
				switch k := found[s.start]; {
				case tie < farthest, l.To == s.start, k.ties[l.To] != NoTie:
				case len(k.ties) == kinAtOnce:
					k.more = true
				default:
					k.ties[l.To], next = tie, append(next, step{s.start, l.To, tie})
				}
			}
		}
		steps = next
	}
	return found, nil
}

// linksFrom gives each event's original, and then its copies from the latest.
func (r *Reader) linksFrom(ctx context.Context, events []ids.Event) (map[ids.Event][]link, error) {
	// The array keeps the look-up on the index of copies, where a limit alone could walk all ids.
	all, err := db.Collect(ctx, r.from, pgx.RowToStructByPos[link], `
		SELECT id, copy_of, false FROM postrider.events WHERE id = ANY ($1::uuid[]) AND copy_of IS NOT NULL
		UNION ALL
		SELECT original, unnest((ARRAY(SELECT id FROM postrider.events WHERE copy_of = original ORDER BY id DESC))[:$2::integer]), true
		FROM unnest($1::uuid[]) AS original
		ORDER BY 3, 2 DESC`, events, kinAtOnce+1)
	if err != nil {
		return nil, fmt.Errorf("follow copies: %w", err)
	}
	links := map[ids.Event][]link{}
	for _, l := range all {
		links[l.From] = append(links[l.From], l)
	}
	return links, nil
}
