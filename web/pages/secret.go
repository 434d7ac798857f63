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

// RotateSecret redirects and does not show the new secret, or a reload would replace the one just copied.
func RotateSecret(v *site.Visit) error {
	var id ids.Endpoint
	if err := site.PathID(v, &id); err != nil {
		return err
	}
	grace, err := duration.Parse(v.Field("grace"))
	if err != nil {
		return problem.Invalid("grace", "must be a length of time such as 24h")
	}
	if _, err := v.Endpoints.Rotate(v.Ctx, v.By, id, endpoints.Rotation{Grace: new(duration.Duration(grace))}); err != nil {
		return err
	}
	return v.Done("/endpoints/"+id.String(), Rotated)
}
