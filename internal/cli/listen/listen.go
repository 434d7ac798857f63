// Package listen is a local receiver for trying webhooks out. It is sent them or pulls them,
// prints each with its verdict, and can fail on purpose or forward to an application.
package listen

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"time"

	"example.com/postrider/receiver"
	"example.com/postrider/receiver/memstore"
)

const (
	maxBody      = 16 << 20 // the most that a node can be set to send
	stopPatience = 5 * time.Second
)

// Config describes a listener.
type Config struct {
	Secrets    []string
	PublicKeys []string
	EndpointID string
	Forward    *url.URL // nil to answer 200
	Fail       int      // how many times each webhook fails before it may succeed
	FailStatus int
	Out        io.Writer
}

// Handler receives webhooks at any path.
func Handler(config Config) (http.Handler, error) {
	handler, err := newHandler(config, 0)
	if err != nil {
		return nil, err
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handler.ServeHTTP(w, withNotes(r)) }), nil
}

// newHandler takes requests that have notes. The timeout is the app's, and zero means the middleware's default.
func newHandler(config Config, timeout time.Duration) (http.Handler, error) {
	out := &printer{out: config.Out}
	webhooks, err := receiver.New(receiver.Config{
		Secrets: config.Secrets, PublicKeys: config.PublicKeys, EndpointID: config.EndpointID,
		Store: memstore.New(), MaxBody: maxBody, Timeout: timeout,
		OnResult: out.print, Log: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		return nil, err
	}
	var app http.Handler = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusOK) })
	if config.Forward != nil {
		app = forward(config.Forward)
	}
	return webhooks.Wrap(failFirst(config.Fail, config.FailStatus, app)), nil
}

// Serve serves until ctx ends, and then gives open requests a moment to finish.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadTimeout: time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("serve HTTP: %w", err)
	case <-ctx.Done():
	}
	stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopPatience)
	defer cancel()
	if err := server.Shutdown(stopping); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
