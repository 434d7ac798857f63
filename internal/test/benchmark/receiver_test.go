package main

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strconv"
	"testing"
	"time"
)

func TestPayloadsAreJSONOfTheExactSize(t *testing.T) {
	for _, size := range []int{minPayloadSize, usualPayloadSize, maxPayloadSize} {
		p := newPayloads(size)
		body := p.appendTo(nil, 499_999)
		if len(body) != size || !json.Valid(body) {
			t.Errorf("size %d: got %d bytes, valid JSON %t", size, len(body), json.Valid(body))
		}
		if event, ok := p.recognise(body); !ok || event != 499_999 {
			t.Errorf("size %d: recognised as %d, %t", size, event, ok)
		}
	}
}

func TestReceiverCountsOnlyFaithfulDeliveries(t *testing.T) {
	p := newPayloads(usualPayloadSize)
	faithful := p.appendTo(nil, 0)
	altered := bytes.Clone(faithful)
	altered[500] ^= 1
	for name, test := range map[string]struct {
		behaviour      behaviour
		body           []byte
		unsigned       bool
		arrived, wrong int
	}{
		"faithful":  {behaviour: answerAtOnce, body: faithful, arrived: 1},
		"altered":   {behaviour: answerAtOnce, body: altered, wrong: 1},
		"cut short": {behaviour: answerAtOnce, body: faithful[:900], wrong: 1},
		"too long":  {behaviour: answerAtOnce, body: append(bytes.Clone(faithful), ' '), wrong: 1},
		"unsigned":  {behaviour: answerAtOnce, body: faithful, unsigned: true, wrong: 1},
		"refused":   {behaviour: failUntil(nil), body: faithful},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLedger(1, 1, 1)
			now := time.Now()
			l.publish(0, now)
			r, err := startReceiver(test.behaviour, l, p, false, nil)
			if err != nil {
				t.Fatal(err)
			}
			defer r.close()

			request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, r.url(0), bytes.NewReader(test.body))
			if err != nil {
				t.Fatal(err)
			}
			if !test.unsigned {
				signature, err := r.verifier.Sign("evt_0", now, test.body)
				if err != nil {
					t.Fatal(err)
				}
				request.Header.Set("webhook-id", "evt_0")
				request.Header.Set("webhook-timestamp", strconv.FormatInt(now.Unix(), 10))
				request.Header.Set("webhook-signature", signature)
			}
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				t.Fatal(err)
			}
			_ = response.Body.Close()

			if got := l.tally(); got.arrived != test.arrived || got.wrong != test.wrong {
				t.Errorf("arrived, wrong = %d, %d; want %d, %d", got.arrived, got.wrong, test.arrived, test.wrong)
			}
		})
	}
}
