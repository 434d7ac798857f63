package svix

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"

	"example.com/postrider/client"
)

func (i Import) copyEndpoints(ctx context.Context, app application, here, there []endpoint) error {
	each := func(e endpoint, work func(*Line) error) error {
		line := Line{Kind: Endpoint, ID: e.ID, UID: string(e.UID), Tenant: app.tenant()}
		if err := line.settle(work(&line)); err != nil {
			return err
		}
		return i.Report.Add(line)
	}
	// These go first, as a new endpoint may have the uid of one.
	for _, e := range leftBehind(here, there) {
		if err := each(e, func(line *Line) error { return i.retire(ctx, line, e) }); err != nil {
			return err
		}
	}
	for _, e := range there {
		var stored *endpoint
		if at := slices.IndexFunc(here, func(other endpoint) bool { return other.ID == e.ID }); at >= 0 {
			stored = &here[at]
		}
		if err := each(e, func(line *Line) error { return i.copyEndpoint(ctx, line, app, e, stored) }); err != nil {
			return err
		}
	}
	return nil
}

// retire stops sending to an endpoint that was deleted at Svix, and frees its uid.
func (i Import) retire(ctx context.Context, line *Line, e endpoint) error {
	body := struct {
		UID      optional `json:"uid"`
		Disabled bool     `json:"disabled"`
	}{Disabled: true}
	trial := Line{Kind: Endpoint, Differences: namesOf(differences{"disabled": !e.Disabled, "uid": e.UID != ""})}
	err := i.update(ctx, &trial, e.path, body, e.CreatedAt)
	if line.Result = NotAtSvix; trial.Result == Kept && !e.Disabled {
		line.problem("it has been edited here, so it is still sent to: delete it if it is not wanted")
	}
	return err
}

// copyEndpoint takes nil for an endpoint that is not here yet.
func (i Import) copyEndpoint(ctx context.Context, line *Line, app application, there endpoint, here *endpoint) error {
	if err := there.readPrivate(ctx, i.From); isNotFound(err) {
		line.Result = NotAtSvix
		line.problem("Svix lists it, and gives no secret or headers for it: run the import again")
		return nil
	} else if err != nil {
		return err
	}
	transformed, err := there.isTransformed(ctx, i.From)
	if err != nil {
		return err
	}
	body := bodyOf(there)
	if here == nil {
		body.ID = there.ID
	} else if err := here.readPrivate(ctx, i.To); isNotFound(err) {
		line.Result = DeletedHere
		return nil
	} else if err != nil {
		return err
	}

	check := func() error { return i.To.post(ctx, checksPath+"/"+url.PathEscape(app.ID)+"/endpoint", body) }
	if err := vet(line, check, body.drop); errors.Is(err, client.ErrConflict) {
		return i.explainTakenID(ctx, line, there)
	} else if err != nil {
		return err
	}
	incomplete := body.lostHeader || transformed
	if transformed {
		line.problem("its transformation is left out: write it again as a transform")
	}
	if here != nil && !here.Disabled && incomplete {
		// Somebody who has enabled it here has dealt with these.
		current, err := i.versionOf(ctx, Endpoint, there.path)
		if err != nil {
			return err
		}
		if current.edited && !there.UpdatedAt.After(current.importedAt) {
			line.Problems, incomplete = nil, false
		}
	}
	for _, name := range there.hidden {
		if here == nil || !here.hasHeader(name) {
			incomplete = true
			line.problem("Svix hides the value of its header %s: set that here", name)
		} else {
			body.Headers[name] = cmp.Or(here.headers[name], "****") // The mask keeps what is stored.
		}
	}
	body.Disabled = body.Disabled || incomplete

	if here == nil {
		err = i.create(ctx, line, app.path()+"/endpoint", there.path, body)
	} else {
		line.Differences = body.differences(there, *here)
		err = i.update(ctx, line, there.path, body, there.UpdatedAt)
	}
	if isNotFound(err) { // Its application has just been erased.
		line.Result, line.Problems = DeletedHere, nil
		return nil
	}
	if err == nil && incomplete && !there.Disabled && line.Result != Kept {
		line.problem("it is disabled until you enable it")
	}
	return err
}

// explainTakenID tells an endpoint that was deleted here from one that another import has just made.
func (i Import) explainTakenID(ctx context.Context, line *Line, e endpoint) error {
	_, err := get[endpoint](ctx, i.To, e.path)
	if line.Result = Unchanged; isNotFound(err) {
		line.Result = DeletedHere
		return nil
	}
	return err
}
