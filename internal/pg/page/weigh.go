package page

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/share/intake"
)

// copies is how often a request holds a row while its reader is slow: once as
// it was scanned, and twice in the buffer that has grown to fit the answer.
const copies = 3

// Weighed returns a scan that first adds each row to the weight of the request, and fails if there is no room.
func Weighed[T any](ctx context.Context, scan pgx.RowToFunc[T]) pgx.RowToFunc[T] {
	return func(row pgx.CollectableRow) (T, error) {
		size := 0
		for _, value := range row.RawValues() {
			size += len(value)
		}
		if err := intake.AddAnswer(ctx, copies*size); err != nil {
			return *new(T), err
		}
		return scan(row)
	}
}
