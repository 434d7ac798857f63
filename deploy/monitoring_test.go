package deploy

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"example.com/postrider/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	testkit.Must(t, err)
	return content
}

type rule struct{ Alert, Expr string }

func rules(t *testing.T) (all []rule) {
	t.Helper()
	var file struct{ Groups []struct{ Rules []rule } }
	testkit.Must(t, yaml.Unmarshal(read(t, "prometheus/rules.yml"), &file))
	for _, group := range file.Groups {
		all = append(all, group.Rules...)
	}
	if len(all) == 0 {
		t.Fatal("found no rules")
	}
	return all
}

// dashboardQueries are as Grafana sends them, with its variables filled in.
func dashboardQueries(t *testing.T) (queries []string) {
	t.Helper()
	var dashboard testkit.Object
	testkit.Must(t, json.Unmarshal(read(t, "grafana/dashboard.json"), &dashboard))
	fill := strings.NewReplacer("$__rate_interval", "5m", "$job", "postrider")
	for _, panel := range dashboard.List("panels") {
		if len(panel.List("targets")) == 0 {
			t.Errorf("the panel %q has no query", panel.Text("title"))
		}
		for _, target := range panel.List("targets") {
			queries = append(queries, fill.Replace(target.Text("expr")))
		}
	}
	for _, variable := range dashboard.Object("templating").List("list") {
		if inner, ok := strings.CutPrefix(variable.Text("query"), "label_values("); ok {
			queries = append(queries, inner[:strings.LastIndex(inner, ",")])
		}
	}
	if len(queries) == 0 {
		t.Fatal("found no queries")
	}
	return queries
}

func promtool(t *testing.T, args ...string) {
	t.Helper()
	if output, err := exec.CommandContext(t.Context(), testkit.Program(t, "promtool"), args...).CombinedOutput(); err != nil {
		t.Errorf("promtool %v: %v\n%s", args, err, output)
	}
}

func TestRulesFireWhenTheyShould(t *testing.T) {
	t.Parallel()
	promtool(t, "test", "rules", "prometheus/rules_test.yml")
}

func TestEveryAlertIsTestedAndExplained(t *testing.T) {
	t.Parallel()
	tests, manual := string(read(t, "prometheus/rules_test.yml")), string(read(t, "../docs/alerts.md"))
	for _, r := range rules(t) {
		if !strings.Contains(tests, `alertname="`+r.Alert+`"`) {
			t.Errorf("no case in rules_test.yml fires %s", r.Alert)
		}
		if !strings.Contains(manual, "`"+r.Alert+"`") {
			t.Errorf("docs/alerts.md does not explain %s", r.Alert)
		}
	}
}

func TestDashboardQueriesParse(t *testing.T) {
	t.Parallel()
	text := "groups:\n- name: dashboard\n  rules:\n"
	for i, query := range dashboardQueries(t) {
		text += fmt.Sprintf("  - {record: query_%d, expr: %q}\n", i, query)
	}
	path := filepath.Join(t.TempDir(), "queries.yml")
	testkit.Must(t, os.WriteFile(path, []byte(text), 0o600))
	promtool(t, "check", "rules", path)
}

func TestQueriesFitARealNode(t *testing.T) {
	t.Parallel()
	served := scrape(t)
	queries := dashboardQueries(t)
	for _, r := range rules(t) {
		queries = append(queries, r.Expr)
	}
	for _, query := range queries {
		for _, fault := range faults(query, served) {
			t.Errorf("%s: %s", query, fault)
		}
	}
	for _, wrong := range []string{
		`max(postrider_backlogs)`,
		`sum(postrider_backlog)`,
		`rate(postrider_publishes_total{result="rejected"}[5m])`,
		`sum by (tenant) (rate(postrider_attempts_total[5m]))`,
	} {
		if len(faults(wrong, served)) == 0 {
			t.Errorf("the check lets %s pass", wrong)
		}
	}
}

// scrape returns a node's metrics once it has had an attempt of each verdict that a query names.
func scrape(t *testing.T) (served string) {
	app := testkit.Start(t)
	receiver := testkit.NewReceiver(t, testkit.Statuses(http.StatusInternalServerError, http.StatusBadRequest))
	app.Endpoint("acme", receiver.URL, testkit.Object{"retry": testkit.Object{"initial_delay": "10ms"}})
	app.Publish("acme", "invoice.paid", `{}`)
	testkit.Eventually(t, "a retry and a dead letter in the metrics", func() bool {
		served = string(app.Do(http.MethodGet, "/metrics", nil).Body)
		return strings.Contains(served, `verdict="retry"`) && strings.Contains(served, `verdict="dead"`) &&
			strings.Contains(served, "\npostrider_database_size_bytes ") // the last gauge that a scrape reads
	})
	return served
}

var (
	grouping  = regexp.MustCompile(`\bby \(([^)]*)\)`)
	notMetric = regexp.MustCompile(`\[\w+\]|\boffset \w+|\b(and|or|unless)\b`)
	// A word, and either a call's bracket or a selector's labels.
	word    = regexp.MustCompile(`\b([a-zA-Z_]\w*)\s*(\(|\{[^}]*\})?`)
	matcher = regexp.MustCompile(`(\w+)(?:=~|!~|!=|=)"([^"]*)"`)

	fromPrometheus = []string{"up", "job", "instance"}
	nodeGauges     = []string{"postrider_database_up", "postrider_build_info"}
)

// faults names what a query asks for that is not served, and the database's gauges that it does not take the max of.
func faults(query, served string) (found []string) {
	var series, call string
	for _, match := range word.FindAllStringSubmatch(notMetric.ReplaceAllString(grouping.ReplaceAllString(query, ""), "+"), -1) {
		name, labels := match[1], match[2]
		if labels == "(" {
			call = name
			continue
		}
		series = strings.Join(regexp.MustCompile(`(?m)^`+name+`[ {].*`).FindAllString(served, -1), "\n")
		if series == "" && !slices.Contains(fromPrometheus, name) {
			found = append(found, "no node serves "+name)
		}
		shared := strings.HasPrefix(name, "postrider_") && strings.Contains(served, "# TYPE "+name+" gauge") && !slices.Contains(nodeGauges, name)
		if shared && call != "max" {
			found = append(found, name+" is the same on every node, so take its max")
		}
		for _, label := range matcher.FindAllStringSubmatch(labels, -1) {
			for value := range strings.SplitSeq(label[2], "|") {
				if pair := fmt.Sprintf("%s=%q", label[1], value); !slices.Contains(fromPrometheus, label[1]) && !strings.Contains(series, pair) {
					found = append(found, name+" has no series with "+pair)
				}
			}
		}
	}
	for _, by := range grouping.FindAllStringSubmatch(query, -1) {
		for label := range strings.SplitSeq(by[1], ", ") {
			if !slices.Contains(fromPrometheus, label) && !strings.Contains(series, label+`="`) {
				found = append(found, "there is no label "+label)
			}
		}
	}
	return found
}
