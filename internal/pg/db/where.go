package db

import (
	"slices"
	"strconv"
	"strings"
)

// Where gathers the conditions of a query whose filters are optional. The SQL
// is always a literal of ours: callers' values travel only as arguments.
type Where struct {
	conditions []string
	args       []any
}

// And adds a condition, in which each "?" stands for the next of args.
func (w *Where) And(condition string, args ...any) {
	for _, arg := range args {
		condition = strings.Replace(condition, "?", w.Arg(arg), 1)
	}
	w.conditions = append(slices.Clip(w.conditions), condition)
}

// AndIf adds the condition when the filter was given.
func (w *Where) AndIf(given bool, condition string, args ...any) {
	if given {
		w.And(condition, args...)
	}
}

// Arg adds an argument for use elsewhere in the query, and returns its placeholder.
func (w *Where) Arg(arg any) string {
	w.args = append(slices.Clip(w.args), arg) // clipped, so that copies of a Where stay apart
	return "$" + strconv.Itoa(len(w.args))
}

// Continued starts the conditions of another query in the same statement.
func (w *Where) Continued() Where { return Where{args: w.args} }

// SQL is what follows WHERE.
func (w *Where) SQL() string {
	if len(w.conditions) == 0 {
		return "true"
	}
	return strings.Join(w.conditions, " AND ")
}

// Args are the values of the placeholders.
func (w *Where) Args() []any { return w.args }
