package pages

import (
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/site"
)

// RevealSecret is the endpoint's page with its signing secret.
func RevealSecret(view View[Endpoint]) site.Handler {
	return reveal(view, func(v *site.Visit, e *Endpoint) (err error) {
		e.Secret, err = v.Endpoints.Secret(v.Ctx, v.By, e.ID)
		return err
	})
}

// RevealPullToken is the endpoint's page with its pull token.
func RevealPullToken(view View[Endpoint]) site.Handler {
	return reveal(view, func(v *site.Visit, e *Endpoint) (err error) {
		e.PullToken, err = v.Endpoints.PullToken(v.Ctx, v.By, e.ID)
		return err
	})
}

func reveal(view View[Endpoint], read func(*site.Visit, *Endpoint) error) site.Handler {
	return func(v *site.Visit) error {
		endpoint, err := loadEndpoint(v)
		if err != nil {
			return err
		}
		err = read(v, &endpoint)
		return v.ShowForm(view(endpoint), err)
	}
}

// RotateSecret replaces the secret that the page was about, and no newer one.
func RotateSecret(view View[Endpoint]) site.Handler {
	return rotate(view, Rotated, func(v *site.Visit, now endpoints.Endpoint, store *endpoints.Store, rotation endpoints.Rotation) error {
		if v.Stale(now.Edits.Secret) {
			return problem.Conflict("secret_changed", "the secret was replaced meanwhile")
		}
		_, err := store.Rotate(v.Ctx, v.By, now.ID, rotation)
		return err
	})
}

// RotatePullToken replaces the pull token that the page was about, and no newer one.
func RotatePullToken(view View[Endpoint]) site.Handler {
	return rotate(view, RotatedPullToken, func(v *site.Visit, now endpoints.Endpoint, store *endpoints.Store, rotation endpoints.Rotation) error {
		if v.Stale(now.Edits.PullToken) {
			return problem.Conflict("pull_token_changed", "the pull token was replaced meanwhile")
		}
		_, err := store.RotatePullToken(v.Ctx, v.By, now.ID, rotation)
		if p := site.Refusal(err); p != nil && p.Code == "too_many_secrets" {
			return p.Breaking("too_many_pull_tokens")
		}
		return err
	})
}

func rotate(view View[Endpoint], done site.Notice, replace func(*site.Visit, endpoints.Endpoint, *endpoints.Store, endpoints.Rotation) error) site.Handler {
	return func(v *site.Visit) error {
		var id ids.Endpoint
		err := ActOnEndpoint(v, func(now endpoints.Endpoint, store *endpoints.Store) error {
			grace, err := duration.Parse(v.Field("grace"))
			if err != nil {
				return problem.Invalid("grace", "must be a length of time such as 24h")
			}
			id = now.ID
			return replace(v, now, store, endpoints.Rotation{Grace: new(duration.Duration(grace))})
		})
		if err != nil {
			return RefuseOnEndpoint(v, view, err)
		}
		return v.Done("/endpoints/"+id.String(), done)
	}
}
