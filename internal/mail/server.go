package mail

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/mail"
	"net/textproto"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail/smtp"
)

// Server is where mail is handed in.
type Server struct {
	address        string
	startsSecure   bool
	tls            *tls.Config
	user, password string
}

// ParseServer reads an smtp:// or smtps:// URL. Its errors quote no part of it.
// With nil roots, the system's authorities are trusted.
func ParseServer(text string, roots *x509.CertPool) (*Server, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "smtp" && u.Scheme != "smtps" || u.Hostname() == "" || strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" {
		return nil, errors.New("must be smtp:// or smtps:// and a host, with no path or query, and with signs such as / ? # % in the password percent-encoded")
	}
	s := &Server{startsSecure: u.Scheme == "smtps", user: u.User.Username()}
	if s.password, _ = u.User.Password(); (s.user == "") != (s.password == "") {
		return nil, errors.New("must have both a user and a password, or neither")
	}
	port := cmp.Or(u.Port(), map[string]string{"smtp": "587", "smtps": "465"}[u.Scheme])
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return nil, errors.New("must have a port from 1 to 65535")
	}
	s.address = net.JoinHostPort(u.Hostname(), port)
	s.tls = &tls.Config{ServerName: u.Hostname(), RootCAs: roots, MinVersion: tls.VersionTLS12}
	return s, nil
}

// errRefused marks an answer that another try would get again.
var errRefused = errors.New("refused for good")

// send hands in one message. It holds the conversation itself, as go-mail's
// client heeds no context once it is connected, leaves the connection open when
// its greeting fails, and reports a failure after the message was accepted as a failure to send.
func (s *Server) send(ctx context.Context, from, to string, message io.WriterTo) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", s.address)
	if err != nil {
		return err
	}
	hangUp := func() { _ = conn.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()

	client, err := s.greet(conn, domainOf(from))
	if err == nil {
		err = handIn(client, from, to, message)
	}
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	_ = client.Quit() // The server has the message, whatever it says now.
	return nil
}

func (s *Server) greet(conn net.Conn, ourName string) (*smtp.Client, error) {
	if s.startsSecure {
		conn = tls.Client(conn, s.tls)
	}
	client, err := smtp.NewClient(conn, s.tls.ServerName)
	if err != nil {
		return nil, err
	}
	if err := client.Hello(ourName); err != nil {
		return nil, err
	}
	secure := s.startsSecure
	if offered, _ := client.Extension("STARTTLS"); offered && !secure {
		if err := client.StartTLS(s.tls); err != nil {
			return nil, fmt.Errorf("STARTTLS: %w", err)
		}
		secure = true
	}
	switch {
	case s.user == "":
		return client, nil
	case !secure:
		return nil, errors.New("the server does not offer STARTTLS, so the password was not sent")
	default:
		return client, s.signIn(client)
	}
}

func (s *Server) signIn(client *smtp.Client) error {
	_, list := client.Extension("AUTH")
	var auth smtp.Auth
	switch offered := strings.Fields(strings.ToUpper(list)); {
	case slices.Contains(offered, "PLAIN"):
		auth = smtp.PlainAuth("", s.user, s.password, s.tls.ServerName, false)
	case slices.Contains(offered, "LOGIN"):
		auth = smtp.LoginAuth(s.user, s.password, s.tls.ServerName, false)
	default:
		return errors.New("the server offers neither PLAIN nor LOGIN to sign in with")
	}
	err := client.Auth(auth)
	if answer, ok := errors.AsType[*textproto.Error](err); ok { // Its text may quote what was sent.
		return fmt.Errorf("the server answered %d to the user and password", answer.Code)
	}
	return err
}

func handIn(client *smtp.Client, from, to string, message io.WriterTo) error {
	// A refusal of the sender is the operator's to mend, and so is tried again.
	if err := client.Mail((&mail.Address{Address: from}).String()); err != nil {
		return fmt.Errorf("MAIL FROM: %w", err)
	}
	if err := client.Rcpt((&mail.Address{Address: to}).String()); err != nil {
		return judge("RCPT TO", err)
	}
	data, err := client.Data()
	if err != nil {
		return judge("DATA", err)
	}
	if _, err := message.WriteTo(data); err != nil {
		return err
	}
	if err := data.Close(); err != nil {
		return judge("DATA", err)
	}
	return nil
}

func judge(step string, err error) error {
	const signInFirst = 530
	if answer, ok := errors.AsType[*textproto.Error](err); ok && answer.Code >= 500 && answer.Code != signInFirst {
		return fmt.Errorf("%s: %w: %w", step, errRefused, err)
	}
	return fmt.Errorf("%s: %w", step, err)
}
