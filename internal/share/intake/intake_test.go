package intake_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"example.com/postrider/internal/share/intake"
	"example.com/postrider/internal/values/bytesize"
)

// server takes its tenant from the path, and keeps a request to /TENANT/hold open until the test ends.
type server struct {
	*httptest.Server
	t    *testing.T
	held chan struct{}
}

func newServer(t *testing.T, limit bytesize.Size, connections int) *server {
	s := &server{t: t, held: make(chan struct{}, 100)}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tenant, hold := strings.CutSuffix(r.URL.Path[1:], "/hold")
		ctx, err := intake.Admit(r.Context(), tenant)
		if err == nil {
			_, err = io.Copy(io.Discard, intake.Reader(ctx, r.Body, 0))
		}
		if err == nil && r.URL.RawQuery == "wait" {
			err = intake.Wait(ctx)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusTooManyRequests)
		} else if hold {
			s.held <- struct{}{}
			<-t.Context().Done()
		}
	}))
	intake.New(limit, connections).Guard(s.Config)
	s.Start()
	t.Cleanup(s.Close)
	return s
}

func (s *server) dial() net.Conn {
	conn, err := net.Dial("tcp", s.Listener.Addr().String())
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	return conn
}

func send(conn net.Conn, path string, size bytesize.Size) {
	_, _ = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: node\r\nContent-Length: %d\r\n\r\n%s", path, size, strings.Repeat("a", int(size)))
}

func (s *server) expect(status int, conn net.Conn, path string, size bytesize.Size) {
	s.t.Helper()
	send(conn, path, size)
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		s.t.Fatalf("%s got no answer: %v", path, err)
	}
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); response.StatusCode != status {
		s.t.Errorf("%s was answered %d, want %d: %s", path, response.StatusCode, status, body)
	}
}

func TestATenantThatFillsTheIntakeLeavesRoomForOthers(t *testing.T) {
	s := newServer(t, 256*bytesize.KiB, 1000)
	for range 4 {
		send(s.dial(), "/greedy/hold", 64*bytesize.KiB)
		<-s.held
	}
	s.expect(http.StatusTooManyRequests, s.dial(), "/greedy", 1)
	for range 10 { // each gives back what it took
		s.expect(http.StatusOK, s.dial(), "/modest", 48*bytesize.KiB)
	}
}

func TestOneTenantsRequestsFillOnlyHalfOfTheConnections(t *testing.T) {
	s := newServer(t, bytesize.MiB, 8)
	for range 4 {
		send(s.dial(), "/greedy/hold", 0)
		<-s.held
	}
	s.expect(http.StatusTooManyRequests, s.dial(), "/greedy", 0)
	s.expect(http.StatusOK, s.dial(), "/modest", 0)
}

func TestSilentConnectionsMakeWayForEachOther(t *testing.T) {
	s := newServer(t, bytesize.MiB, 8)
	known := s.dial()
	s.expect(http.StatusOK, known, "/modest", 0)
	oldest := s.dial()
	for range 30 {
		s.dial()
	}
	s.expect(http.StatusOK, s.dial(), "/newcomer", 0)
	s.expect(http.StatusOK, known, "/modest", 0)
	if _, err := oldest.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("reading the oldest silent connection gave %v, want it closed", err)
	}
}

func TestAnAnswerIsRefusedOnlyWhereNothingCanHaveChanged(t *testing.T) {
	config := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for range 2 { // another tenant holds everything
			ctx, end := intake.Part(r.Context(), "greedy")
			defer end()
			_ = intake.Add(ctx, 512<<10)
		}
		ctx, _ := intake.Admit(r.Context(), "modest")
		if intake.AddAnswer(ctx, 400<<10) != nil {
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})}
	server := httptest.NewUnstartedServer(nil)
	server.Config = config
	intake.New(bytesize.MiB, 1000).Guard(config)
	server.Start()
	defer server.Close()
	for method, want := range map[string]int{http.MethodGet: http.StatusTooManyRequests, http.MethodPost: http.StatusOK} {
		request, _ := http.NewRequestWithContext(t.Context(), method, server.URL, nil)
		response, err := server.Client().Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if _ = response.Body.Close(); response.StatusCode != want {
			t.Errorf("%s was answered %d, want %d", method, response.StatusCode, want)
		}
	}
}

func TestWaitingRequestsHaveTheirOwnShare(t *testing.T) {
	s := newServer(t, bytesize.MiB, 16)
	for range 4 {
		send(s.dial(), "/acme/hold?wait", 0)
		<-s.held
	}
	conn := s.dial()
	s.expect(http.StatusTooManyRequests, conn, "/acme?wait", 0)
	s.expect(http.StatusOK, conn, "/globex?wait", 0)
	s.expect(http.StatusOK, conn, "/globex?wait", 0)

	// This fits only if the four that wait weigh nothing.
	send(s.dial(), "/acme/hold", 400*bytesize.KiB)
	<-s.held
	s.expect(http.StatusOK, conn, "/acme", 400*bytesize.KiB)
}
