package eventfile

import (
	"errors"
	"io"
	"slices"
)

const (
	readSize = 4 << 10
	// maxEvent is the largest payload that a server can be set to take, and room for the rest.
	maxEvent      = 17 << 20
	byteOrderMark = "\xef\xbb\xbf"
)

var errTooLong = errors.New("the event is over 17 MiB long, or is never closed")

// window is the input from the place that has been reached. It can look a whole
// event ahead without moving, so a broken event does not take the next with it.
type window struct {
	source io.Reader
	ahead  []byte // what has been read and is still to be passed
	err    error  // why there is no more, once there is not
	place
}

// place is where the window stands.
type place struct {
	line, column int // from 1, in characters
	indent       int // of this line: what stands before its first value
	pastIndent   bool
	afterCR      bool
}

func (p *place) pass(text []byte) {
	for _, c := range text {
		switch {
		case c == '\n' && p.afterCR:
		case c == '\n' || c == '\r':
			*p = place{line: p.line + 1, column: 1}
		case isIndent(c) && !p.pastIndent:
			p.indent++
			p.column++
		case c&0xc0 != 0x80:
			p.pastIndent = true
			p.column++
		}
		p.afterCR = c == '\r'
	}
}

// isIndent counts "[" and "," too, as some people line events up after them.
func isIndent(c byte) bool { return c == ' ' || c == '\t' || c == '[' || c == ',' }

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

func isSpace(c byte) bool { return c == ' ' || c == '\t' || isLineEnd(c) }

// has reads until the byte at offset is there. It never waits for more than
// that, so events from a slow pipe come out as they go in.
func (w *window) has(offset int) bool {
	for offset >= len(w.ahead) && w.err == nil {
		w.ahead = slices.Grow(w.ahead, readSize)
		var n int
		n, w.err = w.source.Read(w.ahead[len(w.ahead):][:readSize])
		w.ahead = w.ahead[:len(w.ahead)+n]
	}
	return offset < len(w.ahead)
}

func (w *window) hasAt(offset int, text string) bool {
	for i := range len(text) {
		if !w.has(offset+i) || w.ahead[offset+i] != text[i] {
			return false
		}
	}
	return true
}

// afterSpace returns the first offset from this one that holds no white space.
func (w *window) afterSpace(offset int) int {
	for offset < maxEvent && w.has(offset) && isSpace(w.ahead[offset]) {
		offset++
	}
	return offset
}

func (w *window) advance(n int) {
	w.pass(w.ahead[:n])
	w.ahead = w.ahead[n:]
}

// skipMark passes a byte-order mark. Files that were joined have several.
func (w *window) skipMark() bool {
	found := w.hasAt(0, byteOrderMark)
	if found {
		w.ahead = w.ahead[len(byteOrderMark):]
	}
	return found
}

// lookahead reads from a window and leaves it where it is.
type lookahead struct {
	*window
	offset int
}

func (l *lookahead) Read(into []byte) (int, error) {
	if l.offset >= maxEvent {
		return 0, errTooLong
	}
	if !l.has(l.offset) {
		return 0, io.EOF // the reader reports any other error itself
	}
	// Little at first, as what lies past the event's end is copied in vain.
	n := copy(into[:min(len(into), 512+l.offset)], l.ahead[l.offset:])
	l.offset += n
	return n, nil
}
