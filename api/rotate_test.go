package api_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
)

// signers says which of the secrets verify an arrival.
func signers(arrival kit.Arrival, secrets ...string) (verify []bool) {
	for _, secret := range secrets {
		verify = append(verify, arrival.Verify(secret) == nil)
	}
	return verify
}

func TestBothSecretsSignUntilTheGraceEnds(t *testing.T) {
	t.Parallel()
	app, receiver := startSending(t), kit.NewReceiver(t, kit.Statuses(204))
	const named = "/v1/tenants/acme/endpoints/billing"
	created := app.Expect(201, "PUT", named, kit.Object{"url": receiver.URL})
	path, first := "/v1/endpoints/"+created.Text("id")+"/secret", created.Text("secret")
	next := func() kit.Arrival {
		app.Await(app.Publish("acme", "invoice.paid", `{}`), "delivered")
		arrivals := receiver.Arrivals()
		return arrivals[len(arrivals)-1]
	}

	before := time.Now().Truncate(time.Second)
	rotated := app.Expect(200, "POST", path+"/rotate", nil)
	second := rotated.Text("secret")
	ends, err := time.Parse(time.RFC3339, rotated.Text("grace_ends_at"))
	kit.Must(t, err)
	kit.Equal(t, "the grace is a day", !ends.Before(before.Add(24*time.Hour)) && !ends.After(time.Now().Add(24*time.Hour)), true)
	kit.Equal(t, "revealed", app.Get(path).Text("secret"), second)
	app.Expect(200, "PUT", named, kit.Object{"url": receiver.URL}) // a script that runs again keeps the overlap
	kit.Equal(t, "during the grace", signers(next(), first, second), []bool{true, true})

	third := app.Expect(200, "POST", path+"/rotate", kit.Object{"grace": "200ms"}).Text("secret")
	var late kit.Arrival
	kit.Eventually(t, "the grace to end", func() bool {
		late = next()
		return late.Verify(second) != nil
	})
	kit.Equal(t, "after the grace", signers(late, first, second, third), []bool{false, false, true})
	kit.Equal(t, "audited", len(listed(app.Client, "/v1/audit?action=endpoint.rotate_secret")), 2)
	kit.Equal(t, "a secret is stored in the clear", strings.Contains(dump(t, app), strings.TrimPrefix(second, "whsec_")), false)
}

func TestARetryIsSignedWithTheSecretsOfItsOwnTime(t *testing.T) {
	t.Parallel()
	app, receiver := startSending(t), kit.NewReceiver(t, kit.Statuses(http.StatusInternalServerError))
	created := app.Endpoint("acme", receiver.URL, kit.Object{"retry": kit.Object{"initial_delay": "1h"}})
	published := app.Publish("acme", "invoice.paid", `{}`)
	secrets := []string{created.Text("secret")}
	for i, grace := range []string{"1h", "0s"} {
		delivery := app.AwaitAttempts(published, i+1).Text("id")
		secrets = append(secrets, app.Expect(200, "POST", "/v1/endpoints/"+created.Text("id")+"/secret/rotate", kit.Object{"grace": grace}).Text("secret"))
		app.Expect(202, "POST", "/v1/deliveries/"+delivery+"/resend", nil)
	}
	arrivals := receiver.Await(3)
	for i, want := range [][]bool{{true, false, false}, {true, true, false}, {false, false, true}} {
		kit.Equal(t, "the signers of attempt "+arrivals[i].Header.Get("X-Delivery-Attempt"), signers(arrivals[i], secrets...), want)
	}
}

func TestARotationIsChecked(t *testing.T) {
	t.Parallel()
	app := start(t)
	path := "/v1/endpoints/" + app.Endpoint("acme", nowhere, nil).Text("id") + "/secret/rotate"
	refused(t, app.Do("POST", path, kit.Object{"grace": "91d"}), 422, "invalid_value", "grace")
	refused(t, app.Do("POST", path, kit.Object{"secret": "short"}), 422, "invalid_value", "secret")
	for range 3 {
		app.Expect(200, "POST", path, nil)
	}
	own := kit.Object{"secret": "whsec_ZXhhbXBsZS1vbmx5LW5vdC1hLXNlY3JldA=="}
	for range 2 { // the same secret again takes no further place
		has(t, "imported", app.Expect(200, "POST", path, own), own)
	}
	refused(t, app.Do("POST", path, nil), 409, "too_many_secrets", "0s")
	app.Expect(200, "POST", path, kit.Object{"grace": "0s"})
}
