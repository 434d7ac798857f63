package history

import (
	"bytes"

	"github.com/jackc/pgx/v5/pgtype"

	"example.com/postrider/internal/pg/textsearch"
	"example.com/postrider/internal/values/ids"
)

// content is what a search reads of an event. Its bytes last only until the next row is read.
type content struct {
	id                        ids.Event
	wanted                    bool // it is of the type that was asked for
	key, correlation, payload pgtype.DriverBytes
	tags                      pgtype.DriverBytes // one on each line
}

func (c *content) columns() []any {
	return []any{&c.id, &c.wanted, &c.key, &c.correlation, &c.tags, &c.payload}
}

// ranker finds the best term that an event holds.
type ranker struct {
	terms  []Term
	folded []textsearch.Folded // of each term
	names  map[string]bool
	buffer textsearch.Folded
}

func newRanker(search Search) *ranker {
	r := &ranker{terms: search.Terms, names: map[string]bool{}}
	for _, term := range search.Terms {
		r.folded = append(r.folded, textsearch.Fold(term.Text))
	}
	for _, name := range search.Names {
		r.names[name] = true
	}
	return r
}

// rank returns 0 for an event that holds no term, or that is found by name anyway.
func (r *ranker) rank(event *content) int {
	r.buffer = r.buffer[:0].Append(event.key).Append(event.tags).AppendJSON(event.payload)
	for i, term := range r.terms {
		if term.Partial && r.buffer.Contains(r.folded[i]) || !term.Partial && r.buffer.ContainsWhole(r.folded[i]) {
			if r.hasName(event) {
				return 0
			}
			return i + 1
		}
	}
	return 0
}

func (r *ranker) hasName(event *content) bool {
	for tag := range bytes.SplitSeq(event.tags, []byte("\n")) {
		if r.names[string(tag)] {
			return true
		}
	}
	return r.names[string(event.key)] || r.names[string(event.correlation)]
}
