package pattern_test

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/postrider/internal/share/program/meter"
	"example.com/postrider/internal/share/program/pattern"
	"example.com/postrider/internal/share/program/programtest"
)

func TestMain(m *testing.M) { programtest.Main(m, 1000) }

func TestMatchesWhatTheStandardLibraryDoes(t *testing.T) {
	texts := rapid.StringOfN(rapid.RuneFrom([]rune("aabbABkK\u212aéÉ1_ \n`")), 0, 8, -1)
	rapid.Check(t, func(t *rapid.T) {
		source := programtest.Pattern(t, rapid.IntRange(0, 4).Draw(t, "depth"))
		standard, standardErr := regexp.Compile(source)
		m := meter.New(1 << 40)
		limit := m.Run(func() {
			compiled, err := pattern.Compile(source, m)
			if (err == nil) != (standardErr == nil) {
				t.Fatalf("%s: %v, want %v", source, err, standardErr)
			}
			matcher := pattern.NewMatcher(m)
			for i := 0; i < 10 && err == nil; i++ {
				text := texts.Draw(t, "text")
				if got := matcher.Matches(compiled, text); got != standard.MatchString(text) {
					t.Fatalf("%s on %q gave %v", source, text, got)
				}
			}
		})
		if limit != nil {
			t.Fatal(limit)
		}
	})
}

func TestCostlyPatternsEndAtTheLimit(t *testing.T) {
	var irregular strings.Builder
	for n := uint32(1); irregular.Len() < 100_000; n = n*1664525 + 1013904223 {
		irregular.WriteByte("ab"[n>>31])
	}
	for _, source := range []string{
		`a[ab]{30}c`, strings.Repeat(`[ab]{1000}`, 300) + "c", strings.Repeat(`\pL`, 1000),
		"(?i)" + strings.Repeat(`[B-\x{1e942}]`, 300), "(?i)" + strings.Repeat("[B-\U0001e942]", 300),
	} {
		m := meter.ForPayload(irregular.Len())
		var limit error
		allocated := programtest.Allocated(func() {
			limit = m.Run(func() {
				if compiled, err := pattern.Compile(source, m); err == nil {
					matcher := pattern.NewMatcher(m)
					matcher.Matches(compiled, irregular.String())
				}
			})
		})
		if limit == nil || allocated > meter.BytesPerStep*m.Spent()+1<<20 && !programtest.RaceDetector() {
			t.Errorf("%.30s: %v after %d steps and %d bytes", source, limit, m.Spent(), allocated)
		}
	}
}
