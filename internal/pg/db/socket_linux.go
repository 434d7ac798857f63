package db

import (
	"errors"
	"strings"
	"syscall"
)

// limitRetransmission ends a connection whose data goes unacknowledged.
// Keep-alives cover only an idle one, and Linux would retransmit for 15 minutes.
func limitRetransmission(network, _ string, socket syscall.RawConn) error {
	const tcpUserTimeout = 0x12
	if !strings.HasPrefix(network, "tcp") {
		return nil
	}
	var refusal error
	err := socket.Control(func(fd uintptr) {
		refusal = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, tcpUserTimeout, int(deadPeerTimeout.Milliseconds()))
	})
	return errors.Join(err, refusal)
}
