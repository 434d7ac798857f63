package testkit

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/endpoints/vault"
	"example.com/postrider/internal/node"
)

// The keys of every test node.
const (
	AdminKey      = "test-admin-key-0123456789abcdef"
	EncryptionKey = "dGVzdC1lbmNyeXB0aW9uLWtleS0wMTIzNDU2Nzg5YWI="
)

// App is a node running in the test's process, with a client for it.
type App struct {
	*Client
	Node        *node.Node
	DatabaseURL string
	DB          *pgxpool.Pool
	// Stop stops the node gracefully. The end of the test does so too.
	Stop func()
	log  *logBuffer
}

// Option changes a node's settings.
type Option func(*node.Config)

// OnDatabase makes a node share a database.
func OnDatabase(url string) Option { return func(c *node.Config) { c.Database.URL = url } }

// Start runs a node with every role, on a new database. It may call loopback
// addresses, over plain HTTP too.
func Start(t testing.TB, options ...Option) *App {
	t.Helper()
	app := &App{log: &logBuffer{}}
	config := node.Defaults()
	config.Listen, config.AdminKey, config.Endpoints.AllowHTTP = "127.0.0.1:0", AdminKey, true
	config.Sending.Guard = send.NewGuard([]netip.Prefix{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")})
	config.Log = slog.New(slog.NewJSONHandler(app.log, nil))
	var err error
	config.Vault, err = vault.Parse(EncryptionKey)
	Must(t, err)
	for _, option := range options {
		option(&config)
	}
	if config.Database.URL == "" {
		config.Database.URL = Database(t)
	}

	app.DatabaseURL, app.DB = config.Database.URL, Connect(t, config.Database.URL)
	app.Node, err = node.Start(t.Context(), config)
	Must(t, err)
	transport := &http.Transport{MaxIdleConnsPerHost: 64}
	app.Client = &Client{T: t, BaseURL: "http://" + app.Node.Addr().String(), Key: AdminKey, HTTP: &http.Client{Transport: transport}}
	app.Stop = sync.OnceFunc(func() {
		transport.CloseIdleConnections()
		app.Node.Stop()
	})
	t.Cleanup(func() {
		app.Stop()
		if log := app.Log(); t.Failed() {
			t.Logf("the end of the node's log:\n%s", log[max(0, len(log)-4000):])
		}
	})
	return app
}

// Log is all that the node has logged, at level info.
func (a *App) Log() string {
	a.log.mu.Lock()
	defer a.log.mu.Unlock()
	return a.log.text.String()
}

// LogLines returns the logged lines that have the message.
func (a *App) LogLines(message string) (lines []Object) {
	for text := range strings.Lines(a.Log()) {
		var line Object
		Must(a.T, json.Unmarshal([]byte(text), &line))
		if line["msg"] == message {
			lines = append(lines, line)
		}
	}
	return lines
}

// Exec runs SQL, for what no route can do, such as making days pass.
func (a *App) Exec(sql string, args ...any) {
	a.T.Helper()
	_, err := a.DB.Exec(a.T.Context(), sql, args...)
	Must(a.T, err)
}

// Count runs a query that yields one number.
func (a *App) Count(sql string, args ...any) (n int) {
	a.T.Helper()
	Must(a.T, a.DB.QueryRow(a.T.Context(), sql, args...).Scan(&n))
	return n
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(line)
}
