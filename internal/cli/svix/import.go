// Package svix copies applications, endpoints and event types from Svix to Postrider.
//
// Each thing is written whole by one request, so an import can stop anywhere. It keeps no
// state of its own: Postrider's audit log says what has been edited or deleted there since.
package svix

import (
	"context"
	"net/url"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// workers is how many applications are copied at once.
const workers = 8

// Import is one run.
type Import struct {
	From, To *Server
	DryRun   bool
	// RestoreDeleted copies applications and event types even if they were deleted at Postrider.
	RestoreDeleted bool
	Report         Report
}

// Run returns an error only if it had to stop. What it could not carry is in the report's lines.
func (i Import) Run(ctx context.Context) error {
	// Postrider is asked first, so that a wrong key does not wait for Svix's lists.
	here, err := list[application](ctx, i.To, appsPath, url.Values{})
	if err != nil {
		return err
	}
	// This comes after the list, so a tenant that is erased meanwhile is in one of the two.
	erased, err := i.deletions(ctx, "tenant.erase")
	if err != nil {
		return err
	}
	if err := i.copyEventTypes(ctx); err != nil {
		return err
	}
	there, err := list[application](ctx, i.From, appsPath, url.Values{})
	if err != nil {
		return err
	}
	apps := applications{Import: i, byID: map[string]application{}, uids: map[optional]bool{}, erased: erased}
	for _, app := range here {
		apps.byID[app.ID], apps.uids[app.UID] = app, true
	}
	var done atomic.Int64
	i.Report.Progress(0, len(there))
	group, working := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for _, app := range there {
		group.Go(func() error {
			err := apps.copy(working, app)
			if err == nil {
				i.Report.Progress(int(done.Add(1)), len(there))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, app := range leftBehind(here, there) {
		if err := i.Report.Add(Line{Kind: Application, ID: app.ID, UID: string(app.UID), Result: NotAtSvix}); err != nil {
			return err
		}
	}
	return nil
}
