package mail

import (
	"context"
	"encoding/base64"
	"net/http"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/problem"
)

// Keeps reports whether mail is kept to be shown, and not sent.
func (s *Service) Keeps() bool { return s.config.Keep && s.config.Server == nil }

// Kept is a mail that would have been sent.
type Kept struct {
	ID                  uuid.UUID
	Tenant, To          string
	At                  time.Time
	Subject, Text, HTML string
}

// ListKept returns the latest hundred, newest first.
func (s *Service) ListKept(ctx context.Context) ([]Kept, error) { return s.readKept(ctx, nil) }

// GetKept returns one.
func (s *Service) GetKept(ctx context.Context, id string) (Kept, error) {
	parsed, _ := uuid.Parse(id) // No mail has the zero id.
	found, err := s.readKept(ctx, &parsed)
	if err != nil {
		return Kept{}, err
	} else if len(found) == 0 {
		return Kept{}, problem.New(http.StatusNotFound, "not_found", "there is no such mail: each is kept for a day")
	}
	return found[0], nil
}

func (s *Service) readKept(ctx context.Context, only *uuid.UUID) ([]Kept, error) {
	messages, err := db.Collect(ctx, s.pools.General, pgx.RowToStructByPos[message], `
		SELECT `+messageColumns+` FROM postrider.mail_messages WHERE content IS NOT NULL AND id = coalesce($1, id)
		ORDER BY created_at DESC LIMIT 100`, only)
	if err != nil {
		return nil, err
	}
	kept := make([]Kept, len(messages))
	for i, m := range messages {
		l := s.compose(m)
		kept[i] = Kept{ID: m.ID, Tenant: m.Tenant, To: m.Address, At: m.CreatedAt, Subject: l.Subject}
		if only != nil {
			logo := "data:" + s.sender.Brand.LogoType + ";base64," + base64.StdEncoding.EncodeToString(s.sender.Brand.Logo)
			if kept[i].Text, kept[i].HTML, err = s.render(l, logo); err != nil {
				return nil, err
			}
		}
	}
	return kept, nil
}
