package api_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestSearchFindsTextHoweverItIsSpelt(t *testing.T) {
	t.Parallel()
	for _, encoding := range []string{"UTF8", "SQL_ASCII"} {
		t.Run(encoding, func(t *testing.T) {
			t.Parallel()
			other := kit.EmptyDatabase(t)
			address, err := url.Parse(other)
			kit.Must(t, err)
			address.Path += "_c"
			_, err = kit.Connect(t, other).Exec(t.Context(), fmt.Sprintf("CREATE DATABASE %s TEMPLATE template0 LOCALE 'C' ENCODING '%s'", address.Path[1:], encoding))
			kit.Must(t, err)
			searchEverywhere(t, start(t, kit.OnDatabase(address.String())))
		})
	}
}

func searchEverywhere(t *testing.T, app *kit.App) {
	publish := func(payloads ...string) (events []string) {
		for _, payload := range payloads {
			events = slices.Insert(events, 0, app.Publish("acme", "invoice.paid", payload))
		}
		return events
	}
	müller := publish(`"Müller"`, `"M\u00fcller"`, `"M\u00DCLLER"`, `"Mu\u0308ller"`, `"\u004d\u00fcller"`, `{"inner":"{\"name\":\"M\\u00fcller\"}"}`)
	invoice, street := publish(`"INV/26/7"`, `"INV\/26\/7"`), publish(`"Stra\u00dfe"`, `"STRASSE"`)
	smile, quoted := publish(`"😀"`, `"\ud83d\ude00"`), publish(`"say \"hi\" (a.b) [c] \\d"`)
	publish(`"Muller Möller INV 26 7 say hi (axb)"`)
	longest := strings.Repeat("ǆ", 127)
	for text, want := range map[string][]string{
		"Müller": müller, "MÜLLER": müller, "mu\u0308ller": müller, "inv/26/7": invoice, "straße": street, "😀": smile,
		`"hi" (a.b) [c] \d`: quoted, `***=`: nil, ".*": nil, longest: publish(`"` + longest + `"`), strings.Repeat("k", 255): nil,
	} {
		kit.Equal(t, "events with "+text, listed(app.Client, "/v1/events?tenant=acme&q="+url.QueryEscape(text)), want)
	}

	var varied strings.Builder // as many different letters as a description holds
	for letter := 'Ā'; varied.Len() < 1000; letter++ {
		varied.WriteRune(letter)
	}
	endpoint := app.Endpoint("acme", nowhere, kit.Object{"description": "Müller GmbH " + varied.String()}).Text("id")
	for _, text := range []string{"MÜLLER", varied.String()} {
		kit.Equal(t, "endpoints", listed(app.Client, "/v1/endpoints?q="+url.QueryEscape(text)), []string{endpoint})
	}
	app.Exec(`INSERT INTO postrider.refusals VALUES (gen_random_uuid(), now(), 'acme', 'invoice.paid', 'for-Müller', '', '{}', 'schema_violation', '', NULL, '{}')`)
	kit.Equal(t, "refusals", len(listed(app.Client, "/v1/refusals?q="+url.QueryEscape("MÜLLER"))), 1)
}
