package endpoints

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/textsearch"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
)

// MaxSearch is the length in bytes of the longest text that a list of endpoints looks for.
const MaxSearch = maxURL

// narrowByText looks for text in names, descriptions and URLs.
func (s *Store) narrowByText(ctx context.Context, where *db.Where, text string) error {
	text, err := input.Line("q", strings.TrimSpace(text), MaxSearch)
	if err != nil || text == "" {
		return err
	}
	byURL, err := s.withPastedURL(ctx, *where, text)
	if err != nil {
		return fmt.Errorf("search by URL: %w", err)
	}
	if len(text) > textsearch.MaxLength { // too long for any but a URL
		where.And("id = ANY (?)", byURL)
		return nil
	}
	where.And(`(id = ANY (?) OR imported_id = ? OR concat_ws(E'\n', url, name, description) ~ ?)`, byURL, text, textsearch.InText(text))
	return nil
}

// withPastedURL takes text as a URL or the end of one, whatever its scheme and
// credentials. The table has only masked URLs, so those that are alike once
// masked are decrypted. A token must be given whole, or searches could spell it out.
func (s *Store) withPastedURL(ctx context.Context, where db.Where, text string) ([]ids.Endpoint, error) {
	found := []ids.Endpoint{}
	if !strings.ContainsAny(text, "/?") {
		if !isToken(text) {
			return found, nil
		}
		text = "/" + text
	}
	if scheme, _, _ := strings.Cut(text, "://"); strings.ContainsAny(scheme, "/?") {
		text = "https://" + text
	}
	pasted := splitURL(text)
	pasted.scheme, pasted.credentials = "", ""
	masked := strings.TrimSuffix(strings.TrimPrefix(pasted.Masked(), "://"), "/")
	if masked == "/"+mask { // a token alone may stand in the query too
		masked = mask
	}
	where.And(`strpos(lower(url COLLATE "C"), lower(? COLLATE "C")) > 0`, masked)
	alike, err := db.Collect(ctx, s.pools.General, s.scan, selectTargets+` WHERE `+where.SQL(), where.Args()...)
	for _, t := range alike {
		if masked != "" && splitURL(t.Private.URL).hasTokensOf(pasted) {
			found = append(found, t.ID)
		}
	}
	return found, err
}

func (u URL) hasTokensOf(other URL) bool {
	own := u.tokens()
	return !slices.ContainsFunc(other.tokens(), func(token piece) bool {
		return !isMask(token.text) && !slices.ContainsFunc(own, func(p piece) bool { return p.text == token.text })
	})
}
