// Package query reads what a person pastes into a search box, and says what to
// look for. It does no I/O, so the caller finds out which words name a tenant.
package query

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"example.com/postrider/internal/values/input"
)

// These keep the work of a search small, whatever is pasted.
const (
	maxIDs    = 8
	maxPieces = 120
	maxPhrase = 120 // bytes of a text that is also looked for as a whole
	maxUnused = 8
)

// Query is what a pasted text may mean.
type Query struct {
	Text   string   // tidied, and without the punctuation around it
	IDs    []string // whatever has the form of one of our ids
	URL    string   // the first in the text
	Names  []string // spellings that a key, a tag or a correlation id may have
	Terms  []Term   // what to look for inside events, the best first
	Unused []string // words that no term looks for alone
	// OnlyIDs says that nothing but the ids stands out in the text.
	OnlyIDs bool

	pieces []string // the text, split at its spaces
}

// Term is a text to look for.
type Term struct {
	Text    string
	Partial bool // it may be part of a longer word or number
}

var (
	idForm = regexp.MustCompile(`(?i)(?:evt|dlv|ep|rsd|pau)_[0-9a-f]{32,}`)
	// attemptID is what Svix's API calls an attempt: its delivery's digits, and its number.
	attemptID  = regexp.MustCompile(`(?i)atmpt_([0-9a-f]{32})\d{4,}`)
	headerName = regexp.MustCompile(`^(?:[<>] )?[A-Za-z]+(?:-[A-Za-z]+)+: `)
	urlForm    = regexp.MustCompile(`(?i)https?://[^\s<>"|]+|\b[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}(?::\d+)?/[^\s<>"|]*`)
)

// Read works out what the text may mean.
func Read(pasted string) Query {
	text := attemptID.ReplaceAllString(headerName.ReplaceAllString(tidy(pasted), ""), "dlv_$1")
	address := trimURL(urlForm.FindString(text))
	if asked := searchIn(address); asked != "" && address == trimURL(text) {
		text = asked
	}
	q := read(text)
	q.URL = address
	q.Names = addName(q.Names, strings.TrimSpace(pasted))
	return q
}

func read(text string) Query {
	q := Query{Text: trim(text), pieces: strings.Fields(text)}
	q.pieces = q.pieces[:min(len(q.pieces), maxPieces)]
	for _, id := range idForm.FindAllString(text, -1) {
		if _, digits, _ := strings.Cut(id, "_"); len(digits) == 32 && len(q.IDs) < maxIDs {
			q.IDs = addOnce(q.IDs, strings.ToLower(id))
		}
	}
	clues := cluesIn(q.pieces)
	chosen := choose(clues, len(q.IDs) > 0)
	q.OnlyIDs = len(q.IDs) > 0 && len(chosen) == 0
	q.addTerms(chosen)
	q.addNames(chosen)
	for _, c := range clues {
		if c.weight > filler && len(q.Unused) < maxUnused && !slices.Contains(q.Terms, Term{Text: c.text}) {
			q.Unused = addOnce(q.Unused, c.text)
		}
	}
	return q
}

// searchIn returns what the address of one of our own lists or searches asks for.
func searchIn(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || idForm.MatchString(parsed.Path) {
		return ""
	}
	switch parsed.Path[strings.LastIndexByte(parsed.Path, '/')+1:] {
	case "search", "events", "deliveries", "endpoints", "inbox", "refusals":
		fields := parsed.Query()
		return tidy(strings.Join([]string{fields.Get("tenant"), fields.Get("q"), fields.Get("event"), fields.Get("endpoint"), fields.Get("run")}, " "))
	default:
		return ""
	}
}

var numberInside = regexp.MustCompile(`^\pL+[-_./]?(\d{3,})$|^https?://.*/(\d{3,})/?$`)

func (q *Query) addTerms(chosen []clue) {
	var texts []string
	for _, c := range chosen {
		texts = append(texts, c.text)
	}
	if q.OnlyIDs {
		texts = q.IDs[:min(len(q.IDs), maxClues)]
	}
	add := func(text string, partial bool) {
		if text != "" && len(text) <= input.MaxName {
			q.Terms = addOnce(q.Terms, Term{text, partial})
		}
	}
	if len(q.Text) <= maxPhrase || len(texts) == 0 {
		add(q.Text, false)
	}
	for _, text := range texts {
		add(text, false)
	}
	// A payload often has the bare number where a ticket says INV-1042 or 1,042.
	for _, text := range texts {
		if parts := numberInside.FindStringSubmatch(text); parts != nil {
			add(parts[1]+parts[2], false)
		} else if thousands.MatchString(text) {
			add(strings.ReplaceAll(text, ",", ""), false)
		}
	}
	if len(texts) == 0 {
		add(q.Text, true)
	}
	for _, text := range texts {
		add(text, true)
	}
}

// addNames spells the text as producers spell keys and tags: "Order #1042" may be order-1042.
func (q *Query) addNames(chosen []clue) {
	texts := append([]string{q.Text, strings.ReplaceAll(q.Text, " ", "-")}, q.IDs...)
	for _, c := range chosen {
		texts = append(texts, c.text, c.piece)
		if !isNumber(c.text) {
			continue
		}
		label := c.label
		if label == "" {
			label = "order"
		}
		for _, joint := range []string{"-", "_", ":", ""} {
			texts = append(texts, label+joint+c.text)
		}
	}
	for _, text := range texts {
		for _, spelling := range Cases(text) {
			q.Names = addName(q.Names, spelling)
		}
	}
}

func addName(names []string, text string) []string {
	if name, err := input.Name("", text); err == nil && name != "" {
		return addOnce(names, name)
	}
	return names
}

func addOnce[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
