package main

import (
	"strings"
	"testing"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/testkit"
)

func TestEndpointDefaultsAreCheckedAtTheStart(t *testing.T) {
	t.Parallel()
	read := func(text string) (config node.Config, err error) {
		var r reader
		(&defaultSettings{text}).readDefaults(&r, &config)
		return config, r.err
	}
	config, err := read(` {"retry_statuses": [404, 401], "retry": {"max_age": "1h"}} `)
	testkit.Must(t, err)
	testkit.Equal(t, "the defaults", config.Endpoints.Defaults.Values(), map[string]string{"retry_statuses": "[401,404]", "retry.max_age": `"1h"`})
	for text, words := range map[string]string{
		`{timeout:30s}`:          "it is not valid JSON",
		`null`:                   "it must be a JSON object",
		`{"url":"x"}`:            "url cannot have a default",
		`{"max_concurrency": 0}`: "max_concurrency is 0",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), words) || !strings.Contains(err.Error(), "POSTRIDER_ENDPOINT_DEFAULTS") {
			t.Errorf("%s gave %v, want %q", text, err, words)
		}
	}
}
