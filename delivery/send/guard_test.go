package send_test

import (
	"net/netip"
	"testing"

	"example.com/postrider/delivery/send"
)

// Allows only compares numbers: nothing in this file is ever dialled.

func guardFor(networks ...string) send.Guard {
	var allowed []netip.Prefix
	for _, network := range networks {
		allowed = append(allowed, netip.MustParsePrefix(network))
	}
	return send.NewGuard(allowed)
}

// spellings returns the address, and an IPv4 one inside IPv6 too.
func spellings(text string) []netip.Addr {
	address := netip.MustParseAddr(text)
	if !address.Is4() {
		return []netip.Addr{address}
	}
	return []netip.Addr{address, netip.MustParseAddr("::ffff:" + text), netip.MustParseAddr("64:ff9b::" + text)}
}

func TestTheGuardsRanges(t *testing.T) {
	for name, row := range map[string]struct {
		guard            send.Guard
		allowed, blocked []string
	}{
		"by default": {
			guard: guardFor(),
			allowed: []string{
				"1.0.0.0", "9.255.255.255", "11.0.0.0", "100.63.255.255", "100.128.0.0", "126.255.255.255", "128.0.0.0",
				"168.63.129.17", "169.253.255.255", "169.255.0.0", "172.15.255.255", "172.32.0.0", "192.167.255.255",
				"192.169.0.0", "223.255.255.255", "2600::1", "2a00::1",
			},
			blocked: []string{
				"0.0.0.0", "0.255.255.255", "127.0.0.1", "127.255.255.255", // this machine
				"10.0.0.0", "10.255.255.255", "172.16.0.0", "172.31.255.255", "192.168.0.0", "192.168.255.255", "100.64.0.0", "100.127.255.255",
				"169.254.169.254", "169.254.170.2", "100.100.100.200", "192.0.0.192", "168.63.129.16", "fd00:ec2::254", // clouds' metadata
				"192.0.2.1", "198.18.0.1", "224.0.0.1", "240.0.0.1", "255.255.255.255",
				"::", "::1", "::1%lo", "fe80::1", "fe80::1%eth0", "fc00::1", "fec0::1", "ff02::1", "2001:db8::1", "2001:db8::1%eth0",
				"::7f00:1", "2002:7f00:1::", "2001::1", "64:ff9b:1::a00:1", // other ways to wrap IPv4
			},
		},
		"with a list": {
			guard:   guardFor("10.1.0.0/16", "fd12::/64"),
			allowed: []string{"10.1.0.0", "10.1.255.255", "fd12::1", "fd12::1%eth0", "11.0.0.0"},
			blocked: []string{"10.0.255.255", "10.2.0.0", "fd12:0:0:1::", "127.0.0.1"},
		},
		"with all of IPv6": {guard: guardFor("::/0"), allowed: []string{"::1"}, blocked: []string{"127.0.0.1"}},
	} {
		for want, addresses := range map[bool][]string{true: row.allowed, false: row.blocked} {
			for _, text := range addresses {
				for _, address := range spellings(text) {
					if got := row.guard.Allows(address); got != want {
						t.Errorf("%s: Allows(%s) = %t", name, address, got)
					}
				}
			}
		}
		if row.guard.Allows(netip.Addr{}) {
			t.Errorf("%s: no address at all is allowed", name)
		}
	}
}
