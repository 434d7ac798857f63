package users

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"net/netip"
	"slices"
	"strings"
)

// Browser is where a sign-in comes from.
type Browser struct {
	Address netip.Addr
	Marks   Marks
}

// Marks is what past sign-ins left in a browser, one mark for each account.
// A mark signs nobody in. It gives the browser wrong guesses of its own, so
// that strangers cannot use them up.
//
// A mark is a random id, signed with the account's salted password hash. So the
// server stores nothing, and a new password ends the marks that the old one earned.
type Marks string

// maxMarks is how many accounts can share a browser.
const maxMarks = 8

func (m Marks) list() []string {
	marks := strings.SplitN(string(m), ".", maxMarks+1)
	return slices.DeleteFunc(marks[:min(len(marks), maxMarks)], func(mark string) bool { return mark == "" })
}

// find returns the id of the mark that the account left, if it left one.
func (m Marks) find(passwordHash string) (id string, found bool) {
	if passwordHash == "" { // there is no such account, and anyone could sign with an empty key
		return "", false
	}
	for _, mark := range m.list() {
		if id, _, _ = strings.Cut(mark, ":"); hmac.Equal([]byte(mark), []byte(signMark(id, passwordHash))) {
			return id, true
		}
	}
	return "", false
}

// with puts the account's mark first, so that the one used longest ago drops out.
func (m Marks) with(passwordHash string) Marks {
	id, found := m.find(passwordHash)
	if !found {
		id = rand.Text()
	}
	own := signMark(id, passwordHash)
	marks := slices.Insert(slices.DeleteFunc(m.list(), func(mark string) bool { return mark == own }), 0, own)
	return Marks(strings.Join(marks[:min(len(marks), maxMarks)], "."))
}

func signMark(id, passwordHash string) string {
	mac := hmac.New(sha256.New, []byte(passwordHash))
	mac.Write([]byte(id))
	return id + ":" + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}
