package cli

import (
	"context"

	"example.com/postrider/client"
	"example.com/postrider/internal/values/duration"
)

type portalCommand struct {
	server
	Link   createLink  `cmd:"" help:"Make a link to a tenant's portal, and print it this once."`
	Revoke revokeLinks `cmd:"" help:"End one of a tenant's links, or all."`
}

func (*portalCommand) Help() string {
	return examples(
		"postrider portal link acme --ttl 15m",
		"postrider portal link acme --read-only --user ada@acme.example",
		"postrider portal revoke acme --link LINK_ID",
		"postrider portal revoke acme",
	)
}

type createLink struct {
	Tenant    word              `arg:"" help:"Whose portal it opens."`
	TTL       duration.Duration `name:"ttl" default:"1h" help:"How long it works, up to 7d."`
	ReadOnly  bool              `help:"Let its holder look, and change nothing."`
	User      word              `placeholder:"NAME" help:"Who it is for, as the audit log will name them."`
	ReturnURL word              `name:"return-url" placeholder:"URL" help:"Where to lead its holder once it has ended."`
}

func (c *createLink) Run(ctx context.Context, parent *portalCommand, streams Streams) error {
	if c.TTL <= 0 {
		return usageError("--ttl must be more than 0s")
	}
	return parent.run(streams, func(s *session) error {
		link, err := s.api.CreatePortalLink(ctx, string(c.Tenant), client.PortalLinkSettings{
			TTL: client.Duration(c.TTL), ReadOnly: c.ReadOnly, User: string(c.User), ReturnURL: string(c.ReturnURL),
		})
		if err != nil {
			return err
		}
		return s.show(link, []field{{"ID", link.ID}, {"Expires", when(link.ExpiresAt)}, {"URL", link.URL}})
	})
}

type revokeLinks struct {
	Tenant word `arg:"" help:"Whose links to end."`
	Link   word `placeholder:"ID" help:"Only this one."`
}

func (c *revokeLinks) Run(ctx context.Context, parent *portalCommand, streams Streams) error {
	tenant, link := string(c.Tenant), string(c.Link)
	return parent.run(streams, func(s *session) error {
		if link != "" {
			if err := s.api.RevokePortalLink(ctx, tenant, link); err != nil {
				return err
			}
			return s.say(deleted{link, true}, "Revoked %s.", link)
		}
		if err := s.api.RevokePortalLinks(ctx, tenant); err != nil {
			return err
		}
		return s.say(deleted{tenant, true}, "Revoked every portal link of %s.", tenant)
	})
}
