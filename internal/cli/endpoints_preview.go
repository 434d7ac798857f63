package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/postrider/client"
)

// shapeFlags say what an endpoint's requests look like.
type shapeFlags struct {
	Format        word     `placeholder:"FORMAT" help:"raw, envelope, cloudevents, form or slack."`
	Transform     word     `xor:"transform" placeholder:"CEL" help:"What to send in the payload's place, such as '{\"id\": payload.id}'."`
	TransformFile fileText `xor:"transform" placeholder:"FILE" help:"A file that holds the transform."`
	ContentType   word     `placeholder:"TYPE" help:"The Content-Type to send in place of the format's."`
	Signatures    []word   `sep:"none" aliases:"signature" placeholder:"VERSION" help:"v1 (the secret), v2a (a key pair), or both with a comma."`
	SvixHeaders   *bool    `negatable:"" help:"Also send svix-id, svix-timestamp and svix-signature."`
}

func (f shapeFlags) applyTo(settings *client.EndpointSettings) {
	settings.Format, settings.Transform, settings.ContentType = string(f.Format), string(f.Transform)+string(f.TransformFile), string(f.ContentType)
	settings.Signatures, settings.SvixHeaders = split[string](f.Signatures), f.SvixHeaders
}

type previewEndpoint struct {
	endpointID
	Event word `xor:"sample" placeholder:"ID" help:"The event to show it for."`
	Type  word `xor:"sample" placeholder:"TYPE" help:"Use this type's example. With neither, a test event is used."`
	shapeFlags
	Reset []word `sep:"none" placeholder:"FIELD" help:"Show it with these fields at their defaults, such as transform."`
}

func (c *previewEndpoint) Run(ctx context.Context, parent *endpointsCommand, streams Streams) error {
	request := client.PreviewRequest{Event: string(c.Event), Type: string(c.Type), Settings: client.EndpointSettings{Reset: fieldNames(c.Reset)}}
	c.applyTo(&request.Settings)
	return parent.run(streams, func(s *session) error {
		preview, err := s.api.PreviewEndpoint(ctx, c.ID, request)
		if err != nil {
			return err
		}
		return s.showRequest(preview, wordIf(preview.URL != "", "POST "+preview.URL), preview.Headers, preview.Body)
	})
}

// showRequest prints a webhook much as HTTP writes it, or else the value as JSON.
func (s *session) showRequest(value any, title string, headers map[string]string, body string) error {
	if s.json {
		return s.printJSON(value)
	}
	var lines []string
	if title != "" {
		lines = append(lines, title)
	}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		lines = append(lines, name+": "+headers[name])
	}
	for _, line := range slices.Concat(lines, []string{""}, strings.Split(body, "\n")) {
		if _, err := fmt.Fprintln(s.Out, printable(line)); err != nil {
			return err
		}
	}
	return nil
}
