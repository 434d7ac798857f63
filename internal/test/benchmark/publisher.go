package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"example.com/postrider/internal/test/rig"
)

// publishTimeout bounds one event, with its waits after a 429.
const publishTimeout = time.Minute

// publisher writes requests straight to one connection. An http.Client would
// spend two more goroutines and much garbage on each, on the measured cores.
type publisher struct {
	addr     string
	payloads payloads
	conn     net.Conn
	reader   *bufio.Reader
	request  []byte
	body     []byte // of a batch
	answer   bytes.Buffer
}

func dialPublisher(ctx context.Context, addr string, p payloads) (*publisher, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
	if err != nil {
		return nil, err
	}
	return &publisher{addr: addr, payloads: p, conn: conn, reader: bufio.NewReader(conn)}, nil
}

func (p *publisher) close() { _ = p.conn.Close() }

// publish returns once the event is stored. Like a real producer, it waits out
// a 429, and that time counts against the sender.
func (p *publisher) publish(ctx context.Context, tenant, fields string, event int) error {
	p.compose(tenant, fields, event)
	return p.send(ctx, http.StatusAccepted)
}

// publishBatch returns once the events from first to before end are stored.
func (p *publisher) publishBatch(ctx context.Context, tenantOf func(event int) string, first, end int) error {
	p.body = append(p.body[:0], `{"events":[`...)
	for event := first; event < end; event++ {
		p.body = fmt.Appendf(p.body, `{"tenant":"%s","type":"invoice.paid","idempotency_key":"event-%d","payload":`, tenantOf(event), event)
		p.body = append(p.payloads.appendTo(p.body, event), "},"...)
	}
	p.body = append(p.body[:len(p.body)-1], "]}"...)
	p.request = fmt.Appendf(p.request[:0], "POST /v1/events/batch HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer "+rig.AdminKey+"\r\n"+
		"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", p.addr, len(p.body), p.body)
	if err := p.send(ctx, http.StatusOK); err != nil {
		return err
	}
	if !bytes.HasPrefix(p.answer.Bytes(), []byte(`{"failed":0,`)) {
		return fmt.Errorf("events of a batch failed: %.500s", p.answer.Bytes())
	}
	return nil
}

func (p *publisher) send(ctx context.Context, success int) error {
	if err := p.conn.SetDeadline(time.Now().Add(publishTimeout)); err != nil {
		return err
	}
	for {
		status, header, err := p.exchange()
		switch {
		case err != nil:
			return err
		case status == success:
			return nil
		case status != http.StatusTooManyRequests:
			return fmt.Errorf("status %d: %s", status, bytes.TrimSpace(p.answer.Bytes()))
		}
		seconds, _ := strconv.Atoi(header.Get("Retry-After"))
		if err := sleep(ctx, min(time.Duration(max(seconds, 1))*time.Second, publishTimeout)); err != nil {
			return err
		}
	}
}

func (p *publisher) compose(tenant, fields string, event int) {
	p.composeTo("/v1/events", `{"tenant":"`+tenant+`",`+fields+`"type":"invoice.paid","payload":`, event)
}

// composeTo takes the body up to the payload, which ends it.
func (p *publisher) composeTo(path, opening string, event int) {
	p.request = fmt.Appendf(p.request[:0], "POST %s HTTP/1.1\r\n"+
		"Host: %s\r\n"+
		"Authorization: Bearer "+rig.AdminKey+"\r\n"+
		"Content-Type: application/json\r\n"+
		"Idempotency-Key: event-%d\r\n"+
		"Content-Length: %d\r\n\r\n%s", path, p.addr, event, len(opening)+p.payloads.size()+1, opening)
	p.request = append(p.payloads.appendTo(p.request, event), '}')
}

func (p *publisher) exchange() (int, http.Header, error) {
	if _, err := p.conn.Write(p.request); err != nil {
		return 0, nil, err
	}
	response, err := http.ReadResponse(p.reader, nil)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()
	p.answer.Reset()
	_, err = p.answer.ReadFrom(response.Body)
	return response.StatusCode, response.Header, err
}
