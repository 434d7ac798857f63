package filter_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/postrider/internal/filter"
)

func TestPasses(t *testing.T) {
	payload := []byte(`{"id":9007199254740993,"huge":18446744073709551615,"amount":19.5,"count":3,"round":2.0,"none":null,
		"lines":[{"n":1},{"n":2}],"customer":{"plan":"pro"},"many":[` + strings.Repeat("1,", 999) + `1]}`)
	var judge filter.Judge
	for source, want := range map[string]string{
		`type == "invoice.paid"`:                           "true",
		`type.startsWith("order.")`:                        "false",
		`"eu" in tags`:                                     "true",
		`payload.id == 9007199254740993`:                   "true",
		`payload.id == 9007199254740992`:                   "false",
		`payload.id in [9007199254740992]`:                 "false",
		`payload.huge == 18446744073709551615u`:            "true",
		`payload.huge == 18446744073709551614u`:            "false",
		`payload.amount > 19 && payload.count < 3.5`:       "true",
		`payload.round == 2 && payload.count % 2 == 1`:     "true",
		`payload.lines.exists(line, line.n == 2)`:          "true",
		`payload.customer == {"plan": "pro"}`:              "true",
		`payload.none == null && !has(payload.other)`:      "true",
		`payload.?other.orValue(0) > 0`:                    "false",
		`payload.other > 0`:                                "no such key",
		`payload.customer.plan`:                            "not true or false",
		`payload.many.all(n, n == 1)`:                      "true",
		`payload.many.all(a, payload.many.all(b, a == b))`: "cost limit",
	} {
		if err := filter.Check(source); err != nil {
			t.Errorf("%s is refused: %v", source, err)
			continue
		}
		passes, err := judge.Passes(t.Context(), source, filter.NewEvent("invoice.paid", []string{"eu"}, payload))
		got := fmt.Sprint(passes)
		if err != nil {
			got = err.Error()
		}
		// On a starved machine the backstop in time can come before the cost.
		if !strings.Contains(got, want) && (want != "cost limit" || !strings.Contains(got, "interrupted")) {
			t.Errorf("%s gave %s, want %s", source, got, want)
		}
	}
}
