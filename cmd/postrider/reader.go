package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/alecthomas/kong"

	"example.com/postrider/internal/values/bytesize"
	"example.com/postrider/internal/values/duration"
)

// reader turns settings into values and keeps the first fault, worded with the
// setting's name and a value that would work.
type reader struct{ err error }

func (r *reader) fail(name, fault, example string) {
	if r.err == nil {
		flag := strings.ReplaceAll(strings.ToLower(name), "_", "-")
		r.err = fmt.Errorf("POSTRIDER_%s (--%s) %s; for example, use %s", name, flag, fault, example)
	}
}

func parse[T any](r *reader, name, text, example string, read func(string) (T, error)) T {
	value, err := read(strings.TrimSpace(text))
	if err != nil {
		r.fail(name, fmt.Sprintf("is %q: %v", text, err), example)
	}
	return value
}

// secret reads a value that may stand in a file, as editors and Docker save it.
func (r *reader) secret(name, value, file string) string {
	if file != "" {
		content, err := os.ReadFile(file)
		switch {
		case value != "":
			r.fail(name, "is set both directly and by its _FILE form", "only one of them")
		case err != nil:
			r.fail(name+"_FILE", "cannot be read ("+err.Error()+")", "/run/secrets/"+strings.ToLower(name))
		}
		if value = strings.TrimPrefix(string(content), "\uFEFF"); strings.TrimSpace(value) == "" {
			r.fail(name+"_FILE", "names an empty file", "a file that holds the value")
		}
	}
	return strings.TrimSpace(value)
}

func (r *reader) number(name, text string, least, most int64) int64 {
	return parse(r, name, text, "1000", func(text string) (int64, error) {
		n, err := strconv.ParseInt(strings.NewReplacer(",", "", "_", "").Replace(text), 10, 64)
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("must be a whole number from %d to %d", least, most)
		}
		return n, nil
	})
}

func (r *reader) size(name, text string, least, most bytesize.Size) bytesize.Size {
	example := asWord(max(least, 4*bytesize.MiB))
	return parse(r, name, text, example, func(text string) (size bytesize.Size, err error) {
		if size.UnmarshalText([]byte(text)) != nil || size < least || size > most {
			return 0, fmt.Errorf("must be a size from %v to %v", least, most)
		}
		return size, nil
	})
}

// asWord writes a size so that a shell needs no quotes for it.
func asWord(size bytesize.Size) string { return strings.ReplaceAll(size.String(), " ", "") }

// toggle is a flag that needs no value. Unlike a bool it keeps its text, so a
// bad value is worded like any other setting's.
type toggle string

func (*toggle) IsBool() bool { return true }

func (t *toggle) Decode(ctx *kong.DecodeContext) error {
	*t = "true"
	if ctx.Scan.Peek().Type == kong.FlagValueToken {
		*t = toggle(ctx.Scan.Pop().String())
	}
	return nil
}

func (r *reader) toggle(name string, text toggle) bool {
	return parse(r, name, string(text), "true", func(text string) (bool, error) {
		switch strings.ToLower(text) {
		case "true", "yes", "on", "1":
			return true, nil
		case "false", "no", "off", "0", "":
			return false, nil
		}
		return false, errors.New("must be true or false")
	})
}

func (r *reader) duration(name, text string, least time.Duration, example string) time.Duration {
	return parse(r, name, text, example, func(text string) (time.Duration, error) {
		length, err := duration.Parse(text)
		if err == nil && length < least {
			err = fmt.Errorf("must be at least %v", least)
		}
		return length, err
	})
}

// keep reads how long something is kept. For ever is zero, which is not taken
// as a number: people mean both "nothing" and "everything" by it.
func (r *reader) keep(name, text string) time.Duration {
	if strings.EqualFold(strings.ReplaceAll(text, " ", ""), "forever") {
		return 0
	}
	return r.duration(name, text, time.Second, "30d")
}

// keepPayloads is zero for as long as the event.
func (r *reader) keepPayloads(text string, history time.Duration) time.Duration {
	const name = "PAYLOAD_RETENTION"
	if strings.TrimSpace(text) == "" {
		return 0
	}
	keep := r.keep(name, text)
	if history > 0 && (keep == 0 || keep > history) {
		limit := duration.Duration(history).String()
		r.fail(name, "must be at most POSTRIDER_RETENTION, which is "+limit+", as a payload goes with its event: raise that, or leave this unset", limit)
	}
	return keep
}

func list(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}
