package main

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"slices"
	"strings"
	"testing"

	"example.com/postrider/internal/auth/signon"
	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

var someProvider = []string{"OIDC_ISSUER=https://login.example.com", "OIDC_CLIENT_ID=id", "OIDC_CLIENT_SECRET=hunter2", "OIDC_ROLES=ops=admin"}

func TestSignOnSettingsAsPeopleTypeThem(t *testing.T) {
	want := signon.Defaults()
	want.Issuer, want.ClientID, want.ClientSecret, want.Scopes = "https://login.example.com/acme", "id", "hunter2", []string{"email", "roles"}
	want.Roles = signon.Roles{"Customer Care": "support", "/staff/all": "viewer", "team=ops": "admin", "cn=admin,dc=example": "viewer"}
	for _, end := range []string{"", "/", "/.well-known/openid-configuration"} {
		config, err := readSettings(t, "OIDC_ISSUER="+want.Issuer+end, "OIDC_CLIENT_ID=id", "OIDC_CLIENT_SECRET_FILE="+writeFile(t, "hunter2\n"),
			"OIDC_SCOPES=email, roles", "PASSWORD_SIGN_IN=False",
			"OIDC_ROLES=Customer Care = Support, /staff/all=viewer\r\nteam=ops=admin,team=ops=viewer,\"cn=admin,dc=example\"=viewer,")
		testkit.Must(t, err)
		testkit.Equal(t, "the settings", []any{config.SignOn, config.NoPasswords}, []any{want, true})
	}
}

func TestBadSignOnSettings(t *testing.T) {
	for setting, want := range map[string]string{
		"OIDC_ISSUER=":                          "OIDC_ISSUER (--oidc-issuer) is required",
		"OIDC_ISSUER=login.example.com":         "must be https://",
		"OIDC_ISSUER=http://login.example.com":  "unless it is on loopback",
		"OIDC_CLIENT_ID=":                       "OIDC_CLIENT_ID (--oidc-client-id) is required",
		"OIDC_CLIENT_SECRET=":                   "OIDC_CLIENT_SECRET (--oidc-client-secret) is required",
		"OIDC_ROLES=":                           "OIDC_ROLES (--oidc-roles) is required",
		"OIDC_ROLES=,":                          "names no group",
		"OIDC_ROLES=ops":                        "GROUP=ROLE",
		"OIDC_ROLES= =admin":                    "GROUP=ROLE",
		"OIDC_ROLES=ops=boss":                   `"boss" is not viewer, support or admin`,
		"OIDC_ROLES=cn=ops,dc=example=admin":    "double quotes",
		"OIDC_REDIRECT_URL=https://example.com": "must have the path /sign-on/callback",
	} {
		if _, err := readSettings(t, append(slices.Clone(someProvider), setting)...); err == nil {
			t.Errorf("%s is taken", setting)
		} else {
			mentions(t, err.Error(), want)
		}
	}
	for path, taken := range map[string]bool{"/webhooks": true, "": false, "/staff/webhooks": false} {
		_, err := readSettings(t, append(slices.Clone(someProvider),
			"PUBLIC_URL=https://example.com/webhooks", "OIDC_REDIRECT_URL=https://staff.example.com"+path+"/sign-on/callback")...)
		testkit.Equal(t, "a callback under "+path+" is taken", err == nil, taken)
	}
	if _, err := readSettings(t, "PASSWORD_SIGN_IN=false"); err == nil {
		t.Error("passwords can be turned off with no provider")
	}
	_, err := readSettings(t, append(slices.Clone(someProvider), "OIDC_CLIENT_SECRET=", "ROLES=portal,api,worker")...)
	testkit.Must(t, err)
}

func TestUsersShutsOutSomeoneWhoSignsOn(t *testing.T) {
	t.Parallel()
	provider := testkit.NewProvider(t)
	options := rig.Options{DatabaseURL: testkit.Database(t), Settings: []string{
		"OIDC_ISSUER=" + provider.Issuer() + "/", "OIDC_CLIENT_ID=" + provider.ClientID, "OIDC_CLIENT_SECRET=" + provider.ClientSecret,
		"OIDC_ROLES=admins=admin", "PASSWORD_SIGN_IN=false",
	}}
	base := spawn(t, options).awaitReady().BaseURL
	signOn := func() string {
		jar, _ := cookiejar.New(nil)
		response, err := (&http.Client{Jar: jar}).Get(base + "/sign-on?next=/account")
		testkit.Must(t, err)
		defer response.Body.Close()
		page, err := io.ReadAll(response.Body)
		testkit.Must(t, err)
		return string(page)
	}
	users := func(code int, args string) string {
		options.Args = strings.Fields("users " + args)
		command := spawn(t, options)
		testkit.Equal(t, "the exit code of "+args, command.awaitExit(), code)
		return strings.Join(strings.Fields(command.LogTail()), " ")
	}

	mentions(t, signOn(), "jane@example.com, with the admin role")
	mentions(t, users(1, "add local"), "passwords are turned off")
	users(0, "shut-out Jane@example.com")
	mentions(t, users(0, "list"), "jane@example.com admin 0 single sign-on, shut out")
	mentions(t, signOn(), "has shut jane@example.com out")
	users(0, "let-in jane@example.com")
	mentions(t, signOn(), "with the admin role")
}
