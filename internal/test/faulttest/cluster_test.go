package faulttest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/postrider/internal/dev/localpg"
	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

const (
	// patience bounds any wait for the cluster to mend itself.
	patience    = 60 * time.Second
	callTimeout = 3 * time.Second
	retryPause  = 50 * time.Millisecond
)

// The places of a cluster. The spare stays empty until a long run fills it.
const (
	allRoles = iota
	workerOnly
	apiOnly
	spare
)

var roles = [...]string{allRoles: "api,worker,web", workerOnly: "worker", apiOnly: "api", spare: "api,worker"}

// place holds one node, and then the node that replaces it.
type place struct {
	name    string
	options rig.Options
	api     bool
	busy    sync.Mutex // one fault at a time
	node    *rig.Node
	serving atomic.Pointer[rig.Client] // nil while the node is down or frozen
}

type cluster struct {
	t           *testing.T
	postgres    *localpg.Server
	standby     *localpg.Server // nil unless the run fails over
	postgresMu  sync.Mutex      // one fault at a time
	databaseURL string
	places      []*place
	calls       atomic.Uint64
}

func startCluster(t *testing.T, withStandby bool) *cluster {
	c := &cluster{t: t}
	if withStandby {
		c.postgres, c.standby = startSynchronousPair(t)
		c.databaseURL = bothHosts(t, c.postgres, c.standby)
	} else {
		c.postgres = startPostgres(t)
		c.databaseURL = c.postgres.URL("postgres")
	}
	for i, role := range roles {
		name := fmt.Sprint("node", i)
		c.places = append(c.places, &place{name: name, api: strings.Contains(role, "api"), options: rig.Options{
			Binary:      binary(t),
			DatabaseURL: c.databaseURL + "&application_name=" + name,
			Settings:    []string{"ROLES=" + role, "LOG_LEVEL=warn"},
			LogFile:     filepath.Join(t.ArtifactDir(), name+".log"),
		}})
	}
	t.Cleanup(func() {
		for _, p := range c.places {
			if p.node != nil {
				c.wantAlive(p)
				p.node.Kill()
			}
		}
	})
	for _, p := range c.places[:spare] {
		testkit.Must(t, p.start(t.Context()))
	}
	return c
}

// start tries again, as a supervisor would: a node ends if Postgres is away when it starts.
func (p *place) start(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		if p.node, err = rig.Start(ctx, p.options); err == nil {
			p.serving.Store(p.node.Client)
			return nil
		}
		if !pause(ctx, 5*retryPause) {
			return err
		}
	}
}

func (c *cluster) wantAlive(p *place) {
	select {
	case <-p.node.Exited():
		c.t.Errorf("%s ended by itself:\n%s", p.name, p.node.LogTail())
	default:
	}
}

// call goes round the API nodes until one gives an answer that is not "try again".
func (c *cluster) call(ctx context.Context, timeout time.Duration, do func(context.Context, *rig.Client) error) error {
	err := errors.New("no API node is up")
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		if client := c.nextClient(); client != nil {
			attempt, cancel := context.WithTimeout(ctx, timeout)
			err = do(attempt, client)
			cancel()
			status := statusOf(err)
			if err == nil || status != 0 && status != http.StatusServiceUnavailable && status != http.StatusTooManyRequests {
				return err
			}
		}
		if !pause(ctx, retryPause) {
			break
		}
	}
	return err
}

func (c *cluster) nextClient() *rig.Client {
	for range c.places {
		p := c.places[c.calls.Add(1)%uint64(len(c.places))]
		if client := p.serving.Load(); p.api && client != nil {
			return client
		}
	}
	return nil
}

// statusOf is 0 unless the API refused.
func statusOf(err error) int {
	if problem, ok := errors.AsType[*rig.Problem](err); ok {
		return problem.Status
	}
	return 0
}

// pause reports false if ctx ended first.
func pause(ctx context.Context, d time.Duration) bool {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}
