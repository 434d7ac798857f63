// Postrider delivers webhooks. Run "postrider --help" for its commands.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
)

type commands struct {
	Serve serveCommand `cmd:"" help:"Run a node against your Postgres."`
	Dev   devCommand   `cmd:"" help:"Run with no set-up, on a private Postgres."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	dropEmptySettings()
	if len(os.Args) == 1 {
		os.Args = append(os.Args, "--help")
	}
	command := kong.Parse(&commands{},
		kong.Name("postrider"),
		kong.Description("Postrider delivers webhooks: one binary and one Postgres."),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		defaultsForHelp(),
	)
	if err := command.Run(); err != nil {
		fmt.Fprintln(os.Stderr, "postrider:", err)
		os.Exit(1)
	}
}

// dropEmptySettings makes an empty variable mean its default, as compose files
// and unit files pass them for whatever is not set.
func dropEmptySettings() {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "POSTRIDER_") && strings.TrimSpace(value) == "" {
			_ = os.Unsetenv(name)
		}
	}
}
