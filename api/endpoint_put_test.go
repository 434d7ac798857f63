package api_test

import (
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestAPutKeepsSvixsHeadersUnlessItNamesThem(t *testing.T) {
	t.Parallel()
	app := startSending(t)
	const path, url = "/v1/tenants/acme/endpoints/billing", "https://hooks.example.com/in"
	app.Expect(201, "PUT", path, kit.Object{"url": url, "svix_headers": true, "format": "envelope"})

	after := app.Expect(200, "PUT", path, kit.Object{"url": url})
	kit.Equal(t, "svix_headers", after["svix_headers"], any(true))
	kit.Equal(t, "format", after.Text("format"), "raw")
	kit.Equal(t, "once it is given", app.Expect(200, "PUT", path, kit.Object{"url": url, "svix_headers": false})["svix_headers"], any(false))
}
