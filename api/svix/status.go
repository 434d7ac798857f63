package svix

import (
	"slices"
	"strconv"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// status is Svix's number for how a message or an attempt stands.
type status int

const (
	success status = iota
	pending
	fail
	sending
	canceled
)

var statusTexts = [...]string{success: "success", pending: "pending", fail: "fail", sending: "sending", canceled: "canceled"}

// stages has the stage of each status.
var stages = []history.Stage{
	success: history.Arrived, pending: history.Untried, fail: history.Failed, sending: history.Retrying, canceled: history.Withdrawn,
}

type statusOut struct {
	Status     status `json:"status"`
	StatusText string `json:"statusText,omitempty"`
}

func (v view) status(s status) statusOut {
	if s == canceled && !v.expanded {
		s = fail
	}
	if v.strict {
		return statusOut{Status: s}
	}
	return statusOut{s, statusTexts[s]}
}

func (v view) stage(stage history.Stage) statusOut {
	return v.status(status(slices.Index(stages, stage)))
}

// stagesShownAs returns the stages that the view shows as the status, and none if there is no status.
func (v view) stagesShownAs(s *status) []history.Stage {
	switch {
	case s == nil:
		return nil
	case *s == fail && !v.expanded:
		return []history.Stage{history.Failed, history.Withdrawn}
	}
	return []history.Stage{stages[*s]}
}

// readNumber reads a parameter that is one of a few numbers, and nil if it is left out.
func readNumber[N ~int](name, text string, choices ...N) (*N, error) {
	if text == "" {
		return nil, nil
	}
	if n, err := strconv.Atoi(text); err == nil && slices.Contains(choices, N(n)) {
		return new(N(n)), nil
	}
	return nil, problem.Invalid(name, "is %q, and must be one of %v", input.Excerpt(text), choices)
}

func readStatus(text string) (*status, error) {
	return readNumber("status", text, success, pending, fail, sending, canceled)
}
