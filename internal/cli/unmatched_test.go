package cli_test

import (
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestPublishSaysHowManyEventsMatchedNoEndpoint(t *testing.T) {
	t.Parallel()
	app, sh := start(t)
	app.Endpoint("acme", testkit.NewReceiver(t, testkit.Statuses(200)).URL, testkit.Object{"event_types": []string{"a"}})
	const otherType = `{"tenant":"acme","type":"b","idempotency_key":"2","payload":2}` + "\n"
	const otherTenant = `{"tenant":"Acme","type":"a","idempotency_key":"3","payload":3}` + "\n"

	testkit.Equal(t, "said of an event that matched", strings.Contains(sh.pipe(0, oneEvent, "publish").out, "no endpoint"), false)
	mentions(t, sh.pipe(0, otherType, "publish").out, "1 published, 0 already published, 0 refused (1 matched no endpoint): evt_")
	mentions(t, sh.pipe(1, oneEvent+otherType+otherTenant+"{}", "publish").out, "1 published, 2 already published, 1 refused (2 matched no endpoint)")
	asJSON := sh.pipe(0, oneEvent+otherType, "publish", "--json")
	testkit.Equal(t, "lines of JSON", len(sh.objects(asJSON)), 2)
	mentions(t, asJSON.err, "1 of 2 matched no endpoint")
}
