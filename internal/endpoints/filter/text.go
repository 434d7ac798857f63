package filter

import (
	"strings"
	"time"
	_ "time/tzdata" // so that zones work on a machine that has no files for them

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"example.com/postrider/internal/share/program/pattern"
)

// bytesOf returns the length of a string or of bytes, and 0 for anything else.
func bytesOf(v ref.Val) int {
	switch v := v.(type) {
	case types.String:
		return len(v)
	case types.Bytes:
		return len(v)
	}
	return 0
}

// search is a test of a text for a needle. It spares loops the price of a call into cel-go.
func search(holds func(text, needle string) bool, steps func(text, needle int) int) function {
	return func(e *evaluation, a, b ref.Val) ref.Val {
		text, isText := a.(types.String)
		needle, isNeedle := b.(types.String)
		if !isText || !isNeedle {
			return nil
		}
		e.Spend(stepsPerValue + steps(len(text), len(needle)))
		return types.Bool(holds(string(text), string(needle)))
	}
}

func stepsToCompare(_, needle int) int { return needle / comparedPerStep }

// stepsToSearch allows for the worst case of strings.Contains, which may compare a long needle at every place.
func stepsToSearch(text, needle int) int {
	const shortNeedle, comparedPerStepInCache = 64, 256
	if needle <= shortNeedle || needle > text {
		return text / scannedPerStep
	}
	return text/scannedPerStep + (text-needle+1)*needle/comparedPerStepInCache
}

// matches takes the pattern from compiled if the expression spelled it out.
func (e *evaluation) matches(compiled *pattern.Pattern, text, source ref.Val) ref.Val {
	subject, isText := text.(types.String)
	spelled, isPattern := source.(types.String)
	if !isText || !isPattern {
		return types.NoSuchOverloadErr()
	}
	if compiled == nil {
		e.Spend(stepsPerValue + len(spelled)/comparedPerStep)
		compiled = e.patterns[string(spelled)]
	}
	if compiled == nil {
		var err error
		if compiled, err = pattern.Compile(string(spelled), e.Meter); err != nil {
			return types.WrapErr(err)
		}
		if e.patterns == nil {
			e.patterns = map[string]*pattern.Pattern{}
		}
		e.patterns[string(spelled)] = compiled
	}
	return types.Bool(e.matcher.Matches(compiled, string(subject)))
}

// inZone moves a time by a named zone's offset, so that its parts in UTC are its
// parts there. cel-go would read the zone's file at each call. It returns nil for
// anything but a time and a name, such as the offset "+02:00".
func (e *evaluation) inZone(moment, zone ref.Val) ref.Val {
	at, isTime := moment.(types.Timestamp)
	name, isName := zone.(types.String)
	e.Spend(stepsPerLibraryCall + stepsPerConvertedByte*len(name))
	if !isTime || !isName || strings.Contains(string(name), ":") {
		return nil
	}
	location := e.zones[string(name)]
	if location == nil {
		e.Spend(stepsPerTimeZone)
		var err error
		// The zone "Local" is the node's, and a transform must give the same on each.
		if location, err = time.LoadLocation(string(name)); err != nil || location == time.Local && e.transforms() {
			return types.NewErr("unknown time zone %s", name)
		}
		if e.zones == nil {
			e.zones = map[string]*time.Location{}
		}
		e.zones[string(name)] = location
	}
	_, offset := at.In(location).Zone()
	return types.Timestamp{Time: at.UTC().Add(time.Duration(offset) * time.Second)}
}

// convert pays in advance for a long text's failure, and for a short one's only if it fails.
func (e *evaluation) convert(standard standardFunction, v ref.Val) ref.Val {
	const shortText = 64
	if bytesOf(v) > shortText {
		e.Spend(stepsPerConvertedByte * bytesOf(v))
	}
	e.Spend(bytesOf(v))
	result := e.callStandard(standard, byValue(v), nil)
	if types.IsError(result) {
		e.Spend(stepsPerConvertedByte * min(bytesOf(v), shortText))
	}
	return result
}

// stepsToParse is what double() may spend on a string, beyond reading it.
// A number written plainly is quick, and any other may need long arithmetic.
func stepsToParse(v ref.Val) int {
	const plainLength, slow = 20, 5000
	if text, ok := v.(types.String); ok && (len(text) > plainLength || strings.ContainsAny(string(text), "eE")) {
		return slow
	}
	return 0
}
