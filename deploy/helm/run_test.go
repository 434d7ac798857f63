package helm

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

// cluster is a release with one pod for each Deployment, by its name.
type cluster struct {
	release
	pods map[string]*pod
}

// install starts every pod at once, on the Secret that the manual has people make.
func install(t *testing.T, database string, args ...string) cluster {
	t.Helper()
	c, root := cluster{render(t, "postrider", args...), map[string]*pod{}}, image(t)
	for _, deployment := range c.all("Deployment") {
		c.pods[deployment.Metadata.Name] = startPod(t, root, deployment, map[secretKey]string{
			{"postrider", "database-url"}:   database,
			{"postrider", "encryption-key"}: testkit.EncryptionKey,
			{"postrider", "admin-key"}:      testkit.AdminKey,
		})
	}
	for name, p := range c.pods {
		p.awaitReady(t)
		testkit.Equal(t, "the startup probe of "+name, p.passes(p.container().Startup), true)
	}
	return c
}

// route returns the pod to which the ingresses lead a URL, or nil.
func (c cluster) route(t *testing.T, address string) *pod {
	t.Helper()
	target, err := url.Parse(address)
	testkit.Must(t, err)
	for _, ingress := range c.all("Ingress") {
		rule := ingress.Spec.Rules[0]
		for _, path := range rule.HTTP.Paths {
			if rule.Host == strings.ToLower(target.Hostname()) && strings.HasPrefix(target.Path+"/", strings.TrimSuffix(path.Path, "/")+"/") {
				return c.pods[strings.Join(c.selected(c.one(t, "Service", path.Backend.Service.Name)), ",")]
			}
		}
	}
	return nil
}

// expect gets each URL through the ingresses, with the admin key. Status 0 means that it reaches no pod.
func (c cluster) expect(t *testing.T, statuses map[string]int) {
	t.Helper()
	for address, want := range statuses {
		var status int
		if p := c.route(t, address); p != nil {
			status = p.Do(http.MethodGet, "/"+strings.SplitN(address, "/", 4)[3], nil).Status
		}
		testkit.Equal(t, address, status, want)
	}
}

func TestOneDeploymentServesAHostAndOutlivesAnOutage(t *testing.T) {
	t.Parallel()
	database := testkit.Database(t)
	c := install(t, database, "--set=publicURL=https://webhooks.example.com,ingress.enabled=true")
	c.expect(t, map[string]int{
		"https://webhooks.example.com/sign-in":      http.StatusOK,
		"https://webhooks.example.com/v1/endpoints": http.StatusOK,
		"https://webhooks.example.com/metrics":      0,
	})

	address, err := url.Parse(database)
	testkit.Must(t, err)
	name := address.Path[1:]
	address.Path = "/postgres"
	server, main := testkit.Connect(t, address.String()), c.pods["postrider-main"]
	run := func(sql string, args ...any) {
		_, err := server.Exec(t.Context(), sql, args...)
		testkit.Must(t, err)
	}
	run("ALTER DATABASE " + name + " ALLOW_CONNECTIONS false")
	testkit.Eventually(t, "the pod to be unready", func() bool {
		run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1", name)
		return !main.passes(main.container().Readiness)
	})
	testkit.Equal(t, "the liveness probe in an outage", main.passes(main.container().Liveness), true)
	run("ALTER DATABASE " + name + " ALLOW_CONNECTIONS true")
	main.awaitReady(t)
	main.stop(t)
}

func TestSeparateRolesDeliverAndStopInTime(t *testing.T) {
	t.Parallel()
	const staff, customers = "https://staff.example.com/webhooks", "https://customers.example.com/webhooks"
	c := install(t, testkit.EmptyDatabase(t), apart)
	c.expect(t, map[string]int{
		staff + "/sign-in":          http.StatusOK,
		staff + "/v1/endpoints":     http.StatusOK,
		staff + "/api/v1/app":       http.StatusOK,
		staff + "/metrics":          0,
		staff + "/metrics/":         0,
		customers + "/sign-in":      http.StatusNotFound,
		customers + "/v1/endpoints": http.StatusNotFound,
		customers + "/metrics":      http.StatusNotFound,
	})

	api, receiver := c.route(t, staff+"/v1/events"), testkit.NewReceiver(t, testkit.Statuses(http.StatusOK))
	endpoint := api.Endpoint("acme", receiver.URL, testkit.Object{"timeout": "60s"})
	api.Await(api.Publish("acme", "invoice.paid", `{}`), "delivered")
	testkit.Must(t, receiver.Await(1)[0].Verify(endpoint.Text("secret")))

	link := api.Expect(http.StatusCreated, http.MethodPost, "/v1/tenants/acme/portal-links", testkit.Object{}).Text("url")
	if c.route(t, link) != c.pods["postrider-portal"] {
		t.Errorf("%s does not lead to the portal's pod", link)
	}

	monitor := c.one(t, "PodMonitor", "postrider-nodes")
	scrape := monitor.Spec.Scrapes[0]
	key := api.Expect(http.StatusCreated, http.MethodPost, "/v1/keys", testkit.Object{"name": "prometheus", "scopes": []string{"metrics"}}).Text("key")
	secrets := map[secretKey]string{{"postrider-metrics", "key"}: key}
	for _, name := range c.selected(monitor) {
		p := c.pods[name]
		testkit.Equal(t, "the scraped port", scrape.Port, p.container().Ports[0].Name)
		testkit.Equal(t, "a scrape of "+name, p.As(secrets[scrape.Authorization.Credentials]).Do(http.MethodGet, scrape.Path, nil).Status, http.StatusOK)
	}

	// This request would outlast the grace period, if the stop timeout did not end it.
	receiver.Handle(testkit.Hang)
	api.Publish("acme", "invoice.paid", `{}`)
	receiver.Await(2)
	for name, p := range c.pods {
		if log := read(t, p.logFile); strings.Contains(log, "ignoring variables") {
			t.Errorf("%s does not read all its variables: %s", name, log)
		}
		p.stop(t)
	}
}
