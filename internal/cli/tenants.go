package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"example.com/postrider/client"
	"example.com/postrider/internal/values/input"
)

type tenantsCommand struct {
	server
	List listTenants `cmd:"" default:"withargs" help:"List tenants. The default."`
	Show showTenant  `cmd:"" aliases:"get" help:"Show a tenant's record."`
	Set  setTenant   `cmd:"" help:"Change a tenant's record, or make it."`
}

func (*tenantsCommand) Help() string {
	return examples(
		"postrider tenants --search acme",
		"postrider tenants set acme --name 'Acme Ltd' --contact ops@acme.example --metadata plan=gold",
		`postrider tenants set acme --endpoint-defaults '{"retry_statuses":[401,404]}'`,
		"postrider tenants set acme --reset contacts,max_backlog",
	)
}

type tenantID struct {
	ID word `arg:"" name:"tenant" help:"The tenant's id, as events name it."`
}

type listTenants struct {
	Search word `placeholder:"TEXT" help:"Only those that hold this text."`
	limit
}

func (c *listTenants) Run(ctx context.Context, parent *tenantsCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error {
		found := s.api.Tenants(ctx, client.TenantFilter{Text: string(c.Search)})
		return printList(s, found, c.Limit, []string{"ID", "NAME", "ENDPOINTS", "CREATED"}, func(t client.Tenant) []string {
			return []string{t.ID, t.Name, fmt.Sprint(t.EndpointCount), when(t.CreatedAt)}
		})
	})
}

type showTenant struct{ tenantID }

func (c *showTenant) Run(ctx context.Context, parent *tenantsCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error { return s.showTenant(s.api.Tenant(ctx, string(c.ID))) })
}

// showTenant prints a call's result, or passes on its error.
func (s *session) showTenant(t client.Tenant, err error) error {
	if err != nil {
		return err
	}
	defaults, err := json.Marshal(t.EndpointDefaults)
	if err != nil {
		return err
	}
	tagged := struct {
		client.Tenant
		Tag string `json:"etag,omitempty"`
	}{t, strings.Trim(t.ETag, `"`)}
	return s.show(tagged, []field{
		{"ID", t.ID}, {"Name", t.Name}, {"Contacts", strings.Join(t.Contacts, ", ")}, {"Metadata", pairs(t.Metadata)},
		{"Endpoint defaults", strings.TrimPrefix(string(defaults), "{}")}, {"Max backlog", unlessZero(t.MaxBacklog)},
		{"Endpoints", fmt.Sprint(t.EndpointCount)}, {"Created", when(t.CreatedAt)}, {"ETag", tagged.Tag},
	})
}

type setTenant struct {
	tenantID
	Name    word   `placeholder:"NAME" help:"What staff call it."`
	Contact []word `sep:"none" aliases:"contacts" placeholder:"ADDRESS" help:"Who gets mail when an endpoint fails; several with commas. They replace those it had."`
	metadataFlag
	EndpointDefaults word   `placeholder:"JSON" help:"Limits and retries for its new endpoints, with the API's field names."`
	MaxBacklog       *uint  `placeholder:"N" help:"How many of its deliveries may be pending."`
	Reset            []word `sep:"none" placeholder:"FIELD" help:"Put fields back to their defaults, such as contacts,max_backlog."`
	IfMatch          word   `placeholder:"ETAG" help:"Change it only if it still has this ETag, which show prints."`
}

func (c *setTenant) Run(ctx context.Context, parent *tenantsCommand, streams Streams) error {
	settings, err := c.settings()
	if err != nil {
		return err
	}
	return parent.run(streams, func(s *session) error {
		tenant, err := s.api.UpdateTenant(ctx, string(c.ID), settings)
		if errors.Is(err, client.ErrNotFound) && c.IfMatch == "" {
			s.note("There is no tenant %s yet, so it is made.", c.ID)
			tenant, err = s.api.PutTenant(ctx, string(c.ID), settings)
		}
		return s.showTenant(tenant, err)
	})
}

func (c *setTenant) settings() (settings client.TenantSettings, err error) {
	settings = client.TenantSettings{Name: string(c.Name), Contacts: split[string](c.Contact), Reset: fieldNames(c.Reset)}
	if settings.Metadata, err = c.metadata(); err != nil {
		return settings, err
	}
	if c.MaxBacklog != nil {
		if settings.MaxBacklog = int64(*c.MaxBacklog); settings.MaxBacklog <= 0 {
			return settings, usageError("--max-backlog must be at least 1: for the installation's limit, use --reset max_backlog")
		}
	}
	if c.EndpointDefaults != "" {
		if err := input.Decode([]byte(c.EndpointDefaults), &settings.EndpointDefaults); err != nil {
			return settings, usageError(fmt.Sprintf(`--endpoint-defaults must be JSON such as '{"timeout":"30s"}': %v`, err))
		}
		settings.Reset = append(settings.Reset, "endpoint_defaults") // An empty object is not sent.
	}
	if reflect.ValueOf(settings).IsZero() {
		return settings, usageError("nothing to change: give a setting such as --name or --contact, or take one away with --reset")
	}
	settings.IfMatch = quotedTag(c.IfMatch)
	return settings, nil
}
