package send_test

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/test/rig"
	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
)

func presenting(url string, client, authority rig.Certificate) send.Request {
	request := to(url)
	request.Endpoint, request.TLS = ids.New[ids.Endpoint](), &endpoints.TLS{Certificate: client.PEM, Key: client.KeyPEM, CA: authority.PEM}
	return request
}

func TestACertificateAndAnAuthorityAreOneEndpointsOwn(t *testing.T) {
	t.Parallel()
	authority, none := rig.NewAuthority("Bank"), rig.Certificate{}
	for _, version := range []uint16{tls.VersionTLS12, tls.VersionTLS13} {
		receiver := kit.NewUnstartedReceiver(t, func(w http.ResponseWriter, r *http.Request) {
			_, _ = fmt.Fprint(w, r.TLS.PeerCertificates[0].Subject.CommonName, " ", r.RemoteAddr)
		})
		receiver.TLS, receiver.Config.ErrorLog = authority.MutualTLS(), silent
		receiver.TLS.MaxVersion = version
		receiver.StartTLS()
		public := tlsServer(t, nil)
		sender := newSender(t, public)
		seenAs := func(request send.Request) (name, connection string) {
			t.Helper()
			result := sender.Send(t.Context(), request)
			delivered(t, result)
			name, connection, _ = strings.Cut(string(result.Body), " ")
			return name, connection
		}

		ann := presenting(receiver.URL, authority.Issue("ann"), authority)
		_, first := seenAs(ann)
		_, again := seenAs(ann)
		kit.Equal(t, "the connection of her next request", again, first)
		twin := ann
		twin.Endpoint = ids.New[ids.Endpoint]()
		_, twins := seenAs(twin)
		kit.Equal(t, "an endpoint with the same settings shares it", twins == first, false)
		ann.TLS = presenting(receiver.URL, authority.Issue("renewed"), authority).TLS
		name, _ := seenAs(ann)
		kit.Equal(t, "the name after an edit", name, "renewed")
		seenAs(presenting(public.URL, none, authority)) // The node's authorities are still trusted.

		expired := authority.IssueBetween("old", time.Now().Add(-2*time.Hour), time.Now().Add(-time.Hour))
		for name, row := range map[string]struct {
			request send.Request
			want    cause.Cause
			says    string
		}{
			"no settings":    {request: to(receiver.URL), want: cause.CertificateUntrusted},
			"no authority":   {request: presenting(receiver.URL, authority.Issue("bob"), none), want: cause.CertificateUntrusted},
			"no certificate": {request: presenting(receiver.URL, none, authority), want: cause.ClientCertificateRequired},
			"a stranger's":   {request: presenting(receiver.URL, rig.NewAuthority("Other").Issue("eve"), authority), want: cause.ClientCertificateRejected},
			"an expired one": {request: presenting(receiver.URL, expired, authority), want: cause.ClientCertificateRejected, says: "it expired on"},
		} {
			for range 10 { // In TLS 1.3 the refusal races the request.
				if result := sender.Send(t.Context(), row.request); result.Failure != row.want || result.Unanswered || !strings.Contains(result.Error, row.says) {
					t.Errorf("%s, %s: got %+v, want %s", tls.VersionName(version), name, result, row.want)
				}
			}
		}
	}
}
