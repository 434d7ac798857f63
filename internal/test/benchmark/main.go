// Benchmark measures the real `postrider serve` on a Postgres of its own, with
// default durability and all traffic on loopback:
//
//	go run ./internal/test/benchmark [SCENARIO ...] [flags]
//
// It exits with 1 when an event is lost or a target is missed. Figures mean
// something only on an otherwise quiet machine, and memory figures need Linux.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"

	"example.com/postrider/internal/node/headroom"
	"example.com/postrider/internal/test/benchmark/baseline"
)

type flags struct {
	Scenarios []string `arg:"" optional:"" enum:"throughput,single,endpoints,nodes,fanout,slow,stored,latency,idle,variants,bank,batches,isolation,recovery,memory,pages,soak,removal,neighbours,keys,transform,svix,held,incident,pull,year" default:"throughput" help:"Any of ${enum}, run in the order given. Run together, isolation and memory share one large backlog."`

	Scale  float64 `default:"1" help:"Multiply event counts, troubled endpoints and measuring time, for a quick trial such as 0.05."`
	Binary string  `type:"existingfile" help:"A postrider binary to measure, instead of building one."`
	Keep   bool    `help:"Keep the senders' logs, and say where they are."`

	Senders     []string `group:"Throughput" enum:"postrider,relay,river" default:"postrider,relay,river" help:"Any of ${enum}."`
	Against     string   `group:"Throughput" type:"existingfile" help:"Another postrider binary, which runs in turn with ours wherever rates are compared. Ours must be no slower."`
	Endpoints   int      `group:"Throughput" default:"100" help:"Endpoints, one a tenant."`
	Events      int      `group:"Throughput" default:"20000" help:"Events in each run."`
	PayloadSize int      `group:"Throughput" default:"1024" help:"Bytes in a payload."`
	Publishers  int      `group:"Throughput" default:"64" help:"Concurrent publishers, one event a request."`
	Runs        int      `group:"Throughput" help:"Runs of each sender, interleaved. The default is 7 for throughput, endpoints, nodes and stored, and 3 for the rest."`
	Stored      int      `group:"Throughput" default:"5000000" help:"Events already in the database, in stored."`

	Requests int    `group:"Pages" default:"7" help:"Timed requests for each page at each size."`
	Only     string `group:"Pages" help:"Time only the requests that contain this text."`
	DataDir  string `group:"Pages" type:"path" help:"Keep Postgres here, so that the next trial finds its databases filled. Delete it when the migrations change."`

	Noises []string `group:"Neighbours" enum:"${noises}" default:"${noises}" help:"Any of ${enum}."`
	Noisy  []int    `group:"Neighbours" default:"1,10" help:"Noisy tenants at once. Each number is a run of each noise."`
	Times  int      `group:"Neighbours" default:"1" help:"Also run each noise at so many times its size, and compare time and memory."`

	Baseline string `hidden:"" help:"Be this baseline. The benchmark runs itself with it."`
}

// Validate is called by kong.
func (f *flags) Validate() error {
	switch {
	case f.Scale <= 0:
		return errors.New("--scale must be above 0")
	case min(f.Endpoints, f.Events, f.Publishers, f.Stored, f.Requests) < 1 || f.Runs < 0:
		return errors.New("--endpoints, --events, --publishers, --runs, --stored and --requests must be at least 1")
	case f.Times < 1 || slices.ContainsFunc(f.Noisy, func(n int) bool { return n < 1 || n > maxNoisy }):
		return fmt.Errorf("--times must be at least 1, and --noisy from 1 to %d", maxNoisy)
	case f.PayloadSize < minPayloadSize || f.PayloadSize > maxPayloadSize:
		return fmt.Errorf("--payload-size must be from %d to %d", minPayloadSize, maxPayloadSize)
	}
	return nil
}

func main() {
	headroom.Keep() // as the product does, so the baselines collect garbage no more often
	var f flags
	parser := kong.Parse(&f, kong.Name("benchmark"), kong.Description("Measure Postrider on a Postgres of its own."),
		kong.Vars{"noises": noiseNames()})
	parser.FatalIfErrorf(run(f))
}

func run(f flags) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if f.Baseline != "" {
		return baseline.Serve(ctx, f.Baseline, baseline.Config{
			DatabaseURL: os.Getenv("POSTRIDER_DATABASE_URL"),
			Listen:      os.Getenv("POSTRIDER_LISTEN"),
			APIKey:      os.Getenv("POSTRIDER_ADMIN_KEY"),
			CAFile:      os.Getenv("POSTRIDER_EXTRA_CA_FILE"),
		})
	}

	b, err := openBench(ctx, f, os.Stdout)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.close()) }()
	if err := b.describeMachine(ctx); err != nil {
		return err
	}
	scenarios := map[string]func(context.Context) error{
		"throughput": b.throughput,
		"single":     b.single,
		"nodes":      b.nodes,
		"endpoints":  b.endpoints,
		"fanout":     b.fanOut,
		"slow":       b.slow,
		"stored":     b.stored,
		"latency":    b.latency,
		"idle":       b.idle,
		"variants":   b.variants,
		"bank":       b.bank,
		"batches":    b.batches,
		"soak":       b.soak,
		"removal":    b.removal,
		"isolation":  b.isolation,
		"recovery":   b.recovery,
		"memory":     b.memory,
		"neighbours": b.neighbours,
		"pages":      b.pages,
		"keys":       b.keys,
		"transform":  b.transform,
		"svix":       b.svix,
		"held":       b.held,
		"pull":       b.pull,
		"incident":   b.incident,
		"year":       b.year,
	}
	for _, name := range f.Scenarios {
		b.Runs = cmp.Or(f.Runs, defaultRuns(name))
		err := scenarios[name](ctx)
		if ctx.Err() != nil {
			return errors.New("interrupted")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return b.outcome()
}
