package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"example.com/postrider/internal/cli/svix"
)

// svixReport prints what an import does. People see only the lines that need their attention.
type svixReport struct {
	*session
	dryRun bool

	mutex        sync.Mutex
	counts       map[svix.Kind]map[svix.Result]int
	withProblems int64
}

func (r *svixReport) waiting(cause error, wait time.Duration) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.note("Trying again in %v: %v", wait.Round(100*time.Millisecond), cause)
}

func (r *svixReport) Progress(done, total int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if done == 0 {
		r.progress.stop()
		r.startProgress(int64(total))
	}
	r.progress.set(int64(done), fmt.Sprintf("%d of %d applications", done, total))
}

func (r *svixReport) Add(line svix.Line) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.counts[line.Kind] == nil {
		r.counts[line.Kind] = map[svix.Result]int{}
	}
	r.counts[line.Kind][line.Result]++
	if len(line.Problems) > 0 {
		r.withProblems++
	} else if !r.json && (line.Result == svix.Created || line.Result == svix.Unchanged) {
		return nil
	}
	r.progress.clear()
	return r.say(line, "%s", describeLine(line))
}

func describeLine(line svix.Line) string {
	text := spaced(line.Kind) + " " + line.ID + wordIf(line.UID != "", " ("+line.UID+")") + wordIf(line.Tenant != "", " of "+line.Tenant) + ": " + spaced(line.Result)
	if len(line.Differences) > 0 {
		text += " (" + wordIf(line.Result == svix.Kept, "differs from Svix in ") + strings.Join(line.Differences, ", ") + ")"
	}
	return strings.Join(append([]string{text}, line.Problems...), "; ")
}

func spaced[T ~string](name T) string { return strings.ReplaceAll(string(name), "_", " ") }

// finish prints the totals, and returns the command's error.
func (r *svixReport) finish(stopped error) error {
	if stopped != nil && len(r.counts) == 0 {
		return stopped
	}
	for _, kind := range []svix.Kind{svix.EventType, svix.Application, svix.Endpoint} {
		var parts []string
		for _, result := range svix.Results {
			if n := r.counts[kind][result]; n > 0 {
				parts = append(parts, fmt.Sprintf("%d %s", n, spaced(result)))
			}
		}
		total := fmt.Sprintf("%ss: %s", spaced(kind), cmp.Or(strings.Join(parts, ", "), "none"))
		if r.json {
			r.note("%s", total)
		} else {
			stopped = errors.Join(stopped, r.say(nil, "%s", total))
		}
	}
	if r.dryRun {
		r.note("This was a dry run: nothing was saved.")
	}
	switch {
	case stopped != nil:
		return fmt.Errorf("stopped, and running it again does the rest: %w", stopped)
	case r.withProblems > 0:
		return fmt.Errorf("not everything was carried: %s attention", counted(r.withProblems, "line above needs", "lines above need"))
	}
	return nil
}
