package rig

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// The keys are fixed so that any two nodes can share a database. They guard
// only throwaway data on loopback.
const (
	// AdminKey is the API key of every node.
	AdminKey      = "rig-admin-key-for-loopback-only"
	encryptionKey = "cmlnLWVuY3J5cHRpb24ta2V5LWZvci10ZXN0cy0zMmI="
)

const settingPrefix = "POSTRIDER_"

// Options says what to run and how.
type Options struct {
	// Binary is the program, usually from Build.
	Binary string
	// Args defaults to "serve".
	Args        []string
	DatabaseURL string
	// Listen defaults to a free loopback port. Pass a stopped node's Addr to
	// bring it back where its clients expect it.
	Listen string
	// Settings are "NAME=value" pairs without the POSTRIDER_ prefix. They
	// override the defaults: the keys, and plain HTTP to loopback endpoints.
	// An empty value unsets.
	Settings []string
	// MaxFiles limits the files that the node may have open. Zero inherits the limit.
	MaxFiles int
	// Dir is the working directory, by default this process's.
	Dir string
	// LogFile is required. The child's stdout and stderr are appended to it.
	LogFile string
}

func (o Options) command() *exec.Cmd {
	if o.MaxFiles == 0 {
		return exec.Command(o.Binary, o.Args...)
	}
	// The shell becomes the node, so the process id stays the node's.
	script := fmt.Sprintf(`ulimit -n %d && exec "$0" "$@"`, o.MaxFiles)
	return exec.Command("sh", append([]string{"-c", script, o.Binary}, o.Args...)...)
}

// environment drops inherited settings, so that a developer's own never reach
// the child. Of two values for one name, os/exec keeps the later.
func (o Options) environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, settingPrefix)
	})
	defaults := []string{
		"DATABASE_URL=" + o.DatabaseURL,
		"LISTEN=" + o.Listen,
		"ADMIN_KEY=" + AdminKey,
		"ENCRYPTION_KEY=" + encryptionKey,
		"ALLOW_NETWORKS=127.0.0.0/8",
		"ALLOW_HTTP=true",
	}
	for _, setting := range slices.Concat(defaults, o.Settings) {
		env = append(env, settingPrefix+setting)
	}
	return env
}

func freeAddr() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}
