// Package baseline holds the two senders that Postrider is measured against.
// Both answer the part of its API that the throughput scenario calls, and do
// the same visible work: check the key, parse the JSON, deduplicate by a unique
// index, answer after the commit, sign, and send with the same headers. They
// leave out everything else, so any doubt falls in their favour.
package baseline

import (
	"context"
	"crypto/subtle"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"os"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/labstack/echo/v4"
)

// The names that Serve knows.
const (
	Relay = "relay"
	River = "river"
)

// poolSize is ample for commits to share a flush. On two cores, a connection
// for every publisher made the River sender slower.
const poolSize = 40

// Config is a baseline's settings.
type Config struct {
	DatabaseURL, Listen, APIKey string
	CAFile                      string // the certificates of HTTPS receivers, if there are any
}

// A design is what the baselines differ in.
type design interface {
	// accept commits the event and sees that it is sent. It returns false,
	// and sends nothing, when the tenant has used the key before.
	accept(ctx context.Context, e *event, to []*endpoint) (bool, error)
}

type server struct {
	pool      *pgxpool.Pool
	endpoints *registry
	design    design
}

// Serve runs the named baseline on an empty database until the context ends.
func Serve(ctx context.Context, name string, config Config) error {
	poolConfig, err := pgxpool.ParseConfig(config.DatabaseURL)
	if err != nil {
		return err
	}
	poolConfig.MaxConns = poolSize
	pool, err := pgxpool.NewWithConfig(ctx, poolConfig)
	if err != nil {
		return err
	}
	defer pool.Close()
	if _, err := pool.Exec(ctx, createEvents); err != nil {
		return fmt.Errorf("create the events table: %w", err)
	}

	roots := x509.NewCertPool()
	if config.CAFile != "" {
		certificates, err := os.ReadFile(config.CAFile)
		if err != nil {
			return err
		}
		roots.AppendCertsFromPEM(certificates)
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{pool: pool, endpoints: newRegistry()}
	switch name {
	case Relay:
		s.design = startRelay(ctx, pool, roots)
	case River:
		sender, err := startRiver(ctx, pool, s.endpoints, roots)
		if err != nil {
			return err
		}
		defer func() {
			cancel()
			<-sender.client.Stopped()
		}()
		s.design = sender
	default:
		return fmt.Errorf("no baseline is named %q", name)
	}
	return s.listen(ctx, config)
}

func (s *server) listen(ctx context.Context, config Config) error {
	router := echo.New()
	router.GET("/readyz", func(c echo.Context) error { return c.NoContent(http.StatusOK) })
	v1 := router.Group("/v1", requireKey(config.APIKey))
	v1.POST("/endpoints", s.createEndpoint)
	v1.POST("/events", s.publish)

	listener := &http.Server{Addr: config.Listen, Handler: router}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	if err := listener.ListenAndServe(); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func requireKey(key string) echo.MiddlewareFunc {
	want := []byte("Bearer " + key)
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if subtle.ConstantTimeCompare([]byte(c.Request().Header.Get("Authorization")), want) != 1 {
				return echo.ErrUnauthorized
			}
			return next(c)
		}
	}
}
