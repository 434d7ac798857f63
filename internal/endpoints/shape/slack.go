package shape

import (
	"strings"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/postrider/internal/endpoints/filter"
)

// Slack refuses a message whose blocks have more characters than these.
const (
	maxSlackHeader  = 150
	maxSlackSection = 3000
)

// message has every kind of parsing switched off. Its text is for notifications, and for chats that know no blocks.
type message struct {
	Text        string  `json:"text"`
	Blocks      []block `json:"blocks"`
	Markdown    bool    `json:"mrkdwn"`
	Parse       string  `json:"parse"`
	UnfurlLinks bool    `json:"unfurl_links"`
	UnfurlMedia bool    `json:"unfurl_media"`
}

type block struct {
	Type string    `json:"type"`
	Text plainText `json:"text"`
}

type plainText struct {
	Type  string `json:"type"`
	Text  string `json:"text"`
	Emoji bool   `json:"emoji"`
}

// slackMessage has the event's type as its heading. Under it comes a line for each member of an object, or any other value as text.
func slackMessage(event Event, data jsontext.Value) []byte {
	heading, text := escapeAndFit(event.Type, maxSlackHeader), escapeAndFit(linesOf(data), maxSlackSection)
	m := message{Text: heading, Parse: "none", Blocks: []block{{"header", plainText{Type: "plain_text", Text: heading}}}}
	if strings.TrimSpace(text) != "" { // Slack refuses an empty block
		m.Text += "\n" + text
		m.Blocks = append(m.Blocks, block{"section", plainText{Type: "plain_text", Text: text}})
	}
	body, _ := json.Marshal(m, loose) // It has only strings and booleans.
	return body
}

func linesOf(data jsontext.Value) string {
	if data.Kind() != '{' {
		return textOf(data)
	}
	var lines []string
	for name, value := range membersOf(data) {
		if lines = append(lines, name+": "+textOf(value)); len(lines) > maxSlackSection {
			break // no more would be shown
		}
	}
	return strings.Join(lines, "\n")
}

// escapeAndFit ends a text with an ellipsis if it is too long once it is escaped. It never cuts an escape in two.
// It counts in UTF-16, which is the strictest way to count characters.
func escapeAndFit(text string, most int) string {
	length, end := 0, 0
	for at, character := range text {
		if length < most {
			end = at
		}
		if character == '&' || character == '<' || character == '>' {
			length += len(filter.EscapeSlack(string(character)))
		} else {
			length += utf16.RuneLen(character)
		}
		if length > most {
			return filter.EscapeSlack(text[:end]) + "…"
		}
	}
	return filter.EscapeSlack(text)
}
