package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/input"
)

// word is a flag's text that may not be blank, so that a script's unset
// variable does not widen an action to every tenant.
type word string

func (w *word) UnmarshalText(text []byte) error {
	if strings.Trim(string(text), " \t\r\n,") == "" {
		return errors.New("is blank: give a value, or leave the flag out")
	}
	*w = word(strings.TrimSpace(string(text)))
	return nil
}

// eachFlagOnce makes a command refuse a flag that is given twice. Otherwise the
// last would win in silence, and "--tag a --tag b" would erase all that has b.
type eachFlagOnce struct{}

func (eachFlagOnce) Validate(parsed *kong.Context) error {
	seen := map[*kong.Flag]bool{}
	for _, step := range parsed.Path {
		if step.Flag != nil && seen[step.Flag] {
			return fmt.Errorf("--%s is given twice: it takes one value, so run the command once for each", step.Flag.Name)
		}
		seen[step.Flag] = true
	}
	return nil
}

// split reads flags that may be repeated, or hold a comma list.
func split[T ~string](words []word) (parts []T) {
	for _, w := range words {
		for part := range strings.SplitSeq(string(w), ",") {
			if part = strings.TrimSpace(part); part != "" {
				parts = append(parts, T(part))
			}
		}
	}
	return parts
}

// fieldNames reads --reset, which takes a field by its flag's spelling too.
func fieldNames(words []word) (names []string) {
	for _, name := range split[string](words) {
		names = append(names, strings.ReplaceAll(name, "-", "_"))
	}
	return names
}

// quotedTag reads --if-match, whose quotes a shell may have dropped.
func quotedTag(tag word) string { return wordIf(tag != "", `"`+strings.Trim(string(tag), `"`)+`"`) }

type metadataFlag struct {
	Metadata []string `sep:"none" placeholder:"KEY=VALUE" help:"A label of your own; repeat it for more. They replace those it had."`
}

func (f metadataFlag) metadata() (map[string]string, error) {
	if len(f.Metadata) == 0 {
		return nil, nil
	}
	labels := map[string]string{}
	for _, label := range f.Metadata {
		key, value, ok := strings.Cut(label, "=")
		if _, twice := labels[key]; !ok || twice {
			return nil, usageError("--metadata must look like plan=gold, with each key given once")
		}
		labels[key] = value
	}
	return labels, nil
}

// moment is a time as the API takes it, or a duration that means so long ago.
type moment struct{ at time.Time }

func (m *moment) UnmarshalText(text []byte) (err error) {
	m.at, err = readTime(text, input.Time, -1, "how long ago, such as 2h")
	return err
}

// future is a time as the API takes it, or a duration that means so long from now.
type future struct{ at time.Time }

func (f *future) UnmarshalText(text []byte) (err error) {
	f.at, err = readTime(text, input.Time, +1, "how long from now, such as 90d")
	return err
}

// zonedFuture is a future whose time must name its zone.
type zonedFuture struct{ at time.Time }

func (f *zonedFuture) UnmarshalText(text []byte) (err error) {
	f.at, err = readTime(text, input.ZonedTime, +1, "how long from now, such as 2h")
	return err
}

func readTime(text []byte, read func(field, text string) (time.Time, error), direction int, otherwise string) (time.Time, error) {
	if err := new(word).UnmarshalText(text); err != nil {
		return time.Time{}, err
	}
	if length, err := duration.Parse(string(text)); err == nil {
		return time.Now().Add(time.Duration(direction) * length), nil
	}
	at, err := read("the time", string(text))
	if err == nil && at.IsZero() { // It would count as not given.
		err = errors.New("the time is how programs write one that was never set: give a real one")
	}
	if err != nil {
		return at, fmt.Errorf("%w, or say %s", err, otherwise)
	}
	return at, nil
}

type span struct {
	Since moment `placeholder:"TIME" help:"From this time on: 2026-03-04, 2026-03-04T15:04Z, or 2h for two hours ago. UTC unless it says otherwise."`
	Until moment `placeholder:"TIME" help:"Before this time."`
}

type limit struct {
	Limit uint `default:"50" help:"The most rows to print. 0 prints all."`
}
