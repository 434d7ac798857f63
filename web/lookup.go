package web

import (
	"strings"

	"example.com/postrider/internal/values/ids"
)

// mention is one of our ids, found in a text.
type mention struct {
	ID, Noun, Path string
	Exists         bool
	load           func(*site, *visit) error
}

// mentionIn finds an id anywhere in the text: alone, in an X-Idempotency-Key,
// or in a pasted line of a log. With none it returns the zero mention.
func mentionIn(text string) mention {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z')
	}) {
		var (
			event    ids.Event
			delivery ids.Delivery
			endpoint ids.Endpoint
			run      ids.Run
		)
		found := func(noun, section string, load func(*site, *visit) error) mention {
			return mention{ID: word, Noun: noun, Path: section + word, load: load}
		}
		switch id := []byte(word); {
		case event.UnmarshalText(id) == nil:
			return found(event.Noun(), "/events/", func(s *site, v *visit) error { return errorOf(s.History.Event(v.ctx, v.by.Reach, event)) })
		case delivery.UnmarshalText(id) == nil:
			return found(delivery.Noun(), "/deliveries/", func(s *site, v *visit) error { return errorOf(s.History.Delivery(v.ctx, v.by.Reach, delivery)) })
		case endpoint.UnmarshalText(id) == nil:
			return found(endpoint.Noun(), "/endpoints/", func(s *site, v *visit) error { return errorOf(s.Endpoints.Get(v.ctx, v.by.Reach, endpoint)) })
		case run.UnmarshalText(id) == nil:
			return found(run.Noun(), "/runs/", func(s *site, v *visit) error { return errorOf(s.Resends.Run(v.ctx, v.by.Reach, run)) })
		}
	}
	return mention{}
}

func errorOf[T any](_ T, err error) error { return err }

// lookUp is mentionIn, and also asks whether the id names anything.
func (s *site) lookUp(v *visit, text string) (mention, error) {
	m := mentionIn(text)
	if m.ID == "" {
		return m, nil
	}
	err := m.load(s, v)
	if notFound(err) {
		return m, nil
	}
	m.Exists = err == nil
	return m, err
}
