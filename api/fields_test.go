package api_test

import (
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/postrider/client"
	"example.com/postrider/delivery/publish"
	"example.com/postrider/internal/endpoints"
	kit "example.com/postrider/internal/test/testkit"
)

// The server's own types say which fields there are. These tests hold all that repeats them to that.

func jsonFields[T any]() (names []string) {
	for field := range reflect.TypeFor[T]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			names = append(names, name)
		}
	}
	return names
}

func schemaFields(schema string) []string {
	return slices.Collect(maps.Keys(spec().Components.Schemas[schema].Value.Properties))
}

// manualFields returns the names in the first column of the table that opens a section of docs/endpoints.md.
func manualFields(t *testing.T, heading string) (names []string) {
	t.Helper()
	page, err := os.ReadFile("../docs/endpoints.md")
	kit.Must(t, err)
	_, section, _ := strings.Cut(string(page), "\n"+heading+"\n")
	_, table, _ := strings.Cut(section, "---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	for row := range strings.Lines(table) {
		first, _, _ := strings.Cut(strings.TrimPrefix(row, "|"), "|")
		names = append(names, strings.FieldsFunc(first, func(r rune) bool { return strings.ContainsRune("`, ", r) })...)
	}
	return names
}

func TestEveryFieldIsInTheFileTheClientAndTheManual(t *testing.T) {
	t.Parallel()
	written, read, published := jsonFields[endpoints.Change](), jsonFields[endpoints.Endpoint](), jsonFields[publish.Event]()
	for place, fields := range map[string]struct{ has, want []string }{
		"EndpointSettingsFields in openapi.yaml":    {schemaFields("EndpointSettingsFields"), written},
		"EndpointFields in openapi.yaml":            {schemaFields("EndpointFields"), read},
		"PublishRequest in openapi.yaml":            {schemaFields("PublishRequest"), published},
		"client.EndpointSettings":                   {jsonFields[client.EndpointSettings](), written},
		"client.Endpoint":                           {jsonFields[client.Endpoint](), slices.Concat(read, []string{"secret", "pull_token"})},
		"client.Event":                              {jsonFields[client.Event](), published},
		"the endpoints' table in docs/endpoints.md": {manualFields(t, "## Fields"), written},
	} {
		t.Run(place, func(t *testing.T) {
			kit.Equal(t, "fields that it lacks", without(fields.want, fields.has), nil)
			kit.Equal(t, "fields that the server lacks", without(fields.has, fields.want), nil)
		})
	}
}

// A setting that is closed to customers is left out of their reads, so the file must not require it.
func TestACustomerReadsTheFieldsThatTheFileRequires(t *testing.T) {
	t.Parallel()
	app := start(t)
	id := app.Endpoint("acme", nowhere, customSettings()).Text("id")
	customer := newKey(app.Client, kit.Object{"name": "theirs", "scopes": []string{"read"}, "tenant": "acme"})
	required := slices.Sorted(slices.Values(spec().Components.Schemas["EndpointFields"].Value.Required))
	for _, read := range []kit.Object{customer.Get("/v1/endpoints/" + id), customer.Get("/v1/endpoints").List("data")[0]} {
		kit.Equal(t, "the fields", slices.Sorted(maps.Keys(read)), required)
		has(t, "a customer's read", read, customSettings())
	}
}
