package resend

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/signing"
)

// Curl returns shell commands that send a delivery's webhook again, in its endpoint's present
// format. They hold no secret, and sign with the one in the variable WEBHOOK_SECRET.
func (sv *Service) Curl(ctx context.Context, reach access.Reach, id ids.Delivery) (string, error) {
	delivery, webhook, err := sv.webhookOf(ctx, reach, id)
	if err != nil {
		return "", err
	}
	endpoint, err := sv.unlessDeleted(ctx, reach, delivery.Endpoint)
	if err != nil {
		return "", err
	}
	body, err := sv.bodyOf(ctx, reach, delivery, webhook)
	if err != nil {
		return "", err
	}
	var script strings.Builder
	for _, part := range leftOutOfCurl(endpoint) {
		// A comment would not do, as some shells run one that is pasted.
		fmt.Fprintf(&script, "echo %s >&2\n", quote("This leaves out "+part+"."))
	}
	if bytes.IndexByte(body.Content, 0) >= 0 {
		return "", problem.Invalid("transform", "gives a body with a zero byte, which a shell cannot hold")
	}
	fmt.Fprintf(&script, "body=%s\n", quotePayload(string(body.Content)))
	fmt.Fprintf(&script, `now=$(date +%%s)
key=$(printf %%s "${WEBHOOK_SECRET#whsec_}" | openssl base64 -d -A | od -An -v -tx1 | tr -d ' \n')
signature=$(printf %%s "%s.$now.$body" | openssl dgst -sha256 -mac HMAC -macopt "hexkey:${key:-00}" -binary | openssl base64 -A)
printf %%s "$body" | curl --include --globoff --path-as-is --data-binary @- \
  --header "Webhook-Timestamp: $now" \
  --header "Webhook-Signature: v1,$signature" \
`, webhook.Event)
	headers := sv.sender.Headers(webhook, time.Now())
	headers.Set("Content-Type", body.ContentType)
	for _, header := range inOrder(headers) {
		if header.Name != signing.HeaderTimestamp {
			fmt.Fprintf(&script, "  --header %s \\\n", quote(header.Name+": "+header.Value))
		}
	}
	fmt.Fprintf(&script, "  --url %s\n", curlTarget(delivery.EndpointURL))
	return script.String(), nil
}

// leftOutOfCurl names what it may take to reach the receiver, and the commands do not have.
func leftOutOfCurl(e endpoints.Endpoint) (parts []string) {
	if e.LegacySignature != nil {
		parts = append(parts, "the legacy signature, which real webhooks carry in "+e.LegacySignature.Header)
	}
	if slices.Contains(e.Signatures, "v2a") {
		parts = append(parts, "the v2a signature, which only the sender can make")
	}
	if e.OAuth2 != nil {
		parts = append(parts, "the OAuth2 token")
	}
	if e.TLS != nil && e.TLS.Certificate != "" {
		parts = append(parts, "the client certificate")
	}
	if e.TLS != nil && e.TLS.CA != "" {
		parts = append(parts, "the private authority, which curl takes as --cacert FILE")
	}
	return parts
}

// unlessDeleted returns a blank endpoint for one that was deleted.
func (sv *Service) unlessDeleted(ctx context.Context, reach access.Reach, id ids.Endpoint) (endpoints.Endpoint, error) {
	endpoint, err := sv.endpoints.Get(ctx, reach, id)
	if p, ok := errors.AsType[*problem.Error](err); ok && p.Status == http.StatusNotFound {
		return endpoints.Endpoint{}, nil
	}
	return endpoint, err
}

// LegacyHeader names the header of an endpoint's legacy signature, which neither
// Curl nor Try sends. It is empty if the endpoint has none, or was deleted.
func (sv *Service) LegacyHeader(ctx context.Context, reach access.Reach, id ids.Endpoint) (string, error) {
	endpoint, err := sv.unlessDeleted(ctx, reach, id)
	if err != nil || endpoint.LegacySignature == nil {
		return "", err
	}
	return endpoint.LegacySignature.Header, nil
}

var credentials = regexp.MustCompile(`^([^/]*//)[^/?]*@`)

// curlTarget returns the shell's word for a masked URL. If a token is masked in
// it, the word is the variable WEBHOOK_URL, and the shell says so when that is not set.
func curlTarget(masked string) string {
	if masked == "" {
		return `"${WEBHOOK_URL:?set it to where the webhook should go, as a pull endpoint has no URL}"`
	}
	masked = credentials.ReplaceAllString(masked, "$1")
	if !strings.Contains(masked, "****") {
		return quote(masked)
	}
	return `"${WEBHOOK_URL:?set it to the whole URL of the endpoint, with its tokens}"`
}

// quote makes text one word of the shell, whatever it holds.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// quotePayload also spells out the bytes that a clipboard or a terminal would change.
func quotePayload(payload string) string {
	return controlByte.ReplaceAllStringFunc(quote(payload), func(control string) string {
		return fmt.Sprintf(`'"$(printf '\%03o')"'`, control[0])
	})
}

var controlByte = regexp.MustCompile(`[\x01-\x09\x0b-\x1f\x7f]`)
