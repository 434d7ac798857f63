package endpoints

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestASubscriptionMatchesAsItsPatternsDoOneByOne(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 0))
	word := func() (text string) {
		for range dice.IntN(5) {
			text += string("ab."[dice.IntN(3)])
		}
		return text
	}
	for range 5000 {
		patterns := make([]string, dice.IntN(8))
		for i := range patterns {
			patterns[i] = word() + []string{"a", ".*", "*"}[dice.IntN(3)]
		}
		eventType := word() + "a"
		want := len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool {
			prefix, starred := strings.CutSuffix(pattern, "*")
			return pattern == eventType || starred && strings.HasPrefix(eventType, prefix)
		})
		if got := subscriptionTo(patterns, nil).has(eventType); got != want {
			t.Fatalf("%q has %q = %t, want %t", patterns, eventType, got, want)
		}
	}
}
