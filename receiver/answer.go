package receiver

import (
	"bytes"
	"cmp"
	"maps"
	"net/http"
)

// answer is a response that is held back, so that the sender hears of no
// success before it is recorded. It has no Flush and no Unwrap for that reason.
type answer struct {
	header http.Header
	status int // zero until the handler answers
	body   bytes.Buffer
}

func (a *answer) Header() http.Header { return a.header }

func (a *answer) WriteHeader(status int) {
	if a.status == 0 && status >= http.StatusOK {
		a.status = status
	}
}

func (a *answer) Write(data []byte) (int, error) {
	a.WriteHeader(http.StatusOK)
	return a.body.Write(data)
}

func (a *answer) code() int { return cmp.Or(a.status, http.StatusOK) }

func (a *answer) send(w http.ResponseWriter) {
	maps.Copy(w.Header(), a.header)
	w.WriteHeader(a.code())
	_, _ = a.body.WriteTo(w)
}

// sendOwn answers for the middleware. A 503 has no Retry-After, which would
// make Postrider hold every other event as well.
func sendOwn(w http.ResponseWriter, result Result) {
	var text string // a store's error or a panic is not for the sender to read
	switch result.Outcome {
	case Duplicate:
		w.Header().Set(HeaderDuplicate, "true")
		text = "already processed"
	case Rejected:
		text = result.Err.Error()
	case Busy:
		text = "still being processed; send it again later"
	default:
		text = "not processed; send it again later"
	}
	http.Error(w, text, result.Status)
}
