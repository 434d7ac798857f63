package cli

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"reflect"
	"strings"

	"example.com/postrider/client"
)

type createEndpoint struct {
	Target string `arg:"" optional:"" name:"endpoint-url" help:"Where to send events."`
	Pull   bool   `help:"Give it no URL: its subscriber fetches, with the token that is printed."`
	Tenant word   `placeholder:"TENANT" help:"Whose events. Required, unless the API key is bound to a tenant."`
	Name   word   `placeholder:"NAME" help:"Your own name for it. With a name, a second run updates the endpoint and adds none."`
	endpointFlags
}

func (c *createEndpoint) Run(ctx context.Context, parent *endpointsCommand, streams Streams) error {
	settings, err := c.settings()
	if err != nil {
		return err
	}
	if c.Pull == (c.Target != "") {
		return usageError("give either the URL to send events to, or --pull for an endpoint whose subscriber fetches them")
	}
	settings.URL, settings.Pull, settings.Tenant, settings.Name = c.Target, c.Pull, string(c.Tenant), string(c.Name)
	c.applyOver(client.Endpoint{}, &settings)
	return parent.run(streams, func(s *session) error {
		if c.Name != "" {
			return s.showEndpoint(s.api.PutEndpoint(ctx, settings))
		}
		return s.showEndpoint(s.api.CreateEndpoint(ctx, settings))
	})
}

type updateEndpoint struct {
	endpointID
	EndpointURL word `placeholder:"URL" help:"Where to send events from now on. (--url is the server.)"`
	Name        word `placeholder:"NAME" help:"Your own name for it."`
	endpointFlags
	Reset   []word `sep:"none" placeholder:"FIELD" help:"Put fields back to their defaults, such as filter,rate_limit,headers,event_types."`
	IfMatch word   `placeholder:"ETAG" help:"Change it only if it still has this ETag, which show prints."`
}

func (c *updateEndpoint) Run(ctx context.Context, parent *endpointsCommand, streams Streams) error {
	settings, err := c.settings()
	if err != nil {
		return err
	}
	settings.URL, settings.Name, settings.Reset = string(c.EndpointURL), string(c.Name), fieldNames(c.Reset)
	if c.EndpointURL == "" && mistakenForEndpoint(parent.URL) {
		return usageError("--url is the server, which gets the API key: change an endpoint's address with --endpoint-url, or name a server below a path in POSTRIDER_URL")
	}
	if reflect.ValueOf(settings).IsZero() && !c.hasCredentials() {
		return usageError("nothing to change: give a setting such as --endpoint-url or --state, or take one away with --reset")
	}
	settings.IfMatch = quotedTag(c.IfMatch)
	return parent.run(streams, func(s *session) error {
		if c.hasCredentials() {
			stored, err := s.api.Endpoint(ctx, c.ID)
			if err != nil {
				return err
			}
			c.applyOver(stored, &settings)
			settings.IfMatch = cmp.Or(settings.IfMatch, stored.ETag) // so that the parts it keeps undo nobody's edit
		}
		return s.showEndpoint(s.api.UpdateEndpoint(ctx, c.ID, settings))
	})
}

// mistakenForEndpoint reports a --url with a path, which is more likely a subscriber's than the server's.
func mistakenForEndpoint(server string) bool {
	address, err := url.Parse(server)
	return err == nil && server != os.Getenv("POSTRIDER_URL") && strings.Trim(strings.TrimPrefix(address.Path, "/v1"), "/") != ""
}

type deleteEndpoint struct{ endpointID }

func (c *deleteEndpoint) Run(ctx context.Context, parent *endpointsCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error {
		if err := s.api.DeleteEndpoint(ctx, c.ID); err != nil {
			return err
		}
		return s.say(deleted{c.ID, true}, "Deleted %s.", c.ID)
	})
}
