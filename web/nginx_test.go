package web_test

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

// nginxConfig goes around a server block.
const nginxConfig = `
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
	access_log off;
	client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
	%s
}`

// plainServer leaves Host to nginx, which then sends the node's own address.
// It ends no TLS, but tells the node that it does when asked at /tls/.
const plainServer = `
	server {
		listen %[1]s;
		location / {
			proxy_pass %[2]s;
			proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
			proxy_set_header X-Forwarded-Proto $scheme;
		}
		location /tls/ {
			proxy_pass %[2]s/;
			proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
			proxy_set_header X-Forwarded-Proto https;
		}
	}`

// proxied is a node with the account "viewer", behind nginx.
type proxied struct {
	*testkit.App
	t   *testing.T
	url string
}

func behindNginx(t *testing.T, options ...testkit.Option) proxied {
	t.Helper()
	free, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	address := free.Addr().String()
	app := testkit.Start(t, append([]testkit.Option{publicURL("http://" + address)}, options...)...)
	addAccount(t, app, "viewer")

	dir := t.TempDir()
	config := filepath.Join(dir, "nginx.conf")
	testkit.Must(t, os.WriteFile(config, fmt.Appendf(nil, nginxConfig, fmt.Sprintf(plainServer, address, app.BaseURL)), 0o600))
	testkit.Must(t, free.Close())
	testkit.RunNginx(t, dir)
	return proxied{app, t, "http://" + address}
}

// from returns a new browser at a loopback address of its own.
func (p proxied) from(address string) *visitor {
	v := newVisitor(p.t, p.App)
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(address)}}
	v.baseURL, v.client.Transport = p.url, &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true}
	return v
}
