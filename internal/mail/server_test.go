package mail_test

import (
	"context"
	"fmt"
	"net"
	"strings"
	"testing"

	"example.com/postrider/internal/mail"
	"example.com/postrider/internal/test/testkit"
)

func TestThePasswordGoesOnlyToATrustedServer(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		security, scheme string
		trusted          bool
		want             string
	}{
		{"plain", "smtp", true, "does not offer STARTTLS"},
		{"starttls", "smtp", false, "certificate"},
		{"smtps", "smtps", false, "certificate"},
	} {
		listening := startSMTP(t, c.security)
		if !c.trusted {
			listening.roots = nil
		}
		server, err := mail.ParseServer(listening.url(c.scheme), listening.roots)
		testkit.Must(t, err)
		says(t, fmt.Sprint(server.SendSample(t.Context(), "a@b.example")), c.want)
		testkit.Equal(t, "the sign-ins at "+c.security, listening.signIns, 0)
	}
}

func TestAWrongPasswordIsNotQuoted(t *testing.T) {
	t.Parallel()
	listening := startSMTP(t, "starttls")
	server, err := mail.ParseServer(strings.Replace(listening.url("smtp"), "word", "wrong", 1), listening.roots)
	testkit.Must(t, err)
	failure := fmt.Sprint(server.SendSample(t.Context(), "a@b.example"))
	says(t, failure, "to the user and password")
	omits(t, failure, "marker")
}

func TestASilentServerIsHungUpOn(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	defer listener.Close()
	server, err := mail.ParseServer("smtp://"+listener.Addr().String(), nil)
	testkit.Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	failure := make(chan error)
	go func() { failure <- server.SendSample(ctx, "a@b.example") }()
	conn, err := listener.Accept()
	testkit.Must(t, err)
	defer conn.Close()
	cancel()
	says(t, fmt.Sprint(<-failure), "canceled")
}

func TestAWrongURLIsNotQuoted(t *testing.T) {
	t.Parallel()
	for url, want := range map[string]string{
		"http://u:marker@host": "smtps://", "smtp://u:marker/x@host": "percent-encoded", "smtp://u:marker%@host": "percent-encoded",
		"smtp://u:marker@host?tls=no": "no path or query", "smtp://marker@host": "both a user and a password", "smtp://u:marker@host:70000": "port",
	} {
		_, err := mail.ParseServer(url, nil)
		says(t, fmt.Sprint(err), want)
		omits(t, fmt.Sprint(err), "marker")
	}
}
