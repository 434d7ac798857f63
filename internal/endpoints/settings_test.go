package endpoints

import (
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

var (
	customer = access.Actor{Reach: access.Customer("acme")}
	sender   = access.Actor{Reach: access.Only("acme")}
)

// edited returns a new endpoint before and after a change, which is given as JSON.
func edited(t *testing.T, body string) (before, after Target) {
	t.Helper()
	before = blank(ids.New[ids.Endpoint](), "acme", Defaults())
	if err := (Change{URL: input.Set("https://receiver.test/")}).apply(&before, before, Rules{}); err != nil {
		t.Fatal(err)
	}
	var change Change
	if err := input.Decode([]byte(body), &change); err != nil {
		t.Fatal(err)
	}
	after = before
	if err := change.apply(&after, before, Rules{}); err != nil {
		t.Fatal(err)
	}
	return before, after
}

func forbidden(err error) bool {
	refusal, ok := errors.AsType[*problem.Error](err)
	return ok && refusal.Status == http.StatusForbidden
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEveryFieldHasItsDefinition(t *testing.T) {
	var defined, fields []string
	for _, s := range settings {
		defined = append(defined, s.name)
	}
	notSettings := []string{"", "-", "customer_types,omitempty", "public_keys,omitempty", "grant_types", "id", "tenant", "state", "created_at", "updated_at", "health"}
	for _, object := range []reflect.Type{reflect.TypeFor[Endpoint](), reflect.TypeFor[Change]()} {
		for field := range object.Fields() {
			if name := field.Tag.Get("json"); !slices.Contains(notSettings, name) && !slices.Contains(fields, name) {
				fields = append(fields, name)
			}
		}
	}
	slices.Sort(defined)
	slices.Sort(fields)
	if !slices.Equal(defined, fields) {
		t.Errorf("the settings are\n%v, and the fields of Endpoint and Change are\n%v", defined, fields)
	}
}

// Each case defines a setting anew, and says nothing about customers.
func TestANewSettingIsClosedToCustomers(t *testing.T) {
	for name, c := range map[string]struct {
		change string
		isZero func(Endpoint) bool
	}{
		"description": {`{"description":"private"}`, func(e Endpoint) bool { return e.Description == "" }},
		"headers":     {`{"headers":{"private":"1"}}`, func(e Endpoint) bool { return e.Headers == nil }},
	} {
		t.Run(name, func(t *testing.T) {
			at := slices.IndexFunc(settings, func(s setting) bool { return s.name == name })
			released := settings[at]
			t.Cleanup(func() { settings[at] = released })
			settings[at] = setting{name: name, value: released.value}

			before, after := edited(t, c.change)
			if err := checkCustomerEdit(customer, before, after); !forbidden(err) {
				t.Errorf("a customer's change got %v", err)
			}
			shown := after.shownTo(customer.Reach)
			if !c.isZero(shown) {
				t.Errorf("a customer's page would get %+v", shown)
			}
			for _, text := range []string{asJSON(t, shown), asJSON(t, Saved{Endpoint: shown})} {
				if strings.Contains(text, `"`+name+`"`) || !strings.Contains(text, "receiver.test") {
					t.Errorf("a customer reads %s", text)
				}
			}

			if err := checkCustomerEdit(sender, before, after); err != nil {
				t.Errorf("the sender's change got %v", err)
			}
			if text := asJSON(t, after.shownTo(sender.Reach)); !strings.Contains(text, "private") {
				t.Errorf("the sender reads %s", text)
			}
		})
	}
}

func TestWhatIsOpenToCustomers(t *testing.T) {
	for change, theirs := range map[string]bool{
		`{"url":"https://moved.test/"}`: true,
		`{"description":"a"}`:           true,
		`{"headers":{"A":"1"}}`:         true,
		`{"event_types":["a"]}`:         true,
		`{"timeout":"15s"}`:             true, // as it was
		`{"name":"a"}`:                  false,
		`{"filter":"true"}`:             false,
		`{"timeout":"1s"}`:              false,
		`{"max_concurrency":1}`:         false,
		`{"rate_limit":1}`:              false,
		`{"ordered":true}`:              false,
		`{"retry":{"factor":3}}`:        false,
		`{"retry_statuses":[404]}`:      false,
		`{"state":"paused"}`:            false,

		`{"legacy_signature":{"header":"A","secret":"a"}}`: false,
	} {
		before, after := edited(t, change)
		if err := checkCustomerEdit(customer, before, after); theirs && err != nil || !theirs && !forbidden(err) {
			t.Errorf("%s got %v", change, err)
		}
		if asJSON(t, before.shownTo(customer.Reach)) == asJSON(t, after.shownTo(customer.Reach)) && !reflect.DeepEqual(before, after) {
			t.Errorf("a customer does not see %s", change)
		}
	}
}
