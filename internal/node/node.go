// Package node wires one Postrider process together. It stands above every
// other package, and is apart from cmd/postrider only so that tests can run a
// whole node in process.
package node

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/delivery"
	"example.com/postrider/delivery/outbox"
	"example.com/postrider/delivery/pull"
	"example.com/postrider/delivery/resend"
	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/repeat"
	"example.com/postrider/internal/share/intake"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/internal/values/publicurl"
	"example.com/postrider/migrations"
)

// Node is a running Postrider.
type Node struct {
	config   Config
	listener net.Listener
	pools    *db.Pools
	sender   *send.Sender
	users    *users.Store
	resends  *resend.Service
	pulls    *pull.Service
	upkeep   *repeat.Group
	engine   *delivery.Engine // nil without the worker role
	mover    *outbox.Mover
	router   *echo.Echo
	server   *http.Server
	failed   chan error

	schemaWatch *repeat.Group
	outdated    atomic.Pointer[migrations.NewerError] // set once the schema has moved past this binary
	engineStop  sync.Once
}

// Start takes the port, migrates the database, and begins to serve.
// ctx bounds only the start.
func Start(ctx context.Context, config Config) (*Node, error) {
	maxConnections := shareFiles(&config)
	n := &Node{config: config, sender: send.New(config.Sending), upkeep: repeat.NewGroup(config.Log), failed: make(chan error, 2)}
	var err error
	if n.listener, err = listen(config.Listen); err != nil {
		return nil, err
	}
	if n.pools, err = db.Open(ctx, config.Database); err != nil {
		_ = n.listener.Close()
		return nil, err
	}
	if err = n.wire(ctx); err != nil {
		_ = n.listener.Close()
		n.stopUpkeep()
		n.pools.Close()
		return nil, err
	}
	n.server = &http.Server{
		Handler:           n.router,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       api.UploadTimeout,
		WriteTimeout:      90 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(config.Log.Handler(), slog.LevelWarn),
	}
	intake.New(config.MaxIntake, maxConnections).Guard(n.server)
	n.watchSchema()
	go func() { n.failed <- fmt.Errorf("serve HTTP: %w", n.server.Serve(n.listener)) }()
	return n, nil
}

func listen(address string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("the address %s is already in use: stop what listens there, or choose another with --listen or POSTRIDER_LISTEN", address)
	}
	if err != nil {
		return nil, fmt.Errorf("POSTRIDER_LISTEN cannot be used (%w): give an address of this machine, such as 127.0.0.1:8080", err)
	}
	return listener, nil
}

func (n *Node) ready(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if err := n.pools.CheckWritable(ctx); err != nil {
		return fmt.Errorf("check the database: %w", err)
	}
	if n.engine == nil {
		return nil
	}
	if why := n.engine.Unfit(); why != "" {
		return problem.New(http.StatusServiceUnavailable, "unavailable", "%s", why).After(time.Second)
	}
	return nil
}

// Addr is the address that the node listens on.
func (n *Node) Addr() net.Addr { return n.listener.Addr() }

// LocalURL is where this machine reaches the node, which may listen on every address.
// It ends in the public URL's path.
func (n *Node) LocalURL() string {
	address := n.Addr()
	if tcp, ok := address.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		address = &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: tcp.Port}
	}
	return "http://" + address.String() + string(publicurl.PathOf(n.config.PublicURL))
}

// Users is the dashboard's accounts.
func (n *Node) Users() *users.Store { return n.users }

// Routes lists what the node serves.
func (n *Node) Routes() []*echo.Route { return n.router.Routes() }

// Failed yields an error if the node stops serving by itself.
func (n *Node) Failed() <-chan error { return n.failed }

// Stop answers the requests under way, finishes the open webhooks and stores
// their outcomes. It loses nothing and repeats nothing.
func (n *Node) Stop() {
	n.pulls.Stop()
	var stopping sync.WaitGroup
	stopping.Go(func() {
		ctx, cancel := context.WithTimeout(context.Background(), n.config.Delivery.StopTimeout)
		defer cancel()
		if n.server.Shutdown(ctx) != nil {
			_ = n.server.Close()
		}
	})
	stopping.Go(n.stopEngine)
	stopping.Wait()
	n.schemaWatch.Stop()
	n.resends.Close()
	n.stopUpkeep()
	n.sender.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if err := n.config.Tracer.Stop(ctx); err != nil {
		n.config.Log.Warn("cannot export the last traces", "error", err)
	}
	n.pools.Close()
}

func (n *Node) stopEngine() {
	if n.engine != nil {
		n.engineStop.Do(n.engine.Stop)
	}
}

func (n *Node) stopUpkeep() {
	if n.upkeep.Stop(); n.mover != nil {
		n.mover.Stop()
	}
}
