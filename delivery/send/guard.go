package send

import (
	"fmt"
	"net/netip"
	"slices"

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

func (g Guard) blocks(address netip.Addr) bool { return !g.Allows(address) }

// blockedError names the URL's host and not what it resolves to, which would
// let a subscriber look up the addresses of our own machines.
type blockedError struct{ host string }

func (e blockedError) Error() string {
	return fmt.Sprintf("%s is outside POSTRIDER_ALLOW_NETWORKS", e.host)
}
