package api_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"path"
	"slices"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	kit "example.com/postrider/internal/test/testkit"
)

var (
	spec = sync.OnceValue(func() *openapi3.T {
		doc, err := openapi3.NewLoader().LoadFromFile("openapi.yaml")
		if err != nil {
			panic(err)
		}
		return doc
	})
	specRouter = sync.OnceValue(func() routers.Router {
		router, err := gorillamux.NewRouter(spec())
		if err != nil {
			panic(err)
		}
		return router
	})
	strictly = &openapi3filter.Options{
		IncludeResponseStatus: true, SkipSettingDefaults: true, RejectWhenRequestBodyNotSpecified: true,
		AuthenticationFunc: openapi3filter.NoopAuthenticationFunc,
	}
)

// conforming fails the test when an answer strays from openapi.yaml, or when
// the node takes a request that the file does not allow.
type conforming struct {
	t    *testing.T
	next http.RoundTripper
	// untidy is for requests that the node forgives and the file does not describe.
	untidy bool
}

// untidy returns a client of which only the answers are checked.
func untidy(c *kit.Client) *kit.Client {
	transport := c.HTTP.Transport.(conforming)
	transport.untidy = true
	other := *c
	other.HTTP = &http.Client{Transport: transport}
	return &other
}

func (c conforming) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := c.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	_ = response.Body.Close()
	if err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	if err := c.check(request, response, body); err != nil {
		c.t.Errorf("%s %.200s, answered %d, breaks openapi.yaml: %.1500v", request.Method, request.URL.RequestURI(), response.StatusCode, err)
	}
	return response, nil
}

func (c conforming) check(sent *http.Request, response *http.Response, body []byte) (err error) {
	request := sent.Clone(sent.Context())
	request.URL.Path, request.URL.RawPath = path.Clean(request.URL.Path), path.Clean(request.URL.EscapedPath())
	input := &openapi3filter.RequestValidationInput{Request: request, Options: strictly}
	if input.Route, input.PathParams, err = specRouter().FindRoute(request); err != nil {
		if response.StatusCode == http.StatusNotFound || response.StatusCode == http.StatusMethodNotAllowed {
			return matches("Problem", body)
		}
		return err
	}
	if badInput := slices.Contains([]int{400, 413, 415, 422}, response.StatusCode); !badInput && !c.untidy {
		if request.GetBody != nil {
			request.Body, _ = request.GetBody() // a copy of bytes in memory
		}
		if err := openapi3filter.ValidateRequest(request.Context(), input); err != nil {
			return err
		}
	}
	return openapi3filter.ValidateResponse(request.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: response.StatusCode, Header: response.Header,
		Body: io.NopCloser(bytes.NewReader(body)), Options: strictly,
	})
}

// matches checks JSON against one of the file's schemas.
func matches(schema string, body []byte) error {
	var value any
	if err := json.Unmarshal(body, &value); err != nil {
		return err
	}
	return spec().Components.Schemas[schema].Value.VisitJSON(value, openapi3.EnableJSONSchema2020())
}
