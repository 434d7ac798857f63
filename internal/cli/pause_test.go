package cli_test

import (
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestResumeEndsOnlyThePauseThatItNames(t *testing.T) {
	t.Parallel()
	app, sh := start(t)
	app.Endpoint("acme", testkit.NewReceiver(t, testkit.Statuses(200)).URL, nil)
	inForce := func() (ids []string) {
		for _, p := range sh.json("pause", "--list") {
			ids = append(ids, p.Text("id"))
		}
		return ids
	}
	mentions(t, sh.run(0, "resume").err, "No pause is in force")
	mentions(t, sh.run(0, "pause", "--note", "bad deploy").out, "Paused everything", "postrider resume pau_")
	mentions(t, sh.run(0, "pause", "--tenant", "acmee").err, `"acmee" has no endpoint`)
	testkit.Equal(t, "said of a real tenant", sh.run(0, "pause", "--tenant", "acme", "--type", "a.*").err, "")
	mine, theirs := sh.json("pause", "--tenant", "acme")[0].Text("id"), sh.json("pause", "--tenant", "acme", "--note", "theirs")[0].Text("id")
	event := app.Publish("acme", "a.b", "{}")
	mentions(t, sh.run(0, "deliveries").out, "pending (waits for pause)")
	mentions(t, sh.run(0, "pause", "--list").out, "everything", "bad deploy", "type a.* for tenant acme")

	mentions(t, sh.run(1, "resume", "--tenant", "acme").err, "2 pauses of tenant acme", mine, theirs)
	mentions(t, sh.run(4, "resume", "--type", "a.*").err, "no pause of exactly type a.* for every tenant")
	mentions(t, sh.run(4, "resume", mine, "pau_mistyped").err, `"pau_mistyped" is not`)
	bound := shell{t, sh.url, sh.json("keys", "create", "theirs", "--scope", "admin", "--tenant", "acme")[0].Text("key")}
	testkit.Equal(t, "what a tenant's key says that it ended", bound.run(4, "resume").out, "")
	testkit.Equal(t, "pauses after those refusals", len(inForce()), 5)

	resumed := sh.run(0, "resume")
	mentions(t, resumed.out, "which paused everything")
	testkit.Equal(t, "pauses said to be left", strings.Count(resumed.err, "Still paused"), 4)
	sh.run(4, "resume")
	sh.run(0, "resume", "--tenant", "acme", "--type", "a.*")
	sh.run(0, "resume", "--tenant", "acmee")
	mentions(t, sh.run(0, "resume", mine).err, "Still paused: tenant acme", ": theirs")
	testkit.Equal(t, "pauses left", inForce(), []string{theirs})

	mentions(t, sh.run(0, "resume", "--tenant", "acme").err, "No pause is in force")
	app.Await(event, "delivered")
}
