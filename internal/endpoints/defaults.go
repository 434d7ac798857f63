package endpoints

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// mayHaveDefault names the settings that the installation and a tenant can give a default.
// Any [column] can join by its name here. A [sealed] one cannot, as defaults are stored in the clear.
var mayHaveDefault = []string{"timeout", "max_concurrency", "rate_limit", "retry", "retry_statuses", "format", "signatures", "svix_headers"}

// Preset is the defaults that the installation, or one tenant, gives new endpoints.
// It holds only the settings that were given. The zero value holds none.
type Preset struct {
	values fields
	change Change
}

// fields is a JSON object whose values have not been read.
type fields map[string]json.RawMessage

// ParsePreset reads and checks a JSON object of settings. A null in it is as if it were left out.
// A refusal names the setting after the prefix.
func ParsePreset(prefix string, text []byte) (Preset, error) {
	preset, err := parsePreset(text)
	return preset, problemUnder(prefix, err)
}

func parsePreset(text []byte) (p Preset, err error) {
	var given map[string]input.Raw
	if err := input.Decode(text, &given); err != nil {
		return p, err
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(mayHaveDefault, name) {
			return p, problem.Unknown(input.Excerpt(name), "cannot have a default: use %s", strings.Join(mayHaveDefault, ", "))
		}
	}
	var change Change
	if err := input.Decode(text, &change); err != nil {
		return p, err
	}
	checked := Defaults()
	if err := change.applyDefaultable(&checked, Defaults()); err != nil {
		return p, err
	}
	whole, err := json.Marshal(checked)
	if err != nil {
		return p, err
	}
	tidy, err := json.Marshal(pick(text, whole))
	if err != nil {
		return p, err
	}
	err = p.UnmarshalJSON(tidy)
	return p, err
}

// pick returns those fields of whole that shape gives a value, and does the same within objects.
func pick(shape, whole []byte) fields {
	var wanted, all fields
	if json.Unmarshal(shape, &wanted) != nil || json.Unmarshal(whole, &all) != nil {
		return nil
	}
	picked := fields{}
	for name, value := range wanted {
		switch input.Raw(value).Kind() {
		case 'n':
		case '{':
			if inner := pick(value, all[name]); len(inner) > 0 {
				picked[name], _ = json.Marshal(inner) // It has just been read as JSON.
			}
		default:
			picked[name] = all[name]
		}
	}
	return picked
}

// problemUnder has a refusal name its field as a part of a larger object.
func problemUnder(prefix string, err error) error {
	if p, ok := errors.AsType[*problem.Error](err); ok && p.Field != "" {
		p.Field, p.Detail = prefix+p.Field, prefix+p.Detail
	}
	return err
}

// MarshalJSON writes the settings that the preset has.
func (p Preset) MarshalJSON() ([]byte, error) {
	if len(p.values) == 0 {
		return []byte("{}"), nil
	}
	return json.Marshal(p.values)
}

// UnmarshalJSON reads what MarshalJSON wrote. What people send goes through [ParsePreset].
func (p *Preset) UnmarshalJSON(text []byte) error {
	*p = Preset{}
	if err := json.Unmarshal(text, &p.values); err != nil {
		return err
	}
	return input.Decode(text, &p.change)
}

// Values returns each setting of the preset as JSON, by its name. A part of one has a name such as retry.factor.
func (p Preset) Values() map[string]string {
	values := map[string]string{}
	for name, value := range p.values {
		var parts fields
		if json.Unmarshal(value, &parts) != nil {
			values[name] = compact(value)
		}
		for part, value := range parts {
			values[name+"."+part] = compact(value)
		}
	}
	return values
}

// DefaultableValues is [Preset.Values] for those of the endpoint's settings that may have a default.
func (e Endpoint) DefaultableValues() map[string]string {
	var all Preset
	whole, _ := json.Marshal(e) // An endpoint is always JSON.
	_ = json.Unmarshal(whole, &all.values)
	maps.DeleteFunc(all.values, func(name string, _ json.RawMessage) bool { return !slices.Contains(mayHaveDefault, name) })
	return all.Values()
}

func compact(value json.RawMessage) string {
	text, _ := json.Marshal(value) // It has been read as JSON.
	return string(text)
}

// applyWithDefaults is [Change.apply] with each null standing for the setting of defaults.
func (c Change) applyWithDefaults(t *Target, before Target, defaults Endpoint, rules Rules) error {
	if c.SvixHeaders.Given && c.SvixHeaders.Value == nil { // Its check of the headers' names needs the value that will hold.
		c.SvixHeaders = input.Set(defaults.SvixHeaders)
	}
	return cmp.Or(c.apply(t, before, rules), c.applyDefaultable(&t.Endpoint, defaults))
}

// applyDefaultable writes the change's settings that may have a default, with each null standing for that of defaults.
func (c Change) applyDefaultable(e *Endpoint, defaults Endpoint) error {
	for i, column := range columns {
		if slices.Contains(mayHaveDefault, columnNames[i]) {
			if err := column.patch(columnNames[i], c, e, &defaults); err != nil {
				return err
			}
		}
	}
	return nil
}

// InstallationDefaults returns the settings of a new endpoint whose tenant has no defaults of its own.
func (s *Store) InstallationDefaults() Endpoint {
	return s.rules.Defaults.over(Defaults())
}

// DefaultsOf returns the settings that a new endpoint of the tenant gets if it is given none.
func (s *Store) DefaultsOf(ctx context.Context, reach access.Reach, tenant string) (Endpoint, error) {
	tenant, err := reach.Filter(tenant)
	if err != nil {
		return Endpoint{}, err
	}
	defaults, err := s.defaultsOf(ctx, s.pools.General, tenant)
	return Target{Endpoint: defaults}.withholdFrom(reach), err
}

func (s *Store) defaultsOf(ctx context.Context, from db.Querier, tenant string) (Endpoint, error) {
	var own Preset
	if err := from.QueryRow(ctx, `SELECT coalesce((SELECT endpoint_defaults FROM postrider.tenants WHERE id = $1), '{}')`, tenant).Scan(&own); err != nil {
		return Endpoint{}, fmt.Errorf("read the tenant's defaults: %w", err)
	}
	return own.over(s.InstallationDefaults()), nil
}

// over returns the defaults with the preset's settings in their place.
func (p Preset) over(defaults Endpoint) Endpoint {
	_ = p.change.applyDefaultable(&defaults, defaults) // ParsePreset has checked each setting.
	return defaults
}
