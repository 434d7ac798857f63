package filter

import (
	"html"
	"net/url"
	"strings"
	"unicode/utf8"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

// bodyFunctions are those that only transforms have.
var bodyFunctions = map[string]function{
	"json":           (*evaluation).asJSON,
	"with":           (*evaluation).with,
	"without":        (*evaluation).without,
	"join":           (*evaluation).joinText,
	"truncate":       (*evaluation).truncate,
	"escapeSlack":    escaping(EscapeSlack),
	"escapeMarkdown": escaping(escapeMarkdown),
	"escapeHTML":     escaping(html.EscapeString),
	"escapeURL":      escaping(func(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }),
}

func bodyDeclarations() []cel.EnvOption {
	member := func(name string, result *cel.Type, operands ...*cel.Type) cel.EnvOption {
		return cel.Function(name, cel.MemberOverload(name+"_body", operands, result))
	}
	declarations := []cel.EnvOption{
		member("with", cel.DynType, cel.DynType, cel.DynType),
		member("without", cel.DynType, cel.DynType, cel.DynType),
		member("join", cel.StringType, cel.DynType, cel.StringType),
		member("truncate", cel.StringType, cel.StringType, cel.IntType),
	}
	for _, name := range []string{"json", "escapeSlack", "escapeMarkdown", "escapeHTML", "escapeURL"} {
		declarations = append(declarations, cel.Function(name, cel.Overload(name+"_body", []*cel.Type{cel.DynType}, cel.StringType)))
	}
	return declarations
}

var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// EscapeSlack keeps Slack from reading a mention or a link in text.
func EscapeSlack(text string) string { return slackEscapes.Replace(text) }

// escapeMarkdown puts a backslash before each of ASCII's punctuation marks, as CommonMark allows.
func escapeMarkdown(text string) string {
	var escaped strings.Builder
	escaped.Grow(2 * len(text))
	for i := range len(text) {
		if strings.IndexByte("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~", text[i]) >= 0 {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(text[i])
	}
	return escaped.String()
}

func escaping(escape func(string) string) function {
	return func(e *evaluation, v, _ ref.Val) ref.Val {
		v = e.asText(v)
		text, ok := v.(types.String)
		if !ok {
			return v
		}
		const mostGrowth, copies = len("&amp;"), 2
		e.Allocate(copies * mostGrowth * len(text))
		return types.String(escape(string(text)))
	}
}

// asText leaves a string as it is, and writes any other value as JSON.
func (e *evaluation) asText(v ref.Val) ref.Val {
	switch v.(type) {
	case types.String:
		return v
	case types.Timestamp, types.Duration: // JSON would quote them
		e.Spend(stepsToFormat)
		return v.ConvertToType(types.StringType)
	}
	return e.asJSON(v, nil)
}

func (e *evaluation) asJSON(v, _ ref.Val) ref.Val {
	w := writer{e: e}
	if err := w.value(v); err != nil {
		return types.NewErr("cannot write %v", err)
	}
	e.Allocate(stepsPerValue + len(w.bytes))
	return types.String(w.bytes)
}

func (e *evaluation) joinText(items, between ref.Val) ref.Val {
	list, isList := items.(traits.Lister)
	separator, isText := between.(types.String)
	if !isList || !isText {
		return nil
	}
	w := writer{e: e}
	for i := range lengthOf(list) {
		item := e.asText(e.item(list, i))
		text, ok := item.(types.String)
		if !ok {
			return item
		}
		if i > 0 {
			w.write(string(separator))
		}
		w.write(string(text))
	}
	e.Allocate(stepsPerValue + len(w.bytes))
	return types.String(w.bytes)
}

// truncate ends a text with an ellipsis if it has more than so many characters. The ellipsis counts as one.
func (e *evaluation) truncate(v, length ref.Val) ref.Val {
	text, isText := v.(types.String)
	most, isWhole := byValue(length).(types.Int)
	switch {
	case !isText || !isWhole:
		return nil
	case most < 1:
		return types.NewErr("truncate takes a length of 1 or more")
	}
	e.Spend(stepsPerValue + len(text)/3)
	if utf8.RuneCountInString(string(text)) <= int(most) {
		return text
	}
	end := 0
	for range most - 1 {
		_, size := utf8.DecodeRuneInString(string(text[end:]))
		end += size
	}
	e.Spend(int(most))
	e.Allocate(2 * end)
	return text[:end] + "…"
}

// with returns a map that has the entries of both, and the second's where they differ.
func (e *evaluation) with(a, b ref.Val) ref.Val {
	first, firstIsMap := a.(traits.Mapper)
	second, secondIsMap := b.(traits.Mapper)
	if !firstIsMap || !secondIsMap {
		return nil
	}
	return types.NewRefValMap(types.DefaultTypeAdapter, e.entriesOf(first, second))
}

// without returns a map less one key, or less a list of keys.
func (e *evaluation) without(a, keys ref.Val) ref.Val {
	whole, isMap := a.(traits.Mapper)
	if _, isOne := keys.(types.String); isOne {
		e.Allocate(bytesPerList + bytesPerItem)
		keys = types.NewRefValList(types.DefaultTypeAdapter, []ref.Val{keys})
	}
	list, isList := keys.(traits.Lister)
	if !isMap || !isList {
		return nil
	}
	entries := e.entriesOf(whole)
	for i := range lengthOf(list) {
		key := e.key(withoutSpelling(e.item(list, i)))
		if types.IsError(key) {
			return key
		}
		delete(entries, key)
	}
	return types.NewRefValMap(types.DefaultTypeAdapter, entries)
}

func (e *evaluation) entriesOf(maps ...traits.Mapper) map[ref.Val]ref.Val {
	length := 0
	for _, m := range maps {
		length += lengthOf(m)
	}
	e.Allocate(bytesPerMap + bytesPerEntry*length)
	entries := make(map[ref.Val]ref.Val, length)
	for _, m := range maps {
		for keys := m.Iterator(); keys.HasNext() == types.True; {
			key := keys.Next()
			e.Spend(2*stepsPerValue + 2*bytesOf(key)/comparedPerStep)
			entries[key] = m.Get(key)
		}
	}
	return entries
}
