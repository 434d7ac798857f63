package mail_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"io"
	"log"
	"mime"
	"mime/multipart"
	"net"
	"net/http/httptest"
	netmail "net/mail"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"example.com/postrider/internal/mail"
	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type object = testkit.Object

// received is a mail as its reader gets it.
type received struct {
	To, Subject string
	Header      netmail.Header
	Parts       map[string]string // decoded, by media type
	Secure      bool
	User        string
}

func (r received) text() string { return r.Parts["text/plain"] }

// smtpServer is a real one on loopback.
type smtpServer struct {
	address string
	roots   *x509.CertPool

	mu      sync.Mutex
	mails   []received
	signIns int
	answers map[string]func() error // to RCPT TO, by address
	tries   map[string]int
}

const password = "p@ss/word-marker"

// startSMTP takes "smtps", "starttls" or "plain". Even the last would accept a password.
func startSMTP(t *testing.T, security string) *smtpServer {
	donor := httptest.NewTLSServer(nil) // Its certificate is for 127.0.0.1.
	donor.Close()
	s := &smtpServer{roots: x509.NewCertPool(), answers: map[string]func() error{}, tries: map[string]int{}}
	s.roots.AddCert(donor.Certificate())
	secure := &tls.Config{Certificates: donor.TLS.Certificates}

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	s.address = listener.Addr().String()
	server := smtp.NewServer(smtp.BackendFunc(func(c *smtp.Conn) (smtp.Session, error) { return &session{server: s, conn: c}, nil }))
	server.AllowInsecureAuth, server.ErrorLog = true, log.New(io.Discard, "", 0)
	switch security {
	case "smtps":
		listener = tls.NewListener(listener, secure)
	case "starttls":
		server.TLSConfig = secure
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return s
}

func (s *smtpServer) url(scheme string) string {
	return scheme + "://sender:p%40ss%2Fword-marker@" + s.address
}

func sendingTo(t *testing.T, url string, roots *x509.CertPool) testkit.Option {
	server, err := mail.ParseServer(url, roots)
	testkit.Must(t, err)
	return func(c *node.Config) {
		c.Mail = mail.Config{Server: server, From: netmail.Address{Address: "webhooks@sender.example"}}
	}
}

// answer sets how the server answers for an address. With nil it takes its mail.
func (s *smtpServer) answer(address string, answer func() error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answers[address] = answer
}

func refusal(code int) func() error {
	return func() error { return &smtp.SMTPError{Code: code, Message: "not for someone@quoted.example"} }
}

func (s *smtpServer) triesFor(address string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tries[address]
}

func (s *smtpServer) to(address string) []received {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.mails), func(r received) bool { return r.To != address })
}

// await returns the nth mail to an address, counted from 1.
func (s *smtpServer) await(t *testing.T, address string, n int) received {
	t.Helper()
	testkit.Eventually(t, "mail to "+address, func() bool { return len(s.to(address)) >= n })
	return s.to(address)[n-1]
}

type session struct {
	server   *smtpServer
	conn     *smtp.Conn
	user, to string
}

func (*session) AuthMechanisms() []string             { return []string{sasl.Plain} }
func (*session) Mail(string, *smtp.MailOptions) error { return nil }
func (*session) Reset()                               {}
func (*session) Logout() error                        { return nil }

func (s *session) Auth(string) (sasl.Server, error) {
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.server.signIns++
	return sasl.NewPlainServer(func(_, user, given string) error {
		if given != password {
			return errors.New("wrong password " + given)
		}
		s.user = user
		return nil
	}), nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.server.mu.Lock()
	s.server.tries[to]++
	answer := s.server.answers[to]
	s.server.mu.Unlock()
	if s.to += to; answer != nil {
		return answer()
	}
	return nil
}

func (s *session) Data(data io.Reader) error {
	message, err := netmail.ReadMessage(data)
	if err != nil {
		return err
	}
	r := received{To: s.to, Header: message.Header, User: s.user, Parts: map[string]string{}}
	_, r.Secure = s.conn.TLSConnectionState()
	if r.Subject, err = new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject")); err != nil {
		return err
	}
	if err := r.readParts(message.Header.Get("Content-Type"), message.Body); err != nil {
		return err
	}
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.server.mails = append(s.server.mails, r)
	return nil
}

func (r received) readParts(contentType string, body io.Reader) error {
	mediaType, params, err := mime.ParseMediaType(contentType)
	if err != nil {
		return err
	}
	if !strings.HasPrefix(mediaType, "multipart/") {
		if strings.HasPrefix(mediaType, "image/") {
			body = base64.NewDecoder(base64.StdEncoding, body)
		}
		content, err := io.ReadAll(body)
		r.Parts[mediaType] = string(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")))
		return err
	}
	for parts := multipart.NewReader(body, params["boundary"]); ; {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := r.readParts(part.Header.Get("Content-Type"), part); err != nil {
			return err
		}
	}
}

func says(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func omits(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(strings.ToLower(text), strings.ToLower(part)) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}
