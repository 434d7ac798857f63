package node_test

import (
	"fmt"
	"strings"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestAFilterThatKeepsFailingIsShownAndAlerted(t *testing.T) {
	t.Parallel()
	const alertType = "endpoint.filter_failing"
	app, _ := watched(t, 200)
	receiver := kit.NewReceiver(t, kit.Statuses(200))
	id := app.Endpoint("acme", receiver.URL, kit.Object{"filter": `type == "order" && payload.prices[payload.item] > 100`}).Text("id")
	since := func() string { return app.Get("/v1/endpoints/" + id).Object("health").Text("filter_failing_since") }
	fail := func(times int) {
		for range times {
			app.Publish("acme", "order", `{"prices":{},"item":"private-words"}`)
		}
	}
	aMinutePasses := func() {
		app.Exec(`UPDATE postrider.endpoints SET filter_failing_since = filter_failing_since - interval '1 minute'`)
	}

	fail(1)
	if since() == "" {
		t.Fatal("a failure of the filter is not shown")
	}
	aMinutePasses()
	first := since()
	kit.Equal(t, "alerts after one failure", len(raised(app, alertType)), 0)
	fail(4)
	app.Publish("acme", "other", `{}`) // the filter is false before it comes to its fault
	kit.Equal(t, "failing since", since(), first)
	alert := awaitAlert(app, alertType, 1)
	kit.Equal(t, "endpoint", alert.Text("endpoint_id"), id)
	kit.Equal(t, "quotes the payload", strings.Contains(fmt.Sprint(alert), "private-words"), false)

	app.Publish("acme", "order", `{"prices":{"a":1},"item":"a"}`)
	kit.Equal(t, "failing since, once it works", since(), "")
	fail(3)
	aMinutePasses()
	awaitAlert(app, alertType, 2)

	app.Edit(id, kit.Object{"description": "The filter is as it was."})
	kit.Equal(t, "cleared by another edit", since() == "", false)
	app.Edit(id, kit.Object{"filter": `payload.total > 100`})
	kit.Equal(t, "failing since, once it is edited", since(), "")
}
