package endpoints

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

type svixChange struct {
	importedID *string // of a new endpoint
}

// CreateLikeSvix adds an endpoint whose subscriber gets what Svix would send. importedID may be nil.
func (s *Store) CreateLikeSvix(ctx context.Context, by access.Actor, change Change, importedID *string) (Endpoint, error) {
	change.svix = &svixChange{importedID}
	saved, err := s.Create(ctx, by, change)
	return saved.Endpoint, err
}

// likeSvix returns the defaults with Svix's headers, body, signature and retries. A 409 is
// retried too: to a subscriber of Svix it never meant "I have it", and may well mean "try later".
func (e Endpoint) likeSvix() Endpoint {
	own := Defaults()
	e.SvixHeaders, e.Format = true, own.Format
	e.Signatures = slices.Compact(slices.Sorted(slices.Values(slices.Concat(own.Signatures, e.Signatures))))
	e.RetryStatuses = slices.Clone(e.RetryStatuses) // The setting's check sorts them, and drops repeats.
	for status := http.StatusBadRequest; status < http.StatusInternalServerError; status++ {
		if status != http.StatusGone {
			e.RetryStatuses = append(e.RetryStatuses, status)
		}
	}
	return e
}

func (c *svixChange) saveID(ctx context.Context, tx pgx.Tx, t *Target) error {
	if c == nil || c.importedID == nil {
		return nil
	}
	var ours ids.Endpoint
	_ = ours.UnmarshalText([]byte(*c.importedID)) // Any other text leaves it zero, which matches nothing.
	saved, err := tx.Exec(ctx, `
		UPDATE postrider.endpoints SET imported_id = $2 WHERE id = $1 AND NOT EXISTS (SELECT FROM postrider.endpoints WHERE id = $3)`,
		t.ID, c.importedID, ours)
	refusal, _ := errors.AsType[*pgconn.PgError](err)
	if refusal != nil && refusal.ConstraintName == "endpoints_by_imported_id" || err == nil && saved.RowsAffected() == 0 {
		return importedIDTaken(*c.importedID)
	}
	if err != nil {
		return fmt.Errorf("save an endpoint's imported id: %w", err)
	}
	t.ImportedID = c.importedID
	return nil
}

func importedIDTaken(id string) error {
	return problem.Conflict("id_taken", "id %q belongs to another endpoint, which may have been deleted", id)
}

// EditLikeSvix is [Store.Edit] for a change that depends on what is stored, which decide gets under the
// lock, with its headers as [Store.ReadableHeaders] gives them. The change may hold no filter and no transform.
func (s *Store) EditLikeSvix(ctx context.Context, by access.Actor, id ids.Endpoint, decide func(Endpoint) (Change, error)) (Endpoint, error) {
	saved, err := s.update(ctx, by, id, func(tx *queue.Tx, t *Target) error {
		stored := t.shownTo(by.Reach)
		stored.Headers = t.headersFor(by.Reach)
		change, err := decide(stored)
		if err != nil {
			return err
		}
		change.svix = &svixChange{}
		return s.applyEdit(ctx, tx, t, change)
	})
	return saved.Endpoint, err
}

// sensitiveHeaders are those that Svix never shows either.
var sensitiveHeaders = []string{"authorization", "proxy-authenticate", "proxy-authorization", "www-authenticate", "x-api-key", "x-auth-token"}

// readableHeaders names the edited endpoint's headers that may be read again. A value that
// came by any way but Svix's API was given on the promise that nobody can.
func (e edit) readableHeaders(given map[string]string) (names []string) {
	before := e.before.Private
	for name, value := range e.target.Private.Headers {
		old, _ := findHeader(before.Headers, name)
		kept := slices.Contains(before.ReadableHeaders, old) && before.Headers[old] == value
		sent, spelt := given[name]
		typed := e.change.svix != nil && spelt && !isMask(strings.Trim(sent, " "))
		if kept || typed && !slices.Contains(sensitiveHeaders, strings.ToLower(name)) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// headersFor masks every value but the readable ones, which are for those who may edit the endpoint.
func (t Target) headersFor(reach access.Reach) map[string]string {
	headers := maskHeaders(t.Private.Headers)
	if reach.SeesURLTokens() && !reach.IsCustomer() {
		for _, name := range t.Private.ReadableHeaders {
			headers[name] = t.Private.Headers[name]
		}
	}
	return headers
}

// ReadableHeaders returns the headers whose values the reader may see, and the names of the rest.
func (s *Store) ReadableHeaders(ctx context.Context, reach access.Reach, id ids.Endpoint) (readable map[string]string, hidden []string, err error) {
	t, err := s.find(ctx, s.pools.General, reach, id, "")
	readable, hidden = t.headersFor(reach), []string{}
	for _, name := range slices.Sorted(maps.Keys(readable)) {
		if isMask(readable[name]) {
			hidden = append(hidden, name)
			delete(readable, name)
		}
	}
	return readable, hidden, err
}
