// Package drill tells a subscriber whether their receiver is right. It sends
// what a sender sends on a bad day, and what an impostor would, and judges the
// answers and, where it can count them, the effects.
package drill

import (
	"context"
	"net/http"
	"time"

	"example.com/postrider/signing"
)

// Config describes a drill.
type Config struct {
	URL string
	// The receiver trusts one of these three. With only a public key, the drill can send nothing but forgeries.
	Secret     signing.Secret
	PrivateKey signing.PrivateKey
	PublicKey  signing.PublicKey
	EndpointID string // for either key
	// CountURL, if set, answers a GET with the number of effects so far: of one
	// webhook if it holds "{id}", and else of all.
	CountURL string
	Timeout  time.Duration // for each request
	Settle   time.Duration // how long an effect may lag behind its answer
}

type drill struct {
	Config
	client *http.Client
	// trusted is nil if the drill cannot sign as the sender does.
	trusted, stranger signer
	// counted is the last count at each address that the count URL stands for.
	counted map[string]int
	// marksRepeats is set once the receiver has answered a repeat unlike a new webhook.
	marksRepeats bool
}

// Run drills the receiver, with ids that it has never seen. An error means that
// the drill could not be held, and says nothing about the receiver.
func Run(ctx context.Context, config Config) (Report, error) {
	d := &drill{Config: config, counted: map[string]int{}, client: &http.Client{
		Timeout: config.Timeout,
		// On a kept connection, net/http might add repeats of its own.
		Transport:     &http.Transport{DisableKeepAlives: true, Proxy: http.ProxyFromEnvironment},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	d.trusted, d.stranger = config.signers()
	report := Report{Counted: config.CountURL != "", OnlyForgeries: d.trusted == nil}
	for _, c := range d.checks() {
		// A receiver that refuses everything would pass the checks of refusals.
		if d.trusted != nil && len(report.Rows) > 0 && report.Rows[0].Verdict == Fail {
			report.Rows = append(report.Rows, Row{Check: c.name, Verdict: Skip, Saw: "needs a valid webhook to pass"})
			continue
		}
		row, err := c.run(ctx)
		if ctx.Err() != nil {
			return report, ctx.Err()
		} else if err != nil {
			return report, err
		}
		row.Check, row.Verdict = c.name, Pass
		if row.Mend != "" {
			row.Verdict = Fail
		}
		report.Rows = append(report.Rows, row)
	}
	return report, nil
}
