package db

import (
	"time"

	"github.com/jackc/pgx/v5/pgtype"
)

// NullTime is t as a query argument, with the zero time as NULL.
func NullTime(t time.Time) pgtype.Timestamptz {
	return pgtype.Timestamptz{Time: t, Valid: !t.IsZero()}
}

// OrZero is a scan target that reads NULL as the zero time.
func OrZero(t *time.Time) pgtype.TimestamptzScanner { return timeScanner{t} }

type timeScanner struct{ into *time.Time }

func (s timeScanner) ScanTimestamptz(v pgtype.Timestamptz) error {
	*s.into = v.Time
	return nil
}
