package cli_test

import (
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestNoSlipWidensAPauseARecallOrAnErasure(t *testing.T) {
	t.Parallel()
	server := testkit.NewReceiver(t, testkit.Statuses(200))
	sh := shell{t: t, url: server.URL, key: "key"}
	for _, c := range []struct {
		want string
		args []string
	}{
		{"--tenant: is blank", []string{"pause", "--tenant", " "}},
		{"--type: is blank", []string{"pause", "--type="}},
		{"--tenant", []string{"pause", "--tenant", "--note=unset"}},
		{"unexpected argument acme", []string{"pause", "acme"}},
		{"unexpected argument", []string{"pause", ""}},
		{"unknown flag --tenat", []string{"pause", "--tenat", "acme"}},
		{"--tenant is given twice", []string{"pause", "--tenant", "a", "--tenant", "b"}},
		{"not with --list", []string{"pause", "--list", "--type", "a"}},
		{"is blank", []string{"resume", ""}},
		{"not both", []string{"resume", "pau_1", "--tenant", "acme"}},
		{"say what to recall", []string{"recall", "--yes"}},
		{"say what to erase", []string{"erase", "--yes"}},
		{"is blank", []string{"recall", "", "--tenant", "acme", "--yes"}},
		{"not both", []string{"erase", "evt_1", "--search", "ada", "--yes"}},
		{"--search: is blank", []string{"erase", "--tenant", "acme", "--search", "", "--yes"}},
		{"--tag is given twice", []string{"erase", "--tag", "a", "--tag", "b", "--yes"}},
		{"never set", []string{"erase", "--tenant", "acme", "--until", "0001-01-01", "--yes"}},
		{"with --yes", []string{"erase", "--tenant", "acme"}},
	} {
		mentions(t, sh.run(80, c.args...).err, c.want)
	}
	testkit.Equal(t, "requests", len(server.Arrivals()), 0)
}
