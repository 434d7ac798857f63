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
	return func(v *site.Visit) error {
		endpoint, err := loadEndpoint(v)
		if err != nil {
			return err
		}
		if endpoint.Secret, err = v.Endpoints.Secret(v.Ctx, v.By, endpoint.ID); err != nil {
			return err
		}
		return v.Show(view(endpoint))
	}
}

// RotateSecret replaces the secret that the page was about, and no newer one.
func RotateSecret(view View[Endpoint]) site.Handler {
	return func(v *site.Visit) error {
		var id ids.Endpoint
		err := ActOnEndpoint(v, func(now endpoints.Endpoint, store *endpoints.Store) error {
			grace, err := duration.Parse(v.Field("grace"))
			if err != nil {
				return problem.Invalid("grace", "must be a length of time such as 24h")
			}
			if v.Stale(now.Edits.Secret) {
				return problem.Conflict("secret_changed", "the secret was replaced meanwhile")
			}
			id = now.ID
			_, err = store.Rotate(v.Ctx, v.By, id, endpoints.Rotation{Grace: new(duration.Duration(grace))})
			return err
		})
		if err != nil {
			return RefuseOnEndpoint(v, view, err)
		}
		return v.Done("/endpoints/"+id.String(), Rotated)
	}
}
