package eventfile

import (
	"bufio"
	"compress/gzip"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// asUTF8 undoes gzip, UTF-16 and UTF-32. UTF-8 passes untouched, faults and
// all. A byte-order mark stays, for the reader to skip.
func asUTF8(source io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(source)
	peeked, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	// JSON starts with ASCII, so with no mark the zero bytes give the encoding away.
	start := string(peeked) + "????"
	switch {
	case strings.HasPrefix(start, "\x1f\x8b"):
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		return asUTF8(unzipped)
	case start[:2] == "\x00\x00":
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM).NewDecoder().Reader(buffered), nil
	case start[2:4] == "\x00\x00":
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM).NewDecoder().Reader(buffered), nil
	case start[:2] == "\xfe\xff" || start[0] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder().Reader(buffered), nil
	case start[:2] == "\xff\xfe" || start[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Reader(buffered), nil
	}
	return buffered, nil
}
