package drill

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"example.com/postrider/receiver"
	"example.com/postrider/signing"
)

// EventType marks the drill's webhooks, in the body and in X-Event-Type.
const EventType = "postrider.drill"

// webhook is one request's worth of an event.
type webhook struct {
	id      string
	body    []byte
	attempt int
	age     time.Duration // of the timestamp
	signers []signer      // none for no signature
}

// newWebhook is a little old, so that its retry has another timestamp and signature.
func (d *drill) newWebhook() webhook {
	id := "evt_drill_" + rand.Text()
	body := fmt.Appendf(nil, `{"id":%q,"type":%q}`, id, EventType)
	return webhook{id: id, body: body, attempt: 1, age: 2 * time.Second, signers: []signer{d.trusted}}
}

func (w webhook) signedBy(signers ...signer) webhook {
	w.signers = signers
	return w
}

func (w webhook) retried() webhook {
	w.attempt, w.age = w.attempt+1, 0
	return w
}

func (w webhook) header() http.Header {
	at := time.Now().Add(-w.age)
	header := http.Header{
		"Content-Type":          {"application/json"},
		"User-Agent":            {"Postrider/drill"},
		signing.HeaderID:        {w.id},
		signing.HeaderTimestamp: {signing.Timestamp(at)},
		"X-Idempotency-Key":     {signing.IdempotencyKey("", w.id, w.body)},
		"X-Event-Id":            {w.id},
		"X-Event-Type":          {EventType},
		"X-Event-Time":          {at.UTC().Format(time.RFC3339)},
		"X-Tenant-Id":           {"drill"},
		"X-Delivery-Id":         {"dlv" + w.id[len("evt"):]},
		"X-Delivery-Attempt":    {strconv.Itoa(w.attempt)},
		"X-Correlation-Id":      {w.id},
	}
	var signatures []string
	for _, sign := range w.signers {
		signatures = append(signatures, sign(w.id, at, w.body))
	}
	if len(signatures) > 0 {
		header.Set(signing.HeaderSignature, strings.Join(signatures, " "))
	}
	return header
}

// answer is a status, or the error that came instead.
type answer struct {
	status int
	marked bool // as a duplicate
	err    error
}

func (d *drill) send(ctx context.Context, w webhook) answer {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, d.URL, bytes.NewReader(w.body))
	if err != nil {
		return answer{err: withoutURL(err)}
	}
	request.Header = w.header()
	response, err := d.client.Do(request)
	if err != nil {
		return answer{err: withoutURL(err)}
	}
	defer response.Body.Close()
	marked := response.StatusCode == http.StatusConflict || response.Header.Get(receiver.HeaderDuplicate) == "true"
	return answer{status: response.StatusCode, marked: marked}
}

// withoutURL keeps a token in the URL out of cron's mail.
func withoutURL(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		return wrapper.Err
	}
	return err
}

func (a answer) String() string {
	switch {
	case a.err != nil:
		return "no answer (" + a.err.Error() + ")"
	case a.marked:
		return strconv.Itoa(a.status) + " duplicate"
	}
	return strconv.Itoa(a.status)
}

// These read an answer as a sender does.

func (a answer) delivered() bool { return a.status/100 == 2 || a.status == http.StatusConflict }

func (a answer) deliveredAsNew() bool { return a.delivered() && !a.marked }

func (a answer) later() bool {
	return a.status >= 500 || a.status == http.StatusRequestTimeout || a.status == http.StatusTooEarly || a.status == http.StatusTooManyRequests
}

func (a answer) refused() bool {
	return a.status/100 == 4 && !a.delivered() && !a.later() && a.status != http.StatusGone
}
