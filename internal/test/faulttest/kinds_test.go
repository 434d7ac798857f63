package faulttest

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"example.com/postrider/client"
	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
	"example.com/postrider/signing"
)

const (
	clientName    = "postrider"
	wantedChannel = "red"
	// wantedByFilter is the filter that keepsOut mirrors.
	wantedByFilter = `!payload.key.endsWith("7")`
)

// createVaried makes an endpoint for each way to prove, shape, route or publish an event.
func (r *run) createVaried() {
	own := r.authority.Issue(clientName)
	kinds := map[string]*subscriber{
		"oauth2": {settings: rig.EndpointFields{OAuth2: &client.OAuth2{TokenURL: r.tokenServer.URL, ClientID: rig.ClientID, ClientSecret: rig.ClientSecret}}},
		"tls":    {settings: rig.EndpointFields{TLS: &client.TLS{Certificate: own.PEM, Key: own.KeyPEM, CA: r.authority.PEM}}},
		"v2a":    {settings: rig.EndpointFields{Signatures: []string{"v2a"}}},

		"envelope":    {settings: rig.EndpointFields{Format: "envelope"}, unshape: fromData},
		"cloudevents": {settings: rig.EndpointFields{Format: "cloudevents"}, unshape: fromData},
		"form":        {settings: rig.EndpointFields{Format: "form"}, unshape: fromForm},
		"transform":   {settings: rig.EndpointFields{Transform: toLine}, unshape: fromLine},
		"slack":       {settings: rig.EndpointFields{Transform: toLine, Format: "slack"}, unshape: fromSlack},

		"filter":   {settings: rig.EndpointFields{Filter: wantedByFilter}},
		"channels": {settings: rig.EndpointFields{Channels: []string{wantedChannel}}},

		"sql":  {door: bySQL},
		"svix": {door: bySvix, settings: rig.EndpointFields{SvixHeaders: new(true)}},
	}
	for _, name := range slices.Sorted(maps.Keys(kinds)) {
		kinds[name].limit = 20
		r.varied = append(r.varied, r.create(name, kinds[name]))
	}
}

func (s *subscriber) keepsOut(event rig.Event) bool {
	return s.settings.Filter != "" && strings.HasSuffix(event.IdempotencyKey, "7") ||
		s.settings.Channels != nil && event.Channels[0] != wantedChannel
}

// missingProof names what the request should have and has not, or is empty.
func (r *run) missingProof(s *subscriber, request *http.Request, body []byte) string {
	header := request.Header
	switch {
	case s.verify(header, body) != nil:
		return "a good signature"
	case s.settings.OAuth2 != nil && !r.tokens.Accepts(request):
		return "a token"
	case s.settings.TLS != nil && (request.TLS == nil || request.TLS.PeerCertificates[0].Subject.CommonName != clientName):
		return "its certificate"
	case s.settings.SvixHeaders != nil && header.Get("Svix-Signature") != header.Get(signing.HeaderSignature):
		return "Svix's headers"
	}
	return ""
}

func (s *subscriber) verify(header http.Header, body []byte) error {
	const tolerance = 5 * time.Minute
	if s.publicKey != nil {
		return signing.VerifyV2a(header, body, time.Now(), tolerance, s.id, s.publicKey)
	}
	return signing.Verify(header, body, time.Now(), tolerance, sharedSecret)
}

// The functions below get the payload back from a shaped body. A wrong body gives a wrong payload, which the checker reports.

func payloadOf(tenant, key, filler string) []byte {
	return fmt.Appendf(nil, `{"tenant":%q, "key":%q, "filler":%q}`, tenant, key, filler)
}

func fromData(body []byte) []byte {
	var wrapped struct{ Data json.RawMessage }
	_ = json.Unmarshal(body, &wrapped)
	return wrapped.Data
}

func fromForm(body []byte) []byte {
	form, _ := url.ParseQuery(string(body))
	return payloadOf(form.Get("tenant"), form.Get("key"), form.Get("filler"))
}

const toLine = `payload.tenant + "|" + payload.key + "|" + payload.filler`

func fromLine(body []byte) []byte {
	tenant, rest, _ := strings.Cut(string(body), "|")
	key, filler, _ := strings.Cut(rest, "|")
	return payloadOf(tenant, key, filler)
}

func fromSlack(body []byte) []byte {
	var message struct {
		Blocks []struct{ Text struct{ Text string } }
	}
	if json.Unmarshal(body, &message) != nil || len(message.Blocks) != 2 {
		return nil
	}
	return fromLine([]byte(message.Blocks[1].Text.Text))
}

// resendHeld acts as the person who resends the dead letters that hold an endpoint up.
// It resends by filter, as a repeat of that call cannot touch what has been delivered since.
func (r *run) resendHeld(ctx context.Context, s *subscriber) {
	for pause(ctx, 250*time.Millisecond) {
		var dead []rig.Delivery
		err := r.call(r.ctx, callTimeout, func(ctx context.Context, client *rig.Client) (err error) {
			dead, err = client.Deliveries(ctx, rig.DeliveryFilter{Endpoint: s.id, Status: "dead"})
			return err
		})
		if len(dead) > 0 {
			_, err = r.ask(http.MethodPost, "/v1/resends", testkit.Object{"endpoint": s.id, "status": "dead"})
		}
		r.must("resend dead letters", err)
	}
}
