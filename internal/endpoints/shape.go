package endpoints

import (
	"context"
	"fmt"
	"mime"
	"strings"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints/shape"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Formats are those that an endpoint may have. The first is the default.
var Formats = []string{shape.Raw, shape.Envelope, shape.CloudEvents, shape.Form, shape.Slack}

var formatSetting = setting{
	name: "format", customer: mayChange,
	value: column[string]{
		field:     func(e *Endpoint) *string { return &e.Format },
		given:     func(c Change) patch[string] { return c.Format },
		byDefault: shape.Raw,
		check:     func(name, format, _ string) (string, error) { return input.Choice(name, format, Formats...) },
	},
	describe: func(before, after *Target) string { return "format from " + before.Format + " to " + after.Format },
}

var transformSetting = setting{
	name: "transform", customer: mayChange,
	value: column[*string]{
		field: func(e *Endpoint) **string { return &e.Transform },
		given: func(c Change) patch[*string] { return nullable[string](c.Transform) },
		check: checkProgramText,
	},
}

var contentTypeSetting = setting{
	name: "content_type", customer: mayChange,
	value: column[*string]{
		field: func(e *Endpoint) **string { return &e.ContentType },
		given: func(c Change) patch[*string] { return nullable[string](c.ContentType) },
		check: checkContentType,
	},
}

// checkContentType takes a blank one as none.
func checkContentType(name string, given, _ *string) (*string, error) {
	text, err := input.Name(name, strings.TrimSpace(textOrEmpty(given)))
	if err != nil || text == "" {
		return nil, err
	}
	if mediaType, _, err := mime.ParseMediaType(text); err != nil || !strings.Contains(mediaType, "/") {
		return nil, problem.Invalid(name, "is %q, and must be a media type such as application/xml or text/plain; charset=utf-8", input.Excerpt(text))
	}
	return &text, nil
}

func textOrEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

// Shape returns the settings that decide the body of its webhooks.
func (e *Endpoint) Shape() shape.Shape {
	return shape.Shape{Format: e.Format, Transform: textOrEmpty(e.Transform), ContentType: textOrEmpty(e.ContentType)}
}

// keepShape stores the shape for attempts to refer to, unless it is plain or the endpoint has had it before.
func (t *Target) keepShape(ctx context.Context, tx db.Querier) error {
	now := t.Shape()
	if t.Private.ShapeID = 0; now.IsPlain() || t.State == Deleted {
		return nil
	}
	err := tx.QueryRow(ctx, `
		WITH known AS (
			SELECT id FROM postrider.shapes WHERE endpoint_id = $1 AND format = $2 AND transform = $3 AND content_type = $4
		), added AS (
			INSERT INTO postrider.shapes (endpoint_id, format, transform, content_type)
			SELECT $1, $2, $3, $4 WHERE NOT EXISTS (SELECT FROM known) RETURNING id
		)
		SELECT id FROM known UNION ALL SELECT id FROM added`, t.ID, now.Format, now.Transform, now.ContentType).Scan(&t.Private.ShapeID)
	if err != nil {
		return fmt.Errorf("keep the endpoint's format and transform: %w", err)
	}
	return nil
}

// ShapeOf returns the shape of an endpoint in reach. That of a deleted one is the last that it had.
func (s *Store) ShapeOf(ctx context.Context, reach access.Reach, id ids.Endpoint) (shape.Shape, error) {
	found, err := db.Collect(ctx, s.pools.General, s.scan, selectTargets+` WHERE id = $1 AND tenant = coalesce($2, tenant)`, id, reach)
	if err != nil {
		return shape.Shape{}, fmt.Errorf("read the endpoint's format and transform: %w", err)
	}
	if len(found) == 0 {
		return shape.Shape{}, problem.NotFound(id)
	}
	return found[0].Shape(), nil
}
