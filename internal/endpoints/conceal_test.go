package endpoints

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestASecretIsConcealedHoweverAnAnswerSpellsIt(t *testing.T) {
	secrets := QuotableOf("https://chat.test/hook?code=Xk3f%2BQ9vL%25", map[string]string{"Authorization": "Bearer +q9vL/w2Zp&R7m'N=="})
	for answer, want := range map[string]string{
		`as typed: +q9vL/w2Zp&R7m'N==.`:                           "as typed: ****.",
		`HTML: &#x2B;q9vL/w2Zp&amp;R7m&#39;N==<br>`:               "HTML: ****<br>",
		`.NET: "\u002Bq9vL/w2Zp\u0026R7m\u0027N=="`:               `.NET: "****"`,
		`Gson: "+q9vL/w2Zp\u0026R7m\u0027N\u003d\u003d"`:          `Gson: "****"`,
		`JSON in JSON: \"+q9vL\\\/w2Zp\\u0026R7m'N==\"`:           `JSON in JSON: \"****\"`,
		`a link: ?key=%2bq9vL%2fw2Zp%26R7m'N%3d%3d&next`:          "a link: ?key=****&next",
		`twice: Xk3f%2BQ9vL%25 and Xk3f&#43;Q9vL%!`:               "twice: **** and ****!",
		`cut off where no more is kept: +q9vL/w2Zp&am`:            "cut off where no more is kept: ****&am",
		`another: +q9vL/w2Zp&lt;R7m'N== is no Bearer`:             `another: +q9vL/w2Zp&lt;R7m'N== is no Bearer`,
		`broken escapes stay: +q9vL\u00 +q9vL% +q9vL&; \ and +q9`: `broken escapes stay: +q9vL\u00 +q9vL% +q9vL&; \ and +q9`,
	} {
		body := []byte(answer)
		if secrets.Conceal(new(""), nil, &body); string(body) != want {
			t.Errorf("%s became %s, want %s", answer, body, want)
		}
	}
}

func TestConcealingLeavesOtherAnswersAsTheyAre(t *testing.T) {
	secrets := QuotableOf("https://chat.test/", map[string]string{"X-Token": "Zq9vL+w2Zp&R7"})
	scraps := rapid.SliceOf(rapid.SampledFrom([]string{`\`, "u", "00", "2B", "&", "#", ";", "amp", "%", "/", `"`, "d83d", "\xff", "ü", " "}))
	rapid.Check(t, func(t *rapid.T) {
		before, after := strings.Join(scraps.Draw(t, "before"), "")+" ", " "+strings.Join(scraps.Draw(t, "after"), "")
		if got := secrets.concealIn(before + `Zq9vL\u002Bw2Zp&amp;R7` + after); got != before+mask+after {
			t.Fatalf("got %q", got)
		}
	})
}
