package node

import (
	"log/slog"
	"net/netip"
	"time"

	"example.com/postrider/delivery"
	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/auth/signon"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/endpoints/vault"
	"example.com/postrider/internal/mail"
	"example.com/postrider/internal/observe/tracing"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue/backlog"
	"example.com/postrider/internal/retention"
	"example.com/postrider/internal/values/brand"
	"example.com/postrider/internal/values/bytesize"
	"example.com/postrider/internal/values/duration"
)

// Roles say what a node does. Health checks are served whatever they are.
// Portal is the part of Web that is for customers.
type Roles struct{ API, Worker, Web, Portal bool }

// Config is a node's settings, already checked.
type Config struct {
	Database  db.Config
	Listen    string
	PublicURL string // empty for the address that it listens on
	// TrustedProxies are the networks whose X-Forwarded-For is believed.
	TrustedProxies []netip.Prefix
	Roles          Roles
	AdminKey       string
	SignOn         signon.Config
	NoPasswords    bool // leaves single sign-on as the only way in
	Vault          *vault.Vault
	Endpoints      endpoints.Rules
	Sending        send.Config
	MaxPayload     bytesize.Size
	MaxIntake      bytesize.Size
	MaxTries       int // sandbox tries under way
	Backlog        backlog.Limits
	Delivery       delivery.Limits
	Retention      retention.Policy
	Brand          brand.Brand
	// PortalOrigins may put the portal in a frame.
	PortalOrigins                []string
	PublicCatalogue, StrictTypes bool
	Mail                         mail.Config
	Tracer                       *tracing.Tracer // nil for none
	Log                          *slog.Logger
}

// Defaults returns every setting that has a default.
func Defaults() Config {
	return Config{
		Listen: "127.0.0.1:8080",
		TrustedProxies: []netip.Prefix{ // loopback and the private ranges
			netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128"),
			netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("172.16.0.0/12"), netip.MustParsePrefix("192.168.0.0/16"),
			netip.MustParsePrefix("fc00::/7"),
		},
		Roles:      Roles{API: true, Worker: true, Web: true},
		SignOn:     signon.Defaults(),
		Endpoints:  endpoints.Rules{MaxPerTenant: 100},
		Sending:    send.Config{UserAgent: "Postrider/" + Version()},
		MaxPayload: bytesize.MiB,
		MaxIntake:  64 * bytesize.MiB,
		MaxTries:   32,
		Backlog:    backlog.Limits{Tenant: 1_000_000, Total: 10_000_000},
		Retention:  retention.Policy{History: 30 * duration.Day},
		Delivery: delivery.Limits{
			Lanes:         5000,
			OpenRequests:  2000,
			PayloadMemory: int64(48 * bytesize.MiB),
			StopTimeout:   time.Minute, // the longest that an endpoint's timeout can be
		},
	}
}
