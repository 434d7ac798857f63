// Package demo gives `postrider dev` something to deliver to, and with --demo
// something to look at. It uses the public HTTP API only, as any producer does.
package demo

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const portFile = "receivers.port"

// Receivers is one loopback server with a path for each way a subscriber behaves, and one for mutual TLS.
type Receivers struct {
	server   *http.Server
	listener net.Listener
	bank     *bank
	api      atomic.Pointer[client] // nil until the demo runs
}

// StartReceivers listens on the port that dir remembers from the last run, so
// that kept endpoints go on working, or on a new one when that is taken.
func StartReceivers(dir string) (*Receivers, error) {
	listener, err := listen(filepath.Join(dir, portFile))
	if err != nil {
		return nil, fmt.Errorf("start the local receivers: %w", err)
	}
	bank, err := startBank()
	if err != nil {
		return nil, errors.Join(fmt.Errorf("start the receiver for mutual TLS: %w", err), listener.Close())
	}
	pages := behaviours()
	r := &Receivers{
		server:   &http.Server{Handler: pages, ReadHeaderTimeout: 10 * time.Second},
		listener: listener,
		bank:     bank,
	}
	pages.HandleFunc("GET /{$}", r.showShop)
	go func() { _ = r.server.Serve(listener) }() // ends with Close
	return r, nil
}

func listen(portPath string) (net.Listener, error) {
	kept, _ := os.ReadFile(portPath) // missing or damaged, it just means a new port
	if port, _ := strconv.Atoi(strings.TrimSpace(string(kept))); port > 0 {
		if listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)); err == nil {
			return listener, nil
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(portPath, fmt.Appendln(nil, listener.Addr().(*net.TCPAddr).Port), 0o600); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// HealthyURL is the receiver that accepts everything.
func (r *Receivers) HealthyURL() string { return r.url(healthyPath) }

func (r *Receivers) url(path string) string { return "http://" + r.listener.Addr().String() + path }

// Close stops the receivers and frees their port.
func (r *Receivers) Close() error {
	err := errors.Join(r.server.Close(), r.bank.server.Close())
	r.listener.Close() // in case Serve has not taken it over yet
	return err
}
