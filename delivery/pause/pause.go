// Package pause stops and resumes sending, for everything, a tenant or an event
// type. A pause is only a row. Lanes learn of it with each read and each offer,
// so it holds on every node, and on those that start later.
package pause

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// maxPauses bounds those in force, of all tenants together and of any one.
const (
	maxPauses         = 1000
	maxPausesOfTenant = 100
)

// Service makes, lists and ends pauses.
type Service struct{ pool *pgxpool.Pool }

// New returns the service.
func New(pool *pgxpool.Pool) *Service { return &Service{pool: pool} }

// Request says what to pause. With no tenant and no type, that is everything.
type Request struct {
	Tenant string `json:"tenant"`
	Type   string `json:"type"` // a name, or a prefix such as invoice.*
	Note   string `json:"note"`
}

// Pause is one that is in force. Tenant and Type are nil for all.
type Pause struct {
	ID        ids.Pause `json:"id"`
	Tenant    *string   `json:"tenant"`
	Type      *string   `json:"type"`
	Note      *string   `json:"note"`
	CreatedBy string    `json:"created_by"`
	CreatedAt time.Time `json:"created_at"`
}

const columns = `id, tenant, nullif(type, '*'), note, created_by, created_at`

// Create starts a pause. Each stands by itself, so that one person's resuming does not end another's.
func (s *Service) Create(ctx context.Context, by access.Actor, r Request) (made Pause, err error) {
	if r, err = r.check(by.Reach); err != nil {
		return made, err
	}
	err = db.Tx(ctx, s.pool, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `
			INSERT INTO postrider.pauses (id, tenant, type, note, created_by, created_at)
			VALUES ($1, nullif($2, ''), $3, nullif($4, ''), $5, now()) RETURNING `+columns,
			ids.New[ids.Pause](), r.Tenant, r.Type, r.Note, by.Name)
		if made, err = pgx.CollectOneRow(rows, pgx.RowToStructByPos[Pause]); err != nil {
			return fmt.Errorf("store the pause: %w", err)
		}
		if err := checkCount(ctx, tx, r.Tenant); err != nil { // The insert has locked the revision, so this count is exact.
			return err
		}
		entry := made.audited(by, "create")
		entry.Note = r.Note
		return audit.Write(ctx, tx, entry)
	})
	return made, err
}

func (r Request) check(reach access.Reach) (_ Request, err error) {
	if r.Tenant, err = reach.Filter(r.Tenant); err != nil {
		return r, err
	}
	switch r.Tenant {
	case access.SystemTenant:
		return r, problem.Invalid("tenant", "%q has Postrider's own alerts, which no pause holds back: pause their endpoint instead", r.Tenant)
	case "*":
		return r, problem.Invalid("tenant", `"*" is no wildcard: leave the tenant out to pause all of them`)
	}
	if r.Type, err = input.Name("type", r.Type); err != nil {
		return r, err
	}
	r.Type = cmp.Or(r.Type, "*")
	if err = endpoints.CheckTypePattern("type", r.Type); err != nil {
		return r, err
	}
	r.Note, err = input.Prose("note", r.Note, input.MaxNote)
	return r, err
}

// checkCount lets no tenant's pauses keep anyone from pausing everything.
func checkCount(ctx context.Context, tx pgx.Tx, tenant string) error {
	var all, own int
	err := tx.QueryRow(ctx, `SELECT count(*), count(*) FILTER (WHERE coalesce(tenant, '') = $1) FROM postrider.pauses WHERE ended_at IS NULL`, tenant).Scan(&all, &own)
	if err == nil && (own > maxPausesOfTenant || all > maxPauses && tenant != "") {
		return problem.Conflict("too_many_pauses", "the limit is %d pauses for one tenant or for every tenant, and %d in all: end some, and use a wider one",
			maxPausesOfTenant, maxPauses)
	}
	return err
}

// List returns the pauses in force for the tenants in reach, or for the one named, newest first.
// A customer sees none. Whoever is bound to a tenant is not told who paused all tenants, or why.
func (s *Service) List(ctx context.Context, reach access.Reach, tenant string, request page.Request) (page.Of[Pause], error) {
	query := page.Query[Pause]{
		Select: `SELECT ` + columns + ` FROM postrider.pauses`, Key: "id", Scan: pgx.RowToStructByPos[Pause], ID: func(p Pause) [16]byte { return p.ID },
	}
	tenant, err := reach.Filter(tenant)
	if err != nil || reach.IsCustomer() {
		return page.Of[Pause]{Data: []Pause{}}, err
	}
	_, bound := reach.Bound()
	query.Where.And("ended_at IS NULL")
	query.Where.AndIf(tenant != "" || bound, "(tenant = ? OR tenant IS NULL)", tenant)
	list, err := query.Read(ctx, s.pool, request)
	for i, p := range list.Data {
		if bound && p.Tenant == nil {
			list.Data[i].Note, list.Data[i].CreatedBy = nil, access.SenderSide
		}
	}
	return list, err
}

// End lets sending go on, as far as no other pause holds it back.
func (s *Service) End(ctx context.Context, by access.Actor, id ids.Pause) error {
	return db.Tx(ctx, s.pool, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `
			UPDATE postrider.pauses SET ended_at = now(), note = NULL
			WHERE id = $1 AND ended_at IS NULL AND ($2::text IS NULL OR tenant = $2) RETURNING `+columns, id, by.Reach)
		ended, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[Pause])
		if errors.Is(err, pgx.ErrNoRows) {
			return problem.NotFound(id)
		}
		if err != nil {
			return fmt.Errorf("end the pause: %w", err)
		}
		return audit.Write(ctx, tx, ended.audited(by, "end"))
	})
}

func (p Pause) audited(by access.Actor, verb string) audit.Entry {
	entry := audit.Entry{Actor: by.Name, Action: "pause." + verb, Subject: p.ID.String(), Detail: "every type"}
	if p.Type != nil {
		entry.Detail = "type " + *p.Type
	}
	if p.Tenant != nil {
		entry.Tenant = *p.Tenant
	} else {
		entry.Detail += ", for every tenant"
	}
	return entry
}
