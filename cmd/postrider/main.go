// Postrider delivers webhooks. Run "postrider --help" for its commands.
package main

import (
	"context"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"

	"example.com/postrider/internal/cli"
	"example.com/postrider/internal/node/headroom"
)

type commands struct {
	Serve   serveCommand   `cmd:"" help:"Run a node against your Postgres."`
	Dev     devCommand     `cmd:"" help:"Run with no set-up, on a private Postgres."`
	Users   usersCommand   `cmd:"" help:"Manage the dashboard's accounts."`
	Listen  listenCommand  `cmd:"" help:"Receive webhooks locally, and print each with its verdict."`
	Drill   drillCommand   `cmd:"" help:"Check that a receiver verifies and deduplicates."`
	Migrate migrateCommand `cmd:"" help:"Bring the schema up to date, as serve does when it starts."`
	Rekey   rekeyCommand   `cmd:"" help:"Encrypt every endpoint again under the first encryption key."`
	Version versionCommand `cmd:"" help:"Show the version."`

	VersionFlag kong.VersionFlag `name:"version" hidden:""`
	cli.Commands
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	dropEmptySettings()
	parser := newParser(&commands{})
	command, err := parser.Parse(withHelp(os.Args[1:]))
	parser.FatalIfErrorf(err)
	if command.Selected().Name != "publish" { // which does better to stay small
		headroom.Keep()
	}
	command.BindTo(ctx, (*context.Context)(nil))
	if err := command.Run(findStrays(command.Flags()), cli.Standard()); err != nil {
		os.Exit(cli.Report(os.Stderr, err))
	}
}

func newParser(into *commands) *kong.Kong {
	return kong.Must(into,
		kong.Name("postrider"),
		kong.Description("Postrider delivers webhooks: one binary and one Postgres."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		defaultsForHelp(),
	)
}

// withHelp reads no command at all, and "help serve", as asking for help.
func withHelp(args []string) []string {
	if len(args) > 0 && args[0] != "help" {
		return args
	}
	return slices.Concat(args[min(1, len(args)):], []string{"--help"})
}
