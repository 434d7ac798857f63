package baseline

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"
)

const sendTimeout = 15 * time.Second

// newTransport keeps a connection for each of a sender's workers, so that none
// is dialled twice.
func newTransport(workers int, roots *x509.CertPool) *http.Transport {
	return &http.Transport{MaxIdleConnsPerHost: workers, DisableCompression: true, TLSClientConfig: &tls.Config{RootCAs: roots}}
}

type delivery struct {
	id      string
	attempt int
	event   *event
	to      *endpoint
}

// send makes one attempt. Any answer outside 2xx is an error.
func (d delivery) send(ctx context.Context, transport *http.Transport) error {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, d.to.URL, bytes.NewReader(d.event.payload))
	if err != nil {
		return err
	}
	request.Header = d.header()
	response, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	_, _ = io.Copy(io.Discard, response.Body) // only so that the connection is kept
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("%s answered %d", d.to.URL, response.StatusCode)
	}
	return nil
}

func (d delivery) header() http.Header {
	id := eventID(d.event.id)
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	mac := hmac.New(sha256.New, d.to.key)
	mac.Write([]byte(id + "." + timestamp + "."))
	mac.Write(d.event.payload)
	digest := sha256.Sum256(d.event.payload)
	return http.Header{
		"Content-Type":       {"application/json"},
		"User-Agent":         {"Baseline/1"},
		"Webhook-Id":         {id},
		"Webhook-Timestamp":  {timestamp},
		"Webhook-Signature":  {"v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))},
		"X-Idempotency-Key":  {id + ":" + hex.EncodeToString(digest[:])},
		"X-Event-Id":         {id},
		"X-Event-Type":       {d.event.eventType},
		"X-Event-Time":       {d.event.createdAt.UTC().Format(time.RFC3339Nano)},
		"X-Tenant-Id":        {d.event.tenant},
		"X-Delivery-Id":      {d.id},
		"X-Delivery-Attempt": {strconv.Itoa(d.attempt)},
		"X-Correlation-Id":   {d.event.correlationID},
	}
}
