package api

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"time"

	"example.com/postrider/internal/values/problem"
)

const (
	// UploadTimeout is how long the server waits for the whole of a request.
	UploadTimeout = time.Minute
	// requestTimeout turns a database that has gone silent into a 503.
	requestTimeout = 30 * time.Second
)

var errSlowUpload = problem.New(http.StatusRequestTimeout, "unreadable_body",
	"the upload did not finish within a minute: send less at once, or use a faster connection")

// withTimeLimit ends the request's context once requestTimeout has passed since
// its body arrived, so that a slow upload does not use up the database's time.
func withTimeLimit(request *http.Request) (limited *http.Request, done func()) {
	ctx, cancel := context.WithCancelCause(request.Context())
	limit := time.AfterFunc(requestTimeout, func() { cancel(context.DeadlineExceeded) })
	limited = request.WithContext(ctx)
	limited.Body = upload{request.Body, limit}
	return limited, func() {
		limit.Stop()
		cancel(nil)
	}
}

// extendTimeLimit is for a request that has been read, and may wait so long on purpose.
func extendTimeLimit(request *http.Request, by time.Duration) {
	if body, ok := request.Body.(upload); ok && body.limit.Stop() {
		body.limit.Reset(requestTimeout + by)
	}
}

// upload is a body that holds the time limit off while it is being read.
type upload struct {
	io.ReadCloser
	limit *time.Timer
}

func (u upload) Read(into []byte) (int, error) {
	if u.limit.Stop() {
		defer u.limit.Reset(requestTimeout)
	}
	n, err := u.ReadCloser.Read(into)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return n, errSlowUpload
	}
	return n, err
}
