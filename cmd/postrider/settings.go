package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/endpoints/vault"
	"example.com/postrider/internal/node"
	"example.com/postrider/internal/values/bytesize"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/publicurl"
)

// Settings arrive as text, so that one place can say what is wrong with any of them.

type databaseSettings struct {
	DatabaseURL           string `name:"database-url" env:"POSTRIDER_DATABASE_URL" placeholder:"URL" group:"Database" help:"Postgres 15 or newer. Required."`
	DatabaseURLFile       string `name:"database-url-file" env:"POSTRIDER_DATABASE_URL_FILE" hidden:""`
	DirectDatabaseURL     string `name:"direct-database-url" env:"POSTRIDER_DIRECT_DATABASE_URL" placeholder:"URL" group:"Database" help:"Behind a transaction pooler: a direct connection for migrations and LISTEN."`
	DirectDatabaseURLFile string `name:"direct-database-url-file" env:"POSTRIDER_DIRECT_DATABASE_URL_FILE" hidden:""`
	PollOnly              toggle `env:"POSTRIDER_POLL_ONLY" group:"Database" help:"Behind a transaction pooler: poll, and never LISTEN."`
}

func (s *databaseSettings) read(r *reader, config *node.Config) {
	config.Database.URL = r.secret("DATABASE_URL", s.DatabaseURL, s.DatabaseURLFile)
	if config.Database.URL == "" {
		r.fail("DATABASE_URL", "is required", "postgres://user:password@localhost:5432/postrider")
	}
	config.Database.DirectURL = r.secret("DIRECT_DATABASE_URL", s.DirectDatabaseURL, s.DirectDatabaseURLFile)
	config.Database.PollOnly = r.toggle("POLL_ONLY", s.PollOnly)
}

type keySettings struct {
	EncryptionKey     string `env:"POSTRIDER_ENCRYPTION_KEY" placeholder:"KEY" group:"Keys" help:"Base64 of 32 bytes; a comma list rotates, the first being current. Required."`
	EncryptionKeyFile string `env:"POSTRIDER_ENCRYPTION_KEY_FILE" hidden:""`
}

func (s *keySettings) read(r *reader, config *node.Config) {
	const example = `the output of "openssl rand -base64 32"`
	keys := r.secret("ENCRYPTION_KEY", s.EncryptionKey, s.EncryptionKeyFile)
	var err error
	if config.Vault, err = vault.Parse(keys); keys == "" {
		r.fail("ENCRYPTION_KEY", "is required", example)
	} else if err != nil {
		r.fail("ENCRYPTION_KEY", "is wrong, as "+err.Error(), example)
	}
}

type nodeSettings struct {
	Listen         string `env:"POSTRIDER_LISTEN" default:"${listen}" group:"Node" help:"The address to serve HTTP on."`
	PublicURL      string `name:"public-url" env:"POSTRIDER_PUBLIC_URL" placeholder:"URL" group:"Node" help:"Where people reach Postrider. Links start with it, and everything is served under its path. Default: from the listen address."`
	TrustedProxies string `env:"POSTRIDER_TRUSTED_PROXIES" default:"${trusted_proxies}" group:"Node" help:"Networks whose X-Forwarded-For is believed, or none."`
	Roles          string `env:"POSTRIDER_ROLES" default:"api,worker,web" group:"Node" help:"What this node does: api, worker, web, or portal for web without the staff pages."`
	LogLevel       string `env:"POSTRIDER_LOG_LEVEL" placeholder:"LEVEL" group:"Node" help:"debug, info, warn or error. Default: info."`
	StopTimeout    string `env:"POSTRIDER_STOP_TIMEOUT" default:"${stop_timeout}" group:"Node" help:"How long open requests may run on after SIGTERM."`
	AdminKey       string `env:"POSTRIDER_ADMIN_KEY" placeholder:"KEY" group:"Keys" help:"A first API key with every scope, 24 characters or more."`
	AdminKeyFile   string `env:"POSTRIDER_ADMIN_KEY_FILE" hidden:""`

	AllowNetworks string `env:"POSTRIDER_ALLOW_NETWORKS" placeholder:"CIDRS" group:"Sending" help:"Networks that may be called although not public."`
	AllowHTTP     toggle `name:"allow-http" env:"POSTRIDER_ALLOW_HTTP" group:"Sending" help:"Allow http:// endpoints."`
	Namespace     string `env:"POSTRIDER_NAMESPACE" placeholder:"NAME" group:"Sending" help:"Leads the idempotency key, such as prd or stg."`
	egressSettings
	defaultSettings
	portalSettings
	catalogueSettings
	mailSettings
	signOnSettings

	Retention        string `env:"POSTRIDER_RETENTION" default:"${retention}" group:"Storage" help:"How long finished history is kept, or forever."`
	DeadRetention    string `env:"POSTRIDER_DEAD_RETENTION" default:"forever" group:"Storage" help:"How long dead letters are kept, or forever."`
	PayloadRetention string `env:"POSTRIDER_PAYLOAD_RETENTION" placeholder:"DURATION" group:"Storage" help:"How long a finished event keeps its payload and answers. By default, as long as the event is kept."`

	MaxPayload         string `env:"POSTRIDER_MAX_PAYLOAD" default:"${payload}" group:"Limits" help:"The largest payload, up to 16MiB."`
	MaxTenantEndpoints string `env:"POSTRIDER_MAX_TENANT_ENDPOINTS" default:"${tenant_endpoints}" group:"Limits" help:"Endpoints a tenant may have."`
	MaxTenantBacklog   string `env:"POSTRIDER_MAX_TENANT_BACKLOG" default:"${tenant_backlog}" group:"Limits" help:"A tenant's pending deliveries above which it gets 429."`
	MaxBacklog         string `env:"POSTRIDER_MAX_BACKLOG" default:"${backlog}" group:"Limits" help:"Pending deliveries above which the tenants that hold them get 429."`
	MaxIntake          string `env:"POSTRIDER_MAX_INTAKE" default:"${intake}" group:"Limits" help:"What this node's requests under way may weigh, above which it answers 429."`
	MaxLanes           string `env:"POSTRIDER_MAX_LANES" default:"${lanes}" group:"Limits" help:"Endpoints this node serves at once."`
	MaxOpenRequests    string `env:"POSTRIDER_MAX_OPEN_REQUESTS" default:"${open_requests}" group:"Limits" help:"This node's open requests beyond one for each endpoint."`
	MaxPayloadMemory   string `env:"POSTRIDER_MAX_PAYLOAD_MEMORY" default:"${payload_memory}" group:"Limits" help:"Payloads and answers this node holds for sending."`
}

// defaultsForHelp lets the tags above show the defaults that package node owns.
func defaultsForHelp() kong.Vars {
	d := node.Defaults()
	return kong.Vars{
		"version":          "postrider " + node.Version(),
		"retention":        duration.Duration(d.Retention.History).String(),
		"listen":           d.Listen,
		"trusted_proxies":  joinNetworks(d.TrustedProxies),
		"groups_claim":     d.SignOn.GroupsClaim,
		"stop_timeout":     duration.Duration(d.Delivery.StopTimeout).String(),
		"payload":          asWord(d.MaxPayload),
		"tenant_endpoints": fmt.Sprint(d.Endpoints.MaxPerTenant),
		"tenant_backlog":   fmt.Sprint(d.Backlog.Tenant),
		"backlog":          fmt.Sprint(d.Backlog.Total),
		"intake":           asWord(d.MaxIntake),
		"lanes":            fmt.Sprint(d.Delivery.Lanes),
		"open_requests":    fmt.Sprint(d.Delivery.OpenRequests),
		"payload_memory":   asWord(bytesize.Size(d.Delivery.PayloadMemory)),
	}
}

var (
	namespaceForm = regexp.MustCompile(`^[A-Za-z0-9_.-]{0,64}$`)
	adminKeyForm  = regexp.MustCompile(`^[!-~]{24,}$`)
)

func (s *nodeSettings) read(r *reader, config *node.Config) {
	config.Listen = parse(r, "LISTEN", s.Listen, "127.0.0.1:8080", parseListen)
	config.PublicURL = parse(r, "PUBLIC_URL", s.PublicURL, "https://webhooks.example.com", publicurl.Parse)
	config.TrustedProxies = parse(r, "TRUSTED_PROXIES", s.TrustedProxies, "10.0.0.7,10.1.0.0/16", parseProxies)
	config.Roles = parse(r, "ROLES", s.Roles, "api,worker,web", parseRoles)
	config.Log = parse(r, "LOG_LEVEL", cmp.Or(s.LogLevel, "info"), "info", newLog)
	config.Delivery.StopTimeout = r.duration("STOP_TIMEOUT", s.StopTimeout, 10*time.Millisecond, "25s")
	if config.AdminKey = r.secret("ADMIN_KEY", s.AdminKey, s.AdminKeyFile); config.AdminKey != "" && !adminKeyForm.MatchString(config.AdminKey) {
		r.fail("ADMIN_KEY", "must be 24 or more ASCII characters with no spaces", `the output of "openssl rand -hex 24"`)
	}

	config.Sending.Guard = parse(r, "ALLOW_NETWORKS", s.AllowNetworks, "10.0.0.0/8,fd00::/8", parseGuard)
	config.Endpoints.AllowHTTP = r.toggle("ALLOW_HTTP", s.AllowHTTP)
	if config.Sending.Namespace = strings.TrimSpace(s.Namespace); !namespaceForm.MatchString(config.Sending.Namespace) {
		r.fail("NAMESPACE", "must be up to 64 letters, digits, dots, hyphens and underscores", "prd")
	}

	s.readEgress(r, config)
	s.readDefaults(r, config)
	s.readPortal(r, config)
	s.readCatalogue(r, config)
	s.readMail(r, config)
	s.readSignOn(r, config)
	config.Retention.History = r.keep("RETENTION", s.Retention)
	config.Retention.Dead = r.keep("DEAD_RETENTION", s.DeadRetention)
	config.Retention.Payloads = r.keepPayloads(s.PayloadRetention, config.Retention.History)

	const maxPayload = 16 * bytesize.MiB
	config.MaxPayload = r.size("MAX_PAYLOAD", s.MaxPayload, bytesize.KiB, maxPayload)
	config.MaxIntake = r.size("MAX_INTAKE", s.MaxIntake, bytesize.KiB, 64*bytesize.GiB)
	// A payload must fit twice over, or the capacity could never grant it.
	config.Delivery.PayloadMemory = int64(r.size("MAX_PAYLOAD_MEMORY", s.MaxPayloadMemory, 2*config.MaxPayload, 64*bytesize.GiB))
	config.Endpoints.MaxPerTenant = int(r.number("MAX_TENANT_ENDPOINTS", s.MaxTenantEndpoints, 1, 100_000))
	config.Backlog.Tenant = r.number("MAX_TENANT_BACKLOG", s.MaxTenantBacklog, 1, 1e12)
	config.Backlog.Total = r.number("MAX_BACKLOG", s.MaxBacklog, 1, 1e12)
	config.Delivery.Lanes = int(r.number("MAX_LANES", s.MaxLanes, 1, 10_000)) // River's most for a queue
	config.Delivery.OpenRequests = r.number("MAX_OPEN_REQUESTS", s.MaxOpenRequests, 0, 1e6)
}

func parseListen(text string) (string, error) {
	if _, err := strconv.Atoi(text); err == nil {
		text = "127.0.0.1:" + text
	}
	_, port, _ := net.SplitHostPort(text)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", errors.New("must be a host and a port")
	}
	return text, nil
}

func parseRoles(text string) (roles node.Roles, err error) {
	known := map[string]*bool{"api": &roles.API, "worker": &roles.Worker, "web": &roles.Web, "portal": &roles.Portal}
	for _, name := range list(strings.ToLower(text)) {
		if known[name] == nil {
			return roles, fmt.Errorf("%q is not a role", name)
		}
		*known[name] = true
	}
	if roles == (node.Roles{}) {
		err = errors.New("names no role")
	}
	return roles, err
}

func newLog(text string) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(strings.Replace(strings.ToLower(text), "warning", "warn", 1))) != nil {
		return nil, errors.New("must be debug, info, warn or error")
	}
	return slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level})), nil
}

func parseGuard(text string) (send.Guard, error) {
	networks, err := parseNetworks(text)
	return send.NewGuard(networks), err
}

// parseProxies needs a word for no proxy, as an empty setting means the default.
func parseProxies(text string) ([]netip.Prefix, error) {
	if strings.EqualFold(text, "none") {
		return nil, nil
	}
	return parseNetworks(text)
}

func parseNetworks(text string) (networks []netip.Prefix, _ error) {
	for _, entry := range list(text) {
		network, err := netip.ParsePrefix(entry)
		if address, notAddress := netip.ParseAddr(entry); notAddress == nil {
			network, err = address.Unmap().Prefix(address.Unmap().BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("%q is neither a network nor an address", entry)
		}
		networks = append(networks, network)
	}
	return networks, nil
}

func joinNetworks(networks []netip.Prefix) string {
	texts := make([]string, len(networks))
	for i, network := range networks {
		texts[i] = network.String()
	}
	return strings.Join(texts, ",")
}
