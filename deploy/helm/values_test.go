package helm

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestWrongValuesAreRefusedByName(t *testing.T) {
	t.Parallel()
	const portal = "deployments.portal.enabled=true,publicURL=https://example.com/a,"
	for values, want := range map[string]string{
		"image.repository=":            "no image is published",
		"replicaCount=3":               "replicaCount",
		"deployments.worker.replica=3": "replica",

		"deployments.worker.replicas=8": "set deployments.worker.enabled",

		"settings.POSTRIDER_ADMIN_KEY_FILE=/key":      "set secrets.POSTRIDER_ADMIN_KEY to null",
		"settings.POSTRIDER_RETENSION=1d":             "POSTRIDER_RETENSION",
		"settings.POSTRIDER_STOP_TIMEOUT=5m":          "use stopTimeoutSeconds",
		"secrets.POSTRIDER_ADMIN_KEY.value=x":         "value",
		"pods.resources.limits.memory=512m":           "memory",
		"ingress.enabled=true":                        "needs publicURL",
		"portalIngress.enabled=true":                  "need deployments.portal.enabled",
		portal + "portalURL=":                         "needs portalURL",
		portal + "portalURL=https://my.example.com/b": "the same path",
		portal + "portalURL=https://example.com/a":    "another host",
	} {
		t.Run(values, func(t *testing.T) {
			t.Parallel()
			if complaint := refusal(t, values); !strings.Contains(complaint, want) {
				t.Errorf("the refusal does not say %q: %s", want, complaint)
			}
		})
	}
}

func TestANumberThatHelmWouldRoundIsRefused(t *testing.T) {
	t.Parallel()
	_, err := helm(t, "template", "postrider", withImage, `--set-json=settings={"POSTRIDER_OIDC_CLIENT_ID":123456789012345678}`)
	if err == nil || !strings.Contains(err.Error(), "POSTRIDER_OIDC_CLIENT_ID is too long for a number") {
		t.Errorf("the id is not refused: %v", err)
	}
}

// refusal is what Helm says of the values, without the command line that holds them.
func refusal(t *testing.T, values string) string {
	t.Helper()
	_, err := helm(t, "template", "postrider", withImage, "--set="+values)
	if err == nil {
		t.Fatalf("%s is accepted", values)
	}
	_, complaint, _ := strings.Cut(err.Error(), "\n")
	return complaint
}

func TestTheChartKnowsEverySettingAndWhichAreSecret(t *testing.T) {
	t.Parallel()
	help, err := exec.CommandContext(t.Context(), testkit.Binary(t), "serve", "--help").Output()
	testkit.Must(t, err)
	names := func(pattern, text string) (found []string) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			found = append(found, match[1])
		}
		return found
	}
	secrets := names("(?m)^- `(POSTRIDER_\\w+)_FILE`$", read(t, "../../docs/settings.md"))
	settings := slices.DeleteFunc(names(`\$(POSTRIDER_\w+)`, string(help)), func(name string) bool { return name == "POSTRIDER_LISTEN" })
	for _, name := range secrets {
		settings = append(settings, name+"_FILE")
	}
	known := names(`"(POSTRIDER_\w+)"`, read(t, "postrider/values.schema.json"))
	for _, name := range slices.Concat(settings, known) {
		if slices.Contains(settings, name) != slices.Contains(known, name) {
			t.Errorf("%s must be both a setting of serve and in values.schema.json, or neither", name)
		}
	}

	const ofWorker = "deployments.worker.settings."
	complaint := refusal(t, ofWorker+strings.Join(secrets, "=x,"+ofWorker)+"=x")
	slices.Sort(secrets)
	if !strings.Contains(complaint, "put "+strings.Join(secrets, ", ")+" in a Secret") {
		t.Errorf("templates/checks.yaml must refuse each of %v: %s", secrets, complaint)
	}
}
