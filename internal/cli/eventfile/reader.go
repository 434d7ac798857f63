// Package eventfile reads events from a file as people save them: one event, an
// array, JSON Lines or the body of a batch request; compact or pretty-printed;
// in UTF-8, or UTF-16 with a byte-order mark. It holds one event at a time and
// never changes a payload's bytes.
//
// A [jsontext.Decoder] reads each event. It cannot go on after an error and
// counts no lines, so the rest of the package finds where each event starts.
package eventfile

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/postrider/client"
)

const gzipMagic = "\x1f\x8b"

// Record is an event, or the Fault of the text that stands where one should.
type Record struct {
	Line, Column int // where it starts, from 1
	Event        client.Event
	Fault        error
}

// Read yields the records in order. An error means that the source itself
// failed, and is the last thing yielded.
func Read(source io.Reader) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		text, err := asUTF8(source)
		if err != nil {
			yield(Record{}, err)
			return
		}
		r := reader{window: window{source: text, place: place{line: 1, column: 1}}, eventIndent: math.MaxInt}
		for r.seek() {
			if !yield(r.record(), nil) {
				return
			}
		}
		switch {
		case !errors.Is(r.err, io.EOF):
			yield(Record{}, r.err)
		case r.inArray && !r.skipped:
			yield(Record{Line: r.line, Column: r.column, Fault: errors.New(`the file ends before the array's "]": it may be cut off`)}, nil)
		}
	}
}

// asUTF8 undoes gzip and UTF-16. UTF-8 passes untouched, so that a fault in it
// is refused and not replaced.
func asUTF8(source io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(source)
	start, err := buffered.Peek(len(gzipMagic))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if source = buffered; string(start) == gzipMagic {
		if source, err = gzip.NewReader(buffered); err != nil {
			return nil, err
		}
	}
	return transform.NewReader(source, unicode.BOMOverride(transform.Nop)), nil
}

type reader struct {
	window
	decoder     jsontext.Decoder
	inArray     bool
	inBatch     bool // within {"events":[…]}
	skipped     bool // lines were passed over, and perhaps an array's end with them
	eventIndent int  // of the line on which the last event began
}

// seek passes what stands between events, and reports whether anything follows.
func (r *reader) seek() bool {
	const recordSeparator, endOfFile = 0x1e, 0x1a // of JSON text sequences, and of DOS
	for r.has(0) {
		switch c := r.ahead[0]; {
		case isSpace(c) || c == ',' || c == recordSeparator || c == endOfFile:
			r.advance(1)
		case c == '[' || c == ']':
			r.inArray = c == '['
			r.advance(1)
		case c == '}' && r.inBatch && !r.inArray:
			r.inBatch = false
			r.advance(1)
		case r.skipMark(), r.skipRemark(), r.enterBatch():
		default:
			return true
		}
	}
	return false
}

// skipRemark passes a line that is a comment, or a fence copied from Markdown.
func (r *reader) skipRemark() bool {
	found := !r.pastIndent && (r.hasAt(0, "#") || r.hasAt(0, "//") || r.hasAt(0, "```"))
	for found && r.has(0) && !isLineEnd(r.ahead[0]) {
		r.advance(1)
	}
	return found
}

func (r *reader) enterBatch() bool {
	offset := 0
	for _, token := range []string{"{", `"events"`, ":", "["} {
		if offset = r.afterSpace(offset); !r.hasAt(offset, token) {
			return false
		}
		offset += len(token)
	}
	r.inBatch, r.inArray = true, true
	r.advance(offset)
	return true
}

func (r *reader) record() Record {
	record := Record{Line: r.line, Column: r.column}
	if r.ahead[0] != '{' {
		record.Fault = r.recover(errors.New(`this is no event: an event is a JSON object, such as {"tenant":"acme","type":"invoice.paid","idempotency_key":"1042-paid","payload":{}}`))
		return record
	}
	r.eventIndent = r.indent
	// Loose, because a payload's inside is the producer's business. decode checks the rest.
	r.decoder.Reset(&lookahead{window: &r.window}, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	text, err := r.decoder.ReadValue()
	if err != nil {
		record.Fault = r.recover(r.explain(err))
		return record
	}
	record.Event, record.Fault = decode(text)
	r.advance(len(text))
	return record
}

func (r *reader) explain(err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok || errors.Is(err, errTooLong):
		return errTooLong
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("not valid JSON: the event is never closed")
	}
	at := r.place
	at.pass(r.ahead[:min(int(syntax.ByteOffset), len(r.ahead))])
	return fmt.Errorf("not valid JSON, as seen at line %d, column %d: %w", at.line, at.column, syntax.Err)
}
