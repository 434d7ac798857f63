package cli_test

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"example.com/postrider/internal/cli"
	"example.com/postrider/internal/test/testkit"
)

func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "POSTRIDER_") {
			_ = os.Unsetenv(name)
		}
	}
	testkit.Main(m)
}

// shell runs commands against one server.
type shell struct {
	t        *testing.T
	url, key string
}

type output struct {
	code     int
	out, err string
}

func start(t *testing.T) (*testkit.App, shell) {
	app := testkit.Start(t)
	return app, shell{t, app.BaseURL, testkit.AdminKey}
}

// keyboard is input that a person types at a terminal.
type keyboard struct{ io.Reader }

func (s shell) exec(ctx context.Context, in io.Reader, args ...string) output {
	return execute(ctx, in, append(args, "--url", s.url, "--key", s.key))
}

func execute(ctx context.Context, in io.Reader, args []string) output {
	var out, errs strings.Builder
	command, err := kong.Must(&cli.Commands{}).Parse(args)
	if err != nil {
		return output{code: 80, err: err.Error()}
	}
	command.BindTo(ctx, (*context.Context)(nil))
	code := 0
	_, interactive := in.(keyboard)
	if err := command.Run(cli.Streams{In: in, Out: &out, Err: &errs, Interactive: interactive}); err != nil {
		code = cli.Report(&errs, err)
	}
	return output{code, out.String(), errs.String()}
}

// pipe runs a command with input, and ends the test unless it exits with the code.
func (s shell) pipe(code int, in string, args ...string) output {
	s.t.Helper()
	return s.expect(code, strings.NewReader(in), args)
}

// answer is pipe for a person at a terminal.
func (s shell) answer(code int, typed string, args ...string) output {
	s.t.Helper()
	return s.expect(code, keyboard{strings.NewReader(typed)}, args)
}

func (s shell) expect(code int, in io.Reader, args []string) output {
	s.t.Helper()
	got := s.exec(s.t.Context(), in, args...)
	if got.code != code {
		s.t.Fatalf("%q exited with %d, want %d:\n%s%s", args, got.code, code, got.out, got.err)
	}
	return got
}

func (s shell) run(code int, args ...string) output {
	s.t.Helper()
	return s.pipe(code, "", args...)
}

func (s shell) objects(from output) (objects []testkit.Object) {
	s.t.Helper()
	for line := range strings.Lines(from.out) {
		var object testkit.Object
		testkit.Must(s.t, json.Unmarshal([]byte(line), &object))
		objects = append(objects, object)
	}
	return objects
}

func (s shell) json(args ...string) []testkit.Object {
	s.t.Helper()
	return s.objects(s.run(0, append(args, "--json")...))
}

func mentions(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
