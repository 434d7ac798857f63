package db

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/postrider/internal/values/problem"
)

// Postgres's error codes.
const (
	protocolViolation   = "08P01" // also all of PgBouncer's own errors
	readOnlyTransaction = "25006"
	diskFull            = "53100"
	outOfMemory         = "53200"
	tooManyConnections  = "53300"
	lockNotAvailable    = "55P03"
	queryCanceled       = "57014"
)

const callerLeft = "the request was cancelled"

// Explain turns an error that is Unavailable into a 503 that names its cause,
// followed by the advice.
func Explain(ctx context.Context, err error, advice string) *problem.Error {
	return problem.New(http.StatusServiceUnavailable, "unavailable", "%s: %s", causeOf(ctx, err), advice).After(2 * time.Second)
}

// LogUnavailable logs a request's error if it is Unavailable. An outage fails
// every request, so each cause is logged at most twice a minute.
func LogUnavailable(ctx context.Context, log *slog.Logger, err error) {
	if !Unavailable(err) {
		return
	}
	if cause := causeOf(ctx, err); cause != callerLeft && dueInLog(log, cause) {
		log.WarnContext(ctx, "requests are failing", "cause", cause, "error", err)
	}
}

// causeOf quotes nothing of err, which may hold addresses and others' data.
func causeOf(ctx context.Context, err error) string {
	if errors.Is(err, errReadOnly) {
		return errReadOnly.Error()
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return causeOfRefusal(refusal)
	}
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	cancelled := errors.Is(err, context.Canceled)
	switch {
	case errors.Is(err, syscall.EMFILE), errors.Is(err, syscall.ENFILE):
		return "this node has run out of open files"
	case connecting:
		return "the database cannot be reached"
	case errors.Is(err, context.DeadlineExceeded), cancelled && errors.Is(context.Cause(ctx), context.DeadlineExceeded):
		return "the request reached Postrider's time limit before the database had answered"
	case cancelled:
		return callerLeft
	default:
		return "the database cannot be reached"
	}
}

func causeOfRefusal(refusal *pgconn.PgError) string {
	says := func(text string) bool { return strings.Contains(refusal.Message, text) }
	switch code := refusal.Code; {
	case code == diskFull:
		return "the database's disk is full"
	case code == outOfMemory:
		return "the database is out of memory"
	case code == tooManyConnections, code == protocolViolation && (says("no more connections") || says("query_wait_timeout")):
		return "the database has too many connections"
	case code == readOnlyTransaction:
		return errReadOnly.Error()
	case code == lockNotAvailable:
		return "another transaction in the database held a lock for too long"
	case code == queryCanceled && says("statement timeout"):
		return "a query ran for longer than the database's statement_timeout"
	case code == queryCanceled: // the message may be in another language
		return "a query was cancelled in the database, by an operator or by a timeout"
	case strings.HasPrefix(code, "28"):
		return "the database refuses Postrider's credentials"
	case strings.HasPrefix(code, "40"):
		return "the request kept colliding with other transactions in the database"
	case strings.HasPrefix(code, "53"):
		return "the database has reached one of its configured limits"
	case strings.HasPrefix(code, "58"):
		return "the database cannot read or write its files"
	default:
		return "the database cannot be reached"
	}
}

type loggedCause struct {
	log   *slog.Logger
	cause string
}

var (
	lastLoggedMu sync.Mutex
	lastLogged   = map[loggedCause]time.Time{}
)

func dueInLog(log *slog.Logger, cause string) bool {
	lastLoggedMu.Lock()
	defer lastLoggedMu.Unlock()
	key := loggedCause{log, cause}
	if time.Since(lastLogged[key]) < 30*time.Second {
		return false
	}
	lastLogged[key] = time.Now()
	return true
}
