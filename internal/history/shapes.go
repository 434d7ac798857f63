package history

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/endpoints/shape"
)

// ShapeOf returns the format and transform of an attempt that the caller has read, as they were then.
// They are not found once their tenant is being erased.
func (r *Reader) ShapeOf(ctx context.Context, attempt Attempt) (then shape.Shape, found bool, err error) {
	err = r.from.QueryRow(ctx, `SELECT format, transform, content_type FROM postrider.shapes WHERE id = $1`, attempt.ShapeID).
		Scan(&then.Format, &then.Transform, &then.ContentType)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return then, false, fmt.Errorf("read an attempt's format and transform: %w", err)
	}
	return then, err == nil, nil
}
