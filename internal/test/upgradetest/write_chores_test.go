package upgradetest

import (
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/mail"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/emersion/go-smtp"
	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/test/testkit"
)

// addSlowKinds makes what waits for a chore, or needs other settings. It has a node of its
// own, which stops before anything else is written, as its retention would take every payload.
func (w *writer) addSlowKinds(database string) {
	provider, mails := testkit.NewProvider(w.t), startMailbox(w.t)
	w.node = start(w.t, database, "ENCRYPTION_KEY="+w.EncryptionKey, "PAYLOAD_RETENTION=1s",
		"SMTP_URL=smtp://"+mails.address, "MAIL_FROM=webhooks@example.com",
		"OIDC_ISSUER="+provider.Issuer(), "OIDC_CLIENT_ID="+provider.ClientID, "OIDC_CLIENT_SECRET="+provider.ClientSecret, "OIDC_ROLES=admins=admin")

	testkit.Equal(w.t, "jane has signed on", strings.Contains(w.browse("/sign-on"), "jane@example.com"), true)
	w.StaffPages = map[string]string{"/access": "jane@example.com"}

	w.Endpoint("mailed", testkit.NewReceiver(w.t, testkit.Statuses(http.StatusOK, http.StatusGone)).URL, nil)
	w.Expect(http.StatusOK, http.MethodPatch, "/v1/tenants/mailed", testkit.Object{"contacts": []string{"ops@mailed.example"}})
	stripped := w.Publish("mailed", eventType, `{"id":1}`)
	w.later("/v1/tenants/mailed", "/v1/events/"+stripped, "/v1/deliveries/"+w.Await(stripped, "delivered").Text("id"))
	w.Publish("mailed", eventType, `{"id":2}`)

	payload := "/v1/events/" + stripped + "/payload"
	testkit.Eventually(w.t, "the payload to go", func() bool { return w.Do(http.MethodGet, payload, nil).Status == http.StatusGone })
	w.Gone = append(w.Gone, payload)
	testkit.Eventually(w.t, "a mail", func() bool { return len(mails.headers) > 0 })
	stop, err := url.Parse(strings.Trim((<-mails.headers).Get("List-Unsubscribe"), "<>"))
	testkit.Must(w.t, err)
	w.Pages[stop.RequestURI()] = "ops@mailed.example"
	testkit.Must(w.t, w.process.Stop(w.t.Context()))
}

// browse follows a link as someone with no cookies yet, and returns the page.
func (n node) browse(path string) string {
	jar, err := cookiejar.New(nil)
	testkit.Must(n.T, err)
	browser := testkit.Client{T: n.T, BaseURL: n.BaseURL, HTTP: &http.Client{Jar: jar, Transport: n.HTTP.Transport}}
	return string(browser.Do(http.MethodGet, path, nil).Body)
}

// addOutboxRow is for when no node runs, as one would move the row at once.
func (w *writer) addOutboxRow() {
	w.Outbox = []event{{Tenant: "healthy", Request: "from-the-outbox", Payload: `{"id": 200}`}}
	e := w.Outbox[0]
	_, err := w.db.Exec(w.t.Context(), `SELECT postrider.publish($1, $2, $3, $4)`, e.Tenant, eventType, e.Payload, e.Request)
	testkit.Must(w.t, err)
}

// mayBeEmpty are the tables whose rows last for moments or days, and those that only some upgrades fill.
var mayBeEmpty = strings.Fields(`alerts backfills backlog_changes compatible_migrations kept_payloads mail_invitations mail_watch outbox_claims
	pull_leases run_chunks run_groups run_results run_tenants sign_in_tries stats_changes submissions withdrawals`)

// wantEveryTableUsed makes a release that stores a new kind of data add it to its fixture.
func (w *writer) wantEveryTableUsed() {
	tables, err := db.Collect(w.t.Context(), w.db, pgx.RowTo[string],
		`SELECT tablename::text FROM pg_tables WHERE schemaname = 'postrider' AND tablename NOT LIKE 'river%'`)
	testkit.Must(w.t, err)
	for _, table := range tables {
		var used bool
		testkit.Must(w.t, w.db.QueryRow(w.t.Context(), `SELECT EXISTS (SELECT FROM postrider.`+table+`)`).Scan(&used))
		if !used && !slices.Contains(mayBeEmpty, table) {
			w.t.Errorf("the fixture has nothing in %s: write something there, or name it in mayBeEmpty", table)
		}
	}
}

// mailbox is a mail server on loopback, and its own one session.
type mailbox struct {
	address string
	headers chan mail.Header
}

func startMailbox(t *testing.T) mailbox {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	box := mailbox{listener.Addr().String(), make(chan mail.Header, 10)}
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return box, nil }))
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return box
}

func (mailbox) Reset()                               {}
func (mailbox) Logout() error                        { return nil }
func (mailbox) Mail(string, *smtp.MailOptions) error { return nil }
func (mailbox) Rcpt(string, *smtp.RcptOptions) error { return nil }

func (box mailbox) Data(content io.Reader) error {
	message, err := mail.ReadMessage(content)
	if err == nil {
		box.headers <- message.Header
	}
	return err
}
