package history_test

import (
	"strings"
	"testing"

	"example.com/postrider/internal/history"
)

func TestAnAnswerIsDecodedWhereverItDeclaresItsCharset(t *testing.T) {
	const latin1 = "Ung\xfcltig"
	for _, row := range []struct{ contentType, body string }{
		{"text/plain; charset=ISO-8859-1;;", latin1},
		{"text/xml", `<?xml version="1.0" encoding='ISO-8859-1'?><fault>` + latin1},
		{"text/html", `<html><meta charset="windows-1252">` + latin1},
		{"", `<META http-equiv="Content-Type" content="text/html; charset=iso-8859-1">` + latin1},
		{"text/html", `<meta charset="iso-8859-1">Ungültig, in a page that is UTF-8 all the same`},
	} {
		if got := history.ReadableBody(map[string]string{"Content-Type": row.contentType}, []byte(row.body)); !strings.Contains(got, "Ungültig") {
			t.Errorf("%q with %q reads %q", row.body, row.contentType, got)
		}
	}
}
