package delivery_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
)

func TestAnInvalidAnswerIsStoredAsAFailedAttempt(t *testing.T) {
	t.Parallel()
	const ok, end = "HTTP/1.1 200 OK\r\n", "Content-Length: 0\r\n\r\n"
	once := func(text string) http.HandlerFunc { return endlessly(text, "\r\n", time.Second) }
	each(t, kit.Start(t), map[string]http.HandlerFunc{
		"status 000":         once("HTTP/1.1 000 None\r\n" + end),
		"status 099":         once("HTTP/1.1 099 Low\r\n" + end),
		"status 600":         once("HTTP/1.1 600 High\r\n" + end),
		"status 999":         once("HTTP/1.1 999 Denied\r\nX-Odd: \xff\r\nContent-Length: 1\r\n\r\n\x00"),
		"status 70000":       once("HTTP/1.1 70000 Huge\r\n" + end),
		"status -20":         once("HTTP/1.1 -20 Negative\r\n" + end),
		"NUL in a value":     once(ok + "X-Odd: a\x00b\r\n" + end),
		"NUL in a name":      once(ok + "X-\x00\xff: a\r\n" + end),
		"two lengths":        once(ok + "Content-Length: 1\r\n" + end),
		"not HTTP":           once("\x00\xff\r\n\r\n"),
		"our request echoed": once("POST /hidden-token HTTP/1.1\r\n\r\n"),
		"headers that flood": endlessly(ok, "X-More: "+strings.Repeat("x", 1000)+"\r\n", 0),
		"hints that flood":   endlessly("", "HTTP/1.1 103 Early Hints\r\n\r\n", 0),
	}, func(t *testing.T, app *kit.App, answer http.HandlerFunc) {
		s := subscribe(app, inTurn(answer, kit.Statuses(200)), kit.Object{"retry": quickRetries(2)})
		attempts := app.Await(s.publish(), "delivered").List("attempts")
		kit.Equal(t, "attempts", len(attempts), 2)
		kit.Equal(t, "cause", attempts[0].Text("cause"), "invalid_answer")
		kit.Equal(t, "status", attempts[0]["status_code"], nil)
		kit.Equal(t, "may have been received", attempts[0]["maybe_received"], any(true))
		contains(t, "error", attempts[0].Text("error"), "not valid HTTP")
		kit.Equal(t, "quotes the answer", strings.Contains(attempts[0].Text("error"), "hidden-token"), false)
		kit.Eventually(t, "the attempt to be counted under its cause", func() bool {
			return strings.Contains(string(app.Do("GET", "/metrics", nil).Body), `cause="invalid_answer"`)
		})
	})
}

func TestAProtocolSwitchIsAFailedAttempt(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	switching := endlessly("HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n", "x", time.Second)
	s := subscribe(app, switching, kit.Object{"retry": quickRetries(2)})
	kit.Equal(t, "cause", app.Await(s.publish(), "dead").Text("cause"), "http_101")
}

func TestADeliveryThatTookTwoRequestsSaysSo(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	drop := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	s := subscribe(app, inTurn(kit.Statuses(200), drop, kit.Statuses(200)), nil)
	for _, twice := range []bool{false, true} {
		attempts := app.Await(s.publish(), "delivered").List("attempts")
		kit.Equal(t, "attempts", len(attempts), 1)
		kit.Equal(t, "may have been received before", attempts[0]["maybe_received"], any(twice))
	}
}

func TestRetryAfterOnOtherStatusesDelaysOnlyThatDelivery(t *testing.T) {
	t.Parallel()
	rows := map[string]int{}
	for _, status := range []int{307, 408, 413, 421, 500, 502, 504, 999} {
		rows[strconv.Itoa(status)] = status
	}
	each(t, kit.Start(t), rows, func(t *testing.T, app *kit.App, status int) {
		s := subscribe(app, inTurn(retryAfter(status, "120"), kit.Statuses(200)), nil)
		start := time.Now()
		waiting := app.AwaitAttempts(s.publish(), 1)
		kit.Equal(t, "status", waiting.Text("status"), "pending")
		atLeast(t, "the wait", timeOf(t, waiting, "next_attempt_at").Sub(start), 2*time.Minute)
		app.Await(s.publish(), "delivered")
	})
}
