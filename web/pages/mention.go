package pages

import (
	"strings"

	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/site"
)

// Mention is one of our ids, found in a text.
type Mention struct {
	ID, Noun, Path string
	Exists         bool
	load           site.Handler
}

// MentionIn finds an id anywhere in the text: alone, in an X-Idempotency-Key,
// or in a pasted line of a log. With none it returns the zero Mention.
func MentionIn(text string) Mention {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z')
	}) {
		var (
			event    ids.Event
			delivery ids.Delivery
			endpoint ids.Endpoint
			run      ids.Run
		)
		found := func(noun, section string, load site.Handler) Mention {
			return Mention{ID: word, Noun: noun, Path: section + word, load: load}
		}
		switch id := []byte(word); {
		case event.UnmarshalText(id) == nil:
			return found(event.Noun(), "/events/", func(v *site.Visit) error { return errorOf(v.History.Event(v.Ctx, v.By.Reach, event)) })
		case delivery.UnmarshalText(id) == nil:
			return found(delivery.Noun(), "/deliveries/", func(v *site.Visit) error { return errorOf(v.History.Delivery(v.Ctx, v.By.Reach, delivery)) })
		case endpoint.UnmarshalText(id) == nil:
			return found(endpoint.Noun(), "/endpoints/", func(v *site.Visit) error { return errorOf(v.Endpoints.Get(v.Ctx, v.By.Reach, endpoint)) })
		case run.UnmarshalText(id) == nil:
			return found(run.Noun(), "/runs/", func(v *site.Visit) error { return errorOf(v.Resends.Run(v.Ctx, v.By.Reach, run)) })
		}
	}
	return Mention{}
}

func errorOf[T any](_ T, err error) error { return err }

// lookUp is MentionIn, and also asks whether the id names anything.
func lookUp(v *site.Visit, text string) (Mention, error) {
	m := MentionIn(text)
	if m.ID == "" {
		return m, nil
	}
	err := m.load(v)
	if site.IsNotFound(err) {
		return m, nil
	}
	m.Exists = err == nil
	return m, err
}
