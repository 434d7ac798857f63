package send

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"time"

	"example.com/postrider/internal/share/capacity"
	"example.com/postrider/internal/share/turns"
)

const (
	// headStart is how long an address has to itself before the next is tried beside it, as in RFC 8305.
	headStart = 250 * time.Millisecond
	// maxDials bounds the sockets that one request waits on. Further addresses are tried as those fail.
	maxDials = 8
	// DefaultSpareDials is [Config.SpareDials] for a node with files enough.
	DefaultSpareDials = 512
)

// dial opens the socket for a route. It connects only to addresses that the
// guard has judged, so a name cannot pass as one address and be called as another.
func (s *Sender) dial(ctx context.Context, to route) (net.Conn, error) {
	if s.forwards(to) {
		return s.dialProxy(ctx)
	}
	addresses, err := s.lookUp(ctx, to.host)
	if err != nil {
		return nil, err
	}
	addresses = slices.DeleteFunc(addresses, s.config.Guard.blocks)
	if len(addresses) == 0 {
		return nil, blockedError{to.host}
	}
	if s.config.Proxy != nil {
		return s.dialFirst(ctx, addresses, to.port, s.tunnel)
	}
	return s.dialFirst(ctx, addresses, to.port, dialTCP)
}

func (s *Sender) lookUp(ctx context.Context, host string) ([]netip.Addr, error) {
	return s.config.Resolver.LookupNetIP(ctx, "ip", host)
}

type dialFunc func(ctx context.Context, address string) (net.Conn, error)

func dialTCP(ctx context.Context, address string) (net.Conn, error) {
	return new(net.Dialer).DialContext(ctx, "tcp", address)
}

// dialFirst returns the first connection that any of the addresses takes, or
// else the first address's error. net.Dialer would wait for a silent address
// for at least two seconds, and for up to half of the timeout.
func (s *Sender) dialFirst(ctx context.Context, addresses []netip.Addr, port string, dial dialFunc) (net.Conn, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	addresses = alternateFamilies(addresses)
	patience := headStart
	if deadline, ok := ctx.Deadline(); ok {
		patience = min(patience, time.Until(deadline)/time.Duration(2*len(addresses)))
	}

	type outcome struct {
		index int
		conn  net.Conn
		err   error
	}
	outcomes := make(chan outcome)
	try := func(index int) {
		conn, err := dial(ctx, net.JoinHostPort(addresses[index].Unmap().String(), port))
		select {
		case outcomes <- outcome{index, conn, err}:
		case <-ctx.Done():
			if err == nil {
				_ = conn.Close()
			}
		}
	}

	// A request has one socket of its own. With no spare to be had, it asks again after each wait.
	spare, sockets := capacity.Claim{Tenant: turns.Whose(ctx), Amount: 1}, 1
	defer func() {
		if sockets > 1 {
			s.spareDials.Give(spare.Tenant, int64(sockets-1))
		}
	}()
	errs := make([]error, len(addresses))
	for started, failed := 0, 0; failed < len(addresses); {
		if started < len(addresses) && started-failed == sockets && sockets < maxDials && s.spareDials.TryTake(spare) {
			sockets++
		}
		if started < len(addresses) && started-failed < sockets {
			go try(started)
			started++
		}
		select {
		case done := <-outcomes:
			if done.err == nil {
				return done.conn, nil
			}
			errs[done.index] = done.err
			failed++
		case <-time.After(max(patience, time.Millisecond)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	// An address that this node could not even try may be the one that works.
	return nil, errs[max(0, slices.IndexFunc(errs, func(err error) bool { return shortageIn(err) != "" }))]
}

// alternateFamilies keeps a broken IPv6 network from delaying IPv4, and the reverse.
func alternateFamilies(addresses []netip.Addr) []netip.Addr {
	var preferred, other []netip.Addr
	for _, address := range addresses {
		if address.Unmap().Is4() == addresses[0].Unmap().Is4() {
			preferred = append(preferred, address)
		} else {
			other = append(other, address)
		}
	}
	for i, address := range other {
		preferred = slices.Insert(preferred, min(2*i+1, len(preferred)), address)
	}
	return preferred
}
