package eventfile

import "fmt"

// recover moves past broken text to where the next event seems to start, and
// adds to the fault whatever else was passed over.
func (r *reader) recover(fault error) error {
	if r.inArray {
		if end := r.elementEnd(); end > 0 {
			r.advance(end)
			return fault
		}
	}
	first, sharesLine := r.line, r.pastIndent || r.inArray
	r.skipped = true
	switch last := r.skipLines(); {
	case last > first:
		return fmt.Errorf("%w; skipped to the end of line %d", fault, last)
	case sharesLine:
		return fmt.Errorf("%w; skipped the rest of the line", fault)
	}
	return fault
}

// elementEnd finds the end of a broken element whose brackets and quotes still
// pair up on its line, so that an array on one line loses no more. Else it is 0.
func (r *reader) elementEnd() int {
	depth, inString, escaped := 0, false, false
	for i := 0; i < maxEvent && r.has(i) && !isLineEnd(r.ahead[i]); i++ {
		switch c := r.ahead[i]; {
		case escaped:
			escaped = false
		case inString:
			escaped, inString = c == '\\', c != '"'
		case c == '"':
			inString = true
		case depth <= 0 && (c == ']' || c == ',' && r.hasAt(r.afterSpace(i+1), "{")):
			return i
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return 0
}

// skipLines moves to the next line that opens an object and is indented no more
// than events are: a deeper one is part of a payload, and must not be published.
// It returns the last line on which it skipped text.
func (r *reader) skipLines() (last int) {
	first := r.line
	for r.has(0) {
		if r.skipMark() {
			continue
		}
		c := r.ahead[0]
		if c == '{' && r.line > first && !r.pastIndent && r.indent <= r.eventIndent {
			break
		}
		if !isSpace(c) && !isIndent(c) && c != ']' {
			last = r.line
		}
		r.advance(1)
	}
	return last
}
