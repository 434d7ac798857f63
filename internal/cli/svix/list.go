package svix

import (
	"context"
	"fmt"
	"net/url"
)

// pageSize is the most that either server gives.
const pageSize = "250"

// list reads every page.
func list[T any](ctx context.Context, s *Server, path string, query url.Values) (all []T, err error) {
	type page struct {
		Data     []T    `json:"data"`
		Done     *bool  `json:"done"`
		Iterator string `json:"iterator"`
	}
	query.Set("limit", pageSize)
	for seen := map[string]bool{"": true}; ; {
		found, err := get[page](ctx, s, path+"?"+query.Encode())
		if err != nil {
			return nil, err
		}
		all = append(all, found.Data...)
		switch {
		case found.Done == nil:
			return nil, fmt.Errorf("%s: %w", s.name, strangeAnswer(path))
		case *found.Done:
			return all, nil
		case seen[found.Iterator]:
			return nil, fmt.Errorf("%s: the list %s is not done, and names no next page", s.name, path)
		}
		seen[found.Iterator] = true
		query.Set("iterator", found.Iterator)
	}
}
