package send

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

// Guard says which addresses may be called: public ones, and those in the
// operator's list.
type Guard struct{ allowed []netip.Prefix }

var (
	// Azure serves each machine its configuration from an address that looks public.
	azurePlatform = netip.MustParsePrefix("168.63.129.16/32")
	publicOnly    = ssrf.New(ssrf.WithAnyPort(), ssrf.WithDeniedV4Prefixes(azurePlatform))
	nat64         = ssrf.IPv6NAT64Prefix
)

// NewGuard returns a guard that also allows the given networks.
func NewGuard(allowed []netip.Prefix) Guard { return Guard{allowed: allowed} }

// Allows judges one address. An IPv4 address inside an IPv6 one is judged as itself.
func (g Guard) Allows(address netip.Addr) bool {
	address = address.WithZone("").Unmap()
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	return address.IsValid() && (publicOnly.SafeAddr(address) == nil ||
		slices.ContainsFunc(g.allowed, func(network netip.Prefix) bool { return network.Contains(address) }))
}

type blockedError struct{ address netip.Addr }

func (e blockedError) Error() string {
	return fmt.Sprintf("%s is outside POSTRIDER_ALLOW_NETWORKS", e.address)
}

// dial judges each address just before it connects to it, after any lookup,
// so a name cannot pass as one address and be called as another.
func (g Guard) dial(ctx context.Context, resolver *net.Resolver, network, host string) (net.Conn, error) {
	var anyAllowed atomic.Bool
	dialer := net.Dialer{
		Timeout:  time.Minute, // net/http lets a dial outlive its request
		Resolver: resolver,
		Control: func(_, dialled string, _ syscall.RawConn) error {
			address, err := netip.ParseAddrPort(dialled)
			if err != nil || !g.Allows(address.Addr()) {
				return blockedError{address.Addr()}
			}
			anyAllowed.Store(true)
			return nil
		},
	}
	conn, err := dialer.DialContext(ctx, network, host)
	// The dialer reports its first address's error only. If a later one was
	// allowed and is merely down, the delivery must be retried, not given up.
	if _, blocked := errors.AsType[blockedError](err); blocked && anyAllowed.Load() {
		return nil, &net.OpError{Op: "dial", Net: network, Err: errors.New("none of the host's allowed addresses took the connection")}
	}
	return conn, err
}
