package pages

import (
	"strings"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/input"
)

// ShapeFields decide the body of an endpoint's webhooks. An empty format is the tenant's default.
type ShapeFields struct{ Format, Transform, ContentType string }

func storedShape(e endpoints.Endpoint) ShapeFields { return ShapeFields(e.Shape()) }

func (s *ShapeFields) isPlain() bool {
	return (s.Format == "" || s.Format == endpoints.Defaults().Format) && strings.TrimSpace(s.Transform+s.ContentType) == ""
}

func (s *ShapeFields) settings() []Setting {
	return []Setting{
		{Name: "format", Text: &s.Format, Apply: func(c *endpoints.Change) error {
			if s.Format != "" {
				c.Format = input.Set(s.Format)
			}
			return nil
		}},
		{Name: "transform", Text: &s.Transform, Apply: func(c *endpoints.Change) error {
			c.Transform = input.Set(s.Transform)
			return nil
		}},
		{Name: "content_type", Text: &s.ContentType, Apply: func(c *endpoints.Change) error {
			c.ContentType = input.Set(s.ContentType)
			return nil
		}},
	}
}
