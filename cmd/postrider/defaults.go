package main

import (
	"errors"
	"strings"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/node"
)

type defaultSettings struct {
	EndpointDefaults string `env:"POSTRIDER_ENDPOINT_DEFAULTS" placeholder:"JSON" group:"Sending" help:"Limits and retries for new endpoints, with the API's field names."`
}

func (s *defaultSettings) readDefaults(r *reader, config *node.Config) {
	config.Endpoints.Defaults = parse(r, "ENDPOINT_DEFAULTS", s.EndpointDefaults, `'{"retry_statuses":[401,404]}'`, parseDefaults)
}

func parseDefaults(text string) (endpoints.Preset, error) {
	if text == "" {
		return endpoints.Preset{}, nil
	}
	preset, err := endpoints.ParsePreset("", []byte(text))
	if err != nil { // The API's words are about a request.
		return preset, errors.New(strings.Replace(err.Error(), "the body", "it", 1))
	}
	return preset, nil
}
