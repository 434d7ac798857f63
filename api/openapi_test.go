package api_test

import (
	"bytes"
	"encoding/json"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	kit "example.com/postrider/internal/test/testkit"
)

func TestTheFileIsValidOpenAPI(t *testing.T) {
	t.Parallel()
	doc, err := openapi3.NewLoader().LoadFromFile("openapi.yaml") // its own copy, as validating may write to it
	kit.Must(t, err)
	kit.Must(t, doc.Validate(t.Context()))
}

func TestTheFileDescribesWhatTheNodeServes(t *testing.T) {
	t.Parallel()
	app := start(t)

	t.Run("routes", func(t *testing.T) {
		var served, described []string
		for _, route := range app.Node.Routes() {
			if strings.HasPrefix(route.Path, "/v1/") || slices.Contains([]string{"/healthz", "/readyz", "/openapi.yaml", "/metrics"}, route.Path) {
				served = append(served, route.Method+" "+regexp.MustCompile(`:(\w+)`).ReplaceAllString(route.Path, "{$1}"))
			}
		}
		for path, item := range spec().Paths.Map() {
			for method := range item.Operations() {
				described = append(described, method+" "+path)
			}
		}
		kit.Equal(t, "routes missing from the file", without(served, described), nil)
		kit.Equal(t, "routes that are not served", without(described, served), nil)
	})

	t.Run("list parameters", func(t *testing.T) {
		for path, item := range spec().Paths.Map() {
			if item.Get == nil || item.Get.Parameters.GetByInAndName("query", "cursor") == nil {
				continue
			}
			var described []string
			for _, parameter := range item.Get.Parameters {
				described = append(described, parameter.Value.Name)
			}
			slices.Sort(described)
			_, taken, _ := strings.Cut(app.For(t).Expect(422, "GET", path+"?misspelt=1", nil).Text("detail"), ": use ")
			kit.Equal(t, "the parameters of "+path, taken, strings.Join(described, ", "))
		}
	})

	t.Run("no key is needed for health or the file", func(t *testing.T) {
		anyone := app.For(t).As("")
		kit.Equal(t, "health", anyone.Get("/healthz").Text("status"), "ok")
		kit.Equal(t, "readiness", anyone.Get("/readyz").Text("status"), "ready")
		anyone.Expect(200, "HEAD", "/healthz", nil)
		anyone.Expect(200, "HEAD", "/readyz", nil)
		file, err := os.ReadFile("openapi.yaml")
		kit.Must(t, err)
		kit.Equal(t, "the served file is the file", bytes.Equal(anyone.Do("GET", "/openapi.yaml", nil).Body, file), true)
	})

	t.Run("an answer that drifts does not match", func(t *testing.T) {
		created := app.For(t).Endpoint("acme", nowhere, nil)
		encode := func(o kit.Object) []byte {
			body, err := json.Marshal(o)
			kit.Must(t, err)
			return body
		}
		kit.Must(t, matches("EndpointWithSecret", encode(created)))
		kit.Equal(t, "an extra field matches", matches("Endpoint", encode(created)) == nil, false)
		delete(created, "health")
		kit.Equal(t, "a missing field matches", matches("EndpointWithSecret", encode(created)) == nil, false)
	})
}

func TestAWebhookIsAsTheFileDescribesIt(t *testing.T) {
	t.Parallel()
	app, receiver := startSending(t), kit.NewReceiver(t, kit.Statuses(204))
	app.Endpoint("acme", receiver.URL, nil)
	app.Expect(202, "POST", "/v1/events", event(nil), "X-Correlation-Id", "checkout-7")
	arrival := receiver.Await(1)[0]

	item := spec().Webhooks["event"]
	request := httptest.NewRequestWithContext(t.Context(), "POST", "/", bytes.NewReader(arrival.Body))
	request.Header = arrival.Header
	kit.Must(t, openapi3filter.ValidateRequest(t.Context(), &openapi3filter.RequestValidationInput{
		Request: request, Options: strictly, Route: &routers.Route{Spec: spec(), PathItem: item, Method: "POST", Operation: item.Post},
	}))
	kit.Equal(t, "the correlation id", arrival.Header.Get("X-Correlation-Id"), "checkout-7")
}

func without(all, others []string) (rest []string) {
	for _, text := range all {
		if !slices.Contains(others, text) {
			rest = append(rest, text)
		}
	}
	return rest
}
