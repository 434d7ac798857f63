package site

import (
	"net"
	"net/http"
	"net/netip"
	"strings"

	"github.com/labstack/echo/v4"
)

// trust makes echo believe the trusted proxies, and none of those that it would by itself.
func (v *Visit) trust() []echo.TrustOption {
	options := []echo.TrustOption{echo.TrustLoopback(false), echo.TrustLinkLocal(false), echo.TrustPrivateNet(false)}
	for _, network := range v.TrustedProxies {
		options = append(options, echo.TrustIPRange(&net.IPNet{
			IP: network.Addr().AsSlice(), Mask: net.CIDRMask(network.Bits(), network.Addr().BitLen()),
		}))
	}
	return options
}

// ClientAddress is the nearest address on the request's way that is no trusted
// proxy. What a client wrote in X-Forwarded-For lies beyond it, and is not read.
func (v *Visit) ClientAddress() netip.Addr {
	way := &http.Request{RemoteAddr: v.Request().RemoteAddr, Header: http.Header{}}
	for hop := range strings.SplitSeq(strings.Join(v.Request().Header.Values(echo.HeaderXForwardedFor), ","), ",") {
		// Some proxies add the port, and echo would then take every client for the proxy.
		if withPort, err := netip.ParseAddrPort(strings.TrimSpace(hop)); err == nil {
			hop = withPort.Addr().String()
		}
		way.Header.Add(echo.HeaderXForwardedFor, hop)
	}
	address, _ := netip.ParseAddr(echo.ExtractIPFromXFFHeader(v.trust()...)(way)) // echo has parsed it already
	return address
}

// overTLS reports whether the browser came by HTTPS. Any private address is
// believed too: a false claim only makes the claimant's own cookie stricter.
func (v *Visit) overTLS() bool {
	return strings.HasPrefix(v.PublicURL, "https://") || v.Scheme() == "https" ||
		echo.ExtractSchemeFromHeaders(v.trust()...)(v.Request()) == "https"
}
