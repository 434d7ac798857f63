package send_test

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/net/http2"

	"example.com/postrider/delivery/send"
	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/cause"
)

// bothWays runs a test directly and through an egress proxy. The settings trust
// httptest's certificate, which names 127.0.0.1 and example.com.
func bothWays(t *testing.T, test func(t *testing.T, config send.Config)) {
	t.Parallel()
	for _, way := range []string{"direct", "proxied"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			config := send.Config{Guard: guardFor("127.0.0.0/8"), RootCAs: x509.NewCertPool(), Resolver: kit.Resolver(nil)}
			config.RootCAs.AddCert(tlsServer(t, nil).Certificate())
			if way == "proxied" {
				proxy := httptest.NewServer(&forwardProxy{})
				t.Cleanup(proxy.Close)
				config.Proxy = &url.URL{Scheme: "http", Host: proxy.Listener.Addr().String(), User: url.UserPassword("me", "p@ss")}
			}
			test(t, config)
		})
	}
}

func open(t *testing.T, config send.Config) *send.Sender {
	sender := send.New(config)
	t.Cleanup(sender.Close)
	return sender
}

// serve runs an https server that prefers HTTP/2, and leaves the body to its handler.
func serve(t *testing.T, handler http.HandlerFunc, adjust ...func(*httptest.Server)) *httptest.Server {
	server := httptest.NewUnstartedServer(handler)
	server.EnableHTTP2, server.TLS = true, &tls.Config{NextProtos: []string{"h2", "http/1.1"}}
	for _, change := range adjust {
		change(server)
	}
	server.StartTLS()
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server
}

var silent = log.New(io.Discard, "", 0)

// onlyHTTP2 refuses a client that offers no HTTP/2, as Node's http2 server does.
// Go's own would let it in, unless h2 is missing from its list as well.
func onlyHTTP2(server *httptest.Server) {
	server.Config.ErrorLog = silent
	server.TLS.GetConfigForClient = func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		config := server.TLS.Clone()
		if !strings.Contains(fmt.Sprint(hello.SupportedProtos), "h2") {
			config.NextProtos = []string{"none"}
		}
		return config, nil
	}
}

// framing takes over HTTP/2, and has answer write the frames for each request.
func framing(answer func(framer *http2.Framer, stream uint32) error) func(*httptest.Server) {
	speak := func(_ *http.Server, conn *tls.Conn, _ http.Handler) {
		_, _ = io.CopyN(io.Discard, conn, int64(len(http2.ClientPreface)))
		framer := http2.NewFramer(conn, conn)
		for err := framer.WriteSettings(); err == nil; {
			var frame http2.Frame
			if frame, err = framer.ReadFrame(); err == nil && frame.Header().Type == http2.FrameHeaders {
				err = answer(framer, frame.Header().StreamID)
			}
		}
	}
	return func(server *httptest.Server) {
		server.Config.TLSNextProto = map[string]func(*http.Server, *tls.Conn, http.Handler){"h2": speak}
	}
}

func large(url string, size int) send.Request {
	request := to(url)
	request.Body = make([]byte, size)
	return request
}

func delivered(t *testing.T, result send.Result) {
	t.Helper()
	if result.Status != 200 || result.Unanswered {
		t.Errorf("status %d, unanswered %t, error %q: want 200 at the first request", result.Status, result.Unanswered, result.Error)
	}
}

// burst leaves n idle connections to a server whose handler calls gather.
func burst(n int) (gather func(*http.Request), run func(*testing.T, *send.Sender, string)) {
	var arrived sync.WaitGroup
	arrived.Add(n)
	gather = func(r *http.Request) {
		if r.URL.Path == "/burst" {
			arrived.Done()
			arrived.Wait()
		}
	}
	return gather, func(t *testing.T, sender *send.Sender, url string) {
		var sending sync.WaitGroup
		for range n {
			sending.Go(func() { delivered(t, sender.Send(t.Context(), to(url+"/burst"))) })
		}
		sending.Wait()
	}
}

func TestAReceiverThatRequiresHTTP1IsReached(t *testing.T) {
	bothWays(t, func(t *testing.T, config send.Config) {
		server := serve(t, kit.Statuses(200), framing(func(framer *http2.Framer, stream uint32) error {
			return framer.WriteRSTStream(stream, http2.ErrCodeHTTP11Required)
		}))
		delivered(t, open(t, config).Send(t.Context(), to(server.URL)))
	})
}

func TestAReceiverThatRequiresHTTP2IsReached(t *testing.T) {
	bothWays(t, func(t *testing.T, config send.Config) {
		server := serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Proto, " ", r.RemoteAddr) }, onlyHTTP2)
		sender := open(t, config)
		first := sender.Send(t.Context(), to(server.URL))
		delivered(t, first)
		kit.Equal(t, "over HTTP/2", strings.HasPrefix(string(first.Body), "HTTP/2.0"), true)
		kit.Equal(t, "the next request's connection", string(sender.Send(t.Context(), to(server.URL)).Body), string(first.Body))
	})
}

func TestAnHTTP2StatusOutOfRangeIsNoAnswer(t *testing.T) {
	bothWays(t, func(t *testing.T, config send.Config) {
		for _, status := range []string{"70000", "-200", "0", "99999999999999999999", "ok"} {
			server := serve(t, nil, onlyHTTP2, framing(func(framer *http2.Framer, stream uint32) error {
				const statusField = 8 // in HPACK's static table
				block := append([]byte{statusField, byte(len(status))}, status...)
				return framer.WriteHeaders(http2.HeadersFrameParam{StreamID: stream, BlockFragment: block, EndHeaders: true, EndStream: true})
			}))
			result := open(t, config).Send(t.Context(), to(server.URL))
			kit.Equal(t, status+": status", result.Status, 0)
			kit.Equal(t, status+": cause of "+result.Error, result.Failure, cause.InvalidAnswer)
		}
	})
}

func TestAReceiverThatRenegotiatesIsReached(t *testing.T) {
	bothWays(t, func(t *testing.T, config send.Config) {
		identity := tlsServer(t, nil).TLS.Certificates[0]
		key, err := x509.MarshalPKCS8PrivateKey(identity.PrivateKey)
		kit.Must(t, err)
		file := filepath.Join(t.TempDir(), "server.pem")
		kit.Must(t, os.WriteFile(file, append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: identity.Certificate[0]}),
			pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...), 0o600))

		// s_server prints what it receives and sends what is typed. A typed R
		// makes it renegotiate and ask for an optional certificate.
		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		server := exec.CommandContext(ctx, kit.Program(t, "openssl"), "s_server", "-accept", "127.0.0.1:0", "-tls1_2", "-cert", file, "-msg")
		typed, err := server.StdinPipe()
		kit.Must(t, err)
		printed, err := server.StdoutPipe()
		kit.Must(t, err)
		kit.Must(t, server.Start())
		defer func() { stop(); _ = server.Wait() }()
		lines := bufio.NewScanner(printed)
		await := func(text string) string {
			for lines.Scan() {
				if _, rest, found := strings.Cut(lines.Text(), text); found {
					return rest
				}
			}
			t.Fatalf("openssl never printed %q", text)
			return ""
		}

		address, sender, result := await("ACCEPT "), open(t, config), make(chan send.Result, 1)
		go func() {
			answer := sender.Send(ctx, to("https://"+address))
			if result <- answer; answer.Status == 0 {
				stop()
			}
		}()
		await("POST /")
		fmt.Fprint(typed, "R\n")
		await("CertificateRequest")
		await("Finished") // ours
		await("Finished") // the server's
		fmt.Fprint(typed, "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")
		delivered(t, <-result)
	})
}

// silence makes an address ignore new connections, by filling a listener's backlog.
func silence(t *testing.T, ip [4]byte, port int) {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	kit.Must(t, err)
	t.Cleanup(func() { _ = syscall.Close(socket) })
	kit.Must(t, syscall.Bind(socket, &syscall.SockaddrInet4{Addr: ip, Port: port}))
	kit.Must(t, syscall.Listen(socket, 0))
	for range 10 {
		conn, err := net.DialTimeout("tcp", (&net.TCPAddr{IP: ip[:], Port: port}).String(), 100*time.Millisecond)
		if os.IsTimeout(err) {
			return
		}
		kit.Must(t, err)
		t.Cleanup(func() { _ = conn.Close() })
	}
	t.Fatal("the backlog never filled")
}

func portOf(server *httptest.Server) int { return server.Listener.Addr().(*net.TCPAddr).Port }

func listeningOn(t *testing.T, ip string, port int) func(*httptest.Server) {
	return func(server *httptest.Server) {
		listener, err := net.Listen("tcp", fmt.Sprint(ip, ":", port))
		kit.Must(t, err)
		kit.Must(t, server.Listener.Close())
		server.Listener = listener
	}
}

func TestDeadAddressesArePassedOver(t *testing.T) {
	bothWays(t, func(t *testing.T, config send.Config) {
		server := serve(t, kit.Statuses(200), listeningOn(t, "127.0.0.4", 0))
		silence(t, [4]byte{127, 0, 0, 2}, portOf(server))
		silence(t, [4]byte{127, 0, 0, 3}, portOf(server))
		config.Resolver = kit.Resolver(kit.Hosts{"example.com": {"127.0.0.2", "127.0.0.3", "127.0.0.4"}})
		request := to(fmt.Sprint("https://example.com:", portOf(server)))
		request.Timeout = 5 * time.Second
		delivered(t, open(t, config).Send(t.Context(), request))
	})
}

func TestAMoveIsFollowed(t *testing.T) {
	bothWays(t, func(t *testing.T, config send.Config) {
		old := serve(t, kit.Statuses(202))
		serve(t, kit.Statuses(200), listeningOn(t, "127.0.0.2", portOf(old)))
		var address atomic.Value
		address.Store("127.0.0.1")
		config.Resolver = kit.ChangingResolver(func() kit.Hosts { return kit.Hosts{"example.com": {address.Load().(string)}} })
		config.ConnectionLifetime = 200 * time.Millisecond
		sender, request := open(t, config), to(withHost(old.URL, "example.com"))
		kit.Equal(t, "before the move", sender.Send(t.Context(), request).Status, 202)
		address.Store("127.0.0.2")
		kit.Eventually(t, "a request at the new address", func() bool {
			result := sender.Send(t.Context(), request)
			kit.Equal(t, "error", result.Error, "")
			kit.Equal(t, "unanswered", result.Unanswered, false)
			return result.Status == 200
		})
	})
}

func TestEndpointsOnOneHostShareNoBusyConnection(t *testing.T) {
	bothWays(t, func(t *testing.T, config send.Config) {
		for _, protocols := range [][]func(*httptest.Server){nil, {onlyHTTP2}} {
			ctx, release := context.WithCancel(t.Context())
			hanging := make(chan struct{}, 4)
			server := serve(t, func(_ http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/hangs" {
					hanging <- struct{}{}
					<-ctx.Done()
				}
				_, _ = io.Copy(io.Discard, r.Body)
			}, protocols...)
			sender := open(t, config)
			for range cap(hanging) {
				go sender.Send(ctx, large(server.URL+"/hangs", 300_000))
				<-hanging
			}
			request := large(server.URL, 300_000)
			request.Timeout = 10 * time.Second
			delivered(t, sender.Send(t.Context(), request))
			release()
		}
	})
}

func TestAnAttemptIsAtMostTwoRequests(t *testing.T) {
	bothWays(t, func(t *testing.T, config send.Config) {
		gather, fill := burst(20)
		var dropped atomic.Int32
		var used sync.Map
		server := serve(t, func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			gather(r)
			if _, reused := used.LoadOrStore(r.RemoteAddr, true); r.URL.Path == "/always" || r.URL.Path == "/reused" && reused {
				dropped.Add(1)
				panic(http.ErrAbortHandler)
			}
		}, onlyHTTP1)
		sender := open(t, config)
		fill(t, sender, server.URL)

		result := sender.Send(t.Context(), to(server.URL+"/reused"))
		kit.Equal(t, "requests dropped", dropped.Swap(0), 1)
		kit.Equal(t, "status on the new connection", result.Status, 200)
		kit.Equal(t, "unanswered", result.Unanswered, true)

		result = sender.Send(t.Context(), to(server.URL+"/always"))
		kit.Equal(t, "requests dropped", dropped.Load(), 2)
		kit.Equal(t, "cause", result.Failure, cause.ConnectionBroken)
		kit.Equal(t, "unanswered", result.Unanswered, true)
	})
}

func onlyHTTP1(server *httptest.Server) { server.TLS.NextProtos = []string{"http/1.1"} }

func TestA421GivesUpTheConnectionsToItsHost(t *testing.T) {
	bothWays(t, func(t *testing.T, config send.Config) {
		gather, fill := burst(3)
		var used sync.Map
		server := serve(t, func(w http.ResponseWriter, r *http.Request) {
			gather(r)
			if _, reused := used.LoadOrStore(r.RemoteAddr, true); reused {
				w.WriteHeader(http.StatusMisdirectedRequest)
			}
		}, onlyHTTP1)
		sender := open(t, config)
		fill(t, sender, server.URL)
		kit.Equal(t, "status", sender.Send(t.Context(), to(server.URL)).Status, 421)
		delivered(t, sender.Send(t.Context(), to(server.URL)))
	})
}

// hangUp writes the text and closes the connection with the body unread, which resets it.
func hangUp(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = io.WriteString(conn, text)
			_ = conn.Close()
		}
	}
}

func TestAnAnswerCountsThoughTheBodyWasNotRead(t *testing.T) {
	bothWays(t, func(t *testing.T, config send.Config) {
		server, sender := serve(t, hangUp("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"), onlyHTTP1), open(t, config)
		for range 60 {
			delivered(t, sender.Send(t.Context(), large(server.URL, 900_000)))
		}
	})
}

func TestAReceiverThatAnswersFirstStillGetsTheWholeBody(t *testing.T) {
	bothWays(t, func(t *testing.T, config send.Config) {
		const size = 8 << 20 // more than the sockets' buffers hold
		read := make(chan int64, 1)
		server := serve(t, func(w http.ResponseWriter, r *http.Request) {
			control := http.NewResponseController(w)
			w.Header().Set("Content-Length", "0")
			_, _ = control.EnableFullDuplex(), control.Flush()
			time.Sleep(150 * time.Millisecond) // net/http by itself waits for 50
			n, _ := io.Copy(io.Discard, r.Body)
			read <- n
		}, onlyHTTP1)
		delivered(t, open(t, config).Send(t.Context(), large(server.URL, size)))
		kit.Equal(t, "bytes read", <-read, size)
	})
}

func TestNoErrorShowsAnAddressOfOurs(t *testing.T) {
	bothWays(t, func(t *testing.T, config send.Config) {
		secure, plain := serve(t, hangUp(""), onlyHTTP1), httptest.NewServer(hangUp(""))
		t.Cleanup(plain.Close)
		config.Guard, config.Resolver = guardFor("127.0.0.1/32"), kit.Resolver(kit.Hosts{"our-proxy.test": {"127.0.0.2"}})
		sender := open(t, config)
		for _, target := range []string{secure.URL, plain.URL, withHost(secure.URL, "our-proxy.test"), withHost(plain.URL, "our-proxy.test")} {
			for range 10 {
				if result := sender.Send(t.Context(), large(target, 4<<20)); result.Status == 200 || strings.Contains(result.Error, "127.0.0.") {
					t.Fatalf("%s: status %d, error %q", target, result.Status, result.Error)
				}
			}
		}
	})
}

func TestTheProxysCertificateDoesNotNameIt(t *testing.T) {
	t.Parallel()
	proxy := tlsServer(t, nil)
	address, err := url.Parse(withHost(proxy.URL, "our-proxy.test"))
	kit.Must(t, err)
	config := send.Config{Proxy: address, Guard: guardFor("127.0.0.1/32"), RootCAs: x509.NewCertPool(), Resolver: kit.Resolver(kit.Hosts{"our-proxy.test": {"127.0.0.1"}})}
	config.RootCAs.AddCert(proxy.Certificate())
	result := open(t, config).Send(t.Context(), to(proxy.URL))
	kit.Equal(t, "cause", result.Failure, cause.ConnectionFailed)
	if strings.Contains(result.Error, "our-proxy") || strings.Contains(result.Error, "example.com") {
		t.Errorf("error = %q", result.Error)
	}
}
