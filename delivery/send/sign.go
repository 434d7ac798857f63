package send

import (
	"strings"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/signing"
)

// Body is what an endpoint is sent of an event.
type Body struct {
	Content     []byte
	ContentType string
}

// Sign makes the request for an attempt that starts at the given time.
func (s *Sender) Sign(w Webhook, body Body, to *endpoints.Target, at time.Time) Request {
	header := s.Headers(w, at)
	header["Content-Type"][0] = body.ContentType
	id := header[signing.HeaderID][0]
	header[signing.HeaderSignature] = []string{to.Signature(id, at, body.Content)}
	for name, value := range to.Private.Headers {
		// An endpoint may have a header of this name, as not every webhook has ours.
		if w.OrderingKey == "" || !strings.EqualFold(name, HeaderOrderingKey) {
			header.Set(name, value)
		}
	}
	if legacy := to.Private.Legacy; legacy != nil {
		header.Set(legacy.Header, legacy.Sign(id, at, body.Content))
	}
	if to.SvixHeaders {
		for _, svix := range endpoints.SvixHeaders {
			header[svix.Name] = []string{header.Get(svix.Repeats)}
		}
	}
	return Request{
		Tenant: w.Tenant, URL: to.Private.URL, Header: header, Body: body.Content, Timeout: time.Duration(to.Timeout),
		Endpoint: to.ID, OAuth2: to.Private.OAuth2, TLS: to.Private.TLS, Paced: to.RateLimit != nil,
	}
}
