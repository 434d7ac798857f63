package svix

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"example.com/postrider/client"
)

// errorBody is a refusal in either API. Its detail is a sentence, or a list of faults.
type errorBody struct {
	Code   string          `json:"code"`
	Field  string          `json:"field"`
	Detail json.RawMessage `json:"detail"`
}

func (b errorBody) fault() (field, detail string) {
	var faults []struct {
		Loc []string `json:"loc"`
		Msg string   `json:"msg"`
	}
	if json.Unmarshal(b.Detail, &faults) == nil && len(faults) > 0 {
		return strings.TrimPrefix(strings.Join(faults[0].Loc, "."), "body."), faults[0].Msg
	}
	_ = json.Unmarshal(b.Detail, &detail) // Any other shape says nothing.
	return b.Field, detail
}

func (s *Server) refusalOf(response *http.Response, answer []byte) *client.Error {
	var body errorBody
	_ = json.Unmarshal(answer, &body) // A proxy's page has no detail.
	field, detail := body.fault()
	if location := response.Header.Get("Location"); location != "" {
		detail = fmt.Sprintf("the answer points to %q, and redirects are not followed: check the URL", location)
	} else if detail == "" {
		detail = "the server, or a proxy before it, answered " + http.StatusText(response.StatusCode)
	}
	hidden := strings.NewReplacer(s.token, "****") // Some servers quote the token that they refuse.
	return &client.Error{
		Status: response.StatusCode, Code: hidden.Replace(body.Code), Field: field, Detail: hidden.Replace(detail),
		RetryAfter: waitAskedFor(response.Header),
	}
}

// waitAskedFor reads Retry-After, as seconds or as a date.
func waitAskedFor(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	if date, err := http.ParseTime(text); err == nil {
		return max(0, time.Until(date))
	}
	seconds, _ := strconv.ParseUint(text, 10, 32) // It is 0 for other text, and the largest value for too large a one.
	return time.Duration(seconds) * time.Second
}

func strangeAnswer(path string) error {
	path, _, _ = strings.Cut(path, "?")
	return fmt.Errorf("the answer to %s is not what its API describes: check the URL", path)
}

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*client.Error](err); ok {
		return refusal.Status
	}
	return 0
}

// refusalOfOne returns the error if it is about the one thing that was sent, so that the import can go on.
func refusalOfOne(err error) *client.Error {
	if refusal, ok := errors.AsType[*client.Error](err); ok && (refusal.Is(client.ErrInvalid) || refusal.Is(client.ErrConflict)) {
		return refusal
	}
	return nil
}

func isNotFound(err error) bool { return errors.Is(err, client.ErrNotFound) }

// topOf returns "metadata" for the field "metadata.plan".
func topOf(field string) string {
	top, _, _ := strings.Cut(field, ".")
	return top
}

// causeOf leaves out the advice to do without a secret or a header, as the subscriber relies on those.
func causeOf(refusal *client.Error) string {
	if end := strings.LastIndex(refusal.Detail, ": "); end > 0 && (refusal.Field == "secret" || topOf(refusal.Field) == "headers") {
		return refusal.Detail[:end]
	}
	return refusal.Detail
}
