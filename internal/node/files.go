package node

import (
	"syscall"

	"example.com/postrider/delivery/send"
)

const (
	// ownFiles is for the database's connections, the log, and looking up names.
	ownFiles = 64
	// mostConnections bounds the memory of inbound connections, however many files there are.
	mostConnections = 8192
	// leastCapacity is the smallest whose reserve has a share for a second tenant.
	leastCapacity = 4
)

// shareFiles divides the files that the process may open between inbound
// connections and sending, so that neither can leave the other with none. It
// lowers the limits on sending if they would not fit, and returns that on connections.
func shareFiles(config *Config) (connections int) {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		return mostConnections
	}
	shared := max(32, int(min(limit.Cur, 1<<30))-ownFiles)
	connections = min(mostConnections, shared/2)
	// The last part is left to the capacities' reserves, and to the request that each lane may have beside it.
	sending := shared - connections
	config.Sending.MaxIdle = min(send.DefaultMaxIdle, sending/4)
	config.Sending.SpareDials = min(send.DefaultSpareDials, max(leastCapacity, sending/32))
	config.MaxTries = min(config.MaxTries, max(leastCapacity, sending/64))
	if fit := int64(sending / 3); fit < config.Delivery.OpenRequests {
		config.Log.Warn("the limit on open files is too low for POSTRIDER_MAX_OPEN_REQUESTS, so fewer are opened: raise it to 65536",
			"files", limit.Cur, "open_requests", fit, "inbound_connections", connections)
		config.Delivery.OpenRequests = fit
	}
	return connections
}
