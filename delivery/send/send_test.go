package send_test

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/postrider/delivery/send"
	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/cause"
)

// newSender can reach 127.0.0.1 and nothing else that the tests name. It trusts the servers given.
func newSender(t *testing.T, trusted ...*httptest.Server) *send.Sender {
	config := send.Config{Guard: guardFor("127.0.0.1/32"), RootCAs: x509.NewCertPool(), Resolver: kit.Resolver(kit.Hosts{
		"other.test": {"127.0.0.1"}, "partly-allowed.test": {"127.0.0.2", "127.0.0.1"},
	})}
	for _, server := range trusted {
		config.RootCAs.AddCert(server.Certificate())
	}
	sender := send.New(config)
	t.Cleanup(sender.Close)
	return sender
}

func to(url string) send.Request {
	return send.Request{URL: url, Header: http.Header{"X-Idempotency-Key": {"k"}}, Body: []byte(`{}`), Timeout: time.Minute}
}

func withHost(url, host string) string { return strings.Replace(url, "127.0.0.1", host, 1) }

func tlsServer(t *testing.T, config *tls.Config) *httptest.Server {
	receiver := kit.NewUnstartedReceiver(t, kit.Statuses(200))
	receiver.TLS, receiver.Config.ErrorLog = config, silent
	receiver.StartTLS()
	return receiver.Server
}

func expiredCertificate(t *testing.T) *tls.Config {
	public, private, err := ed25519.GenerateKey(nil)
	kit.Must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(-time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	kit.Must(t, err)
	return &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}}
}

func TestEveryFailureHasItsCause(t *testing.T) {
	t.Parallel()
	plain, down := kit.NewReceiver(t, kit.Statuses(200)).URL, "http://"+kit.RefusingAddress(t)
	breaking := kit.NewReceiver(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }).URL
	secure, expired := tlsServer(t, nil), tlsServer(t, expiredCertificate(t))
	sender := newSender(t, secure, expired)
	for name, row := range map[string]struct {
		url        string
		want       cause.Cause
		unanswered bool
	}{
		"trusted":                      {url: secure.URL},
		"one allowed address":          {url: withHost(plain, "partly-allowed.test")},
		"one allowed address, down":    {url: withHost(down, "partly-allowed.test"), want: cause.ConnectionRefused},
		"refused":                      {url: down, want: cause.ConnectionRefused},
		"no such host":                 {url: "http://nowhere.test", want: cause.NoSuchHost},
		"broken after sending":         {url: breaking, want: cause.ConnectionBroken, unanswered: true},
		"expired":                      {url: expired.URL, want: cause.CertificateExpired},
		"another host's certificate":   {url: withHost(secure.URL, "other.test"), want: cause.CertificateWrongHost},
		"a receiver that has no https": {url: strings.Replace(plain, "http", "https", 1), want: cause.TLS},
	} {
		result := sender.Send(t.Context(), to(strings.Replace(row.url, "://", "://user:hunter2@", 1)))
		kit.Equal(t, name+": cause", result.Failure, row.want)
		kit.Equal(t, name+": answered", result.Status == 200, row.want == "")
		kit.Equal(t, name+": unanswered", result.Unanswered, row.unanswered)
		if !strings.HasPrefix(result.Error, row.want.Phrase()) || strings.Contains(result.Error, "hunter2") {
			t.Errorf("%s: error = %q", name, result.Error)
		}
	}
}

func TestAFailedLookupDoesNotNameOurDNSServer(t *testing.T) {
	t.Parallel()
	sender := send.New(send.Config{Resolver: &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return nil, &net.OpError{Op: "read", Net: "udp", Addr: &net.UDPAddr{IP: net.IPv4(127, 0, 0, 53), Port: 53}, Err: syscall.ECONNREFUSED}
	}}})
	result := sender.Send(t.Context(), to("http://receiver.test"))
	kit.Equal(t, "cause", result.Failure, cause.NoSuchHost)
	if !strings.Contains(result.Error, "receiver.test") || strings.Contains(result.Error, ":53") {
		t.Errorf("error = %q", result.Error)
	}
}

func TestOurCancellingIsNotTheirTimeout(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	receiver := kit.NewReceiver(t, func(w http.ResponseWriter, request *http.Request) {
		cancel()
		kit.Hang(w, request)
	})
	result := newSender(t).Send(ctx, to(receiver.URL))
	kit.Equal(t, "cause", result.Failure, cause.Interrupted)
	kit.Equal(t, "unanswered", result.Unanswered, true)
}

func TestWhatIsKeptOfAnAnswer(t *testing.T) {
	t.Parallel()
	receiver := kit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Set-Cookie", "session=private")
		w.Header().Set("Odd", "a\xffb")
		for i := range 20 {
			w.Header().Set(fmt.Sprint("X-", i), strings.Repeat("x", 2000))
		}
		fmt.Fprint(w, strings.Repeat("\x00\xff", 5000))
	})
	result := newSender(t).Send(t.Context(), to(receiver.URL))
	kit.Equal(t, "body", string(result.Body), strings.Repeat("\x00\xff", 2048))
	kit.Equal(t, "cookie", result.Header["Set-Cookie"], "****")
	kit.Equal(t, "bytes that are no text", result.Header["Odd"], "a\uFFFDb")
	if size := len(fmt.Sprint(result.Header)); size > 9<<10 {
		t.Errorf("%d bytes of headers were kept", size)
	}
}

func TestAnAuthorizationHeaderWinsOverTheURLsCredentials(t *testing.T) {
	t.Parallel()
	receiver := kit.NewReceiver(t, kit.Statuses(200))
	request := to(withHost(receiver.URL, "user:password@127.0.0.1"))
	request.Header.Set("Authorization", "Bearer token")
	newSender(t).Send(t.Context(), request)
	kit.Equal(t, "header", receiver.Await(1)[0].Header.Values("Authorization"), []string{"Bearer token"})
}
