// Package ids makes and reads Postrider's ids. Each is a UUIDv7, stored as
// uuid and shown as a prefix and 32 hex digits. Every kind is its own Go type,
// so an event's id cannot be passed where a delivery's is wanted.
package ids

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"
)

// Kind says what an id names.
type Kind interface{ names() (prefix, noun string) }

type (
	event     struct{}
	endpoint  struct{}
	delivery  struct{}
	key       struct{}
	node      struct{}
	run       struct{}
	user      struct{}
	audit     struct{}
	eventType struct{}
	refusal   struct{}
	link      struct{}
	pause     struct{}
)

func (event) names() (string, string)     { return "evt_", "event" }
func (endpoint) names() (string, string)  { return "ep_", "endpoint" }
func (delivery) names() (string, string)  { return "dlv_", "delivery" }
func (key) names() (string, string)       { return "key_", "API key" }
func (node) names() (string, string)      { return "node_", "node" }
func (run) names() (string, string)       { return "rsd_", "run" }
func (user) names() (string, string)      { return "usr_", "account" }
func (audit) names() (string, string)     { return "aud_", "audit entry" }
func (eventType) names() (string, string) { return "typ_", "event type" }
func (refusal) names() (string, string)   { return "ref_", "refusal" }
func (link) names() (string, string)      { return "lnk_", "portal link" }
func (pause) names() (string, string)     { return "pau_", "pause" }

// The kinds of id.
type (
	Event     = ID[event]
	Endpoint  = ID[endpoint]
	Delivery  = ID[delivery]
	Key       = ID[key]
	Node      = ID[node]
	Run       = ID[run]
	User      = ID[user]
	Audit     = ID[audit]
	EventType = ID[eventType]
	Refusal   = ID[refusal]
	Link      = ID[link]
	Pause     = ID[pause]
)

// ID is an id of one kind. The zero value is no id, and is stored as NULL.
type ID[K Kind] [16]byte

// New returns an id that sorts after every other made by this process.
func New[I ~[16]byte]() I { return I(uuid.Must(uuid.NewV7())) }

// FirstAt returns the lowest id whose Time is t or later, which turns a span
// of time into a range of the primary key.
func FirstAt(t time.Time) uuid.UUID {
	const lastMilli = 1<<48 - 1
	milli := min(max(t.Add(time.Millisecond-1).UnixMilli(), 0), lastMilli)
	var id uuid.UUID
	binary.BigEndian.PutUint64(id[:], uint64(milli)<<16)
	return id
}

// Time is when the id was made, to the millisecond. It is the row's created_at.
func (id ID[K]) Time() time.Time {
	return time.UnixMilli(int64(binary.BigEndian.Uint64(id[:]) >> 16)).UTC()
}

// IsZero reports whether there is no id.
func (id ID[K]) IsZero() bool { return id == ID[K]{} }

// Compare orders ids as Postgres does.
func (id ID[K]) Compare(other ID[K]) int { return bytes.Compare(id[:], other[:]) }

// Noun is the word for what the id names.
func (ID[K]) Noun() string {
	_, noun := (*new(K)).names()
	return noun
}

func (id ID[K]) String() string {
	prefix, _ := (*new(K)).names()
	return prefix + hex.EncodeToString(id[:])
}

// MarshalText implements encoding.TextMarshaler.
func (id ID[K]) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText reads an id as pasted: in either case, with spaces around it.
func (id *ID[K]) UnmarshalText(text []byte) error {
	prefix, noun := (*new(K)).names()
	digits, hasPrefix := strings.CutPrefix(strings.ToLower(strings.TrimSpace(string(text))), prefix)
	raw, err := hex.DecodeString(digits)
	if !hasPrefix || err != nil || len(raw) != len(id) || ID[K](raw).IsZero() {
		return fmt.Errorf("is not the id of any %s: one is %s and 32 hex digits", noun, prefix)
	}
	*id = ID[K](raw)
	return nil
}

// UUIDValue implements pgtype.UUIDValuer.
func (id ID[K]) UUIDValue() (pgtype.UUID, error) {
	return pgtype.UUID{Bytes: id, Valid: !id.IsZero()}, nil
}

// ScanUUID implements pgtype.UUIDScanner.
func (id *ID[K]) ScanUUID(v pgtype.UUID) error {
	*id = v.Bytes
	return nil
}
