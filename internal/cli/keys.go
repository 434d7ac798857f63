package cli

import (
	"context"
	"strings"

	"example.com/postrider/client"
)

type keysCommand struct {
	server
	List   listKeys  `cmd:"" default:"withargs" help:"List the keys. The default."`
	Create createKey `cmd:"" aliases:"add" help:"Make a key, and print it this once."`
	Revoke revokeKey `cmd:"" aliases:"delete" help:"Make a key stop working, and the portal links that it made."`
}

func (*keysCommand) Help() string {
	return examples(
		"postrider keys",
		"postrider keys create billing --scope publish --tenant acme",
		"postrider keys create reports --scope read --json | jq -r .key",
		"postrider keys revoke KEY_ID",
	)
}

type listKeys struct {
	Tenant word `placeholder:"TENANT" help:"Only keys bound to this tenant."`
	limit
}

func (c *listKeys) Run(ctx context.Context, parent *keysCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error {
		keys := s.api.Keys(ctx, client.KeyFilter{Tenant: string(c.Tenant)})
		return printList(s, keys, c.Limit, []string{"ID", "NAME", "SCOPES", "TENANT", "CREATED", "LAST USED", "EXPIRES"}, func(k client.Key) []string {
			return []string{k.ID, k.Name, strings.Join(k.Scopes, ","), k.Tenant, when(k.CreatedAt), when(k.LastUsedAt), when(k.ExpiresAt)}
		})
	})
}

type createKey struct {
	Name    string `arg:"" help:"What the key is for. The audit log shows it."`
	Scope   []word `required:"" sep:"none" aliases:"scopes" placeholder:"SCOPE" help:"publish, read, metrics, portal or admin; several with commas."`
	Tenant  word   `placeholder:"TENANT" help:"Bind the key to this tenant."`
	Expires future `aliases:"expires-at" placeholder:"TIME" help:"When it stops working: 2027-03-04, or 90d from now. Default: never."`
}

func (c *createKey) Run(ctx context.Context, parent *keysCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error {
		key, err := s.api.CreateKey(ctx, client.KeySettings{Name: c.Name, Scopes: split[string](c.Scope), Tenant: string(c.Tenant), ExpiresAt: c.Expires.at})
		if err != nil {
			return err
		}
		defer s.note("Keep the key now: it cannot be shown again.")
		return s.show(key, []field{
			{"ID", key.ID}, {"Name", key.Name}, {"Scopes", strings.Join(key.Scopes, ",")}, {"Tenant", key.Tenant},
			{"Expires", when(key.ExpiresAt)}, {"Key", key.Secret},
		})
	})
}

type revokeKey struct {
	ID string `arg:"" help:"The key's id, as the list shows it."`
}

func (c *revokeKey) Run(ctx context.Context, parent *keysCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error {
		if err := s.api.RevokeKey(ctx, c.ID); err != nil {
			return err
		}
		return s.say(deleted{c.ID, true}, "Revoked %s.", c.ID)
	})
}
