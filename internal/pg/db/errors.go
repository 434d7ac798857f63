package db

import (
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/puddle/v2"
)

// Unavailable reports whether err says that the database is away or
// overwhelmed, so that the same call may succeed later.
func Unavailable(err error) bool {
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return true
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch refusal.Code[:min(2, len(refusal.Code))] {
		case "08", "40", "53", "57", "58": // connection, rollback, resources, shutdown, system
			return true
		}
		// FATAL is a session that the server ended.
		return refusal.Code == readOnlyTransaction || refusal.Code == lockNotAvailable || refusal.SeverityUnlocalized == "FATAL"
	}
	if _, ok := errors.AsType[net.Error](err); ok {
		return true
	}
	return errors.Is(err, errReadOnly) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
		errors.Is(err, context.Canceled) || errors.Is(err, puddle.ErrClosedPool) ||
		errors.Is(err, pgconn.ErrConnClosed) || pgconn.SafeToRetry(err)
}

// BadData reports whether the database refused the values that it was given, and so always will.
func BadData(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.Contains([]string{"22", "23", "54"}, refusal.Code[:min(2, len(refusal.Code))]) // data, constraints, limits
}

func lostRace(err error) bool {
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (refusal.Code == "40P01" || refusal.Code == "40001")
}

// whyNoConnection picks one line out of pgx's report on every address it tried.
func whyNoConnection(err error) string {
	if errors.Is(err, errReadOnly) {
		return "it is a standby or is set to read-only, and Postrider must write"
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		if strings.Contains(refusal.Message, "unsupported startup parameter") {
			return "it is a connection pooler, so set POSTRIDER_DIRECT_DATABASE_URL or POSTRIDER_POLL_ONLY"
		}
		return refusal.Message
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return "it did not answer in time"
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return failure.Err.Error()
	}
	return strings.Join(strings.Fields(err.Error()), " ")
}
