//go:build !linux

package db

import "syscall"

// limitRetransmission leaves the system's own limit, as only Linux has TCP_USER_TIMEOUT.
func limitRetransmission(string, string, syscall.RawConn) error { return nil }
