package api_test

import (
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestAnotherSchemesKeyIsRefusedWhereverASecretIsSet(t *testing.T) {
	t.Parallel()
	const key, url = "MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSwMfKQ9r8GKYq", "http://127.0.0.1:9/hook"
	app := kit.Start(t)
	path := "/v1/endpoints/" + app.Endpoint("acme", url, nil).Text("id")
	for _, prefix := range []string{"whsk_", "whpk_"} {
		refused(t, app.Do("POST", "/v1/endpoints", kit.Object{"tenant": "acme", "url": url, "secret": prefix + key}), 422, "invalid_value", prefix)
		refused(t, app.Do("PATCH", path, kit.Object{"secret": prefix + key}), 422, "invalid_value", prefix)
		refused(t, app.Do("POST", path+"/secret/rotate", kit.Object{"secret": prefix + key}), 422, "invalid_value", prefix)
	}
}
