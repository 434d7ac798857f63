package svix

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
)

const (
	appsPath   = "/api/v1/app"
	checksPath = "/api/v1/import/check/app"
)

type application struct {
	record
	Name string `json:"name"`
}

func (a application) path() string { return appsPath + "/" + url.PathEscape(a.ID) }

// tenant is the id that Postrider gives a new application's tenant.
func (a application) tenant() string { return cmp.Or(string(a.UID), a.ID) }

type applicationBody struct {
	ID       string            `json:"id"`
	UID      optional          `json:"uid"`
	Name     string            `json:"name"`
	Metadata map[string]string `json:"metadata"`
}

// drop takes out a field that an application can be stored without.
func (b *applicationBody) drop(field string) bool {
	switch plainName := cmp.Or(string(b.UID), b.ID); {
	case field == "name" && b.Name != plainName:
		b.Name = plainName
	case topOf(field) == "metadata" && b.Metadata != nil:
		b.Metadata = nil
	default:
		return false
	}
	return true
}

func (b *applicationBody) differences(here application) []string {
	return namesOf(differences{"uid": b.UID != here.UID, "name": !sameText(b.Name, here.Name), "metadata": !sameLabels(b.Metadata, here.Metadata)})
}

// applications copies each application, given what Postrider had when the import began.
type applications struct {
	Import
	byID   map[string]application
	uids   map[optional]bool
	erased deletions
}

func (a applications) copy(ctx context.Context, app application) error {
	line := Line{Kind: Application, ID: app.ID, UID: string(app.UID)}
	_, exists := a.byID[app.ID]
	if !exists && (a.erased.covers(app.tenant(), app.CreatedAt) || a.erased.covers(app.ID, app.CreatedAt)) {
		return a.passOver(ctx, line, app)
	}
	there, err := listEndpoints(ctx, a.From, app)
	if isNotFound(err) {
		// Only the application's own absence excuses that.
		if _, looked := get[application](ctx, a.From, app.path()); isNotFound(looked) {
			line.Result = NotAtSvix
			return a.Report.Add(line)
		}
	}
	if err != nil {
		return err
	}
	if err := line.settle(a.write(ctx, &line, app)); err != nil {
		return err
	}
	var here []endpoint
	if exists {
		if here, err = listEndpoints(ctx, a.To, app); isNotFound(err) {
			line.Result = DeletedHere
		} else if err != nil {
			return err
		}
	}
	missing := line.Result == DeletedHere || line.Result == Refused && !exists
	if line.Result == Refused && missing && len(there) > 0 {
		line.problem("so none of its endpoints is copied, of which it has %d", len(there))
	}
	if err := a.Report.Add(line); err != nil || missing {
		return err
	}
	return a.copyEndpoints(ctx, app, here, there)
}

// passOver reports an application whose tenant was erased here. That may have been another, which was in its way.
func (a applications) passOver(ctx context.Context, line Line, app application) error {
	line.Result = DeletedHere
	for _, tenant := range []string{app.tenant(), app.ID} {
		entries, err := a.audit(ctx, url.Values{"subject": {tenant}})
		if err != nil {
			return err
		}
		if slices.ContainsFunc(entries, func(e auditEntry) bool { return e.byImport() && e.CreatedAt.After(app.CreatedAt) }) {
			return a.Report.Add(line)
		}
	}
	line.problem("it was never copied, and a tenant with its uid was erased here: to copy it, run with --restore-deleted")
	return a.Report.Add(line)
}

func (a applications) write(ctx context.Context, line *Line, app application) error {
	here, exists := a.byID[app.ID]
	if !exists && app.UID != "" && a.uids[app.UID] {
		line.Result = Refused
		line.problem("another tenant here has its uid: give the application another, or erase that tenant and run with --restore-deleted")
		return nil
	}
	if app.rate() > 0 {
		line.problem("its limit of %d a second is left out, as only endpoints have limits here: set it on them", app.rate())
	}
	body := &applicationBody{ID: app.ID, UID: app.UID, Name: cmp.Or(strings.TrimSpace(app.Name), app.tenant()), Metadata: app.Metadata}
	check := func() error { return a.To.post(ctx, checksPath, body) }
	switch {
	case !exists && a.DryRun:
		line.Result = Created
		return vet(line, check, body.drop)
	case !exists:
		return vet(line, func() error { return a.create(ctx, line, appsPath, app.path(), body) }, body.drop)
	case len(body.differences(here)) > 0:
		if err := vet(line, check, body.drop); err != nil {
			return err
		}
	}
	line.Differences = body.differences(here)
	return a.update(ctx, line, app.path(), body, app.UpdatedAt)
}
