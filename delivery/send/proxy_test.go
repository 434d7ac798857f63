package send_test

import (
	"crypto/x509"
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/postrider/delivery/send"
	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/cause"
)

// forwardProxy forwards and tunnels to loopback addresses, for the user "me" with the password "p@ss".
type forwardProxy struct {
	mu    sync.Mutex
	asked []string
}

func (p *forwardProxy) requests() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.asked)
}

func (p *forwardProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	p.asked = append(p.asked, r.Method+" "+r.RequestURI)
	p.mu.Unlock()
	switch {
	case r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("me:p@ss")):
		w.WriteHeader(http.StatusProxyAuthRequired)
	case !net.ParseIP(r.URL.Hostname()).IsLoopback():
		w.WriteHeader(http.StatusForbidden)
	case r.Method == http.MethodConnect:
		tunnel(w, r)
	default:
		(&httputil.ReverseProxy{ErrorLog: silent, Rewrite: func(*httputil.ProxyRequest) {}, Transport: &http.Transport{DisableKeepAlives: true}}).ServeHTTP(w, r)
	}
}

func tunnel(w http.ResponseWriter, r *http.Request) {
	target, err := new(net.Dialer).DialContext(r.Context(), "tcp", r.Host)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer target.Close()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(target, client)
		_ = target.(*net.TCPConn).CloseWrite()
	}()
	_, _ = io.Copy(client, target)
}

func through(t *testing.T, proxy, password string, trusted *httptest.Server) *send.Sender {
	address, err := url.Parse(proxy)
	kit.Must(t, err)
	address.User = url.UserPassword("me", password)
	config := send.Config{Proxy: address, Guard: guardFor("127.0.0.1/32"), RootCAs: x509.NewCertPool(), Resolver: kit.Resolver(kit.Hosts{
		"example.com": {"127.0.0.2", "127.0.0.1"}, "blocked.test": {"127.0.0.2"}, // httptest's certificate names example.com
	})}
	config.RootCAs.AddCert(trusted.Certificate())
	sender := send.New(config)
	t.Cleanup(sender.Close)
	return sender
}

func TestAProxyCarriesAllowedTargetsOnly(t *testing.T) {
	t.Parallel()
	for scheme, start := range map[string]func(http.Handler) *httptest.Server{"http": httptest.NewServer, "https": httptest.NewTLSServer} {
		t.Run(scheme, func(t *testing.T) {
			t.Parallel()
			proxy := &forwardProxy{}
			server := start(proxy)
			t.Cleanup(server.Close)
			plain, secure := kit.NewReceiver(t, kit.Statuses(200)), tlsServer(t, nil)
			sender := through(t, server.URL, "p@ss", secure)

			for _, target := range []string{plain.URL + "/hook", withHost(secure.URL, "example.com")} {
				result := sender.Send(t.Context(), to(target))
				kit.Equal(t, target+" "+result.Error, result.Status, 200)
			}
			for _, target := range []string{
				withHost(plain.URL, "127.0.0.2"), withHost(plain.URL, "blocked.test"), withHost(plain.URL, "example.com"),
				withHost(secure.URL, "127.0.0.2"), withHost(secure.URL, "blocked.test"),
			} {
				kit.Equal(t, target, sender.Send(t.Context(), to(target)).Failure, cause.BlockedAddress)
			}
			kit.Equal(t, "the proxy was asked", proxy.requests(), []string{"POST " + plain.URL + "/hook", "CONNECT " + secure.Listener.Addr().String()})
			kit.Equal(t, "credentials passed on", plain.Await(1)[0].Header.Get("Proxy-Authorization"), "")
		})
	}
}

func TestAFailingProxyIsAFailedConnection(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(&forwardProxy{})
	t.Cleanup(server.Close)
	plain, secure := kit.NewReceiver(t, kit.Statuses(200)), tlsServer(t, nil)
	for _, proxy := range []string{server.URL, "http://" + kit.RefusingAddress(t), "http://absent.test:3128"} {
		for _, target := range []string{plain.URL, secure.URL} {
			result := through(t, proxy, "wrong", secure).Send(t.Context(), to(target))
			kit.Equal(t, proxy+" to "+target, result.Failure, cause.ConnectionFailed)
			kit.Equal(t, "may have been received", result.Unanswered, false)
			// Subscribers read the error.
			if !strings.Contains(result.Error, "egress proxy") || strings.Contains(result.Error, "127.0.0.1") || strings.Contains(result.Error, "absent.test") {
				t.Errorf("%q must blame the proxy without saying where it is", result.Error)
			}
		}
	}
}
