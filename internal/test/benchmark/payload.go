package main

import (
	"bytes"
	"math/rand/v2"
	"strconv"
)

const (
	minPayloadSize = 32
	maxPayloadSize = 1 << 20

	payloadHead  = `{"n":"`
	numberDigits = 10
	numberEnd    = len(payloadHead) + numberDigits
)

// payloads makes and recognises JSON payloads that differ only in the event's
// number. That stands at a fixed place, so the receiver parses no JSON.
type payloads struct {
	tail []byte
}

// newPayloads fills with random text, which Postgres cannot compress away.
func newPayloads(size int) payloads {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	const end = `"}`
	random := rand.New(rand.NewPCG(1, 1))
	tail := []byte(`","data":"`)
	for numberEnd+len(tail)+len(end) < size {
		tail = append(tail, alphabet[random.IntN(len(alphabet))])
	}
	return payloads{tail: append(tail, end...)}
}

func (p payloads) size() int { return numberEnd + len(p.tail) }

// appendTo appends the payload of an event.
func (p payloads) appendTo(buffer []byte, event int) []byte {
	number := strconv.Itoa(event)
	buffer = append(buffer, payloadHead...)
	for range numberDigits - len(number) {
		buffer = append(buffer, '0')
	}
	buffer = append(buffer, number...)
	return append(buffer, p.tail...)
}

// recognise returns the event whose payload this is, byte for byte.
func (p payloads) recognise(body []byte) (event int, ok bool) {
	if len(body) != p.size() || !bytes.HasPrefix(body, []byte(payloadHead)) || !bytes.Equal(body[numberEnd:], p.tail) {
		return 0, false
	}
	event, err := strconv.Atoi(string(body[len(payloadHead):numberEnd]))
	return event, err == nil
}
