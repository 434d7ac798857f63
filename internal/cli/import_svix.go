package cli

import (
	"context"

	"example.com/postrider/internal/cli/svix"
)

type importCommand struct {
	Svix importSvix `cmd:"" help:"Copy applications, endpoints and event types from a running Svix."`
}

type importSvix struct {
	URL            word     `required:"" placeholder:"URL" help:"The address of Svix's API."`
	TokenFile      fileText `required:"" placeholder:"FILE" help:"A file that holds a token of Svix's."`
	DryRun         bool     `help:"Say what would happen, and change nothing."`
	RestoreDeleted bool     `help:"Also copy the applications and event types that were deleted here."`
	JSON           bool     `help:"Print JSON, one object a line."`

	PostriderURL string `env:"POSTRIDER_URL" default:"http://127.0.0.1:8080" group:"Server" help:"Postrider's address."`
	apiKeys
	Retries uint8 `default:"9" group:"Server" help:"How often to try again when either server is away or busy."`
}

func (*importSvix) Help() string {
	return "It needs an admin key, and only reads at Svix. Ids and secrets are kept. A second run brings what has changed at Svix, " +
		"and leaves alone what was edited or deleted here. It names whatever it could not carry, and then exits with 1.\n\n" + examples(
		"postrider import svix --url https://svix.example.com --token-file svix.token --dry-run",
		"postrider import svix --url https://svix.example.com --token-file svix.token --json | jq 'select(.problems)'",
	)
}

func (c *importSvix) Run(ctx context.Context, streams Streams) error {
	from, to, err := c.servers()
	if err != nil {
		return err
	}
	defer from.Close()
	defer to.Close()
	report := &svixReport{session: &session{Streams: streams, json: c.JSON}, dryRun: c.DryRun, counts: map[svix.Kind]map[svix.Result]int{}}
	from.Retries, from.Notify = int(c.Retries), report.waiting
	to.Retries, to.Notify = int(c.Retries), report.waiting
	report.startProgress(0)
	err = svix.Import{From: from, To: to, DryRun: c.DryRun, RestoreDeleted: c.RestoreDeleted, Report: report}.Run(ctx)
	report.progress.stop()
	return report.finish(err)
}

func (c *importSvix) servers() (from, to *svix.Server, err error) {
	key, err := c.apiKey()
	if err != nil {
		return nil, nil, err
	}
	if from, err = svix.NewServer("Svix", string(c.URL), string(c.TokenFile)); err != nil {
		return nil, nil, usageError(err.Error() + ": check --url and --token-file")
	}
	if to, err = svix.NewServer("Postrider", c.PostriderURL, key); err != nil {
		return nil, nil, usageError(err.Error() + ": check --postrider-url (POSTRIDER_URL) and --key (POSTRIDER_API_KEY)")
	}
	if from.SameAddress(to) {
		return nil, nil, usageError("--url is Postrider's own address: give Svix's there, and Postrider's in --postrider-url or POSTRIDER_URL")
	}
	return from, to, nil
}
