package api_test

import (
	"maps"
	"slices"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestARestrictionIsLiftedOnlyOnPurpose(t *testing.T) {
	t.Parallel()
	app := start(t)
	const path = "/v1/event-types/payout.flagged"
	exported := func(query string) []string {
		return slices.Sorted(maps.Keys(app.Get("/v1/catalogue/openapi.json" + query).Object("webhooks")))
	}
	app.Expect(204, "PUT", path, kit.Object{"dry_run": true})
	refused(t, app.Do("PUT", path, `{"dry_run":true,"schema":{"type":"string"},"example":1}`), 422, "schema_violation", "example")
	kit.Equal(t, "saved by dry runs", exported(""), nil)

	app.Expect(201, "PUT", path, kit.Object{"restricted": true, "deprecated": true})
	kept := app.Expect(200, "PUT", path, kit.Object{"description": "From a program that knows no flags."})
	kit.Equal(t, "the flags", []any{kept["restricted"], kept["deprecated"]}, []any{true, true})
	app.Expect(204, "PUT", path, kit.Object{"dry_run": true, "restricted": false})
	refused(t, app.Do("DELETE", path, nil), 409, "type_restricted", "restricted")
	kit.Equal(t, "exported", exported(""), []string{"payout.flagged"})
	kit.Equal(t, "exported for the public", exported("?public=true"), nil)

	app.Expect(200, "PUT", path, kit.Object{"restricted": false})
	kit.Equal(t, "exported for the public once lifted", exported("?public=true"), []string{"payout.flagged"})
	app.Expect(204, "DELETE", path, nil)
}
