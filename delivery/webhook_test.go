package delivery_test

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

func TestEveryHeaderASubscriberGets(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	s := subscribe(app, kit.Statuses(500, 200), kit.Object{"retry": quickRetries(2), "headers": kit.Object{"x-team": "billing"}})
	event := app.Expect(202, "POST", "/v1/events", `{"tenant":"`+s.tenant+`","type":"invoice.paid","payload":{"id":1}}`,
		"Idempotency-Key", "order-1", "X-Correlation-Id", "trace-7").Text("id")
	app.Await(event, "delivered")
	resend(app, event)
	delivery := app.AwaitAttempts(event, 3)
	published := timeOf(t, app.Get("/v1/events/"+event), "created_at")

	for i, arrival := range s.Await(3) {
		kit.Must(t, arrival.Verify(s.secret))
		kit.Equal(t, "headers", arrival.Header, http.Header{
			"Content-Type":       {"application/json"},
			"Content-Length":     {"8"},
			"User-Agent":         {"Postrider/" + node.Version()},
			"Webhook-Id":         {event},
			"Webhook-Timestamp":  {strconv.FormatInt(timeOf(t, delivery.List("attempts")[i], "started_at").Unix(), 10)},
			"Webhook-Signature":  arrival.Header["Webhook-Signature"],
			"X-Idempotency-Key":  {fmt.Sprintf("%s:%x", event, sha256.Sum256([]byte(`{"id":1}`)))},
			"X-Event-Id":         {event},
			"X-Event-Type":       {"invoice.paid"},
			"X-Event-Time":       {published.Format(time.RFC3339Nano)},
			"X-Tenant-Id":        {s.tenant},
			"X-Delivery-Id":      {delivery.Text("id")},
			"X-Delivery-Attempt": {strconv.Itoa(i + 1)},
			"X-Correlation-Id":   {"trace-7"},
			"X-Team":             {"billing"},
		})
	}
}

func TestTheNamespaceLeadsTheIdempotencyKey(t *testing.T) {
	t.Parallel()
	app := kit.Start(t, func(c *node.Config) { c.Sending.Namespace = "stg" })
	s := subscribe(app, kit.Statuses(200), nil)
	event := s.publish()
	header := s.Await(1)[0].Header
	kit.Equal(t, "key", header.Get("X-Idempotency-Key"), fmt.Sprintf("stg-%s:%x", event, sha256.Sum256([]byte(`{}`))))
	kit.Equal(t, "id", header.Get("Webhook-Id"), event)
}

func TestPayloadBytesNeverChange(t *testing.T) {
	t.Parallel()
	each(t, kit.Start(t), map[string]string{
		"order and spacing": `{"zz":1, "a":{"y":2,"b":3},"n":1.10}`,
		"large numbers":     `{"id":9007199254740993,"x":1.5e308}`,
		"markup":            `{"t":"A & B <i>","e":"\u0026"}`,
		"NUL":               `{"s":"a\u0000b"}`,
		"lines and letters": "{\r\n\t\"bücher\": \"\u2028🙂\"\n}",
		"empty list":        `[]`,
		"string":            `"hi"`,
		"number":            `42`,
		"the largest":       `"` + strings.Repeat("x", 1<<20-2) + `"`,
	}, func(t *testing.T, app *kit.App, payload string) {
		s := subscribe(app, kit.Statuses(500, 200), kit.Object{"retry": quickRetries(2)})
		event := app.Publish(s.tenant, "invoice.paid", payload)
		app.Await(event, "delivered")
		resend(app, event)
		for i, arrival := range s.Await(3) {
			kit.Must(t, arrival.Verify(s.secret))
			if string(arrival.Body) != payload {
				t.Errorf("attempt %d carried %.100q", i+1, arrival.Body)
			}
		}
		if stored := app.Do("GET", "/v1/events/"+event+"/payload", nil).Body; string(stored) != payload {
			t.Errorf("the payload route gave %.100q", stored)
		}
	})
}

func TestOneRoadSignsEverything(t *testing.T) {
	t.Parallel()
	pasted := base64.RawURLEncoding.EncodeToString([]byte(strings.Repeat("\xfb\xff", 16))) + "\n"
	each(t, kit.Start(t), map[string]any{"made secret": nil, "imported secret": pasted}, func(t *testing.T, app *kit.App, secret any) {
		// The retry is a second later, so a reused timestamp would show.
		s := subscribe(app, inTurn(retryAfter(503, "1"), kit.Statuses(200)), kit.Object{"retry": quickRetries(2), "secret": secret})
		event := s.publish()
		app.Await(event, "delivered")
		resend(app, event)
		s.Await(3)
		s.test()

		kit.Equal(t, "the secret when read again", app.Get("/v1/endpoints/"+s.id+"/secret").Text("secret"), s.secret)
		arrivals := s.Await(4)
		for i, arrival := range arrivals {
			kit.Must(t, arrival.Verify(s.secret))
			if stamp := arrival.Header.Get("Webhook-Timestamp"); i > 0 && stamp <= arrivals[0].Header.Get("Webhook-Timestamp") {
				t.Errorf("request %d has the old timestamp %s", i+1, stamp)
			}
		}
	})
}

func TestURLsAreSentAsSaved(t *testing.T) {
	t.Parallel()
	loopback := []string{"127.0.0.1"}
	app := kit.Start(t, knowing(kit.Hosts{"receiver": loopback, "my_app_1": loopback, "xn--bcher-kva.test": loopback}))
	type row struct{ url, host, target, login string }
	each(t, app, map[string]row{
		"password":       {"http://user:p%40ss@127.0.0.1:PORT/hook", "127.0.0.1", "/hook", "user:p@ss"},
		"token":          {"http://t0ken@127.0.0.1:PORT/hook", "127.0.0.1", "/hook", "t0ken:"},
		"escapes":        {"http://127.0.0.1:PORT/a%2Fb?z=1&sig=a%2Bb%3D&z=2&flag", "127.0.0.1", "/a%2Fb?z=1&sig=a%2Bb%3D&z=2&flag", ""},
		"odd path":       {"http://127.0.0.1:PORT//a/../%7e[b];c=d/?", "127.0.0.1", "//a/../%7e[b];c=d/?", ""},
		"escape and |":   {"http://127.0.0.1:PORT/a%2Fb|ü", "127.0.0.1", "/a%2Fb%7C%C3%BC", ""},
		"trailing space": {"http://127.0.0.1:PORT/hook ", "127.0.0.1", "/hook", ""},
		"one label":      {"http://receiver:PORT", "receiver", "/", ""},
		"underscores":    {"http://my_app_1:PORT/", "my_app_1", "/", ""},
		"beyond ASCII":   {"http://bücher.test:PORT/", "xn--bcher-kva.test", "/", ""},
		"IPv6":           {"http://[::1]:PORT/", "::1", "/", ""},
	}, func(t *testing.T, app *kit.App, row row) {
		receiver := kit.NewUnstartedReceiver(t, func(w http.ResponseWriter, request *http.Request) { fmt.Fprint(w, request.Host) })
		if row.host == "::1" {
			listener, err := net.Listen("tcp", "[::1]:0")
			if err != nil {
				t.Skip("no IPv6 loopback:", err)
			}
			kit.Must(t, receiver.Listener.Close())
			receiver.Listener = listener
		}
		receiver.Start()
		_, port, _ := net.SplitHostPort(receiver.Listener.Addr().String())
		s := subscribeAt(app, strings.Replace(row.url, "PORT", port, 1), nil)

		attempt := app.Await(s.publish(), "delivered").List("attempts")[0]
		arrival := receiver.Await(1)[0]
		login, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(arrival.Header.Get("Authorization"), "Basic "))
		kit.Equal(t, "host", attempt.Text("response_body"), net.JoinHostPort(row.host, port))
		kit.Equal(t, "target", arrival.Target, row.target)
		kit.Equal(t, "login", string(login), row.login)
		if row.login != "" {
			contains(t, "the attempt's URL", attempt.Text("url"), "****@")
		}
	})
}
