package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/postrider/client"
)

type resumeCommand struct {
	server
	eachFlagOnce
	IDs    []word `arg:"" optional:"" name:"pause" help:"The ids of pauses to end. With none, the flags choose."`
	Tenant word   `placeholder:"TENANT" help:"The pause that was made with this --tenant."`
	Type   word   `placeholder:"TYPE" help:"The pause that was made with this --type."`
}

func (*resumeCommand) Help() string {
	return `It undoes the "postrider pause" that had the same flags, so with none it ends only the pause of everything. ` +
		"If several pauses are alike, it ends none and asks for ids. Then it says what is still paused.\n\n" + examples(
		"postrider resume",
		"postrider resume --tenant acme --type 'invoice.*'",
		"postrider resume PAUSE_ID",
	)
}

func (c *resumeCommand) Run(ctx context.Context, streams Streams) error {
	if len(c.IDs) > 0 && (c.Tenant != "" || c.Type != "") {
		return usageError("give the ids of pauses, or --tenant and --type, but not both")
	}
	return c.run(streams, func(s *session) error {
		inForce, err := pausesInForce(ctx, s)
		if err != nil {
			return err
		}
		chosen, err := c.choose(inForce)
		if err == nil {
			err = endPauses(ctx, s, chosen)
		}
		return errors.Join(err, noteWhatIsPaused(ctx, s))
	})
}

// choose returns every pause to end, or none and the reason.
func (c *resumeCommand) choose(inForce []client.Pause) (chosen []client.Pause, err error) {
	if len(c.IDs) > 0 {
		return pausesByID(inForce, split[string](c.IDs))
	}
	wanted := client.Pause{Tenant: string(c.Tenant), Type: string(c.Type)}
	if wanted.Type == "*" { // which the server keeps as no type
		wanted.Type = ""
	}
	for _, p := range inForce {
		if p.Tenant == wanted.Tenant && p.Type == wanted.Type {
			chosen = append(chosen, p)
		}
	}
	switch {
	case len(chosen) > 1: // One may be somebody else's, for a reason that still stands.
		return nil, fmt.Errorf("there are %d pauses of %s, so none was ended: give the ids of those to end", len(chosen), scopeOf(wanted))
	case len(chosen) == 0 && len(inForce) > 0:
		return nil, notFoundError(fmt.Sprintf("there is no pause of exactly %s, so none was ended: give the id of the one to end", scopeOf(wanted)))
	}
	return chosen, nil
}

func pausesByID(inForce []client.Pause, ids []string) (chosen []client.Pause, err error) {
	for _, id := range ids {
		if !slices.ContainsFunc(inForce, func(p client.Pause) bool { return p.ID == id }) {
			return nil, notFoundError(fmt.Sprintf("%q is not the id of a pause in force, so none was ended", id))
		}
	}
	return slices.DeleteFunc(inForce, func(p client.Pause) bool { return !slices.Contains(ids, p.ID) }), nil
}

func endPauses(ctx context.Context, s *session, pauses []client.Pause) error {
	for _, p := range pauses {
		switch err := s.api.EndPause(ctx, p.ID); {
		case errors.Is(err, client.ErrNotFound):
			return notFoundError(fmt.Sprintf("%s was not ended: someone has just ended it, or it is wider than this API key's tenant", p.ID))
		case err != nil:
			return err
		}
		if err := s.say(deleted{p.ID, true}, "Ended %s, which paused %s.", p.ID, scopeOf(p)); err != nil {
			return err
		}
	}
	return nil
}

func noteWhatIsPaused(ctx context.Context, s *session) error {
	left, err := pausesInForce(ctx, s)
	if err != nil {
		return fmt.Errorf("list what is still paused: %w", err)
	}
	if len(left) == 0 {
		s.note("No pause is in force.")
	}
	for _, p := range left {
		line := fmt.Sprintf("Still paused: %s, by %s since %s (%s)", scopeOf(p), p.CreatedBy, when(p.CreatedAt), p.ID)
		if p.Note != "" {
			line += ": " + p.Note
		}
		s.note("%s", line)
	}
	return nil
}

func pausesInForce(ctx context.Context, s *session) (all []client.Pause, err error) {
	for p, err := range s.api.Pauses(ctx, client.PauseFilter{}) {
		if err != nil {
			return nil, err
		}
		all = append(all, p)
	}
	return all, nil
}
