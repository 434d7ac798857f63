package pages

import (
	"slices"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/site"
)

// Mention is one of our ids, found in a text.
type Mention struct {
	ID, Noun, Path string
	Exists         bool // and is in reach
	// ofEvent says that the page is an event's, and alsoShows is the other ids that it tells of.
	ofEvent   bool
	alsoShows []string
}

// PathOf returns the page of the id, or "" if the text is no id of a thing that has one.
func PathOf(text string) string {
	m, _ := mentionOf(text)
	return m.Path
}

// lookUp asks what each id names.
func lookUp(v *site.Visit, texts []string) (mentions []Mention, err error) {
	for _, text := range texts {
		m, load := mentionOf(text)
		if load == nil {
			continue
		}
		if m.alsoShows, err = load(v); err != nil && !site.IsNotFound(err) {
			return nil, err
		}
		m.Exists = err == nil
		mentions = append(mentions, m)
	}
	return mentions, nil
}

// mentionOf also returns what loads the thing, and gives the other ids on its page.
func mentionOf(text string) (Mention, func(*site.Visit) ([]string, error)) {
	var (
		event    ids.Event
		delivery ids.Delivery
		endpoint ids.Endpoint
		run      ids.Run
		pause    ids.Pause
	)
	switch id := []byte(text); {
	case event.UnmarshalText(id) == nil:
		return Mention{ID: text, Noun: event.Noun(), Path: "/events/" + text, ofEvent: true}, func(v *site.Visit) ([]string, error) {
			detail, err := v.History.Event(v.Ctx, v.By.Reach, event)
			return idsOf(detail.Deliveries...), err
		}
	case delivery.UnmarshalText(id) == nil:
		return Mention{ID: text, Noun: delivery.Noun(), Path: "/deliveries/" + text, ofEvent: true}, func(v *site.Visit) ([]string, error) {
			found, err := v.History.Delivery(v.Ctx, v.By.Reach, delivery)
			return idsOf(found), err
		}
	case endpoint.UnmarshalText(id) == nil:
		return Mention{ID: text, Noun: endpoint.Noun(), Path: "/endpoints/" + text}, func(v *site.Visit) ([]string, error) {
			_, err := v.Endpoints.Get(v.Ctx, v.By.Reach, endpoint)
			if site.IsNotFound(err) {
				_, err = v.Endpoints.Tombstone(v.Ctx, v.By.Reach, endpoint)
			}
			return nil, err
		}
	case run.UnmarshalText(id) == nil:
		return Mention{ID: text, Noun: run.Noun(), Path: "/runs/" + text}, func(v *site.Visit) ([]string, error) {
			_, err := v.Resends.Run(v.Ctx, v.By.Reach, run)
			return nil, err
		}
	case pause.UnmarshalText(id) == nil:
		return Mention{ID: text, Noun: pause.Noun(), Path: "/pauses/" + text}, func(v *site.Visit) ([]string, error) {
			_, err := v.History.Pause(v.Ctx, v.By.Reach, pause)
			return nil, err
		}
	default:
		return Mention{}, nil
	}
}

func idsOf(deliveries ...history.Delivery) (all []string) {
	for _, d := range deliveries {
		all = append(all, d.ID.String(), d.Event.String(), d.Endpoint.String())
	}
	return all
}

// covers reports whether the mention's page tells of all the others, as an
// event's does when a line of a log also names its delivery and endpoint.
func (m Mention) covers(all []Mention) bool {
	return m.Exists && !slices.ContainsFunc(all, func(other Mention) bool { return other.ID != m.ID && !slices.Contains(m.alsoShows, other.ID) })
}
