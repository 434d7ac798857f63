package receiver_test

import (
	"bufio"
	"context"
	"errors"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/receiver"
	"example.com/postrider/receiver/redisstore"
)

// redisServer is a Redis of the test's own, with a client for it.
type redisServer struct {
	*redis.Client
	command *exec.Cmd
	kill    func()
}

func startRedis(t *testing.T) redisServer {
	t.Helper()
	program := kit.Program(t, "redis-server")
	for range 5 { // the port may be taken between our choosing it and Redis binding it
		if server, ready := tryRedis(t, program); ready {
			return server
		}
	}
	t.Fatal("Redis does not start")
	return redisServer{}
}

func tryRedis(t *testing.T, program string) (server redisServer, ready bool) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	kit.Must(t, err)
	address := free.Addr().String()
	kit.Must(t, free.Close())
	_, port, _ := net.SplitHostPort(address)
	server.command = exec.Command(program, "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", t.TempDir())
	output, err := server.command.StdoutPipe()
	kit.Must(t, err)
	kit.Must(t, server.command.Start())
	var dead atomic.Bool
	server.kill = sync.OnceFunc(func() {
		dead.Store(true)
		_ = server.command.Process.Kill()
		_ = server.command.Wait()
	})
	t.Cleanup(server.kill)

	for lines := bufio.NewScanner(output); !ready && lines.Scan(); {
		ready = strings.Contains(lines.Text(), "Ready to accept connections")
	}
	server.Client = redis.NewClient(&redis.Options{Addr: address, ReadTimeout: time.Hour, MaxRetries: -1, DialerRetries: 1,
		Dialer: func(ctx context.Context, network, address string) (net.Conn, error) {
			if dead.Load() { // the port may be someone else's by now
				return nil, errors.New("the test killed Redis")
			}
			return new(net.Dialer).DialContext(ctx, network, address)
		}})
	t.Cleanup(func() { _ = server.Close() })
	return server, ready
}

func TestLosingRedisBeforePostgresLosesNothing(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(redisServer) error{
		"emptied": func(s redisServer) error { return s.FlushAll(context.Background()).Err() },
		"full":    func(s redisServer) error { return s.ConfigSet(context.Background(), "maxmemory", "1").Err() },
		"frozen":  func(s redisServer) error { return s.command.Process.Signal(syscall.SIGSTOP) },
		"killed":  func(s redisServer) error { s.kill(); return nil },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, db := startRedis(t), newPostgres(t)
			config := receiver.Config{Store: redisstore.InFrontOf(server, db.store), Wait: time.Millisecond}
			handler := wrap(t, config, insertThen(succeed))
			kit.Equal(t, "before", answer(handler, webhook("before")), ok)
			kit.Equal(t, "during", answer(wrap(t, config, insertThen(func(http.ResponseWriter, *http.Request) {
				kit.Must(t, lose(server))
				kit.Equal(t, "a concurrent duplicate", answer(handler, webhook("during")), unavailable)
			})), webhook("during")), ok)
			kit.Equal(t, "after", answer(handler, webhook("after")), ok)
			for _, id := range []string{"before", "during", "after"} {
				kit.Equal(t, id+", again", answer(handler, webhook(id)), duplicate)
			}
			kit.Equal(t, "effects", db.effects(), 3)
		})
	}
}

func TestWithoutItsRecordRedisAnswersOnlyForFinishedKeys(t *testing.T) {
	t.Parallel()
	server, db := startRedis(t), newPostgres(t)
	handler := wrap(t, receiver.Config{Store: redisstore.InFrontOf(server, db.store)}, succeed)
	var id string
	kit.Eventually(t, "Redis to learn a key", func() bool { // on a slow machine it may be passed over
		id += "a"
		return answer(handler, webhook(id)) == ok && server.Exists(t.Context(), "webhook::"+id).Val() == 1
	})
	db.pool.Close()
	kit.Eventually(t, "Redis to answer", func() bool { return answer(handler, webhook(id)) == duplicate })
	kit.Equal(t, "a new one", answer(handler, webhook("new")), unavailable)
	server.kill()
	kit.Equal(t, "with no store left", answer(handler, webhook(id)), unavailable)
}

func TestAClaimPutsBackAKeyThatRedisLost(t *testing.T) {
	t.Parallel()
	server := startRedis(t)
	s := subject{t, redisstore.New(server), "a"}
	claim := s.claim(time.Hour)
	kit.Must(t, server.FlushAll(t.Context()).Err())
	kit.Must(t, claim.Renew(t.Context(), time.Hour))
	s.is(receiver.ErrBusy)
	kit.Must(t, server.FlushAll(t.Context()).Err())
	kit.Must(t, claim.Done(t.Context(), time.Hour))
	s.is(receiver.ErrDone)
}

func TestRedisAloneAndDownIsNoSuccess(t *testing.T) {
	t.Parallel()
	server, runs := startRedis(t), 0
	handler := wrap(t, receiver.Config{Store: redisstore.New(server)}, func(http.ResponseWriter, *http.Request) {
		runs++
		server.kill()
	})
	kit.Equal(t, "down before the record", answer(handler, webhook("a")), unavailable)
	kit.Equal(t, "down before the claim", answer(handler, webhook("b")), unavailable)
	kit.Equal(t, "runs", runs, 1)
}
