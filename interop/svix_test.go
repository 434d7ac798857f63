package interop

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/api/svix"
	"example.com/postrider/internal/test/rig"
	kit "example.com/postrider/internal/test/testkit"
)

const (
	getHealth   = "GET /api/v1/health"
	sendExample = "POST /api/v1/app/:app/endpoint/:endpoint/send-example"
	oldAttempts = "GET /api/v1/app/:app/msg/:msg/endpoint/:endpoint/attempt"

	// importRoutes are Postrider's own, so no SDK has them.
	importRoutes = "/api/v1/import/"
)

var inNoSDK = []string{"HEAD /api/v1/health", "GET /api/v1/health/ping", "HEAD /api/v1/health/ping"}

func TestSvixsOwnSDKsCallEveryOperation(t *testing.T) {
	node := startBinary(t)
	for _, sdk := range []struct {
		name  string
		drive func(t *testing.T, server *url.URL)
		lacks []string
	}{
		{"go", driveGoSDK, []string{getHealth, sendExample}},
		{"npm 1", driveNodeSDK("svix-1"), []string{oldAttempts}},
		{"npm 2", driveNodeSDK("svix-2"), []string{oldAttempts}},
	} {
		t.Run(sdk.name, func(t *testing.T) {
			t.Parallel()
			server, uncalled := watchRoutes(t, node)
			sdk.drive(t, server)
			kit.Equal(t, "the routes that it never called with success", uncalled(), slices.Sorted(slices.Values(append(sdk.lacks, inNoSDK...))))
		})
	}
}

// startBinary gives each delivery one attempt, so that a failure is final at once.
func startBinary(t *testing.T) *url.URL {
	dir := t.TempDir()
	binary := filepath.Join(dir, "postrider")
	// It is built in its own module, with the versions that are released.
	if output, err := exec.CommandContext(t.Context(), "go", "-C", "..", "build", "-o", binary, "./cmd/postrider").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	node, err := rig.Start(t.Context(), rig.Options{
		Binary: binary, DatabaseURL: kit.Database(t), LogFile: filepath.Join(dir, "node.log"),
		Settings: []string{`ENDPOINT_DEFAULTS={"retry":{"max_attempts":1}}`},
	})
	kit.Must(t, err)
	t.Cleanup(node.Kill)
	return &url.URL{Scheme: "http", Host: node.Addr}
}

// watchRoutes returns a proxy to the node, and a function that lists the adapter's routes which have yet to succeed through it.
func watchRoutes(t *testing.T, node *url.URL) (server *url.URL, uncalled func() []string) {
	router := echo.New()
	svix.Mount(router, api.Services{}, slog.Default())
	var called sync.Map
	proxy := httputil.NewSingleHostReverseProxy(node)
	proxy.ModifyResponse = func(response *http.Response) error {
		request, match := response.Request, router.NewContext(nil, nil)
		if router.Router().Find(request.Method, request.URL.EscapedPath(), match); response.StatusCode/100 == 2 {
			called.Store(request.Method+" "+match.Path(), true)
		}
		return nil
	}
	front := httptest.NewServer(proxy)
	t.Cleanup(front.Close)
	return &url.URL{Scheme: "http", Host: front.Listener.Addr().String()}, func() (routes []string) {
		for _, route := range router.Routes() {
			if _, ok := called.Load(route.Method + " " + route.Path); !ok && !strings.HasPrefix(route.Path, importRoutes) {
				routes = append(routes, route.Method+" "+route.Path)
			}
		}
		slices.Sort(routes)
		return routes
	}
}

// driveNodeSDK takes the name that .ci/run installs the package under.
func driveNodeSDK(name string) func(*testing.T, *url.URL) {
	return func(t *testing.T, server *url.URL) {
		node, cache := kit.Program(t, "node"), os.Getenv("XDG_CACHE_HOME")
		if cache == "" {
			cache = filepath.Join(os.Getenv("HOME"), ".cache")
		}
		sdk := filepath.Join(cache, "postrider-ci", "node", "node_modules", name)
		if _, err := os.Stat(sdk); err != nil && os.Getenv("CI") == "" {
			t.Skipf("the npm package %s is not installed; .ci/run installs it", name)
		}
		script, err := os.Open("testdata/svix.mjs") // Opened here, it counts for the cache of test results.
		kit.Must(t, err)
		defer func() { _ = script.Close() }()
		command := exec.CommandContext(t.Context(), node, "--input-type=module", "-", sdk, server.String(), rig.AdminKey)
		command.Stdin = script
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
}
