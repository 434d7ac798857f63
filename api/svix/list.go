package svix

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

const (
	defaultLimit = 50
	maxLimit     = 250
	// backMark leads an iterator that asks for the page before a row. It leads no id.
	backMark = "-"
)

type order string

const (
	ascending  order = "ascending"
	descending order = "descending"
)

// list is one page. Iterator leads on from its last row, and PrevIterator back from its first.
// Done says that nothing is left in the direction that was asked for.
type list[T any] struct {
	Data         []T     `json:"data"`
	Iterator     *string `json:"iterator"`
	PrevIterator *string `json:"prevIterator"`
	Done         bool    `json:"done"`
}

// paging is what a request for a page asks.
type paging struct {
	limit int
	order order  // of the rows in the answer
	from  string // the key of the row that the page is next to, or empty
	back  bool   // the page comes before that row
}

// listQuery fills the parameters, and reads limit, iterator and order.
func listQuery(c echo.Context, into params, byDefault order) (p paging, err error) {
	var limit, iterator, sorting string
	into["limit"], into["iterator"], into["order"] = &limit, &iterator, &sorting
	if err := readQuery(c, into); err != nil {
		return p, err
	}
	p.from, p.back = strings.CutPrefix(iterator, backMark)
	if p.back && p.from == "" {
		return p, errIterator
	}
	if p.limit, err = strconv.Atoi(cmp.Or(limit, strconv.Itoa(defaultLimit))); err != nil || p.limit < 1 || p.limit > maxLimit {
		return p, problem.Invalid("limit", "is %q, and must be a number from 1 to %d", input.Excerpt(limit), maxLimit)
	}
	p.order, err = input.Choice("order", cmp.Or(sorting, string(byDefault)), ascending, descending)
	return p, err
}

var errIterator = problem.Invalid("iterator", "is not one that this list gave out: pass iterator or prevIterator as it came")

// readsUp reports whether rows are to be read towards higher keys.
func (p paging) readsUp() bool { return (p.order == ascending) != p.back }

// rows is how many to read. The one past the limit shows that more follow.
func (p paging) rows() int { return p.limit + 1 }

// walk is the request to a store whose rows' keys are made by idKey with the prefix.
func (p paging) walk(prefix string) (page.Walk, error) {
	w := page.Walk{Ascending: p.readsUp(), Rows: p.rows()}
	if p.from == "" {
		return w, nil
	}
	var err error
	if w.From, err = uuid.Parse(strings.TrimPrefix(p.from, prefix)); err != nil || idKey(prefix, w.From) != p.from {
		return w, errIterator
	}
	return w, nil
}

func idKey(prefix string, id [16]byte) string { return prefix + hex.EncodeToString(id[:]) }

// pageOf takes up to p.rows() rows as they were read, nearest first.
func pageOf[Row, Out any](p paging, rows []Row, key func(Row) string, show func(Row) Out) list[Out] {
	shown := list[Out]{Data: []Out{}, Done: len(rows) <= p.limit}
	rows = rows[:min(len(rows), p.limit)]
	if p.back {
		slices.Reverse(rows)
	}
	for _, row := range rows {
		shown.Data = append(shown.Data, show(row))
	}
	if len(rows) > 0 {
		shown.Iterator, shown.PrevIterator = new(key(rows[len(rows)-1])), new(backMark+key(rows[0]))
	}
	return shown
}
