package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/test/benchmark/week"
	"example.com/postrider/internal/test/rig"
)

// site is a node with a week of history, and an admin signed in to it.
type site struct {
	name      string
	api       *rig.Client
	browser   *rig.Browser
	landmarks *strings.Replacer
}

func (b *bench) withSite(ctx context.Context, name string, deliveries int, measure func(*site) error) error {
	database := fmt.Sprintf("%s_%d", name, deliveries)
	options, err := b.command(ctx, product)
	if err != nil {
		return err
	}
	options.DatabaseURL, options.LogFile = b.postgres.URL(database), filepath.Join(b.workDir, database+".log")
	if err := b.postgres.EnsureDatabase(ctx, database); err != nil {
		return err
	}
	node, err := rig.Start(ctx, options)
	if err != nil {
		return err
	}
	defer node.Kill()
	receiver := httptest.NewServer(http.NotFoundHandler())
	defer receiver.Close()

	s := &site{name: database, api: node.Client}
	if s.landmarks, err = b.fill(ctx, options.DatabaseURL, node.Client, receiver.URL, deliveries); err != nil {
		return err
	}
	admin := "admin-" + strings.ToLower(rand.Text()) // a kept database has earlier ones
	password, err := rig.AddAdmin(ctx, options, admin)
	if err != nil {
		return err
	}
	if s.browser, err = node.SignIn(ctx, admin, password); err != nil {
		return err
	}
	return measure(s)
}

func (b *bench) fill(ctx context.Context, databaseURL string, api *rig.Client, receiver string, deliveries int) (*strings.Replacer, error) {
	pool, err := pgxpool.New(ctx, databaseURL)
	if err != nil {
		return nil, err
	}
	defer pool.Close()
	filled, err := week.Filled(ctx, pool)
	if err != nil {
		return nil, err
	}
	if start := time.Now(); !filled {
		if err := week.Fill(ctx, pool, api, receiver, deliveries); err != nil {
			return nil, err
		}
		if _, err := pool.Exec(ctx, "CHECKPOINT"); err != nil { // or it would run beside the first pages
			return nil, err
		}
		b.printf("Filled %d deliveries in %s.\n", deliveries, time.Since(start).Round(time.Second))
	}
	return week.Landmarks(ctx, pool)
}

// time makes one request, and fails unless it gets a 200 with the expected content.
func (s *site) time(ctx context.Context, v view) (_ time.Duration, err error) {
	path, want := strings.ReplaceAll(s.landmarks.Replace(v.path), " ", "+"), s.landmarks.Replace(v.want)
	status, content, start := http.StatusOK, []byte(nil), time.Now()
	switch {
	case v.body != "":
		status, content, err = s.api.Call(ctx, http.MethodPost, path, []byte(s.landmarks.Replace(v.body)))
	case strings.HasPrefix(path, "/v1/"):
		status, content, err = s.api.Call(ctx, http.MethodGet, path, nil)
	default:
		content, err = s.browser.Get(ctx, path)
	}
	took := time.Since(start)
	if err == nil && (status != http.StatusOK || !strings.Contains(string(content), want)) {
		err = fmt.Errorf("%s on %s: want a 200 that holds %s, got a %d of %d bytes", v, s.name, want, status, len(content))
	}
	return took, err
}
