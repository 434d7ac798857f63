package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// filters are a list's parameters. An empty one matches everything.
type filters map[string]string

// refuseBlank keeps a filter that is only white space from being read as no filter, which would widen an action.
func (f filters) refuseBlank() error {
	for name, value := range f {
		if value != "" && strings.TrimSpace(value) == "" {
			return invalid(name, "is blank")
		}
	}
	return nil
}

func (f filters) query() url.Values {
	query := url.Values{}
	for name, value := range f {
		if value != "" {
			query.Set(name, value)
		}
	}
	return query
}

type page[T any] struct {
	Data       []T    `json:"data"`
	NextCursor string `json:"next_cursor"`
}

// list fetches a page when the loop comes to it. An error is the last thing it yields.
func list[T any](ctx context.Context, c *Client, path string, by filters) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		query := by.query()
		query.Set("limit", "250")
		for {
			found, err := call[page[T]](ctx, c, request{method: http.MethodGet, path: path + "?" + query.Encode()})
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, row := range found.Data {
				if !yield(row, nil) {
					return
				}
			}
			if found.NextCursor == "" {
				return
			}
			query.Set("cursor", found.NextCursor)
		}
	}
}

func timeText(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}
