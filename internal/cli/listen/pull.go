package listen

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"
	"time"

	"example.com/postrider/client"
	"example.com/postrider/receiver"
)

const (
	pullWait = 20 * time.Second
	// leastPullGap keeps a server that answers at once, as a stopping one does, from being asked in a tight loop.
	leastPullGap = 250 * time.Millisecond
)

// Source is where a listener pulls from. The endpoint is its Config's.
type Source struct {
	URL, Token string
	Lease      time.Duration
	Notes      io.Writer // gets news of the connection
}

type puller struct {
	Source
	endpointID string
	api        *client.Client
	handler    http.Handler
	away       bool // the server has not answered since a call failed
}

// Pull fetches webhooks until ctx ends, and treats each as [Handler] does. It waits for a server that is away.
//
// It takes one at a time. That keeps their order, lets no lease run out behind a slow
// answer, and leaves none leased when it ends.
func Pull(ctx context.Context, config Config, source Source) (err error) {
	p := &puller{Source: source, endpointID: config.EndpointID}
	// The rest of the lease is for telling the server.
	if p.handler, err = newHandler(config, source.Lease*9/10); err != nil {
		return err
	}
	retry := client.Retry{MaxTries: math.MaxInt, MaxDelay: 2 * time.Second, MaxRetryAfter: math.MaxInt64, Notify: p.noteAway}
	if p.api, err = client.New(source.URL, source.Token, client.WithRetry(retry)); err != nil {
		return fmt.Errorf("%w: check --url (POSTRIDER_URL) and the pull token", err)
	}
	defer p.api.CloseIdleConnections()

	// What is in hand when ctx ends gets a moment more.
	finishing, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopPatience, giveUp) })()

	// The first pull does not wait, so that it says at once whether the token is right.
	for wait := time.Duration(0); err == nil && ctx.Err() == nil; wait = pullWait {
		var webhooks []client.Pulled
		if webhooks, err = p.next(ctx, wait); len(webhooks) > 0 {
			err = p.take(finishing, webhooks[0])
		}
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

func (p *puller) next(ctx context.Context, wait time.Duration) ([]client.Pulled, error) {
	gap := time.After(min(wait, leastPullGap))
	webhooks, err := p.api.Pull(ctx, p.endpointID, client.PullOptions{Max: 1, Wait: new(client.Duration(wait)), Lease: client.Duration(p.Lease)})
	if err != nil {
		return nil, err
	}
	if wait == 0 {
		p.note("Pulling the webhooks of %s.", p.endpointID)
	} else if p.away {
		p.note("The server is back.")
	}
	if p.away = false; len(webhooks) == 0 {
		select {
		case <-gap:
		case <-ctx.Done():
		}
	}
	return webhooks, nil
}

// take handles a webhook, and acks or nacks it as a sender would read the answer.
func (p *puller) take(ctx context.Context, webhook client.Pulled) error {
	result, err := p.handle(ctx, webhook)
	if err != nil {
		p.note("The app has not answered, so the webhook comes again when its lease ends.")
		return err
	}
	settle := p.api.Nack
	if result.Status/100 == 2 || result.Status == http.StatusConflict {
		settle = p.api.Ack
	}
	settled, err := settle(ctx, p.endpointID, webhook.Receipt)
	if len(settled.Stale) > 0 {
		p.note("Its lease had ended before the server heard the answer, so it may come again.")
	}
	// The server itself handed it over, so the fault is in our settings. Going on would fail every delivery.
	if err == nil && result.Outcome == receiver.Rejected {
		return fmt.Errorf("a webhook did not verify, and was given back: %w; check the secret or the key, which may have been rotated, and the clock", result.Err)
	}
	return err
}

func (p *puller) handle(ctx context.Context, webhook client.Pulled) (receiver.Result, error) {
	r, err := http.NewRequestWithContext(ctx, http.MethodPost, "/", strings.NewReader(webhook.Body))
	if err != nil {
		return receiver.Result{}, err
	}
	r.Header = webhook.Header()
	r, done := withNotes(r), make(chan struct{})
	go func() {
		defer close(done)
		p.handler.ServeHTTP(unheard{}, r)
	}()
	select {
	case <-done:
		return notesOf(r).result, nil
	case <-ctx.Done():
		return receiver.Result{}, ctx.Err()
	}
}

func (p *puller) noteAway(err error, _ time.Duration) {
	if !p.away {
		p.note("Waiting for the server: %v", err)
	}
	p.away = true
}

func (p *puller) note(format string, args ...any) {
	fmt.Fprintln(p.Notes, printable(fmt.Sprintf(format, args...)))
}

// unheard drops an answer, as no sender is waiting for it.
type unheard struct{}

func (unheard) Header() http.Header            { return http.Header{} }
func (unheard) Write(data []byte) (int, error) { return len(data), nil }
func (unheard) WriteHeader(int)                {}
