// Package cli holds the commands that work against a running server. They call
// it through the public client, and print tables for people or JSON for scripts.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"example.com/postrider/client"
)

// Commands is embedded in the program's grammar.
type Commands struct {
	Publish    publishCommand    `cmd:"" help:"Publish events from a file or standard input."`
	Endpoints  endpointsCommand  `cmd:"" help:"List, add and change endpoints."`
	Tenants    tenantsCommand    `cmd:"" help:"List tenants, and change their records."`
	EventTypes eventTypesCommand `cmd:"" help:"List, import and export the catalogue of event types."`
	Deliveries deliveriesCommand `cmd:"" help:"List deliveries, and show their attempts."`
	Resend     resendCommand     `cmd:"" help:"Send deliveries again, by id or in bulk."`
	Pause      pauseCommand      `cmd:"" help:"Stop sending everything, a tenant's events or a type."`
	Resume     resumeCommand     `cmd:"" help:"End a pause."`
	Recall     recallCommand     `cmd:"" help:"Take events back, so that they are not sent."`
	Erase      eraseCommand      `cmd:"" help:"Remove events for good."`
	Runs       runsCommand       `cmd:"" help:"List bulk runs, or cancel one."`
	Stats      statsCommand      `cmd:"" help:"Count events, deliveries and attempts by hour or day."`
	Keys       keysCommand       `cmd:"" help:"List, make and revoke API keys."`
	Portal     portalCommand     `cmd:"" help:"Make and revoke links to a tenant's portal."`
	Import     importCommand     `cmd:"" help:"Copy applications, endpoints and event types from Svix."`
}

// Streams are where a command reads and writes. Results go to Out, and all else to Err.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
	// Interactive says that a person reads Err and types at In, and so can be asked.
	Interactive bool
}

// Standard returns the process's own streams.
func Standard() Streams {
	return Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr, Interactive: isTerminal(os.Stdin) && isTerminal(os.Stderr)}
}

// The exit codes. Scripts depend on them.
const (
	exitFailed      = 1
	exitKey         = 3
	exitNotFound    = 4
	exitUnavailable = 5
	exitUsage       = 80 // as kong's own
	exitInterrupted = 130
)

const exitCodesHelp = "\n\nExit codes: 0 done, 1 refused or failed, 3 API key not accepted, 4 not found, 5 server unavailable or busy, 80 wrong usage, 130 interrupted."

// usageError is a command line that parses, and cannot be carried out.
type usageError string

func (e usageError) Error() string { return string(e) }

// notFoundError is something that the command itself looked for in vain.
type notFoundError string

func (e notFoundError) Error() string { return string(e) }

func (notFoundError) Is(kind error) bool { return kind == client.ErrNotFound }

// Report prints a command's error, and returns its exit code.
func Report(to io.Writer, err error) int {
	lines := strings.Split(err.Error(), "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	fmt.Fprintln(to, "postrider:", strings.Join(lines, "\n"))

	_, misused := errors.AsType[usageError](err)
	switch {
	case misused:
		return exitUsage
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	case errors.Is(err, client.ErrUnauthorized), errors.Is(err, client.ErrForbidden):
		return exitKey
	case errors.Is(err, client.ErrNotFound):
		return exitNotFound
	case errors.Is(err, client.ErrUnavailable):
		return exitUnavailable
	}
	return exitFailed
}

func examples(lines ...string) string {
	return "Examples:\n\n  " + strings.Join(lines, "\n  ") + exitCodesHelp
}
