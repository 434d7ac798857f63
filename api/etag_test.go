package api_test

import (
	"net/http"
	"slices"
	"strconv"
	"sync"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestWritesTakeIfMatch(t *testing.T) {
	t.Parallel()
	app := start(t)
	const named, eventType = "/v1/tenants/acme/endpoints/billing", "/v1/event-types/order.paid"
	settings := kit.Object{"url": nowhere}
	app.Expect(412, http.MethodPut, named, settings, "If-Match", "*")
	app.Expect(412, http.MethodPut, eventType, kit.Object{}, "If-Match", "*")
	app.Expect(404, http.MethodDelete, eventType, nil, "If-Match", "*")
	endpoint := "/v1/endpoints/" + app.Expect(201, http.MethodPut, named, settings).Text("id")
	app.Expect(201, http.MethodPut, eventType, kit.Object{})

	for _, write := range []struct {
		method, path, read string
		body               kit.Object
	}{
		{http.MethodPatch, endpoint, endpoint, kit.Object{"description": "new"}},
		{http.MethodPut, named, endpoint, settings},
		{http.MethodPost, endpoint + "/secret/rotate", endpoint, kit.Object{"grace": "0s"}},
		{http.MethodPut, eventType, eventType, kit.Object{"description": "new"}},
	} {
		tag := func() string { return app.Do(http.MethodGet, write.read, nil).Header.Get("ETag") }
		first := tag()
		for _, refused := range []string{`"other"`, "W/" + first, first[1 : len(first)-1], `"other" ` + first, `"x,` + first} {
			kit.Equal(t, "the code for "+refused, app.Expect(412, write.method, write.path, write.body, "If-Match", refused).Text("code"), "precondition_failed")
		}
		kit.Equal(t, "the tag after refusals", tag(), first)
		for _, before := range []string{"", `"a,b", W/"c" , `} {
			answer := app.Do(write.method, write.path, write.body, "If-Match", before+tag())
			kit.Equal(t, "the status", answer.Status, 200)
			kit.Equal(t, "the tag of the write", answer.Header.Get("ETag"), tag())
		}
		app.Expect(200, write.method, write.path, write.body, "If-Match", "*")
		app.Expect(412, write.method, write.path, write.body, "If-Match", first)
		app.Expect(412, http.MethodGet, write.read, nil, "If-Match", first)
		app.Expect(412, http.MethodDelete, write.read, nil, "If-Match", first)
	}

	// Of several who read one version, one writes.
	for path, method := range map[string]string{endpoint: http.MethodPatch, eventType: http.MethodPut} {
		tag, statuses := app.Do(http.MethodGet, path, nil).Header.Get("ETag"), make([]int, 5)
		var writers sync.WaitGroup
		for i := range statuses {
			writers.Go(func() {
				statuses[i] = app.Do(method, path, kit.Object{"description": strconv.Itoa(i)}, "If-Match", tag).Status
			})
		}
		writers.Wait()
		slices.Sort(statuses)
		kit.Equal(t, "the answers of "+path, statuses, []int{200, 412, 412, 412, 412})
		app.Expect(204, http.MethodDelete, path, nil, "If-Match", app.Do(http.MethodGet, path, nil).Header.Get("ETag"))
	}
}

func TestHealthLeavesTheETag(t *testing.T) {
	t.Parallel()
	app := startSending(t)
	created := app.Do(http.MethodPost, "/v1/endpoints", kit.Object{"tenant": "acme", "url": kit.NewReceiver(t, kit.Statuses(500)).URL})
	path := "/v1/endpoints/" + created.JSON.Text("id")
	app.AwaitAttempts(app.Publish("acme", "order.paid", `{}`), 1)
	kit.Eventually(t, "a backlog", func() bool { return app.Get(path).Object("health").Int("backlog") == 1 })
	app.Expect(200, http.MethodGet, path, nil, "If-Match", created.Header.Get("ETag"))
}
