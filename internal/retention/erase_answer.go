package retention

import (
	"context"
	"strconv"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// Answer erases what the receiver answered to one attempt. The attempt and its status code stay.
func (e *Eraser) Answer(ctx context.Context, by access.Actor, id ids.Delivery, number int) error {
	return db.Tx(ctx, e.pool, func(tx pgx.Tx) error {
		delivery, err := history.New(tx).Delivery(ctx, by.Reach, id)
		if err != nil {
			return err
		}
		if err := queue.EraseAnswer(ctx, tx, id, number); err != nil {
			return err
		}
		return audit.Write(ctx, tx, audit.Entry{
			Actor: by.Name, Action: "delivery.erase_answer", Tenant: delivery.Tenant, Subject: id.String(), Detail: "of attempt " + strconv.Itoa(number),
		})
	})
}
