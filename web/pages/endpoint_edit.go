package pages

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/web/site"
)

// Setting is one field of an endpoint's form.
type Setting struct {
	Name string
	Text *string
	// Apply puts what was typed into a change.
	Apply func(*endpoints.Change) error

	// edits tells apart values that are alike once masked.
	edits int
	// entries splits a setting whose order means nothing. It is nil for the others.
	entries func(string) []string
	// others are the further fields of a setting that has several, and summary says them all in a clash.
	others  []*string
	summary func() string
}

func (s Setting) texts() []*string { return append([]*string{s.Text}, s.others...) }

func (s Setting) inWords() string {
	if s.summary != nil {
		return s.summary()
	}
	return *s.Text
}

// Clash is a setting that both the visitor and someone else have changed.
type Clash struct{ Caption, Now string }

// digest is the same for a value as it is stored and as a browser sends it back untouched.
func (s Setting) digest() string {
	var texts []string
	for _, text := range s.texts() {
		texts = append(texts, strings.TrimSpace(*text))
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.Join(texts, "\x00"))
	if s.entries != nil {
		text = strings.Join(slices.Compact(slices.Sorted(slices.Values(s.entries(text)))), "\n")
	}
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:8])
}

func (s Setting) version() string { return fmt.Sprintf("%s.%d", s.digest(), s.edits) }

// versionsOf names each stored value that a form shows. It travels in the form's field "shown".
func versionsOf(stored EndpointForm) string {
	versions := url.Values{}
	for _, s := range stored.Settings() {
		versions.Set(s.Name, s.version())
	}
	return versions.Encode()
}

// merge compares a typed form with what it showed and with what is stored now. It returns the
// settings that the visitor changed, and those of them that someone else has changed too.
// The others get their present values, so the form is up to date if it is shown again.
func merge(typed, stored EndpointForm) (changed []Setting, clashes []Clash) {
	versions, _ := url.ParseQuery(typed.Fields().Shown) // A form that does not say what it showed is taken to be fresh.
	present := stored.Settings()
	for i, mine := range typed.Settings() {
		now, shown := present[i], versions.Get(mine.Name)
		if shown == "" {
			shown = now.version()
		}
		if shownDigest, _, _ := strings.Cut(shown, "."); mine.digest() == shownDigest || mine.digest() == now.digest() {
			for part, text := range mine.texts() {
				*text = *now.texts()[part]
			}
			continue
		}
		changed = append(changed, mine)
		if shown != now.version() {
			clashes = append(clashes, Clash{Caption: site.Caption(mine.Name), Now: now.inWords()})
		}
	}
	return changed, clashes
}

func changeOf(settings []Setting) (change endpoints.Change, _ error) {
	for _, s := range settings {
		if err := s.Apply(&change); err != nil {
			return change, err
		}
	}
	return change, nil
}

// inStoredOrder undoes the order of the tick boxes: types that stay keep their places, and new ones follow.
func inStoredOrder(typed, stored []string) []string {
	kept := slices.DeleteFunc(slices.Clone(stored), func(name string) bool { return !slices.Contains(typed, name) })
	return append(kept, slices.DeleteFunc(slices.Clone(typed), func(name string) bool { return slices.Contains(stored, name) })...)
}
