package upgradetest

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

const (
	checkout     = "../../.."
	settingsFile = "/etc/postrider/postrider.env"
	// releasedSettings is the SHA-256 of that file in 0.1.0. deploy/package/nfpm.yaml says why it must not change.
	releasedSettings = "42f52a0b0274b02c027fa94026c4d3df4dbfb5a5080f5316f1b9573d5c0cdf71"
)

// The packages are only unpacked, as their scripts would change this machine.
func TestPackagesUpgradeAndDeliver(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"nfpm", "dpkg-deb", "rpm", "rpm2archive"} {
		testkit.Program(t, program)
	}
	dist := t.TempDir()
	shell(t, `"$1/scripts/package" 1.2.3-rc.1 "$2" "$3" "$4"`, checkout, runtime.GOARCH, testkit.Binary(t), dist)

	for _, format := range []struct{ name, describe, unpack, unit, settingsOwner string }{
		{
			name:     "deb",
			describe: `dpkg-deb --field "$1" Version; dpkg-deb --info "$1" conffiles; dpkg-deb --contents "$1"`,
			unpack:   `dpkg-deb --extract "$1" "$2"`,
			unit:     "/lib/systemd/system/postrider.service", settingsOwner: "root/root",
		},
		{
			name: "rpm",
			describe: `rpm() { command rpm --dbpath "$2" --query --package "$1" "${@:3}"; }
				rpm "$@" --queryformat '%{VERSION}\n'; rpm "$@" --configfiles
				rpm "$@" --queryformat '[%{FILEMODES:perms} %{FILEUSERNAME}/%{FILEGROUPNAME} .%{FILENAMES}\n]'`,
			unpack: `rpm2archive - <"$1" | tar -xz -C "$2"`,
			unit:   "/usr/lib/systemd/system/postrider.service", settingsOwner: "root/postrider",
		},
	} {
		t.Run(format.name, func(t *testing.T) {
			t.Parallel()
			file, root := filepath.Join(dist, "postrider_1.2.3-rc.1_"+runtime.GOARCH+"."+format.name), t.TempDir()
			described := shell(t, format.describe, file, t.TempDir())
			for _, line := range []string{
				`1\.2\.3~rc\.1`, // the tilde sorts it before 1.2.3
				settingsFile,
				`-rw-r----- ` + format.settingsOwner + ` .*\.` + settingsFile,
				`-rwxr-xr-x root/root .*\./usr/bin/postrider`,
				`-rw-r--r-- root/root .*\.` + format.unit,
				`-rw-r--r-- root/root .*\./usr/share/doc/postrider/operations.md`,
				`-rw-r--r-- root/root .*\./usr/share/postrider/rules.yml`,
				`-rw-r--r-- root/root .*\./usr/share/postrider/dashboard.json`,
			} {
				if !regexp.MustCompile("(?m)^" + line + "$").MatchString(described) {
					t.Errorf("no line matches %s in:\n%s", line, described)
				}
			}

			shell(t, format.unpack, file, root)
			settings, err := os.ReadFile(root + settingsFile)
			testkit.Must(t, err)
			testkit.Equal(t, "the settings file's hash", fmt.Sprintf("%x", sha256.Sum256(settings)), releasedSettings)
			command := shell(t, `sed -n 's/^ExecStart=//p' "$1"`, root+format.unit)
			testkit.Equal(t, "the unit's command", command, "/usr/bin/postrider serve\n")
			checkInstalled(t, root+"/usr/bin/postrider")
		})
	}
}

// A clone has only what is committed, and it is gone before the binary runs.
func TestACloneInstallsUpgradesAndDelivers(t *testing.T) {
	t.Parallel()
	testkit.Program(t, "git")
	if _, err := os.Stat(checkout + "/.git"); err != nil {
		t.Skip("this source is not a git checkout")
	}
	dir := t.TempDir()
	// The flags let the build cache serve a clone in a new folder.
	shell(t, `git clone --quiet "$1" "$2/clone"
		GOBIN="$2" go -C "$2/clone" install -trimpath -pgo=off -ldflags='-s -w' ./cmd/postrider
		rm -rf "$2/clone"`, checkout, dir)
	checkInstalled(t, filepath.Join(dir, "postrider"))
}

// checkInstalled has the binary migrate 0.1.0's database, serve its pages, and deliver old and new events.
func checkInstalled(t *testing.T, binary string) {
	f, database := loadFixture(t, "testdata/0.1.0")
	proxy, arrivals := f.startProxy(t)
	n := startBinary(t, binary, database, "ENCRYPTION_KEY="+f.EncryptionKey, "RETENTION=forever", "EGRESS_PROXY="+proxy)
	f.checkAccess(t, n)
	f.checkDelivery(t, n, arrivals)
}

// shell runs a script, which has the arguments as $1 and so on, and returns what it prints.
func shell(t *testing.T, script string, args ...string) string {
	t.Helper()
	var complaint strings.Builder
	cmd := exec.CommandContext(t.Context(), "bash", append([]string{"-e", "-o", "pipefail", "-c", script, "bash"}, args...)...)
	cmd.Stderr = &complaint
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, &complaint)
	}
	return string(output)
}
