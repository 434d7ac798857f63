package textsearch_test

import (
	"testing"

	"example.com/postrider/internal/pg/textsearch"
)

func TestFoldedJSONHoldsATextWholeOrInPart(t *testing.T) {
	const absent, part, whole = "absent", "part", "whole"
	for _, c := range []struct{ payload, text, want string }{
		{`{"order_id":1042}`, "1042", whole},
		{`1042`, "1042", whole},
		{`[104200,1042]`, "1042", whole},
		{`"It was 1042."`, "1042", whole},
		{`"INV-1042"`, "1042", whole},
		{`"order\n1042"`, "Order 1042", whole},
		{`"注文１０４２が"`, "1042", whole},
		{`104200`, "1042", part},
		{`[1042.50,3.1042]`, "1042", part},
		{`"\u1042"`, "1042", absent},
		{`"M\u00DCLLER"`, "müller", whole},
		{`"Mu\u0308ller"`, "MÜLLER", whole},
		{`"Müller"`, "ller", part},
		{`"Muller"`, "Müller", absent},
		{`"{\"name\":\"M\\u00fcller\"}"`, `"name":"Müller"`, whole},
		{`"STRASSE"`, "Straße", whole},
		{`"ΟΔΌΣ İZMİR"`, "οδός izmir", whole},
		{`"O’Neill\u00a0 Ltd"`, "o'neill ltd", whole},
		{`"INV\/26"`, "inv/26", whole},
		{`"C:\\new"`, `c:\new`, whole},
		{`"\ud83d\ude00"`, "😀", whole},
		{`"\ud83d \u12\`, "12", whole},
	} {
		content, text, got := textsearch.Folded(nil).AppendJSON([]byte(c.payload)), textsearch.Fold(c.text), absent
		if content.ContainsWhole(text) {
			got = whole
		} else if content.Contains(text) {
			got = part
		}
		if got != c.want {
			t.Errorf("%q in %s is %s, want %s", c.text, c.payload, got, c.want)
		}
	}
}
