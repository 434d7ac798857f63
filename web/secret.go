package web

import (
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

func (s *site) revealSecret(v *visit) error {
	endpoint, err := s.findEndpoint(v)
	if err != nil {
		return err
	}
	secret, err := s.Endpoints.Secret(v.ctx, v.by, endpoint.ID)
	if err != nil {
		return err
	}
	return s.renderEndpoint(v, endpoint, secret)
}

// rotateSecret redirects and does not show the secret, or a reload would replace the one just copied.
func (s *site) rotateSecret(v *visit) error {
	var id ids.Endpoint
	if err := pathID(v, &id); err != nil {
		return err
	}
	grace, err := duration.Parse(v.field("grace"))
	if err != nil {
		return problem.Invalid("grace", "must be a length of time such as 24h")
	}
	if _, err := s.Endpoints.Rotate(v.ctx, v.by, id, endpoints.Rotation{Grace: new(duration.Duration(grace))}); err != nil {
		return err
	}
	return s.redirect(v, "/endpoints/"+id.String(), "rotated")
}
