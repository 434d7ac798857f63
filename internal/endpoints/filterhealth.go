package endpoints

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
)

// LastingFilterFailures is how many failures in a row show that a filter keeps failing.
const LastingFilterFailures = 3

// FilterNews is how an endpoint's filter did on some events.
type FilterNews struct {
	Worked     bool   // so the failures before that are over
	Failures   int    // after it last worked
	FailedType string // the type of the event on which they began
}

// NoteFilter adds the news to the endpoint's health, unless its filter has been
// edited since the route was read. An edit clears that health by a trigger.
func NoteFilter(ctx context.Context, to db.Querier, route Route, news FilterNews) error {
	if _, err := to.Exec(ctx, `
		UPDATE postrider.endpoints SET
			filter_failures = CASE WHEN @worked THEN 0 ELSE filter_failures END + @failures,
			filter_failing_since = coalesce(CASE WHEN NOT @worked THEN filter_failing_since END, CASE WHEN @failures > 0 THEN now() END),
			filter_failed_type = coalesce(CASE WHEN NOT @worked THEN filter_failed_type END, nullif(@type, ''))
		WHERE id = @endpoint AND filter = @filter`,
		pgx.NamedArgs{"endpoint": route.ID, "filter": route.Filter, "worked": news.Worked, "failures": news.Failures, "type": news.FailedType},
	); err != nil {
		return fmt.Errorf("note how a filter did: %w", err)
	}
	return nil
}
