package helm

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"

	"example.com/postrider/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const (
	withImage = "--set=image.repository=registry.example.com:5000/postrider"
	apart     = "--values=testdata/apart.yaml"
	tuned     = "--values=testdata/tuned.yaml"
)

// helm runs lint or template on the chart. Its environment is empty, so it knows of no cluster or repository.
func helm(t *testing.T, args ...string) ([]byte, error) {
	t.Helper()
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	program := testkit.Program(t, "helm", filepath.Join(cache, "postrider-ci", "helm", "bin", "helm"))
	cmd := exec.CommandContext(t.Context(), program, append(args, "./postrider", "--namespace=hooks", "--kube-version=1.30.0")...)
	cmd.Env = []string{"HOME=" + t.TempDir()}
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("helm %v: %w\n%s%s", args, err, output, &complaints)
	}
	return output, nil
}

func render(t *testing.T, name string, args ...string) (objects release) {
	t.Helper()
	output, err := helm(t, append([]string{"template", name, withImage}, args...)...)
	testkit.Must(t, err)
	for decoder := yaml.NewDecoder(bytes.NewReader(output)); ; {
		var next object
		if err = decoder.Decode(&next); errors.Is(err, io.EOF) {
			return objects
		}
		testkit.Must(t, err)
		objects = append(objects, next)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	testkit.Must(t, err)
	return string(content)
}

type release []object

func (r release) all(kind string) release {
	return slices.DeleteFunc(slices.Clone(r), func(o object) bool { return o.Kind != kind })
}

func (r release) one(t *testing.T, kind, name string) object {
	t.Helper()
	i := slices.IndexFunc(r, func(o object) bool { return o.Kind == kind && o.Metadata.Name == name })
	if i < 0 {
		t.Fatalf("there is no %s named %s", kind, name)
	}
	return r[i]
}

// selected names the Deployments whose pods an object selects.
func (r release) selected(by object) (names []string) {
	for _, deployment := range r.all("Deployment") {
		if by.Spec.Selector.matches(deployment.Spec.Template.Metadata.Labels) {
			names = append(names, deployment.Metadata.Name)
		}
	}
	slices.Sort(names)
	return names
}
