package main

import (
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

const prefix = "POSTRIDER_"

// dropEmptySettings makes an empty variable mean its default, as compose files
// and unit files pass them for whatever is not set.
func dropEmptySettings() {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, prefix) && strings.TrimSpace(value) == "" {
			_ = os.Unsetenv(name)
		}
	}
}

// strayVariables look like settings, but the command does not read them.
type strayVariables []string

func findStrays(flags []*kong.Flag) (strays strayVariables) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		reads := func(flag *kong.Flag) bool { return slices.Contains(flag.Envs, name) }
		if strings.HasPrefix(name, prefix) && !slices.ContainsFunc(flags, reads) {
			strays = append(strays, name)
		}
	}
	return strays
}

// warn makes a misspelt setting visible. It is no reason to refuse to start:
// Kubernetes sets POSTRIDER_PORT and others for a service of that name.
func (s strayVariables) warn(log *slog.Logger) {
	if len(s) > 0 {
		log.Warn("ignoring variables that are not settings of this command; --help lists its settings", "names", []string(s))
	}
}
