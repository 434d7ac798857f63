package cli

import (
	"context"
	"fmt"

	"example.com/postrider/client"
)

type pauseCommand struct {
	server
	eachFlagOnce
	Tenant word   `placeholder:"TENANT" help:"Only this tenant's events."`
	Type   word   `placeholder:"TYPE" help:"Only events of this type, or of a prefix such as 'invoice.*'."`
	Note   string `placeholder:"TEXT" help:"Why, for the dashboard's banner and the audit log."`
	List   bool   `help:"List the pauses in force, and start none."`
}

func (*pauseCommand) Help() string {
	return "With no --tenant and no --type, it pauses everything. Sending stops on every node within 2 seconds, and publishing goes on.\n\n" + examples(
		"postrider pause --note 'deploy 412 publishes wrong totals'",
		"postrider pause --tenant acme --type 'invoice.*'",
		"postrider pause --list",
	)
}

func (c *pauseCommand) Run(ctx context.Context, streams Streams) error {
	if c.List && (c.Type != "" || c.Note != "") {
		return usageError("--type and --note go with a new pause, not with --list")
	}
	return c.run(streams, func(s *session) error {
		if c.List {
			return c.list(ctx, s)
		}
		pause, err := s.api.CreatePause(ctx, client.PauseSettings{Tenant: string(c.Tenant), Type: string(c.Type), Note: c.Note})
		if err != nil {
			return err
		}
		if err := s.say(pause, "Paused %s. To end it: postrider resume %s", scopeOf(pause), pause.ID); err != nil {
			return err
		}
		// A mistyped tenant stops nothing, and whoever is in a hurry must hear of it.
		if c.Tenant != "" && !mayHaveEndpoints(ctx, s, pause.Tenant) {
			s.note("The tenant %q has no endpoint, so this stops nothing yet: check its spelling.", pause.Tenant)
		}
		return nil
	})
}

func (c *pauseCommand) list(ctx context.Context, s *session) error {
	pauses := s.api.Pauses(ctx, client.PauseFilter{Tenant: string(c.Tenant)})
	return printList(s, pauses, 0, []string{"ID", "PAUSES", "SINCE", "BY", "NOTE"}, func(p client.Pause) []string {
		return []string{p.ID, scopeOf(p), when(p.CreatedAt), p.CreatedBy, p.Note}
	})
}

func mayHaveEndpoints(ctx context.Context, s *session, tenant string) bool {
	for endpoint, err := range s.api.Endpoints(ctx, client.EndpointFilter{Tenant: tenant}) {
		if err != nil || endpoint.Tenant == tenant {
			return true
		}
	}
	return false
}

// scopeOf says in words what a pause stops.
func scopeOf(p client.Pause) string {
	switch {
	case p.Tenant == "" && p.Type == "":
		return "everything"
	case p.Tenant == "":
		return fmt.Sprintf("type %s for every tenant", p.Type)
	case p.Type == "":
		return "tenant " + p.Tenant
	}
	return fmt.Sprintf("type %s for tenant %s", p.Type, p.Tenant)
}
