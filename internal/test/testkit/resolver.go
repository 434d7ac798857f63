package testkit

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"net/netip"
	"strings"

	"golang.org/x/net/dns/dnsmessage"
)

// Hosts gives names, in ASCII and lower case, their IPv4 loopback addresses.
type Hosts map[string][]string

// Resolver answers from memory, so no lookup leaves the process. Any name that
// is not among the hosts does not exist.
func Resolver(hosts Hosts) *net.Resolver {
	return ChangingResolver(func() Hosts { return hosts })
}

// ChangingResolver asks for the hosts at each lookup, so that a name can move.
func ChangingResolver(hosts func() Hosts) *net.Resolver {
	return &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		client, server := net.Pipe()
		go func() {
			defer server.Close()
			_ = hosts().serve(server) // the lookup fails with it
		}()
		return client, nil
	}}
}

// serve answers one query. A pipe is a stream, so messages are framed as over TCP.
func (h Hosts) serve(conn net.Conn) error {
	var size uint16
	if err := binary.Read(conn, binary.BigEndian, &size); err != nil {
		return err
	}
	packed := make([]byte, size)
	if _, err := io.ReadFull(conn, packed); err != nil {
		return err
	}
	var query dnsmessage.Message
	if err := query.Unpack(packed); err != nil {
		return err
	}
	packed, err := h.answer(query).Pack()
	if err != nil {
		return err
	}
	_, err = conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(packed))), packed...))
	return err
}

func (h Hosts) answer(query dnsmessage.Message) *dnsmessage.Message {
	question := query.Questions[0]
	answer := &dnsmessage.Message{
		Header:    dnsmessage.Header{ID: query.ID, Response: true, Authoritative: true},
		Questions: query.Questions,
	}
	addresses, known := h[strings.ToLower(strings.TrimSuffix(question.Name.String(), "."))]
	if !known {
		answer.RCode = dnsmessage.RCodeNameError
	}
	if question.Type != dnsmessage.TypeA {
		return answer
	}
	for _, address := range addresses {
		answer.Answers = append(answer.Answers, dnsmessage.Resource{
			Header: dnsmessage.ResourceHeader{Name: question.Name, Class: dnsmessage.ClassINET},
			Body:   &dnsmessage.AResource{A: netip.MustParseAddr(address).As4()},
		})
	}
	return answer
}
