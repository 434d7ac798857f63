package main

import (
	"net"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

func busyAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr().String()
}

// closedAddress is the calling end of a connection: it refuses callers, and no
// other test can start to listen there.
func closedAddress(t *testing.T) string {
	t.Helper()
	conn, err := net.Dial("tcp", busyAddress(t))
	testkit.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn.LocalAddr().String()
}

func TestEachStartUpFaultIsOneClearLine(t *testing.T) {
	t.Parallel()
	const password = "hunter2"
	database, busy, closed := testkit.EmptyDatabase(t), busyAddress(t), closedAddress(t)
	changed := func(change func(*url.URL)) string {
		u, err := url.Parse(database)
		testkit.Must(t, err)
		change(u)
		return u.String()
	}
	unreachable := "postgres://me:" + password + "@" + closed + "/db"

	for name, c := range map[string]struct {
		setting string
		want    []string
	}{
		"no database":       {"DATABASE_URL=", []string{"POSTRIDER_DATABASE_URL", "is required", "postgres://"}},
		"no encryption key": {"ENCRYPTION_KEY=", []string{"POSTRIDER_ENCRYPTION_KEY", "is required", "openssl rand"}},
		"a bad key":         {"ENCRYPTION_KEY=" + password, []string{"POSTRIDER_ENCRYPTION_KEY", "32 bytes"}},
		"a short admin key": {"ADMIN_KEY=" + password, []string{"POSTRIDER_ADMIN_KEY", "24"}},
		"a bad switch":      {"ALLOW_HTTP=maybe", []string{"POSTRIDER_ALLOW_HTTP", "true or false"}},
		"a missing file": {
			"DIRECT_DATABASE_URL_FILE=" + filepath.Join(t.TempDir(), "absent"),
			[]string{"POSTRIDER_DIRECT_DATABASE_URL_FILE", "absent"},
		},
		"a port in use":        {"LISTEN=" + busy, []string{busy, "already in use", "--listen"}},
		"not a Postgres URL":   {"DATABASE_URL=mysql://me:" + password + "@" + closed, []string{"POSTRIDER_DATABASE_URL", "postgres://"}},
		"a closed port":        {"DATABASE_URL=" + unreachable, []string{closed, "refused", "POSTRIDER_DATABASE_URL"}},
		"a closed direct port": {"DIRECT_DATABASE_URL=" + unreachable, []string{closed, "POSTRIDER_DIRECT_DATABASE_URL"}},
		"a wrong password": {
			"DATABASE_URL=" + changed(func(u *url.URL) { u.User = url.UserPassword(u.User.Username(), password) }),
			[]string{"password authentication failed", "POSTRIDER_DATABASE_URL"},
		},
		"no such database": {
			"DATABASE_URL=" + changed(func(u *url.URL) { u.Path = "/absent" }),
			[]string{`"absent" does not exist`, "POSTRIDER_DATABASE_URL"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := spawn(t, rig.Options{DatabaseURL: database, Settings: []string{c.setting}})
			testkit.Equal(t, "the exit code", p.awaitExit(), 1)
			testkit.Equal(t, "the lines printed", strings.Count(p.Log(), "\n"), 1)
			mentions(t, p.Log(), c.want...)
			if strings.Contains(p.Log(), password) {
				t.Error("the line shows a secret")
			}
		})
	}
}

func TestServeReadsSecretsFromFilesAndNamesStrayVariables(t *testing.T) {
	t.Parallel()
	p := spawn(t, rig.Options{Settings: []string{
		"DATABASE_URL_FILE=" + writeFile(t, testkit.EmptyDatabase(t)+"\n"),
		"ENCRYPTION_KEY=", "ENCRYPTION_KEY_FILE=" + writeFile(t, testkit.EncryptionKey+"\r\n"),
		"ADMIN_KEY=", "ADMIN_KEY_FILE=" + writeFile(t, "\uFEFF"+rig.AdminKey+"\n"),
		"ALOW_HTTP=true",
	}})
	api, receiver := p.awaitReady(), testkit.NewReceiver(t, testkit.Statuses(200))
	secret := api.Endpoint("acme", receiver.URL, nil).Text("secret")
	api.Publish("acme", "invoice.paid", `{}`)
	testkit.Must(t, receiver.Await(1)[0].Verify(secret))
	testkit.Equal(t, "the variables warned of", p.awaitOutput(`"names":(\[.*\])`)[1], `["POSTRIDER_ALOW_HTTP"]`)
}

func TestAWrongEncryptionKeyStopsStartUp(t *testing.T) {
	t.Parallel()
	const oldKey, newKey = testkit.EncryptionKey, "YW5vdGhlci1lbmNyeXB0aW9uLWtleS0wMTIzNDU2Nzg="
	database, receiver := testkit.EmptyDatabase(t), testkit.NewReceiver(t, testkit.Statuses(200))
	with := func(keys string) process {
		return spawn(t, rig.Options{DatabaseURL: database, Settings: []string{"ENCRYPTION_KEY=" + keys, "ROLES=api"}})
	}
	api := with(oldKey).awaitReady()
	api.Expect(204, "DELETE", "/v1/endpoints/"+api.Endpoint("acme", receiver.URL, nil).Text("id"), nil)
	kept := api.Endpoint("acme", receiver.URL, nil)

	wrong := with(newKey)
	testkit.Equal(t, "the exit code", wrong.awaitExit(), 1)
	testkit.Equal(t, "the lines printed", strings.Count(wrong.Log(), "\n"), 1)
	mentions(t, wrong.Log(), "POSTRIDER_ENCRYPTION_KEY", "does not decrypt")

	// Once every endpoint is saved anew the old key can go, though a deleted one never is.
	with(newKey+","+oldKey).awaitReady().Edit(kept.Text("id"), testkit.Object{})
	testkit.Equal(t, "the secret", with(newKey).awaitReady().Get("/v1/endpoints/"+kept.Text("id")+"/secret").Text("secret"), kept.Text("secret"))
}
