package main

import (
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

// signsIn reports whether the dashboard's form takes the password.
func signsIn(api *testkit.Client, name, password string) bool {
	api.T.Helper()
	browser := api.As("")
	browser.HTTP = &http.Client{
		Transport:     api.HTTP.Transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	form := url.Values{"name": {name}, "password": {password}}.Encode()
	return browser.Do("POST", "/sign-in", form, "Content-Type", "application/x-www-form-urlencoded").Status == http.StatusSeeOther
}

func TestUsersManagesAccounts(t *testing.T) {
	t.Parallel()
	database := testkit.EmptyDatabase(t)
	// users returns standard output, or standard error if the command fails.
	users := func(code int, stdin, args string) string {
		t.Helper()
		var stdout, stderr strings.Builder
		command := exec.CommandContext(t.Context(), testkit.Binary(t), strings.Fields("users "+args)...)
		command.Env = []string{"POSTRIDER_DATABASE_URL=" + database}
		command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
		if err := command.Run(); command.ProcessState.ExitCode() != code {
			t.Fatalf("users %s: %v, want the exit code %d: %s", args, err, code, &stderr)
		}
		if code != 0 {
			return stderr.String()
		}
		return strings.Join(strings.Fields(stdout.String()), " ")
	}

	made := users(0, "", "add Desk --role support") // before any node has migrated the database
	api := spawn(t, rig.Options{DatabaseURL: database}).awaitReady()
	testkit.Equal(t, "the printed password signs in", signsIn(api, "desk", made), true)
	testkit.Equal(t, "the list", users(0, "", "list"), "NAME ROLE SIGN-INS COMES BY desk support 1 password")
	mentions(t, users(1, "", "add desk"), "already an account")
	mentions(t, users(1, "", "add other --role boss"), "viewer, support, admin")
	mentions(t, users(1, "short\n", "password desk --password-stdin"), "12")
	mentions(t, users(1, "", "remove nobody"), `no account named "nobody"`)

	const chosen = "a password of my own"
	testkit.Equal(t, "what is printed of a chosen password", users(0, chosen+"\r\n", "password desk --password-stdin"), "")
	testkit.Equal(t, "the old password signs in", signsIn(api, "desk", made), false)
	testkit.Equal(t, "the chosen password signs in", signsIn(api, "desk", chosen), true)
	users(0, "", "role desk admin")
	users(0, "", "sign-out desk")
	testkit.Equal(t, "the list", users(0, "", "list"), "NAME ROLE SIGN-INS COMES BY desk admin 0 password")
	users(0, "", "remove desk")
	testkit.Equal(t, "a removed account signs in", signsIn(api, "desk", chosen), false)

	var actions []string
	for _, entry := range api.Get("/v1/audit?actor=command+line&subject=desk").List("data") {
		actions = append(actions, entry.Text("action"))
	}
	testkit.Equal(t, "the audit log", actions, []string{"user.remove", "user.sign_out", "user.set_role", "user.set_password", "user.add"})
}
