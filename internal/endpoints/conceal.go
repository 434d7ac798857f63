package endpoints

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
)

// Quotable is the secrets that a request carries, and its stored answer must not.
// Receivers quote requests: a 404 names the path, and a debugging tool echoes the headers.
type Quotable []string

// everydayHeaders have values that answers hold for reasons of their own.
var everydayHeaders = []string{"accept", "accept-charset", "accept-encoding", "accept-language", "cache-control", "user-agent"}

// QuotableOf lists the secrets of a URL and of custom headers.
func QuotableOf(address string, headers map[string]string) (secrets Quotable) {
	add := func(texts ...string) {
		for _, text := range texts {
			if len(text) >= shortestToken && !isMask(text) {
				secrets = append(secrets, text, url.QueryEscape(text))
			}
		}
	}
	u := splitURL(address)
	for _, token := range u.tokens() {
		if isToken(token.text) {
			add(token.text, unescaped(token.text))
		} else { // a word such as "production" is a secret only beside its name
			add(token.name + "=" + token.text)
		}
	}
	if user, password, _ := strings.Cut(u.credentials, ":"); u.credentials != "" {
		add(password, unescaped(password), base64.StdEncoding.EncodeToString([]byte(unescaped(user)+":"+unescaped(password))))
		if password == "" || isToken(user) {
			add(user, unescaped(user))
		}
	}
	for name, value := range headers {
		if !slices.Contains(everydayHeaders, strings.ToLower(name)) {
			add(value, value[strings.LastIndexByte(value, ' ')+1:]) // with and without a scheme such as Bearer
		}
	}
	// The longest go first, so that a secret which holds another is hidden whole.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	return slices.Compact(secrets)
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// Conceal masks the secrets in what a receiver answered, and in the error that tells of it.
func (q Quotable) Conceal(failure *string, headers map[string]string, body *[]byte) {
	if len(q) == 0 {
		return
	}
	*failure = q.concealIn(*failure)
	for name, value := range headers {
		if name != "Content-Type" { // the body is decoded by it
			headers[name] = q.concealIn(value)
		}
	}
	if len(*body) > 0 {
		*body = []byte(q.concealIn(string(*body)))
	}
}

func (q Quotable) concealIn(text string) string {
	for _, secret := range q {
		text = strings.ReplaceAll(text, secret, mask)
	}
	read := readEscapes(text)
	for _, secret := range q {
		if concealed := read.replace(secret, mask); concealed != read.source {
			read = readEscapes(concealed)
		}
	}
	return read.source
}
