package listen

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"
	"unicode"

	"example.com/postrider/receiver"
	"example.com/postrider/signing"
)

const shownBody = 4 << 10

// notes is what is printed about a request.
type notes struct {
	body   bytes.Buffer
	remark string
	result receiver.Result
}

type notesKey struct{}

func notesOf(r *http.Request) *notes { return r.Context().Value(notesKey{}).(*notes) }

func withNotes(r *http.Request) *http.Request {
	n := &notes{}
	r = r.WithContext(context.WithValue(r.Context(), notesKey{}, n))
	r.Body = io.NopCloser(io.TeeReader(r.Body, &n.body))
	return r
}

type printer struct {
	mu  sync.Mutex
	out io.Writer
}

func (p *printer) print(r *http.Request, result receiver.Result) {
	n := notesOf(r)
	n.result = result
	line := fmt.Sprintf("%s  %d %-9s  %s", time.Now().Format(time.TimeOnly), result.Status, result.Outcome,
		cmp.Or(r.Header.Get(signing.HeaderID), "(no id)"))
	if eventType := r.Header.Get("X-Event-Type"); eventType != "" {
		line += "  " + eventType
	}
	if key := r.Header.Get("X-Ordering-Key"); key != "" {
		line += "  key " + key
	}
	if attempt := r.Header.Get("X-Delivery-Attempt"); attempt != "" {
		line += "  attempt " + attempt
	}
	if result.Err != nil {
		n.remark, _, _ = strings.Cut(result.Err.Error(), "\n")
	}
	if n.remark != "" {
		line += "  (" + n.remark + ")"
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	fmt.Fprintln(p.out, printable(line))
	for text := range strings.Lines(string(n.body.Next(shownBody))) {
		fmt.Fprintln(p.out, "    "+printable(strings.TrimRight(text, "\r\n")))
	}
	if n.body.Len() > 0 {
		fmt.Fprintf(p.out, "    … and %d more bytes\n", n.body.Len())
	}
}

// printable keeps a stranger's bytes from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\t' && !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
