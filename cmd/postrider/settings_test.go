package main

import (
	"log/slog"
	"net/netip"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/bytesize"
)

const someDatabase = "postgres://127.0.0.1/postrider"

// readSettings reads "NAME=value" variables and "--flags" on top of the two required settings.
func readSettings(t *testing.T, settings ...string) (node.Config, error) {
	t.Helper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, prefix) {
			t.Setenv(name, "")
		}
	}
	args := []string{"serve"}
	for _, setting := range append([]string{"DATABASE_URL=" + someDatabase, "ENCRYPTION_KEY=" + testkit.EncryptionKey}, settings...) {
		if name, value, _ := strings.Cut(setting, "="); strings.HasPrefix(name, "--") {
			args = append(args, setting)
		} else {
			t.Setenv(prefix+name, value)
		}
	}
	dropEmptySettings()
	var c commands
	_, err := newParser(&c).Parse(args)
	testkit.Must(t, err)
	return c.Serve.config()
}

func TestSettingsChangeOnlyWhatTheyName(t *testing.T) {
	for setting, change := range map[string]func(*node.Config){
		"LISTEN=":                            func(*node.Config) {},
		"MAX_LANES= ":                        func(*node.Config) {},
		"ALLOW_HTTP=off":                     func(*node.Config) {},
		"--allow-http=false":                 func(*node.Config) {},
		"ALLOW_HTTP=True":                    func(c *node.Config) { c.Endpoints.AllowHTTP = true },
		"--allow-http":                       func(c *node.Config) { c.Endpoints.AllowHTTP = true },
		"POLL_ONLY=on":                       func(c *node.Config) { c.Database.PollOnly = true },
		"DIRECT_DATABASE_URL=postgres:///d":  func(c *node.Config) { c.Database.DirectURL = "postgres:///d" },
		"--database-url=postgres:///flag":    func(c *node.Config) { c.Database.URL = "postgres:///flag" },
		"LISTEN=9000":                        func(c *node.Config) { c.Listen = "127.0.0.1:9000" },
		"LISTEN=[::1]:9000":                  func(c *node.Config) { c.Listen = "[::1]:9000" },
		"PUBLIC_URL=https://a.example/b/c/":  func(c *node.Config) { c.PublicURL = "https://a.example/b/c" },
		"PUBLIC_URL=https://example.com/":    func(c *node.Config) { c.PublicURL = "https://example.com" },
		"ROLES=API, worker":                  func(c *node.Config) { c.Roles.Web = false },
		"ADMIN_KEY=" + testkit.AdminKey:      func(c *node.Config) { c.AdminKey = testkit.AdminKey },
		"NAMESPACE= prd":                     func(c *node.Config) { c.Sending.Namespace = "prd" },
		"STOP_TIMEOUT=25s":                   func(c *node.Config) { c.Delivery.StopTimeout = 25 * time.Second },
		"MAX_PAYLOAD=16MiB":                  func(c *node.Config) { c.MaxPayload = 16 * bytesize.MiB },
		"MAX_INTAKE=1 gib":                   func(c *node.Config) { c.MaxIntake = bytesize.GiB },
		"MAX_PAYLOAD_MEMORY=8000000000":      func(c *node.Config) { c.Delivery.PayloadMemory = 8e9 },
		"MAX_TENANT_ENDPOINTS=7":             func(c *node.Config) { c.Endpoints.MaxPerTenant = 7 },
		"MAX_TENANT_BACKLOG=2,000":           func(c *node.Config) { c.Backlog.Tenant = 2000 },
		"MAX_BACKLOG=3_000":                  func(c *node.Config) { c.Backlog.Total = 3000 },
		"RETENTION=5s":                       func(c *node.Config) { c.Retention.History = 5 * time.Second },
		"RETENTION=forever":                  func(c *node.Config) { c.Retention.History = 0 },
		"PAYLOAD_RETENTION=2d":               func(c *node.Config) { c.Retention.Payloads = 48 * time.Hour },
		"DEAD_RETENTION=2d":                  func(c *node.Config) { c.Retention.Dead = 48 * time.Hour },
		"EGRESS_PROXY=http://127.0.0.1:3128": func(c *node.Config) { c.Sending.Proxy = &url.URL{Scheme: "http", Host: "127.0.0.1:3128"} },
		"TRUSTED_PROXIES=":                   func(*node.Config) {},
		"TRUSTED_PROXIES=None":               func(c *node.Config) { c.TrustedProxies = nil },
		"--trusted-proxies=10.0.0.7":         func(c *node.Config) { c.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("10.0.0.7/32")} },
		"MAX_LANES=10":                       func(c *node.Config) { c.Delivery.Lanes = 10 },
		"MAX_OPEN_REQUESTS=0":                func(c *node.Config) { c.Delivery.OpenRequests = 0 },
	} {
		t.Run(setting, func(t *testing.T) {
			got, err := readSettings(t, setting)
			testkit.Must(t, err)
			want := node.Defaults()
			want.Database.URL, want.Vault, want.Log = someDatabase, got.Vault, got.Log
			change(&want)
			testkit.Equal(t, "the settings", got, want)
		})
	}
}

func TestLogLevel(t *testing.T) {
	for text, level := range map[string]slog.Level{"": slog.LevelInfo, "debug": slog.LevelDebug, "WARNING": slog.LevelWarn, "error": slog.LevelError} {
		config, err := readSettings(t, "LOG_LEVEL="+text)
		testkit.Must(t, err)
		if !config.Log.Enabled(t.Context(), level) || config.Log.Enabled(t.Context(), level-1) {
			t.Errorf("%q does not log from %v", text, level)
		}
	}
}

func TestAllowNetworksTakesNetworksAndAddresses(t *testing.T) {
	config, err := readSettings(t, "ALLOW_NETWORKS=10.1.0.0/16, 192.168.0.7 fd00::/8,")
	testkit.Must(t, err)
	for address, want := range map[string]bool{
		"10.1.2.3": true, "192.168.0.7": true, "fd00::1": true, "10.2.0.1": false, "192.168.0.8": false, "127.0.0.1": false,
	} {
		testkit.Equal(t, address+" allowed", config.Sending.Guard.Allows(netip.MustParseAddr(address)), want)
	}
}

func TestABadSettingIsNamedWithAValueThatWorks(t *testing.T) {
	for _, setting := range []string{
		"LISTEN=localhost", "LISTEN=:99999", "LISTEN=http://127.0.0.1:8080", "ROLES=api,boss", "ROLES=,", "LOG_LEVEL=loud",
		"STOP_TIMEOUT=30", "STOP_TIMEOUT=0s", "POLL_ONLY=2", "ALLOW_HTTP=maybe", "ALLOW_NETWORKS=10.0.0.0/33",
		"ALLOW_NETWORKS=intranet", "NAMESPACE=a:b", "MAX_PAYLOAD=17MiB", "MAX_PAYLOAD=big", "MAX_INTAKE=0",
		"MAX_PAYLOAD_MEMORY=1MiB", "MAX_TENANT_ENDPOINTS=0", "MAX_TENANT_BACKLOG=-1", "MAX_BACKLOG=1.5",
		"MAX_LANES=10001", "MAX_OPEN_REQUESTS=many", "PUBLIC_URL=example.com", "PUBLIC_URL=https://example.com/portal",
		"PAYLOAD_RETENTION=0s", "PAYLOAD_RETENTION=7", "PAYLOAD_RETENTION=31d", "PAYLOAD_RETENTION=forever",
		"RETENTION=30", "DEAD_RETENTION=-1d", "EGRESS_PROXY=socks5://127.0.0.1:1080", "TRUSTED_PROXIES=nginx", "TRUSTED_PROXIES=none,10.0.0.7",
	} {
		t.Run(setting, func(t *testing.T) {
			name, _, _ := strings.Cut(setting, "=")
			_, err := readSettings(t, setting)
			if err == nil || !strings.HasPrefix(err.Error(), prefix+name+" (--") {
				t.Fatalf("got %v, want an error that names the setting", err)
			}
			_, example, found := strings.Cut(err.Error(), "; for example, use ")
			if _, again := readSettings(t, name+"="+example); !found || again != nil {
				t.Errorf("%q offers no value that works: %v", err, again)
			}
		})
	}
}

func TestASecretsFileMustBeItsOnlySourceAndNotEmpty(t *testing.T) {
	for want, settings := range map[string][]string{
		"both directly and by its _FILE form": {"DATABASE_URL_FILE=" + writeFile(t, someDatabase)},
		"names an empty file":                 {"ADMIN_KEY_FILE=" + writeFile(t, "\n")},
		"cannot be read":                      {"--admin-key-file=" + t.TempDir()},
	} {
		if _, err := readSettings(t, settings...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gave %v, want %q", settings, err, want)
		}
	}
}

func TestTheSettingsPageHasEverySettingAndItsDefault(t *testing.T) {
	t.Parallel()
	var page []byte
	for _, name := range []string{"settings.md", "accounts.md", "testing-receivers.md"} {
		text, err := os.ReadFile("../../docs/" + name)
		testkit.Must(t, err)
		page = append(page, text...)
	}
	clientPage, err := os.ReadFile("../../docs/cli.md")
	testkit.Must(t, err)
	var known []string
	for _, command := range newParser(&commands{}).Model.Children {
		talksToAServer := slices.ContainsFunc(command.Flags, func(flag *kong.Flag) bool { return slices.Contains(flag.Envs, prefix+"API_KEY") })
		for _, flag := range command.Flags {
			if talksToAServer {
				known = append(known, flag.Envs...)
				if len(flag.Envs) > 0 && !flag.Hidden && !strings.Contains(string(page)+string(clientPage), flag.Envs[0]) {
					t.Errorf("docs/settings.md and docs/cli.md lack %s", flag.Envs[0])
				}
				continue
			}
			want := "`--" + flag.Name
			if len(flag.Envs) > 0 {
				want, known = "`"+flag.Envs[0]+"`", append(known, flag.Envs[0])
			}
			if flag.HasDefault {
				want = strings.TrimSuffix(want, "`") + "` | `" + flag.Default + "`"
			}
			if !strings.Contains(string(page), want) {
				t.Errorf("docs/settings.md, or the page of the command %s, lacks %s", command.Name, want)
			}
		}
	}
	compose, err := os.ReadFile("../../compose.yaml")
	testkit.Must(t, err)
	for _, name := range regexp.MustCompile(prefix+`[A-Z_]+`).FindAllString(string(page)+string(compose), -1) {
		if !slices.Contains(known, name) {
			t.Errorf("the manual or compose.yaml has %s, which is no setting", name)
		}
	}
}

func TestTheCommandLinePageHasEveryFlag(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/cli.md")
	testkit.Must(t, err)
	spelled := regexp.MustCompile(`--[a-z0-9-]+`).FindAllString(string(page), -1)
	for _, command := range newParser(&commands{}).Model.Leaves(true) {
		flags := slices.Concat(command.AllFlags(true)...)
		if !slices.ContainsFunc(flags, func(flag *kong.Flag) bool { return slices.Contains(flag.Envs, prefix+"API_KEY") }) {
			continue
		}
		for _, flag := range flags {
			if flag.Name != "help" && !slices.Contains(spelled, "--"+flag.Name) {
				t.Errorf("docs/cli.md lacks --%s of %s", flag.Name, command.Path())
			}
		}
	}
}
