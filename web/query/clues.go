package query

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/postrider/internal/values/input"
)

// maxClues is the most words of one text that are looked for.
const maxClues = 4

// weight is how well a word tells one event from the others.
type weight int

const (
	filler   weight = iota // "the", or the name of a field
	plain                  // any other word
	common                 // a date, an amount, a small number
	telling                // a long number, a mail address, a key
	labelled               // in quotes, or after a word such as "order"
)

// clue is a word of the text, or some words in quotes.
type clue struct {
	text   string
	piece  string // all that stands between the spaces around it
	label  string // the word before it, in small letters
	weight weight
}

// unspaced are the scripts in which a number stands against the words around it.
const unspaced = `\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー`

var (
	quoted    = regexp.MustCompile(`"([^"]+)"( ?:)?`)
	letters   = `[^\s\pP\pS` + unspaced + `]+`
	wordForm  = regexp.MustCompile(`\d{1,3}(?:,\d{3})+\b|\d\d?:\d\d(?::\d\d)?\b|[` + unspaced + `]+|` + letters + `(?:[-_./@+'&]+` + letters + `)*`)
	thousands = regexp.MustCompile(`^\d{1,3}(?:,\d{3})+$`)
	// Tickets are full of counts, statuses, amounts, times and dates.
	commonForm = regexp.MustCompile(`(?i)^(?:\d{1,3}(?:st|nd|rd|th|am|pm|ms|[hmsxz])?|\d+\.\d+z?|\d+:[\d:]+|\d{4}-\d\d-\d\d(?:t\d+)?|\d\d?[./]\d\d?[./]\d{2,4})$`)

	labels     = strings.Fields("order invoice payment booking shipment subscription ref reference key tag")
	asides     = strings.Fields("ticket case january february march april may june july august september october november december jan feb mar apr jun jul aug sep oct nov dec")
	connectors = strings.Fields("no nr num number id is was")
	fillers    = strings.Fields(`about after and any are been but can check could customer did didn't does event events for from get got had has hasn't
		have haven't hello help her him his into missing never not our please receive received said says sent since team thanks that the their them
		there they this today was webhook webhooks were what when why with yesterday you your`)
)

func cluesIn(pieces []string) (clues []clue) {
	for _, match := range quoted.FindAllStringSubmatch(strings.Join(pieces, " "), -1) {
		// What is quoted before a colon is the name of a field. A quoted sentence is read by its words.
		text := trim(match[1])
		if match[2] == "" && !strings.ContainsFunc(text, unicode.IsDigit) && strings.Count(text, " ") < 3 && wordForm.MatchString(text) {
			clues = append(clues, clue{text: text, weight: labelled})
		}
	}
	label := ""
	for _, piece := range pieces {
		if idForm.MatchString(piece) { // The rest of it is a path, or a digest.
			continue
		}
		if address := trimURL(urlForm.FindString(piece)); address != "" {
			clues = append(clues, clue{text: address, weight: telling})
			continue
		}
		for _, word := range wordForm.FindAllString(piece, -1) {
			word = strings.TrimSuffix(word, "'s")
			clues = append(clues, clue{text: word, piece: trim(piece), label: label, weight: weigh(word, label)})
			switch lower := strings.ToLower(word); {
			case strings.ContainsFunc(word, unicode.IsDigit):
				if !slices.Contains(asides, label) { // The year follows the day in "March 3, 2026".
					label = ""
				}
			case slices.Contains(connectors, lower):
			case slices.Contains(fillers, lower):
				label = ""
			default:
				label = strings.TrimSuffix(lower, "_id")
			}
		}
	}
	return clues
}

func weigh(word, label string) weight {
	lower, hasDigit := strings.ToLower(word), strings.ContainsFunc(word, unicode.IsDigit)
	switch {
	case hasDigit && slices.Contains(labels, label):
		return labelled
	case hasDigit && (commonForm.MatchString(word) || isNumber(word) && slices.Contains(asides, label)):
		return common
	case hasDigit || strings.Contains(word, "@"):
		return telling
	case len(word) < 3 || utf8.RuneCountInString(word) < 2 || slices.Contains(slices.Concat(fillers, labels, connectors), lower):
		return filler
	default:
		return plain
	}
}

// choose returns the clues to look for, the best first. Lesser ones count only
// when there is nothing better, as they would match most events.
func choose(clues []clue, hasID bool) (chosen []clue) {
	clues = slices.Clone(clues)
	slices.SortStableFunc(clues, func(a, b clue) int { return int(b.weight - a.weight) })
	least := telling
	if len(clues) > 0 && !hasID {
		least = max(plain, min(least, clues[0].weight))
	}
	room := input.MaxName
	for _, c := range clues {
		repeated := slices.ContainsFunc(chosen, func(other clue) bool { return Alike(other.text, c.text) })
		if c.weight >= least && len(chosen) < maxClues && len(c.text) <= room && !repeated {
			chosen, room = append(chosen, c), room-len(c.text)
		}
	}
	return chosen
}
