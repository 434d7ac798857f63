package localpg

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

// account is who Postgres runs as. The zero value is the caller.
type account struct {
	credential *syscall.Credential
}

// accountFor chooses an unprivileged account when the caller is root, whom
// Postgres refuses: the cluster's owner if there is a cluster.
func accountFor(cluster string) (account, error) {
	if os.Geteuid() != 0 {
		return account{}, nil
	}
	var stat syscall.Stat_t
	if syscall.Stat(cluster, &stat) == nil {
		if stat.Uid == 0 {
			return account{}, fmt.Errorf("%s belongs to root, and Postgres does not run as root: give it away with `chown -R nobody`", cluster)
		}
		return account{&syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}}, nil
	}
	for _, name := range []string{"postgres", "_postgres", "nobody"} {
		u, err := user.Lookup(name)
		if err != nil {
			continue
		}
		// Signed, because nobody is -2 on macOS.
		uid, uidErr := strconv.ParseInt(u.Uid, 10, 64)
		gid, gidErr := strconv.ParseInt(u.Gid, 10, 64)
		if uidErr == nil && gidErr == nil && uid != 0 {
			return account{&syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}}, nil
		}
	}
	return account{}, errors.New("there is no user postgres or nobody, and Postgres does not run as root: add one, or run as another user")
}

// command runs a program as the account, out of the terminal's process group,
// and without the PG variables that are meant for another server.
func (a account) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = "/"
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "PG") })
	cmd.Env = append(cmd.Env, "LC_ALL=C")
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: a.credential, Setpgid: true}
	return cmd
}

func (a account) own(path string) error {
	if a.credential == nil {
		return nil
	}
	return os.Lchown(path, int(a.credential.Uid), int(a.credential.Gid))
}

// routeTo gives a path by which a program reaches dir, which it inherits open
// as fd. On Linux that descriptor leads past closed parents such as /root, so
// nobody's permissions need loosening.
func (a account) routeTo(dir string, fd int) (string, error) {
	const longest = 900 // Postgres cuts paths at 1,024 bytes, and adds names of its own.
	if len(dir) <= longest && a.canEnter(dir) {
		return dir, nil
	}
	if _, err := os.Stat("/proc/self/fd"); err == nil && runtime.GOOS == "linux" {
		return "/proc/self/fd/" + strconv.Itoa(fd), nil
	}
	if len(dir) > longest {
		return "", fmt.Errorf("the path %s is too long for Postgres: name a data folder with a shorter one", dir)
	}
	return "", fmt.Errorf("as Postgres does not run as root, user %d must be able to enter %s: "+
		"name a data folder under /var/lib or /tmp, or run as another user", a.credential.Uid, dir)
}

// canEnter asks the kernel, which also knows about access lists.
func (a account) canEnter(dir string) bool {
	if a.credential == nil {
		return true
	}
	probe := a.command("/bin/sh", "-c", ":")
	probe.Dir = dir
	return probe.Run() == nil
}
