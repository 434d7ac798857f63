package mail

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// message is one mail to one address. It is stored whole, so that each try sends the same.
type message struct {
	ID        uuid.UUID
	Tenant    string
	Recipient *uuid.UUID // nil for an invitation
	Address   string
	Content   content
	CreatedAt time.Time
}

const messageColumns = `id, tenant, recipient_id, address, content, created_at`

type content struct {
	Token string `json:"token"` // of its links
	News  []news `json:"news,omitempty"`
}

func (s *Service) queue(ctx context.Context, tx pgx.Tx, m message) error {
	if _, err := tx.Exec(ctx, `INSERT INTO postrider.mail_messages (`+messageColumns+`) VALUES ($1, $2, $3, $4, $5, now())`,
		m.ID, m.Tenant, m.Recipient, m.Address, m.Content); err != nil {
		return err
	}
	_, err := s.jobs.InsertTx(ctx, tx, jobArgs{m.ID}, nil)
	return err
}

// finish ends a message's wait. Its row stays, as it counts towards the recipient's rest.
func (s *Service) finish(ctx context.Context, m message, refused bool) error {
	if _, err := s.pools.Work.Exec(ctx, `UPDATE postrider.mail_messages SET waiting = false, content = CASE WHEN $2 THEN content END WHERE id = $1`,
		m.ID, s.Keeps()); err != nil {
		return err
	}
	_, err := s.pools.Work.Exec(ctx, `UPDATE postrider.mail_recipients SET refused = $2 WHERE id = $1 AND refused <> $2`, m.Recipient, refused)
	return err
}
