package node

import (
	"runtime/debug"
	"strings"
)

// version is set by the linker in a release build.
var version string

// Version is the release, the module's version, or "dev".
func Version() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(build.Main.Version, "v") {
		return strings.TrimPrefix(build.Main.Version, "v")
	}
	return "dev"
}
