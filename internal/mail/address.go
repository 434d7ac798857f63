package mail

import (
	"errors"
	"net/mail"
	"regexp"
	"strings"

	"example.com/postrider/internal/values/problem"
)

const maxAddress = 254

// addressForm leaves out quoting and the signs % and !, by which a server may route mail on to another.
var addressForm = regexp.MustCompile(`^[\w'+=&#/-]+(\.[\w'+=&#/-]+)*@([A-Za-z0-9]([A-Za-z0-9-]*[A-Za-z0-9])?\.)+[A-Za-z][A-Za-z0-9-]+$`)

// checkAddress reads an address that a customer has typed.
func checkAddress(text string) (string, error) {
	text = strings.TrimSpace(text)
	if len(text) > maxAddress || !addressForm.MatchString(text) {
		return "", problem.Invalid("address", "must be one mail address in ASCII, such as ops@example.com, of up to %d characters", maxAddress)
	}
	return text, nil
}

// mailboxOf gives one name to the spellings that commonly reach one person, so that they share a limit.
func mailboxOf(address string) string {
	name, domain, _ := strings.Cut(strings.ToLower(address), "@")
	name, _, _ = strings.Cut(name, "+")
	return strings.ReplaceAll(name, ".", "") + "@" + domain
}

// ParseFrom reads the address that mail is from, which may have a name.
func ParseFrom(text string) (mail.Address, error) {
	from, err := mail.ParseAddress(text)
	if err != nil {
		return mail.Address{}, errors.New("must be one mail address, with or without a name")
	}
	return *from, nil
}

func domainOf(address string) string { return address[strings.LastIndexByte(address, '@')+1:] }
