package drill

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

const recountEvery = 50 * time.Millisecond

// expectation is how many effects a check should have, with the mends otherwise.
type expectation struct {
	effects         int
	tooFew, tooMany string
}

// counting adds to a check what the count URL says of it.
func (d *drill) counting(w webhook, want expectation, act func(context.Context) Row) func(context.Context) (Row, error) {
	return func(ctx context.Context) (Row, error) {
		if d.CountURL == "" {
			return act(ctx), nil
		}
		address := strings.ReplaceAll(d.CountURL, "{id}", w.id)
		// Starting from the last count lets no effect slip in between two checks.
		before, known := d.counted[address]
		if !known {
			var err error
			if before, err = d.count(ctx, address); err != nil {
				return Row{}, err
			}
		}
		row := act(ctx)
		awaited := before + want.effects
		if row.Mend != "" {
			awaited = before
		}
		after, err := d.awaitCount(ctx, address, awaited)
		d.counted[address] = after

		row.Saw += "; " + effects(after-before)
		if after-before > want.effects {
			row.Mend = cmp.Or(row.Mend, want.tooMany)
		} else if after-before < want.effects {
			row.Mend = cmp.Or(row.Mend, want.tooFew, mendCountFell)
		}
		return row, err
	}
}

// lateEffects catches a receiver that queues its work, duplicates included.
func (d *drill) lateEffects(ctx context.Context) (Row, error) {
	pause(ctx, d.Settle)
	late := 0
	for address, before := range d.counted {
		after, err := d.count(ctx, address)
		if err != nil {
			return Row{}, err
		}
		late += max(0, after-before)
	}
	row := Row{Saw: fmt.Sprintf("%s in a further %v", effects(late), d.Settle)}
	if late > 0 {
		row.Mend = mendLateEffects
	}
	return row, nil
}

func (d *drill) awaitCount(ctx context.Context, address string, least int) (int, error) {
	for deadline := time.Now().Add(d.Settle); ; pause(ctx, recountEvery) {
		if n, err := d.count(ctx, address); err != nil || n >= least || time.Now().After(deadline) {
			return n, err
		}
	}
}

func (d *drill) count(ctx context.Context, address string) (n int, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("read the count URL: %w", withoutURL(err))
		}
	}()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, err
	}
	request.Header.Set("Cache-Control", "no-cache")
	response, err := d.client.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return 0, fmt.Errorf("it answered %d, and must answer 200", response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, 4<<10))
	if err != nil {
		return 0, err
	}
	return parseCount(body)
}

func parseCount(body []byte) (int, error) {
	var bare *int
	if json.Unmarshal(body, &bare) == nil && bare != nil {
		return *bare, nil
	}
	var object struct {
		Count *int `json:"count"`
	}
	if json.Unmarshal(body, &object) == nil && object.Count != nil {
		return *object.Count, nil
	}
	return 0, errors.New(`it must answer with a whole number, such as 3 or {"count":3}`)
}

func effects(n int) string {
	if n == 1 {
		return "1 effect"
	}
	return fmt.Sprintf("%d effects", n)
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}
