package drill

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/postrider/signing"
)

const (
	concurrentRepeats = 8
	staleBy           = time.Hour
)

type check struct {
	name string
	run  func(context.Context) (Row, error)
}

func (d *drill) checks() (checks []check) {
	if d.trusted != nil {
		checks = d.sendersChecks()
	} else {
		checks = []check{
			{"wrong signature", d.refuses(d.newWebhook().signedBy(d.stranger), mendSignature)},
			{"no signature", d.refuses(d.newWebhook().signedBy(), mendNoSignature)},
		}
	}
	public := d.PublicKey
	if d.PrivateKey != nil {
		public = d.PrivateKey.Public()
		checks = append(checks, check{"another endpoint's", d.refuses(d.newWebhook().signedBy(withKey(d.PrivateKey, d.EndpointID+"0")), mendEndpointID)})
	}
	if public != nil {
		checks = append(checks, check{"public key as a secret", d.refuses(d.newWebhook().signedBy(withSecret(signing.Secret(public))), mendKeyAsSecret)})
	}
	if d.CountURL != "" {
		checks = append(checks, check{"late effects", d.lateEffects})
	}
	return checks
}

// sendersChecks are those of a drill that can sign as the sender does.
func (d *drill) sendersChecks() []check {
	valid, spaced, stale := d.newWebhook(), d.newWebhook(), d.newWebhook()
	// No JSON library writes this again as it is.
	spaced.body = fmt.Appendf(nil, "{ \"type\" : %q,\n\t\"id\":%q, \"text\":\"é \\u00e9 <&>\", \"number\":1.50 }", EventType, spaced.id)
	stale.age = staleBy
	forged := d.newWebhook().signedBy(d.stranger)

	return []check{
		{"valid webhook", d.accepts(valid, mendRefusesValid)},
		{"raw body", d.accepts(spaced, mendRawBody)},
		{"repeat", d.ignores(valid.retried())},
		{"concurrent repeats", d.takesOneOf(d.newWebhook())},
		{"wrong signature", d.refuses(forged, mendSignature)},
		{"real after forged", d.accepts(forged.retried().signedBy(d.trusted), mendKeyBeforeVerifying)},
		{"no signature", d.refuses(d.newWebhook().signedBy(), mendNoSignature)},
		{"stale timestamp", d.refuses(stale, mendTimestamp)},
		{"two signatures, yours first", d.accepts(d.newWebhook().signedBy(d.trusted, d.stranger), mendTwoSignatures)},
		{"two signatures, yours last", d.accepts(d.newWebhook().signedBy(d.stranger, d.trusted), mendTwoSignatures)},
	}
}

// accepts checks that a new webhook is processed.
func (d *drill) accepts(w webhook, mend string) func(context.Context) (Row, error) {
	return d.counting(w, expectation{effects: 1, tooFew: mendNoEffect, tooMany: mendManyEffects}, func(ctx context.Context) Row {
		a := d.send(ctx, w)
		row := Row{Saw: a.String()}
		switch {
		case a.err != nil:
			row.Mend = mendNoAnswer
		case a.status/100 == 3:
			row.Mend = mendRedirect
		case a.marked && w.attempt == 1:
			row.Mend = mendNewAsDuplicate
		case !a.deliveredAsNew():
			row.Mend = mend
		}
		return row
	})
}

// ignores checks that a finished webhook is acknowledged, and nothing more.
func (d *drill) ignores(w webhook) func(context.Context) (Row, error) {
	return d.counting(w, expectation{tooMany: mendRepeatProcessed}, func(ctx context.Context) Row {
		a := d.send(ctx, w)
		d.marksRepeats = a.marked
		if !a.delivered() {
			return Row{Saw: a.String(), Mend: mendRepeatRefused}
		}
		return Row{Saw: a.String()}
	})
}

// refuses checks that a webhook which cannot be trusted gets nowhere.
func (d *drill) refuses(w webhook, mend string) func(context.Context) (Row, error) {
	return d.counting(w, expectation{tooMany: mendEffectBeforeVerifying}, func(ctx context.Context) Row {
		a := d.send(ctx, w)
		row := Row{Saw: a.String()}
		if a.delivered() {
			row.Mend = mend
		} else if !a.refused() {
			row.Mend = mendRefusalStatus
		}
		return row
	})
}

// takesOneOf checks that of several copies at once, one is processed.
func (d *drill) takesOneOf(w webhook) func(context.Context) (Row, error) {
	return d.counting(w, expectation{effects: 1, tooFew: mendNoEffect, tooMany: mendRace}, func(ctx context.Context) Row {
		answers := make([]answer, concurrentRepeats)
		var all sync.WaitGroup
		for i := range answers {
			all.Go(func() { answers[i] = d.send(ctx, w) })
		}
		all.Wait()

		row, asNew := Row{Saw: tally(answers)}, 0
		for _, a := range answers {
			if a.deliveredAsNew() {
				asNew++
			} else if !a.delivered() && !a.later() {
				row.Mend = mendConcurrentRefused
			}
		}
		if slices.ContainsFunc(answers, answer.later) {
			retry := d.send(ctx, w.retried())
			if row.Saw += ", then " + retry.String(); !retry.delivered() {
				row.Mend = mendConcurrentRefused
			}
		}
		// With no count, the receiver's own marks are the only witness.
		if d.CountURL == "" && d.marksRepeats && asNew > 1 {
			row.Mend = cmp.Or(row.Mend, mendRace)
		}
		return row
	})
}

func tally(answers []answer) string {
	counts := map[string]int{}
	for _, a := range answers {
		counts[a.String()]++
	}
	var parts []string
	for text, n := range counts {
		parts = append(parts, fmt.Sprintf("%s ×%d", text, n))
	}
	slices.Sort(parts)
	return strings.Join(parts, ", ")
}
