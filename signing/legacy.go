package signing

import (
	"crypto/hmac"
	"crypto/sha1" // as HMAC it is sound, and older subscribers check it
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Legacy is the HMAC signature of an older sender, for subscribers who still
// check that one. In the templates {id} and {timestamp} are those of the
// Standard Webhooks headers.
//
//	GitHub: content "{body}", value "sha256={signature}"
//	Stripe: content "{timestamp}.{body}", value "t={timestamp},v1={signature}"
type Legacy struct {
	Header    string `json:"header"`
	Secret    string `json:"secret"`    // raw text, used as the key as it is
	Content   string `json:"content"`   // what is signed: {body}, and perhaps {id} and {timestamp}
	Value     string `json:"value"`     // the header's value: {signature}, and perhaps {id} and {timestamp}
	Encoding  string `json:"encoding"`  // hex or base64
	Algorithm string `json:"algorithm"` // sha256, sha512 or sha1
}

var (
	// Doubled braces, and Go's leading dot, mean the same.
	placeholder = regexp.MustCompile(`\{\{\s*\.?(\w+)\s*\}\}|\{(\w+)\}`)
	algorithms  = map[string]func() hash.Hash{"sha256": sha256.New, "sha512": sha512.New, "sha1": sha1.New}
	encodings   = map[string]func([]byte) string{"hex": hex.EncodeToString, "base64": base64.StdEncoding.EncodeToString}
)

// Check returns the first field that Sign could not work with, and what is wrong with it.
func (l Legacy) Check() (field string, err error) {
	if err := checkTemplate(l.Content, "body"); err != nil {
		return "content", err
	}
	if err := checkTemplate(l.Value, "signature"); err != nil {
		return "value", err
	}
	if encodings[l.Encoding] == nil {
		return "encoding", fmt.Errorf("is %q, and must be hex or base64", l.Encoding)
	}
	if algorithms[l.Algorithm] == nil {
		return "algorithm", fmt.Errorf("is %q, and must be sha256, sha512 or sha1", l.Algorithm)
	}
	return "", nil
}

func checkTemplate(template, needed string) error {
	var names []string
	expand(template, func(string) {}, func(name string) { names = append(names, name) })
	for _, name := range names {
		if name != needed && name != "id" && name != "timestamp" {
			return fmt.Errorf("holds {%s}: it may hold {%s}, {id} and {timestamp}", name, needed)
		}
	}
	if first := slices.Index(names, needed); first < 0 || slices.Contains(names[first+1:], needed) {
		return fmt.Errorf("must hold {%s} once", needed)
	}
	return nil
}

// Sign returns the header's value. The scheme must have passed Check.
func (l Legacy) Sign(id string, at time.Time, body []byte) string {
	values := map[string][]byte{"id": []byte(id), "timestamp": []byte(Timestamp(at)), "body": body}
	mac := hmac.New(algorithms[l.Algorithm], []byte(l.Secret))
	expand(l.Content, func(text string) { mac.Write([]byte(text)) }, func(name string) { mac.Write(values[name]) })

	values["signature"] = []byte(encodings[l.Encoding](mac.Sum(nil)))
	var value strings.Builder
	expand(l.Value, func(text string) { value.WriteString(text) }, func(name string) { value.Write(values[name]) })
	return value.String()
}

// expand walks the template alone, so that braces in a payload stay text.
func expand(template string, text, fill func(string)) {
	done := 0
	for _, at := range placeholder.FindAllStringIndex(template, -1) {
		text(template[done:at[0]])
		fill(strings.ToLower(strings.Trim(template[at[0]:at[1]], "{}. \t")))
		done = at[1]
	}
	text(template[done:])
}
