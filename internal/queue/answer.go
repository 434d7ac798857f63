package queue

import (
	"context"
	"fmt"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// EraseAnswer drops what the receiver answered to one attempt, and keeps the status code.
func EraseAnswer(ctx context.Context, from db.Querier, delivery ids.Delivery, number int) error {
	if _, err := from.Exec(ctx, `
		UPDATE postrider.attempts SET response_headers = NULL, response_body = NULL, error = NULL, answer_erased = true
		WHERE delivery_id = @delivery AND number = @number`, args{"delivery": delivery, "number": number}); err != nil {
		return fmt.Errorf("erase an answer: %w", err)
	}
	return nil
}
