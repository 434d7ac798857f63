package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/dev/localpg"
	"example.com/postrider/internal/test/rig"
)

// product is the sender under test, and otherBuild is the binary of --against.
// The other senders are baselines.
const product, otherBuild = "postrider", "against"

// bench is what the scenarios of one invocation share.
type bench struct {
	flags
	*report
	workDir     string // the binary and the logs
	postgresDir string // empty with --data-dir, which is never removed
	postgres    *localpg.Server
	admin       *pgx.Conn
	databases   int
	database    string // the latest
	// deepBacklog takes minutes to build, so it is measured once.
	deepBacklog *troubleResult
}

func openBench(ctx context.Context, f flags, out io.Writer) (_ *bench, err error) {
	b := &bench{flags: f, report: &report{out: out}}
	defer func() {
		if err != nil {
			err = errors.Join(err, b.close())
		}
	}()
	if b.workDir, err = os.MkdirTemp("", "postrider-benchmark-"); err != nil {
		return nil, err
	}
	if b.DataDir == "" {
		if b.postgresDir, err = localpg.TempDir(); err != nil {
			return nil, err
		}
	}
	if b.postgres, err = localpg.Start(ctx, localpg.Options{Dir: cmp.Or(b.DataDir, b.postgresDir)}); err != nil {
		return nil, err
	}
	if b.admin, err = pgx.Connect(ctx, b.postgres.URL("postgres")); err != nil {
		return nil, err
	}
	return b, nil
}

func (b *bench) close() error {
	var errs []error
	if b.admin != nil {
		errs = append(errs, b.admin.Close(context.Background()))
	}
	if b.postgres != nil {
		errs = append(errs, b.postgres.Stop())
	}
	errs = append(errs, os.RemoveAll(b.postgresDir))
	if b.Keep {
		b.printf("\nThe logs are in %s\n", b.workDir)
	} else {
		errs = append(errs, os.RemoveAll(b.workDir))
	}
	return errors.Join(errs...)
}

// scaled applies --scale to a count.
func (b *bench) scaled(n int) int { return max(1, int(math.Round(float64(n)*b.Scale))) }

// withSender runs measure against a new process on a new database. It leaves
// no vacuum or checkpoint work behind for the next sender to pay for.
func (b *bench) withSender(ctx context.Context, sender string, measure func(*rig.Node) error, settings ...string) error {
	options, err := b.onNewDatabase(ctx, sender)
	if err != nil {
		return err
	}
	database := b.database // measure may start another sender
	options.Settings = append(options.Settings, settings...)
	if err := withNode(ctx, options, measure); err != nil {
		return fmt.Errorf("%s: %w", sender, err)
	}
	return b.drop(ctx, database)
}

// drop also forces a checkpoint.
func (b *bench) drop(ctx context.Context, database string) error {
	_, err := b.admin.Exec(ctx, "DROP DATABASE "+database+" WITH (FORCE)")
	return err
}

func withNode(ctx context.Context, options rig.Options, measure func(*rig.Node) error) error {
	node, err := rig.Start(ctx, options)
	if err != nil {
		return err
	}
	err = measure(node)
	if isClosed(node.Exited()) {
		err = errors.Join(err, errors.New("the sender ended while it was being measured"))
	}
	node.Kill() // a graceful stop would wait for hung requests
	if err != nil {
		return fmt.Errorf("%w\nThe end of its log:\n%s", err, node.LogTail())
	}
	return nil
}

func (b *bench) onNewDatabase(ctx context.Context, sender string) (rig.Options, error) {
	b.databases++
	b.database = fmt.Sprintf("%s_%d", sender, b.databases)
	options, err := b.command(ctx, sender)
	if err != nil {
		return options, err
	}
	options.DatabaseURL = b.postgres.URL(b.database)
	options.LogFile = filepath.Join(b.workDir, b.database+".log")
	return options, b.postgres.EnsureDatabase(ctx, b.database)
}

func (b *bench) command(ctx context.Context, sender string) (options rig.Options, err error) {
	settings := []string{"LOG_LEVEL=warn"}
	if sender == otherBuild {
		return rig.Options{Binary: b.Against, Settings: settings}, nil
	}
	if sender != product {
		self, err := os.Executable()
		return rig.Options{Binary: self, Args: []string{"--baseline", sender}}, err
	}
	if b.Binary == "" {
		b.Binary, err = rig.Build(ctx, b.workDir)
	}
	return rig.Options{Binary: b.Binary, Settings: settings}, err
}
