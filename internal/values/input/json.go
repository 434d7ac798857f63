// Package input reads what callers send: JSON, names and times. It takes input
// as people really send it, and refuses the rest with the field and the mend.
package input

import (
	"bytes"
	"encoding"
	"errors"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/postrider/internal/values/problem"
)

var byteOrderMark = []byte("\xef\xbb\xbf")

// Raw is a JSON value kept byte for byte.
type Raw = jsontext.Value

// Decode reads one JSON object into a struct, and refuses unknown fields.
func Decode(body []byte, into any) error {
	body = bytes.TrimPrefix(body, byteOrderMark)
	err := json.Unmarshal(body, into, json.RejectUnknownMembers(true))
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && withinPayload(syntax.JSONPointer) {
		err = decodeLoosePayload(body, into)
	}
	if err == nil {
		if jsontext.Value(body).Kind() != '{' { // null decodes into anything
			return notAnObject()
		}
		return nil
	}
	return explain(body, err)
}

func explain(body []byte, err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return malformed(body, syntax)
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return misfit(semantic)
	}
	return problem.New(http.StatusBadRequest, "malformed_json", "the body is not JSON: %v", err)
}

func notAnObject() error {
	return problem.New(http.StatusBadRequest, "malformed_json", "the body must be a JSON object")
}

func malformed(body []byte, syntax *jsontext.SyntacticError) error {
	if len(bytes.TrimSpace(body)) == 0 {
		return problem.New(http.StatusBadRequest, "malformed_json", "the body is empty: send a JSON object")
	}
	if isUTF16(body) {
		return problem.New(http.StatusBadRequest, "malformed_json", "the body is UTF-16: send it as UTF-8")
	}
	if errors.Is(syntax.Err, jsontext.ErrDuplicateName) {
		return problem.Invalid(fieldName(syntax.JSONPointer), "is given twice: keep one")
	}
	line, column := position(body, syntax.ByteOffset)
	why := syntax.Err.Error()
	switch {
	case errors.Is(syntax.Err, io.ErrUnexpectedEOF):
		why = "it ends before the JSON does"
	case strings.Contains(why, "max depth"):
		return problem.Invalid(fieldName(syntax.JSONPointer), "is nested too deep: the limit is %d levels", MaxDepth)
	}
	return problem.New(http.StatusBadRequest, "malformed_json", "the body is not valid JSON at line %d, column %d: %s", line, column, why)
}

func position(text []byte, offset int64) (line, column int) {
	before := text[:min(int(offset), len(text))]
	return bytes.Count(before, []byte("\n")) + 1, utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1
}

// isUTF16 knows the files that Windows PowerShell writes.
func isUTF16(body []byte) bool {
	return slices.Contains([]string{"\xff\xfe", "\xfe\xff", "{\x00", "\x00{"}, string(body[:min(2, len(body))]))
}

func misfit(semantic *json.SemanticError) error {
	if semantic.JSONPointer == "" {
		return notAnObject()
	}
	field := fieldName(semantic.JSONPointer)
	if errors.Is(semantic.Err, json.ErrUnknownName) {
		return problem.Unknown(field, "is not a known field: use %s", strings.Join(fieldsOf(semantic.GoType), ", "))
	}
	if reader, ok := reflect.New(semantic.GoType).Interface().(encoding.TextUnmarshaler); ok {
		if semantic.JSONKind == '"' && semantic.Err != nil {
			return problem.Invalid(field, "%v", semantic.Err)
		}
		if err := reader.UnmarshalText([]byte("?")); err != nil {
			return problem.Invalid(field, "%v", err) // the type's own words for what it takes
		}
	}
	return problem.Invalid(field, "must be %s", describe(semantic.GoType))
}

// fieldName turns /retry/factor into retry.factor and /tags/2 into tags[2].
// It stops at a payload, whose inside is not ours to name.
func fieldName(pointer jsontext.Pointer) string {
	var name strings.Builder
	for token := range pointer.Tokens() {
		if _, err := strconv.Atoi(token); err == nil && name.Len() > 0 {
			name.WriteString("[" + token + "]")
		} else {
			name.WriteString("." + token)
		}
		if token == "payload" {
			break
		}
	}
	return Excerpt(strings.TrimPrefix(name.String(), "."))
}

func fieldsOf(object reflect.Type) []string {
	var names []string
	for _, field := range reflect.VisibleFields(object) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func describe(want reflect.Type) string {
	switch want.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list"
	default:
		return "an object"
	}
}
