package svix

import (
	"context"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
)

type auditEntry struct {
	CreatedAt time.Time `json:"created_at"`
	Actor     string    `json:"actor"`
	Action    string    `json:"action"`
	Subject   string    `json:"subject"`
	Detail    string    `json:"detail"`
}

func (e auditEntry) byImport() bool {
	return strings.HasPrefix(e.Actor, "key:") && strings.HasSuffix(e.Actor, " for import")
}

// audit returns the entries of Postrider's audit log that match, newest first.
func (i Import) audit(ctx context.Context, query url.Values) (entries []auditEntry, err error) {
	type page struct {
		Data       []auditEntry `json:"data"`
		NextCursor string       `json:"next_cursor"`
	}
	for query.Set("limit", pageSize); ; {
		found, err := get[page](ctx, i.To, "/v1/audit?"+query.Encode())
		if entries = append(entries, found.Data...); err != nil || found.NextCursor == "" {
			return entries, err
		}
		query.Set("cursor", found.NextCursor)
	}
}

// deletions holds when each name was last deleted at Postrider.
type deletions map[string]time.Time

// covers is false for a thing that Svix has made since, under the same name.
func (d deletions) covers(name string, createdAt time.Time) bool {
	at, deleted := d[name]
	return deleted && at.After(createdAt)
}

func (i Import) deletions(ctx context.Context, action string) (deletions, error) {
	entries, err := i.audit(ctx, url.Values{"action": {action}})
	if err != nil || i.RestoreDeleted {
		return nil, err
	}
	found := deletions{}
	for _, entry := range slices.Backward(entries) {
		found[entry.Subject] = entry.CreatedAt
	}
	return found, nil
}

// version is a thing's present state at Postrider.
type version struct {
	etag         string
	edited       bool // by anybody but an import
	secretEdited bool
	importedAt   time.Time // when an import last wrote it
}

// auditActions are the actions that write each kind of thing, and the one that ends it.
var auditActions = map[Kind]struct {
	writes []string
	end    string
}{
	EventType:   {[]string{"event_type.put"}, "event_type.delete"},
	Application: {[]string{"tenant.create", "tenant.edit"}, "tenant.erase"},
	Endpoint:    {[]string{"endpoint.create", "endpoint.edit", "endpoint.rotate_secret"}, "endpoint.delete"},
}

// versionOf reads the tag before the log, so an edit that the log does not show yet fails If-Match.
func (i Import) versionOf(ctx context.Context, kind Kind, place string) (v version, err error) {
	var header http.Header
	if err := i.To.call(ctx, request{method: http.MethodGet, path: place, header: &header}); err != nil {
		return v, err
	}
	subject, _ := url.PathUnescape(path.Base(header.Get("Content-Location")))
	if v.etag = strings.TrimPrefix(header.Get("ETag"), "W/"); v.etag == "" {
		return v, strangeAnswer(place)
	}
	entries, err := i.audit(ctx, url.Values{"subject": {subject}})
	for _, entry := range entries {
		if entry.Action == auditActions[kind].end {
			break
		}
		switch {
		case !slices.Contains(auditActions[kind].writes, entry.Action):
		case !entry.byImport():
			v.edited = true
			v.secretEdited = v.secretEdited || entry.Action == "endpoint.rotate_secret" || slices.Contains(strings.Split(entry.Detail, ", "), "secret")
		case v.importedAt.IsZero():
			v.importedAt = entry.CreatedAt
		}
	}
	v.edited = v.edited || v.importedAt.IsZero()
	return v, err
}
