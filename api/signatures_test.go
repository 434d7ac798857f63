package api_test

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/signing"
)

func publicKeys(endpoint kit.Object) (keys []string) {
	list, _ := endpoint["public_keys"].([]any)
	for _, key := range list {
		keys = append(keys, key.(string))
	}
	return keys
}

// versions lists those of an arrival's signatures, such as "v1 v2a".
func versions(arrival kit.Arrival) string {
	return regexp.MustCompile(`,\S+`).ReplaceAllString(arrival.Header.Get("webhook-signature"), "")
}

// signed is one tenant's only endpoint, with its receiver.
type signed struct {
	*kit.Client
	receiver                *kit.Receiver
	tenant, id, path, named string
	created                 kit.Object
}

func newSigned(t *testing.T, app *kit.App, tenant string, settings kit.Object) *signed {
	s := &signed{Client: app.For(t), receiver: kit.NewReceiver(t, kit.Statuses(204)), tenant: tenant, named: "/v1/tenants/" + tenant + "/endpoints/main"}
	s.created = s.Expect(201, "PUT", s.named, with(kit.Object{"url": s.receiver.URL}, settings))
	s.id = s.created.Text("id")
	s.path = "/v1/endpoints/" + s.id
	return s
}

func (s *signed) next() kit.Arrival {
	n := len(s.receiver.Arrivals())
	s.Publish(s.tenant, "invoice.paid", `{ "note": "é" }`)
	return s.receiver.Await(n + 1)[n]
}

func (s *signed) keysThatVerify(keys ...string) (verify []bool) {
	arrival := s.next()
	for _, key := range keys {
		verify = append(verify, arrival.VerifyV2a(s.id, key) == nil)
	}
	return verify
}

func TestSignatures(t *testing.T) {
	t.Parallel()
	app, onlyV2a := startSending(t), kit.Object{"signatures": []string{"v2a"}}

	t.Run("alone, and beside v1", func(t *testing.T) {
		s := newSigned(t, app, "versions", nil)
		kit.Equal(t, "by default", versions(s.next()), "v1")
		kit.Equal(t, "keys by default", publicKeys(s.created), nil)

		keys := publicKeys(s.Edit(s.id, kit.Object{"signatures": []string{"v2a", "v1", "v2a"}}))
		both := s.next()
		kit.Equal(t, "both", versions(both), "v1 v2a")
		kit.Must(t, both.Verify(s.created.Text("secret")))
		kit.Must(t, both.VerifyV2a(s.id, keys...))

		s.Edit(s.id, onlyV2a)
		alone := s.next()
		kit.Equal(t, "alone", versions(alone), "v2a")
		kit.Must(t, alone.VerifyV2a(s.id, keys...))
		kit.Equal(t, "it verifies for another endpoint", alone.VerifyV2a("ep_other", keys...) == nil, false)
		customer := newKey(s.Client, kit.Object{"name": "theirs", "scopes": []string{"read"}, "tenant": s.tenant})
		kit.Equal(t, "a customer's read", publicKeys(customer.Get(s.path)), keys)
		kit.Equal(t, "sent back as it was read", publicKeys(s.Edit(s.id, s.Get(s.path))), keys)
	})

	t.Run("the key outlasts a put, a move and a time without v2a", func(t *testing.T) {
		s := newSigned(t, app, "kept", onlyV2a)
		kit.Equal(t, "without v2a", publicKeys(s.Expect(200, "PUT", s.named, kit.Object{"url": nowhere})), nil)
		again := s.Expect(200, "PUT", s.named, with(kit.Object{"url": s.receiver.URL}, onlyV2a))
		kit.Equal(t, "the keys", publicKeys(again), publicKeys(s.created))
		kit.Equal(t, "it signs", s.keysThatVerify(publicKeys(s.created)[0]), []bool{true})
	})

	t.Run("a default makes a key for each endpoint", func(t *testing.T) {
		earlier := newSigned(t, app, "bank", nil)
		earlier.Expect(200, "PATCH", "/v1/tenants/bank", kit.Object{"endpoint_defaults": onlyV2a})
		put := publicKeys(earlier.Expect(200, "PUT", earlier.named, kit.Object{"url": earlier.receiver.URL, "signatures": []string(nil)}))
		kit.Must(t, earlier.next().VerifyV2a(earlier.id, put...))
		created := publicKeys(earlier.Endpoint("bank", nowhere, nil))
		kit.Equal(t, "a key of its own", len(created) == 1 && created[0] != put[0], true)
	})

	t.Run("rotation", func(t *testing.T) {
		s := newSigned(t, app, "rotated", onlyV2a)
		rotate := func(grace string) kit.Answer {
			return s.Do("POST", s.path+"/secret/rotate", kit.Object{"grace": grace, "secret": s.created.Text("secret")})
		}
		first, keys := publicKeys(s.created)[0], publicKeys(rotate("1h").JSON)
		kit.Equal(t, "the older keys", keys[1:], []string{first})
		kit.Equal(t, "as they are read", publicKeys(s.Get(s.path)), keys)
		kit.Equal(t, "the grace shows", s.Get(s.path).Object("health").Text("old_secret_until") != "", true)
		kit.Equal(t, "during the grace", s.keysThatVerify(keys...), []bool{true, true})
		for range 3 {
			kit.Equal(t, "within the limit", rotate("1h").Status, 200)
		}
		refused(t, rotate("1h"), 409, "too_many_secrets")

		last := publicKeys(rotate("0s").JSON)
		kit.Equal(t, "keys after no grace", len(last), 1)
		newest := publicKeys(rotate("100ms").JSON)[0]
		kit.Eventually(t, "the grace to end", func() bool { return len(publicKeys(s.Get(s.path))) == 1 && versions(s.next()) == "v2a" })
		kit.Equal(t, "after the grace", s.keysThatVerify(newest, last[0], first), []bool{true, false, false})

		s.Edit(s.id, kit.Object{"signatures": []string{"v1"}})
		rotate("1h")
		keys = publicKeys(s.Edit(s.id, onlyV2a))
		kit.Equal(t, "a rotation without v2a ends the key too", len(keys) == 1 && keys[0] != newest, true)
	})

	t.Run("nothing that is shown or stored is the private key", func(t *testing.T) {
		s := newSigned(t, app, "private", onlyV2a)
		s.next()
		text := fmt.Sprint(s.created, s.Get(s.path), s.Get(s.path+"/secret"), s.Get("/v1/audit"), s.Get("/v1/deliveries"), app.Log(), dump(t, app))
		candidates := regexp.MustCompile(`[A-Za-z0-9+/]{43,}=+`).FindAllString(text, -1)
		kit.Equal(t, "there is something to try", len(candidates) > 2, true)
		for _, candidate := range candidates {
			raw, _ := base64.StdEncoding.DecodeString(candidate)
			key, err := signing.ParsePrivateKey("whsk_" + base64.StdEncoding.EncodeToString(raw[:min(32, len(raw))]))
			kit.Equal(t, candidate+" is the key", err == nil && key.Public().String() == publicKeys(s.created)[0], false)
		}
	})

	t.Run("Svix's headers", func(t *testing.T) {
		s := newSigned(t, app, "svix", kit.Object{"headers": kit.Object{"svix-ID": "mine"}})
		plain := s.next().Header
		kit.Equal(t, "while off", []string{plain.Get("svix-id"), plain.Get("svix-signature")}, []string{"mine", ""})
		refused(t, s.Do("PATCH", s.path, kit.Object{"svix_headers": true}), 422, "invalid_value", "svix-ID", "svix_headers")

		s.Edit(s.id, kit.Object{"svix_headers": true, "headers": nil})
		header := s.next().Header
		for _, name := range strings.Fields("id timestamp signature") {
			kit.Equal(t, name, header.Values("svix-"+name), header.Values("webhook-"+name))
		}
		refused(t, s.Do("PATCH", s.path, kit.Object{"headers": kit.Object{"Svix-Signature": "x"}}), 422, "invalid_value", "Svix-Signature")
		refused(t, s.Do("PATCH", s.path, kit.Object{"legacy_signature": kit.Object{"header": "svix-signature", "secret": "x"}}), 422, "invalid_value", "legacy_signature.header")
	})

	t.Run("refusals", func(t *testing.T) {
		for want, given := range map[string][]string{"choose v1, v2a or both": {}, "must be one of v1, v2a": {"v1a"}} {
			refused(t, app.For(t).Do("POST", "/v1/endpoints", endpoint(kit.Object{"signatures": given})), 422, "invalid_value", "signatures", want)
		}
	})
}
