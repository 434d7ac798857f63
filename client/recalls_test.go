package client_test

import (
	"testing"

	"example.com/postrider/client"
	"example.com/postrider/internal/test/testkit"
)

func TestWhatIsBlankNeverCountsAsLeftOut(t *testing.T) {
	t.Parallel()
	server := testkit.NewReceiver(t, testkit.Statuses(200))
	c, ctx := connect(t, server.URL, "key"), t.Context()
	_, err := c.CreatePause(ctx, client.PauseSettings{Tenant: " "})
	testkit.Equal(t, "at fault in a pause", fieldAtFault(err), "tenant")
	_, err = c.Recall(ctx, client.EventSelection{Tenant: "acme", IDs: []string{}}, client.RunOptions{})
	testkit.Equal(t, "at fault in a recall", fieldAtFault(err), "ids")
	_, err = c.Erase(ctx, client.EventSelection{Tenant: "acme", Text: "\t"}, client.RunOptions{})
	testkit.Equal(t, "at fault in an erasure", fieldAtFault(err), "q")
	testkit.Equal(t, "requests", len(server.Arrivals()), 0)
}
