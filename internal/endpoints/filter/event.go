package filter

import (
	"sync"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"example.com/postrider/internal/share/program/document"
	"example.com/postrider/internal/share/program/meter"
)

// Event is what a filter sees. Goroutines may share it.
type Event struct {
	eventType, tags ref.Val
	payload         func() (*document.Document, error)
	bytes           int
	origin          *Origin // nil for a filter
}

// NewEvent parses the payload only if a filter comes to look at it, and then once.
func NewEvent(eventType string, tags []string, payload []byte) Event {
	return Event{
		eventType: types.String(eventType),
		tags:      types.NewStringList(types.DefaultTypeAdapter, tags),
		payload:   sync.OnceValues(func() (*document.Document, error) { return document.Parse(payload) }),
		bytes:     len(payload),
	}
}

// meter returns the allowance for one evaluation.
func (e Event) meter() *meter.Meter { return meter.ForPayload(e.bytes) }
