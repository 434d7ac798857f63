package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"example.com/postrider/client"
)

// eventRunFlags are those of a recall and of an erasure.
type eventRunFlags struct {
	eachFlagOnce
	IDs           []word `arg:"" optional:"" name:"event" help:"The ids of events. With none, the filters choose."`
	Tenant        word   `placeholder:"TENANT" help:"Only this tenant's events."`
	Type          word   `placeholder:"TYPE" help:"Only events of this type, or of a prefix such as 'invoice.*'."`
	Tag           word   `placeholder:"TAG" help:"Only events with this tag."`
	CorrelationID word   `placeholder:"ID" help:"Only events with this correlation id."`
	span
	DryRun bool   `help:"Count what matches, and change nothing."`
	Yes    bool   `short:"y" help:"Go ahead without asking. A script needs this."`
	Note   string `placeholder:"TEXT" help:"Why, for the audit log."`
	Wait   bool   `default:"true" negatable:"" help:"Wait until the run is done, which is the default."`
}

// eventRun is what differs between the two.
type eventRun struct {
	verb    string
	events  client.EventSelection // without the ids
	start   func(*client.Client, context.Context, client.EventSelection, client.RunOptions) (client.Run, error)
	preview func(client.Run) string
}

func (f eventRunFlags) filters() client.EventSelection {
	return client.EventSelection{
		Tenant: string(f.Tenant), Type: string(f.Type), Tag: string(f.Tag), CorrelationID: string(f.CorrelationID), Since: f.Since.at, Until: f.Until.at,
	}
}

func (f eventRunFlags) check(r eventRun, streams Streams) error {
	switch filtered := !reflect.ValueOf(r.events).IsZero(); {
	case len(f.IDs) == 0 && !filtered:
		return usageError(fmt.Sprintf("say what to %s: event ids, or a filter such as --tag", r.verb))
	case len(f.IDs) > 0 && filtered: // Or else, on the day that a script's list of ids is empty, it would take all that the filters match.
		return usageError("give event ids or filters, but not both")
	case !f.DryRun && !f.Yes && !streams.Interactive:
		return usageError(fmt.Sprintf("there is no terminal to ask at: see what matches with --dry-run, and %s it with --yes", r.verb))
	}
	return nil
}

// carryOut previews the run, starts it once that is agreed, and prints it.
func (f eventRunFlags) carryOut(ctx context.Context, to *server, streams Streams, r eventRun) error {
	if err := f.check(r, streams); err != nil {
		return err
	}
	r.events.IDs = split[string](f.IDs)
	return to.run(streams, func(s *session) error {
		if f.DryRun || !f.Yes {
			if goOn, err := f.preview(ctx, s, r); !goOn {
				return err
			}
		}
		run, err := r.start(s.api, ctx, r.events, client.RunOptions{Note: f.Note})
		if err != nil {
			return err
		}
		if run.AlreadyRunning {
			s.note("This run was under way already, so --note was not used.")
		}
		switch named := len(slices.Compact(slices.Sorted(slices.Values(r.events.IDs)))); {
		case run.Events == 0:
			s.note("No event matched.")
		case run.Events < int64(named):
			s.note("Only %d of the %d events were found.", run.Events, named)
		}
		if f.Wait {
			if run, err = await(ctx, s, run); err != nil {
				return err
			}
		}
		return showRun(s, run)
	})
}

func (f eventRunFlags) preview(ctx context.Context, s *session, r eventRun) (goOn bool, err error) {
	found, err := r.start(s.api, ctx, r.events, client.RunOptions{DryRun: true, Note: f.Note})
	switch {
	case err != nil:
		return false, err
	case f.DryRun:
		return false, s.say(found, "%s Nothing was changed.", r.preview(found))
	case found.Events == 0:
		return false, s.say(found, "No event matches, so there is nothing to %s.", r.verb)
	}
	// A time with no zone is UTC, which may not be what the person had in mind.
	if since, until := when(r.events.Since), when(r.events.Until); since != "" || until != "" {
		s.note("From %s until %s.", cmp.Or(since, "the first event"), cmp.Or(until, "now"))
	}
	s.note("%s", r.preview(found))
	err = s.confirm(ctx)
	return err == nil, err
}

// confirm fails unless the person answers yes.
func (s *session) confirm(ctx context.Context) error {
	fmt.Fprint(s.Err, "Go ahead? [y/N] ")
	answered := make(chan string, 1)
	go func() { // A read cannot be interrupted.
		line, _ := bufio.NewReader(s.In).ReadString('\n')
		answered <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case answer := <-answered:
		if answer != "y" && answer != "yes" {
			return errors.New("the answer was not yes, so nothing was changed")
		}
		return nil
	}
}
