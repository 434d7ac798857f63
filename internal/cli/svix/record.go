package svix

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// optional is text that is null when it is empty.
type optional string

func (o optional) MarshalJSON() ([]byte, error) {
	if o == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(o))
}

// record is what applications and endpoints have in common, at either server.
type record struct {
	ID           string            `json:"id"`
	UID          optional          `json:"uid"`
	Metadata     map[string]string `json:"metadata"`
	ThrottleRate int               `json:"throttleRate"`
	RateLimit    int               `json:"rateLimit"` // as older servers call it
	CreatedAt    time.Time         `json:"createdAt"`
	UpdatedAt    time.Time         `json:"updatedAt"`
}

func (r record) id() string { return r.ID }

// rate is zero for no limit.
func (r record) rate() int { return cmp.Or(r.ThrottleRate, r.RateLimit) }

var madeHere = regexp.MustCompile(`^(app|ep)_[0-9a-f]{32}$`)

// leftBehind returns what was imported once, and is not at Svix now.
func leftBehind[T interface{ id() string }](here, there []T) []T {
	atSvix := map[string]bool{}
	for _, thing := range there {
		atSvix[thing.id()] = true
	}
	return slices.DeleteFunc(slices.Clone(here), func(thing T) bool { return atSvix[thing.id()] || madeHere.MatchString(thing.id()) })
}

// differences says of each field whether Svix differs in it.
type differences map[string]bool

func namesOf(fields differences) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(fields)), func(name string) bool { return !fields[name] })
}

// sameText passes over the white space that Postrider tidies.
func sameText(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }

func sameLabels(a, b map[string]string) bool { return maps.EqualFunc(a, b, sameText) }

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
