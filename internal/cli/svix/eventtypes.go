package svix

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"

	"example.com/postrider/internal/values/jsontree"
)

const typesPath = "/api/v1/event-type"

type eventTypeBody struct {
	Name        string                     `json:"name"`
	Description string                     `json:"description"`
	Archived    bool                       `json:"archived"`
	Deprecated  bool                       `json:"deprecated"`
	Schemas     map[string]json.RawMessage `json:"schemas"` // by version
}

type eventType struct {
	eventTypeBody
	FeatureFlag  string    `json:"featureFlag"`
	FeatureFlags []string  `json:"featureFlags"`
	GroupName    string    `json:"groupName"`
	CreatedAt    time.Time `json:"createdAt"`
	UpdatedAt    time.Time `json:"updatedAt"`
}

func listEventTypes(ctx context.Context, s *Server) ([]eventType, error) {
	return list[eventType](ctx, s, typesPath, url.Values{"include_archived": {"true"}, "with_content": {"true"}})
}

func (i Import) copyEventTypes(ctx context.Context) error {
	here, err := listEventTypes(ctx, i.To)
	if err != nil {
		return err
	}
	deleted, err := i.deletions(ctx, "event_type.delete")
	if err != nil {
		return err
	}
	there, err := listEventTypes(ctx, i.From)
	if err != nil {
		return err
	}
	stored := map[string]*eventType{}
	for _, t := range here {
		stored[t.Name] = &t
	}
	for _, t := range there {
		line := Line{Kind: EventType, ID: t.Name}
		switch isNew := stored[t.Name] == nil; {
		case isNew && deleted.covers(t.Name, t.CreatedAt):
			line.Result = DeletedHere
		case isNew && (t.FeatureFlag != "" || len(t.FeatureFlags) > 0):
			// As it is, every customer would see it. Restricted, it would miss the endpoints that take all types.
			line.Result = Refused
			line.problem(`it has a feature flag, and the catalogue has none: add it with "postrider event-types set", restricted or not`)
		default:
			if err := line.settle(i.copyEventType(ctx, &line, t, stored[t.Name])); err != nil {
				return err
			}
		}
		if err := i.Report.Add(line); err != nil {
			return err
		}
	}
	return nil
}

func (i Import) copyEventType(ctx context.Context, line *Line, t eventType, here *eventType) error {
	body, place := t.eventTypeBody, typesPath+"/"+url.PathEscape(t.Name)
	trial := struct {
		Description string          `json:"description"`
		Schema      json.RawMessage `json:"schema,omitempty"`
		DryRun      bool            `json:"dry_run"`
	}{body.Description, latest(body.Schemas), true}
	check := request{method: http.MethodPut, path: "/v1/event-types/" + url.PathEscape(t.Name), body: &trial}
	if err := vet(line, func() error { return i.To.call(ctx, check) }, func(field string) bool {
		had := trial.Schema != nil && topOf(field) == "schema"
		if had {
			trial.Schema, body.Schemas = nil, nil
		}
		return had
	}); err != nil {
		return err
	}
	if t.GroupName != "" {
		line.problem("its group is left out, as the catalogue groups types by their names")
	}
	if here == nil {
		return i.create(ctx, line, typesPath, place, body)
	}
	line.Differences = namesOf(differences{
		"description": !sameText(body.Description, here.Description),
		"archived":    body.Archived != here.Archived,
		"deprecated":  body.Deprecated != here.Deprecated,
		"schemas":     !maps.EqualFunc(body.Schemas, here.Schemas, sameJSON),
	})
	return i.update(ctx, line, place, body, t.UpdatedAt)
}

// latest is the schema that the catalogue shows. Going by length first puts "10" after "9".
func latest(schemas map[string]json.RawMessage) json.RawMessage {
	if len(schemas) == 0 {
		return nil
	}
	return schemas[slices.MaxFunc(slices.Collect(maps.Keys(schemas)), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })]
}

func sameJSON(a, b json.RawMessage) bool {
	// Both have been read as JSON.
	first, _ := jsontree.Parse(a)
	second, _ := jsontree.Parse(b)
	return jsontree.Equal(first, second)
}
