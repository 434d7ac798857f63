package api

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labstack/echo/v4"
)

func TestTheTimeLimitBeginsOnceTheBodyHasArrived(t *testing.T) {
	for name, c := range map[string]struct {
		upload, work time.Duration
		uploadError  error
		status       int
		says         string
	}{
		"a slow upload":          {55 * time.Second, 20 * time.Second, nil, http.StatusOK, ""},
		"an upload that was cut": {UploadTimeout, 0, os.ErrDeadlineExceeded, http.StatusRequestTimeout, "the upload did not finish"},
		"slow work":              {0, time.Hour, nil, http.StatusServiceUnavailable, "Postrider's time limit"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				router := NewRouter("", func(context.Context) error { return nil }, slog.New(slog.DiscardHandler))
				router.POST("/work", func(request echo.Context) error {
					if _, err := ReadBody(request, 0); err != nil {
						return err
					}
					select {
					case <-time.After(c.work):
						return request.NoContent(http.StatusOK)
					case <-request.Request().Context().Done():
						return request.Request().Context().Err()
					}
				})
				body, sender := io.Pipe()
				time.AfterFunc(c.upload, func() { sender.CloseWithError(c.uploadError) })
				answer := httptest.NewRecorder()
				router.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "/work", body))
				if answer.Code != c.status || !strings.Contains(answer.Body.String(), c.says) {
					t.Errorf("got %d %s, want %d with %q", answer.Code, answer.Body, c.status, c.says)
				}
			})
		})
	}
}
