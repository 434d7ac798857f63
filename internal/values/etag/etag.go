// Package etag names the versions of what can be edited, and checks If-Match as RFC 9110 has it.
package etag

import (
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"example.com/postrider/internal/values/problem"
)

// Tag is a strong entity tag, with its quotes. The empty one stands for a thing that does not exist.
type Tag string

// Of returns the tag of the version that was saved at that time.
func Of(saved time.Time) Tag { return Tag(`"` + strconv.FormatInt(saved.UnixMicro(), 36) + `"`) }

// Condition says which versions a request may act on. The zero one allows all, and none at all too.
type Condition struct {
	given bool
	list  string
}

// IfMatch takes the lines of an If-Match header.
func IfMatch(lines []string) Condition {
	return Condition{given: len(lines) > 0, list: strings.TrimSpace(strings.Join(lines, ","))}
}

// Is allows only the one version.
func Is(tag Tag) Condition { return IfMatch([]string{string(tag)}) }

// A tag may hold a comma, so a list cannot be split at them.
const tagPattern = `(?:W/)?"[^"\x00-\x20\x7f]*"`

var (
	anyTag = regexp.MustCompile(tagPattern)
	list   = regexp.MustCompile(`^[ \t,]*(?:` + tagPattern + `[ \t]*(?:,[ \t,]*|$))+$`)
)

// Code is that of every refusal by Check.
const Code = "precondition_failed"

// Check returns a 412 unless the condition allows the current version.
func (c Condition) Check(current Tag) error {
	switch {
	case !c.given:
		return nil
	case current == "":
		return failed("names something that does not exist: leave the header out to create it")
	case c.list == "*":
		return nil
	case !list.MatchString(c.list):
		return failed("must be * or a list of tags, each in its quotes as the ETag header gave it")
	}
	fault := "is not the current version, so nothing was changed: read it again, and send the new ETag"
	for _, tag := range anyTag.FindAllString(c.list, -1) {
		switch Tag(tag) {
		case current:
			return nil
		case "W/" + current:
			fault = "has a weak tag, which never matches: a proxy that compresses may have put the W/ before it"
		}
	}
	return failed(fault)
}

func failed(fault string) error {
	p := problem.Invalid("If-Match", "%s", fault)
	p.Status, p.Code = http.StatusPreconditionFailed, Code
	return p
}
