package svix

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"example.com/postrider/client"
)

// create adds a thing to a list. Its place is where it can be read afterwards.
func (i Import) create(ctx context.Context, line *Line, list, place string, body any) error {
	if line.Result = Created; i.DryRun {
		return nil
	}
	err := i.To.post(ctx, list, body)
	if errors.Is(err, client.ErrConflict) {
		// A try whose answer was lost may have made it, or an import that runs beside this one.
		if looked := i.To.call(ctx, request{method: http.MethodGet, path: place}); !isNotFound(looked) {
			return looked
		}
	}
	return err
}

// update brings a thing in line with Svix if the line has differences, and nobody has edited it here.
func (i Import) update(ctx context.Context, line *Line, place string, body any, changedAtSvix time.Time) error {
	if line.Result = Unchanged; len(line.Differences) == 0 {
		return nil
	}
	for {
		current, err := i.versionOf(ctx, line.Kind, place)
		if err == nil && current.edited {
			newSecret := slices.Contains(line.Differences, "secret") && !current.secretEdited
			if line.Result = Kept; newSecret || changedAtSvix.After(current.importedAt) {
				line.problem("it has changed both here and at Svix: compare them, and edit it by hand")
			}
			return nil
		}
		if line.Result = Updated; err == nil && !i.DryRun {
			err = i.To.call(ctx, request{method: http.MethodPatch, path: place, body: body, ifMatch: current.etag})
		}
		if isNotFound(err) {
			line.Result, line.Differences = DeletedHere, nil
			return nil
		}
		if !errors.Is(err, client.ErrChanged) { // Otherwise the log now says who has changed it.
			return err
		}
	}
}

// vet offers a body to Postrider until it passes. After each refusal, drop may take
// the field at fault out of the body, and reports whether it did.
func vet(line *Line, offer func() error, drop func(field string) bool) error {
	for {
		err := offer()
		refusal := refusalOfOne(err)
		if refusal == nil || !drop(refusal.Field) {
			return err
		}
		line.problem("left out, as %s", causeOf(refusal))
	}
}
