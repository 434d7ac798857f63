package client_test

import (
	"strings"
	"testing"

	"example.com/postrider/client"
	"example.com/postrider/internal/test/testkit"
)

// The command line's tests make the other calls on event types, tenants and statistics.
func TestRecordsAreWrittenOnlyOverTheVersionThatWasRead(t *testing.T) {
	t.Parallel()
	c, ctx := connect(t, testkit.Start(t).BaseURL, testkit.AdminKey), t.Context()

	t.Run("an event type", func(t *testing.T) {
		const name = "payouts/flagged 100%"
		testkit.Must(t, c.CheckEventType(ctx, name, client.EventTypeSettings{}))
		_, err := c.EventType(ctx, name)
		is(t, err, client.ErrNotFound)

		first, err := c.PutEventType(ctx, name, client.EventTypeSettings{Example: []byte(`9007199254740993`), Restricted: new(true)})
		testkit.Must(t, err)
		testkit.Equal(t, "the example", string(first.Example), "9007199254740993")
		testkit.Equal(t, "the schema", first.Schema, nil)
		change := client.EventTypeSettings{Description: "Second", IfMatch: first.ETag}
		_, err = c.PutEventType(ctx, name, change)
		testkit.Must(t, err)
		_, err = c.PutEventType(ctx, name, change)
		is(t, err, client.ErrChanged)

		listed := collect(t, c.EventTypes(ctx))[0]
		testkit.Equal(t, "listed", []any{listed.Name, listed.Description, listed.Restricted}, []any{name, "Second", true})
		for _, public := range []bool{false, true} {
			document, err := c.ExportEventTypes(ctx, client.ExportOptions{Public: public})
			testkit.Must(t, err)
			testkit.Equal(t, "left out of the export", !strings.Contains(string(document), name), public)
		}
	})

	t.Run("a tenant", func(t *testing.T) {
		first, err := c.PutTenant(ctx, "acme/eu", client.TenantSettings{Name: "Acme", MaxBacklog: 5000, Contacts: []string{"ops@acme.example"}})
		testkit.Must(t, err)
		change := client.TenantSettings{Reset: []string{"max_backlog"}, EndpointDefaults: client.EndpointSettings{RetryStatuses: []int{404}}, IfMatch: first.ETag}
		_, err = c.UpdateTenant(ctx, first.ID, change)
		testkit.Must(t, err)
		_, err = c.UpdateTenant(ctx, first.ID, change)
		is(t, err, client.ErrChanged)

		read, err := c.Tenant(ctx, "acme/eu")
		testkit.Must(t, err)
		testkit.Equal(t, "read", []any{read.Name, read.Contacts, read.MaxBacklog, read.EndpointDefaults.RetryStatuses},
			[]any{"Acme", first.Contacts, int64(0), []int{404}})
	})
}
