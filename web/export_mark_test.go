package web_test

import (
	"net/http"
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestOnlyTheDashboardsCSVHasAByteOrderMark(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	newCustomer(t, app, "Müller", testkit.Statuses(200), nil).settle("1042", "delivered")
	viewer := signedInAs(t, app, "viewer")
	forPrograms := string(app.Do(http.MethodGet, "/v1/deliveries/export", nil).Body)
	if !strings.HasPrefix(forPrograms, "id,") || !strings.Contains(forPrograms, "Müller") {
		t.Errorf("the API's CSV is %q", forPrograms)
	}
	testkit.Equal(t, "the dashboard's CSV", viewer.open("/deliveries/export").body, "\uFEFF"+forPrograms)
	testkit.Equal(t, "the start of its JSON Lines", viewer.open("/deliveries/export?format=jsonl").body[:1], "{")
}
