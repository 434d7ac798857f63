package history

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
)

// AuditEntry is one action by a person or a key.
type AuditEntry struct {
	ID        ids.Audit `json:"id"`
	CreatedAt time.Time `json:"created_at"`
	Actor     string    `json:"actor"`
	Action    string    `json:"action"`
	Tenant    *string   `json:"tenant"`
	Subject   string    `json:"subject"`
	Detail    *string   `json:"detail"`
	Note      *string   `json:"note"`
}

// AuditFilter narrows the audit log. Empty fields match all.
type AuditFilter struct {
	Tenant, Actor, Action, Subject string
	// Who is an actor's name in any case, with or without its kind, such as "user:". A kind alone finds all of that kind.
	Who string
	page.Span
}

// Audit lists the audit log, newest first.
func (r *Reader) Audit(ctx context.Context, reach access.Reach, filter AuditFilter, request page.Request) (page.Of[AuditEntry], error) {
	query := page.Query[AuditEntry]{
		Select: `SELECT id, created_at, actor, action, tenant, subject, detail, note FROM postrider.audit`,
		Key:    "id", Scan: pgx.RowToStructByPos[AuditEntry], ID: func(e AuditEntry) [16]byte { return e.ID },
	}
	where := &query.Where
	filter.Narrow(where, "id")
	if err := cmp.Or(
		reach.Narrow(where, "tenant", filter.Tenant),
		narrowByName(where, "actor", filter.Actor, "actor = ?"),
		narrowByWho(where, filter.Who),
		narrowByName(where, "action", filter.Action, "action = ?"),
		narrowByName(where, "subject", filter.Subject, "subject = ?"),
	); err != nil {
		return page.Of[AuditEntry]{}, err
	}
	return query.Read(ctx, r.from, request)
}

func narrowByWho(where *db.Where, text string) error {
	who, err := input.Line("actor", strings.TrimSpace(text), 2*input.MaxName)
	if strings.HasSuffix(who, ":") {
		where.And("actor ^@ ?", who)
	} else {
		// The database may fold only ASCII, and people's names are stored in lower case.
		where.AndIf(who != "", "(lower(actor) IN (lower(?), lower(?), ?) OR split_part(actor, ' for ', 1) IN (?, ?))",
			who, "key:"+who, "user:"+strings.ToLower(who), "portal:"+strings.ToLower(who), strings.ToLower(who)) // A link may name its user.
	}
	return err
}
