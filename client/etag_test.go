package client_test

import (
	"testing"

	"example.com/postrider/client"
	"example.com/postrider/internal/test/testkit"
)

func TestAnEditOfAnOlderVersionIsRefused(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	c, ctx := connect(t, app.BaseURL, app.Key), t.Context()
	settings := client.EndpointSettings{Tenant: "acme", Name: "billing", URL: testkit.NewReceiver(t, testkit.Statuses(200)).URL}
	first, err := c.CreateEndpoint(ctx, settings)
	testkit.Must(t, err)
	settings.IfMatch = first.ETag
	second, err := c.UpdateEndpoint(ctx, first.ID, settings)
	testkit.Must(t, err)

	_, err = c.UpdateEndpoint(ctx, first.ID, settings)
	is(t, err, client.ErrChanged)
	_, err = c.PutEndpoint(ctx, settings)
	is(t, err, client.ErrChanged)
	is(t, c.DeleteEndpointIf(ctx, first.ID, first.ETag), client.ErrChanged)
	is(t, c.DeleteEndpointIf(ctx, first.ID, ""), client.ErrInvalid)

	read, err := c.Endpoint(ctx, first.ID)
	testkit.Must(t, err)
	testkit.Equal(t, "the tag of a read", read.ETag, second.ETag)
	testkit.Must(t, c.DeleteEndpointIf(ctx, first.ID, read.ETag))
}
