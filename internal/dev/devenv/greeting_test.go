package devenv

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestGreetingCommandsWorkWhenPasted(t *testing.T) {
	t.Parallel()
	testkit.Program(t, "curl")
	const key = "it's a \"key\" with $HOME, `pwd`, %s, ! and \\"
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("Authorization"); got != "Bearer "+key {
			t.Errorf("Authorization = %q", got)
		}
		body, _ := io.ReadAll(r.Body)
		_, _ = fmt.Fprintf(w, "%s %s [%s] %s", r.Method, r.URL, r.Header.Get("Idempotency-Key"), body)
	}))
	defer echo.Close()

	var text strings.Builder
	Greeting(&text, GreetingInfo{BaseURL: echo.URL + "/", AdminKey: key, SignIn: "admin, password 100%s", DataDir: "/my data", ReceiverURL: "http://127.0.0.1:1/it's"})
	for _, fact := range []string{echo.URL, key, "/my data", "sign in as admin, password 100%s"} {
		if !strings.Contains(text.String(), fact) {
			t.Errorf("the greeting lacks %q", fact)
		}
	}

	var got []string
	for line := range strings.Lines(text.String()) {
		if strings.HasPrefix(line, "  curl ") {
			paste := exec.CommandContext(t.Context(), "sh", "-c", line)
			paste.Env = []string{"PATH=" + os.Getenv("PATH")}
			out, err := paste.Output()
			must(t, err)
			got = append(got, string(out))
		}
	}
	want := []string{
		`PUT /v1/tenants/acme/endpoints/first [] {"url":"http://127.0.0.1:1/it's"}`,
		`POST /v1/events [order-1042-paid] {"tenant":"acme","type":"invoice.paid","payload":{"id":1042}}`,
		`GET /v1/deliveries?tenant=acme [] `,
	}
	if !slices.Equal(got, want) {
		t.Errorf("the commands sent\n%q, want\n%q", got, want)
	}
}
