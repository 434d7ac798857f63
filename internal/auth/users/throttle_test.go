package users_test

import (
	"fmt"
	"testing"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/users"
	kit "example.com/postrider/internal/test/testkit"
)

// known returns a browser that has signed in to the account.
func (a accounts) known(name string) users.Browser {
	a.t.Helper()
	browser := at(address)
	session, err := a.SignIn(a.t.Context(), name, password, browser)
	kit.Must(a.t, err)
	browser.Marks = session.Marks
	return browser
}

func (a accounts) spendTheName() {
	a.exec(`INSERT INTO postrider.sign_in_tries VALUES ('name:desk', 15, now() + interval '1 hour') ON CONFLICT (who) DO UPDATE SET tries = 15`)
}

func TestAMarkIsForOneAccountAndOnePassword(t *testing.T) {
	t.Parallel()
	a := open(t)
	a.add("other")
	own, stolen, others := a.known("desk"), a.known("desk"), a.known("other")
	a.spendTheName()
	a.Store = users.NewStore(a.pool) // as on another node

	kit.Equal(t, "with another account's mark", a.tryFrom("desk", password, others), "too_many_tries")
	altered := users.Browser{Address: own.Address, Marks: "A" + own.Marks}
	kit.Equal(t, "with an altered mark", a.tryFrom("desk", password, altered), "too_many_tries")
	for range 5 {
		kit.Equal(t, "a guess with a stolen mark", a.tryFrom("desk", "a wrong guess", stolen), "wrong_password")
	}
	kit.Equal(t, "the sixth", a.tryFrom("desk", password, stolen), "too_many_tries")
	kit.Equal(t, "the owner's other browser", a.tryFrom("desk", password, own), "")

	kit.Must(t, a.SetPassword(t.Context(), access.Postrider(), "Desk", password))
	kit.Equal(t, "a new browser after a new password", a.try("desk", password, address), "")
	a.spendTheName()
	kit.Equal(t, "a mark that the old password earned", a.tryFrom("desk", password, own), "too_many_tries")
}

func TestOneAddressCannotUseUpANameAcrossTwoOfItsSpans(t *testing.T) {
	t.Parallel()
	a := open(t)
	for range 2 {
		for range 8 {
			a.try("desk", "a wrong guess", address)
		}
		a.exec(`UPDATE postrider.sign_in_tries SET ends_at = now() WHERE who <> 'name:desk'`)
	}
	kit.Equal(t, "the owner, from elsewhere", a.try("desk", password, "127.0.0.2"), "")
}

func TestAFloodIsTurnedAwayAndPassedByStaff(t *testing.T) {
	t.Parallel()
	for name, flood := range map[string]struct {
		addresses, admitted int
		newcomer            string
	}{
		"from one address":    {addresses: 1, admitted: 16, newcomer: ""},
		"from many addresses": {addresses: 50, admitted: 32, newcomer: "too_many_sign_ins"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const size = 50
			a := open(t)
			own := a.known("desk")
			resume := a.PauseStrangers()
			answers := make(chan string, size)
			for i := range size {
				go func() {
					answers <- a.try(fmt.Sprint("name", i), "a wrong guess", fmt.Sprint("127.0.1.", i%flood.addresses))
				}()
			}
			for range size - flood.admitted {
				kit.Equal(t, "an answer while the line stands still", <-answers, "too_many_sign_ins")
			}
			kit.Equal(t, "a known browser", a.tryFrom("desk", password, own), "")

			newcomer := make(chan string, 1)
			go func() { newcomer <- a.try("desk", password, "127.0.0.2") }()
			kit.Eventually(t, "the newcomer to join or be refused", func() bool { return len(newcomer) > 0 || a.StrangersWaiting() > flood.admitted })
			resume()
			kit.Equal(t, "a new browser elsewhere", <-newcomer, flood.newcomer)
			for range flood.admitted {
				kit.Equal(t, "an answer in its turn", <-answers, "wrong_password")
			}
			kit.Equal(t, "still waiting", a.StrangersWaiting(), 0)
		})
	}
}
