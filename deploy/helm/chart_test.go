package helm

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"example.com/postrider/internal/test/testkit"
)

func TestEverySetOfValuesMakesSoundPods(t *testing.T) {
	t.Parallel()
	for name, values := range map[string]string{"default": withImage, "apart": apart, "tuned": tuned} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, err := helm(t, "lint", "--strict", withImage, values)
			testkit.Must(t, err)
			objects := render(t, "postrider", values)
			var roles []string
			for _, deployment := range objects.all("Deployment") {
				checkPod(t, deployment)
				name := deployment.Metadata.Name
				testkit.Equal(t, "the pods of "+name, objects.selected(deployment), []string{name})
				budget := objects.one(t, "PodDisruptionBudget", name)
				testkit.Equal(t, "the budget's pods", objects.selected(budget), []string{name})
				testkit.Equal(t, "pods that a drain may take", budget.Spec.MaxUnavailable, 1)
				testkit.Equal(t, "a drain of unready pods", budget.Spec.UnhealthyPods, "AlwaysAllow")
				for role := range strings.SplitSeq(deployment.environment(nil)["POSTRIDER_ROLES"], ",") {
					if role != "portal" {
						roles = append(roles, role)
					}
					if role != "worker" {
						service := objects.one(t, "Service", "postrider-"+role)
						testkit.Equal(t, "the pods behind "+role, objects.selected(service), []string{name})
						testkit.Equal(t, "the Service's port", service.Spec.Ports[0].TargetPort, deployment.container().Ports[0].Number)
					}
				}
			}
			slices.Sort(roles)
			testkit.Equal(t, "roles", roles, []string{"api", "web", "worker"})
			testkit.Equal(t, "Secrets", len(objects.all("Secret")), 0)
		})
	}
}

func checkPod(t *testing.T, deployment object) {
	t.Helper()
	pod, c, variables := deployment.Spec.Template.Spec, deployment.container(), deployment.environment(nil)
	testkit.Equal(t, "service links, a token and escalation", []*bool{pod.ServiceLinks, pod.Token, c.Security.Escalation}, []*bool{new(false), new(false), new(false)})
	testkit.Equal(t, "non-root and read-only", pod.Security.NonRoot && c.Security.ReadOnly, true)
	testkit.Equal(t, "the address", variables["POSTRIDER_LISTEN"], fmt.Sprint(":", c.Ports[0].Number))
	for _, p := range []probe{c.Startup, c.Liveness, c.Readiness} {
		testkit.Equal(t, "a probe's port", p.Get.Port, c.Ports[0].Name)
	}
	testkit.Equal(t, "seconds for a migration", c.Startup.Period*c.Startup.Failures, 86400)

	stop, err := time.ParseDuration(variables["POSTRIDER_STOP_TIMEOUT"])
	testkit.Must(t, err)
	pause := c.Lifecycle.PreStop.Sleep.Seconds
	testkit.Equal(t, "a pause before the stop", pause > 0, variables["POSTRIDER_ROLES"] != "worker")
	testkit.Equal(t, "seconds left after the stop timeout", pod.Grace-pause-int(stop.Seconds()), 15)
}

func TestTheDefaultIsOneDeploymentOfTheImagesUser(t *testing.T) {
	t.Parallel()
	objects := render(t, "postrider", "--values=testdata/idle.yaml")
	testkit.Equal(t, "objects: a Deployment, its budget and two Services", len(objects), 4)
	main := objects.one(t, "Deployment", "postrider-main")
	user := main.Spec.Template.Spec.Security
	if line := fmt.Sprintf("\nUSER %d:%d\n", user.User, user.Group); !strings.Contains(read(t, "../../Dockerfile"), line) {
		t.Errorf("the Dockerfile lacks %q", line)
	}
	newest := regexp.MustCompile(`(?m)^## (\d\S+)`).FindStringSubmatch(read(t, "../../CHANGELOG.md"))[1]
	testkit.Equal(t, "image", main.container().Image, "registry.example.com:5000/postrider:"+newest)
	testkit.Equal(t, "GOMEMLIMIT", main.environment(nil)["GOMEMLIMIT"], "966367641")
}

func TestValuesArriveAsTheyWereWritten(t *testing.T) {
	t.Parallel()
	objects := render(t, "postrider", apart, "--set=settings.POSTRIDER_OIDC_ISSUER=https://id.example.com")
	testkit.Equal(t, "replicas under an autoscaler", objects.one(t, "Deployment", "postrider-api").Spec.Replicas, nil)
	testkit.Equal(t, "a worker's variables", objects.one(t, "Deployment", "postrider-worker").environment(nil), map[string]string{
		"GOMEMLIMIT": "2415919104", "POSTRIDER_LISTEN": ":8080", "POSTRIDER_ROLES": "worker", "POSTRIDER_STOP_TIMEOUT": "1s",
		"POSTRIDER_DATABASE_URL": "", "POSTRIDER_ENCRYPTION_KEY": "", "POSTRIDER_ADMIN_KEY": "",
		"POSTRIDER_PUBLIC_URL":        "https://Customers.example.com:8443/webhooks",
		"POSTRIDER_OIDC_ISSUER":       "https://id.example.com",
		"POSTRIDER_OIDC_REDIRECT_URL": "https://staff.example.com/webhooks/sign-on/callback",
		"POSTRIDER_ALLOW_HTTP":        "true",
		"POSTRIDER_ALLOW_NETWORKS":    "127.0.0.0/8,::1",
		"POSTRIDER_MAX_BACKLOG":       "20000000",
		"POSTRIDER_MAX_OPEN_REQUESTS": "100",
		"POSTRIDER_ENDPOINT_DEFAULTS": `{"retry_statuses":[401,404]}`,
		"POSTRIDER_BRAND_NAME":        `Ca$$h & "$(GOMEMLIMIT)"`,
	})

	objects = render(t, "postrider", tuned)
	worker := objects.one(t, "Deployment", "postrider-worker")
	testkit.Equal(t, "no replicas", worker.Spec.Replicas, new(0))
	testkit.Equal(t, "a large user id", worker.Spec.Template.Spec.Security.User, 1000680000)
	for name, want := range map[string][2]string{"POSTRIDER_STRICT_TYPES": {"true", "false"}, "GOMEMLIMIT": {"", "300MiB"}} {
		got := [2]string{objects.one(t, "Deployment", "postrider-main").environment(nil)[name], worker.environment(nil)[name]}
		testkit.Equal(t, name+" of main and the worker", got, want)
	}
	if _, has := worker.environment(nil)["POSTRIDER_ADMIN_KEY"]; has {
		t.Error("null did not remove the admin key")
	}
}

func TestAnyReleaseNameGivesValidNamesOfItsOwn(t *testing.T) {
	t.Parallel()
	valid, seen := regexp.MustCompile(`^[a-z][a-z0-9-]{0,61}[a-z0-9]$`), map[string]bool{}
	for _, name := range []string{strings.Repeat("a", 53), strings.Repeat("a", 52) + "b", "1.5"} {
		for _, o := range render(t, name, apart) {
			if !valid.MatchString(o.Metadata.Name) || seen[o.Kind+o.Metadata.Name] {
				t.Errorf("the release %s has a %s named %s, which is invalid or taken", name, o.Kind, o.Metadata.Name)
			}
			seen[o.Kind+o.Metadata.Name] = true
		}
	}
}

func TestTheChartHasNoLinkThatACopyWouldBreak(t *testing.T) {
	t.Parallel()
	testkit.Must(t, filepath.WalkDir("postrider", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type() == fs.ModeSymlink {
			t.Errorf("%s is a link", path)
		}
		return err
	}))
}

func TestPrometheusGetsTheRulesAndTheJobThatTheyExpect(t *testing.T) {
	t.Parallel()
	objects := render(t, "blue", apart)
	var file struct{ Groups []map[string]any }
	testkit.Must(t, yaml.Unmarshal([]byte(read(t, "../prometheus/rules.yml")), &file))
	rules, monitor := objects.one(t, "PrometheusRule", "postrider-blue-alerts"), objects.one(t, "PodMonitor", "postrider-blue-nodes")
	testkit.Equal(t, "the chart's copy of deploy/prometheus/rules.yml", rules.Spec.Groups, file.Groups)
	testkit.Equal(t, "job", monitor.Spec.Scrapes[0].Relabelings[0].Replacement, "postrider/hooks/blue")
	testkit.Equal(t, "scraped", objects.selected(monitor), []string{"postrider-blue-api", "postrider-blue-web", "postrider-blue-worker"})
	testkit.Equal(t, "labels", rules.Metadata.Labels["release"]+" "+monitor.Metadata.Labels["release"], "monitoring monitoring")
}
