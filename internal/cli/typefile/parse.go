package typefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/postrider/internal/values/bytesize"
	"example.com/postrider/internal/values/jsontree"
)

// maxFile has room for the export of a full catalogue.
const maxFile = 128 * bytesize.MiB

// parse tells JSON from YAML by the content, as standard input has no name.
func parse(source io.Reader) (*jsontree.Node, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), int64(maxFile)+1))
	content := bytes.TrimSpace(text)
	switch {
	case err != nil:
		return nil, err
	case bytesize.Size(len(text)) > maxFile:
		return nil, fmt.Errorf("it is larger than the limit of %v", maxFile)
	case len(content) == 0:
		return nil, errors.New("it is empty")
	case !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("it is not UTF-8 text: save it as UTF-8, or as UTF-16 with a byte-order mark")
	case content[0] != '{':
		return parseYAML(text)
	}
	root, err := jsontree.Parse(text)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		line := 1 + bytes.Count(text[:min(len(text), int(syntax.ByteOffset))], []byte("\n"))
		return nil, fmt.Errorf("it is not valid JSON at line %d: %w", line, syntax.Err)
	}
	return root, err
}
