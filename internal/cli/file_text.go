package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileText is far above what the server takes, and stops an endless file.
const maxFileText = 1 << 20

// fileText is what a flag's file holds, without the white space around it.
type fileText string

// UnmarshalText does not quote the path in an error, as people give the secret itself by mistake.
func (f *fileText) UnmarshalText(path []byte) error {
	content, err := readStart(string(path), maxFileText+1)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	*f = fileText(strings.TrimSpace(string(content)))
	switch {
	case err != nil:
		return fmt.Errorf("must name a file that can be read: %w", err)
	case len(content) > maxFileText:
		return errors.New("names a file of more than 1 MiB")
	case !utf8.Valid(content):
		return errors.New("names a file that is not UTF-8 text (a certificate or a key must be PEM, not DER or PKCS #12)")
	case *f == "":
		return errors.New("names an empty file")
	}
	return nil
}

func readStart(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), limit))
}
