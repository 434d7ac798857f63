package dashboard

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"example.com/postrider/internal/tenants"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/display"
	"example.com/postrider/web/site"
)

// tenantFields holds a tenant's form as it is typed, by the fields' names.
type tenantFields map[string]string

// formField is one field of a tenant's form.
type formField struct {
	Name, Caption string
	// asJSON is for a default, whose Name is the setting's. It leaves what it cannot read as a string, to be refused by its setting.
	asJSON func(typed string) string
}

var defaultFields = []formField{
	{"timeout", "Timeout", textJSON},
	{"max_concurrency", "Most at once", numberJSON},
	{"rate_limit", "Most a second", numberJSON},
	{"retry.max_attempts", "Most attempts", numberJSON},
	{"retry.max_age", "Give up after", textJSON},
	{"retry_statuses", "Also retry statuses", numbersJSON},
	{"retry.initial_delay", "First wait", textJSON},
	{"retry.factor", "Waits grow by", numberJSON},
	{"retry.max_delay", "Longest wait", textJSON},
}

var tenantFormFields = append([]formField{
	{Name: "name", Caption: "Name"}, {Name: "contacts", Caption: "Contacts"},
	{Name: "metadata", Caption: "Metadata"}, {Name: "max_backlog", Caption: "Backlog limit"},
}, defaultFields...)

// fromJSON writes a default as a person would type it.
var fromJSON = strings.NewReplacer(`"`, "", "[]", "none", "[", "", "]", "", ",", ", ", "null", "No limit").Replace

func storedTenantFields(t tenants.Tenant) tenantFields {
	fields := tenantFields{"name": t.Name, "contacts": strings.Join(t.Contacts, "\n"), "metadata": "", "max_backlog": ""}
	for _, key := range slices.Sorted(maps.Keys(t.Metadata)) {
		fields["metadata"] += key + "=" + t.Metadata[key] + "\n"
	}
	if t.MaxBacklog != nil {
		fields["max_backlog"] = fmt.Sprint(*t.MaxBacklog)
	}
	defaults := t.EndpointDefaults.Values()
	for _, field := range defaultFields {
		fields[field.Name] = fromJSON(defaults[field.Name])
	}
	return fields
}

// inheritedFields are the installation's values.
func inheritedFields(v *site.Visit) tenantFields {
	fields := tenantFields{"max_backlog": display.Thousands(fmt.Sprint(v.Tenants.DefaultMaxBacklog()))}
	for name, value := range v.Endpoints.InstallationDefaults().DefaultableValues() {
		fields[name] = fromJSON(value)
	}
	return fields
}

// onto returns the change that gives the tenant these fields, and leaves its others as they are.
func (f tenantFields) onto(t tenants.Tenant) (c tenants.Change, err error) {
	if text, changed := f["name"]; changed {
		c.Name = input.Set(text)
	}
	if text, changed := f["contacts"]; changed {
		c.Contacts = input.Set(entries(text))
	}
	if text, changed := f["metadata"]; changed {
		metadata, err := typedTenantMetadata(text, t.Metadata)
		if err != nil {
			return c, err
		}
		c.Metadata = input.Set(metadata)
	}
	if text, changed := f["max_backlog"]; changed {
		if err := optional(&c.MaxBacklog, "max_backlog", text, "a whole number", func(text string) (int64, error) {
			return strconv.ParseInt(withoutThousands(text), 10, 64)
		}); err != nil {
			return c, err
		}
	}
	defaults := t.EndpointDefaults.Values()
	for _, field := range defaultFields {
		if text, changed := f[field.Name]; text != "" {
			defaults[field.Name] = field.asJSON(text)
		} else if changed {
			delete(defaults, field.Name)
		}
	}
	object, err := nest(defaults)
	c.EndpointDefaults = input.Set(input.Raw(object))
	return c, err
}

// typedTenantMetadata reads a key=value on each line. A stored key may hold a "=" itself, so the longest that fits is taken first.
func typedTenantMetadata(text string, stored map[string]string) (map[string]string, error) {
	metadata := map[string]string{}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		key, value, found := strings.Cut(line, "=")
		for known := range stored {
			if rest, fits := strings.CutPrefix(line, known+"="); fits && len(known) > len(key) {
				key, value = known, rest
			}
		}
		if _, twice := metadata[key]; !found || twice {
			return nil, problem.Invalid("metadata", "must be one “key=value” a line, each key once")
		}
		metadata[key] = value
	}
	return metadata, nil
}

// nest undoes [endpoints.Preset.Values].
func nest(values map[string]string) ([]byte, error) {
	type object map[string]json.RawMessage
	whole, inner := object{}, map[string]object{}
	for path, value := range values {
		name, part, isPart := strings.Cut(path, ".")
		if !isPart {
			whole[name] = json.RawMessage(value)
			continue
		}
		if inner[name] == nil {
			inner[name] = object{}
		}
		inner[name][part] = json.RawMessage(value)
		whole[name], _ = json.Marshal(inner[name]) // Each value is JSON already.
	}
	return json.Marshal(whole)
}

func entries(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
}

var inThousands = regexp.MustCompile(`^[1-9]\d{0,2}([, _]\d{3})+$`)

func withoutThousands(text string) string {
	if inThousands.MatchString(text) {
		return strings.NewReplacer(",", "", " ", "", "_", "").Replace(text)
	}
	return text
}

func textJSON(typed string) string {
	text, _ := json.Marshal(typed) // a string cannot fail
	return string(text)
}

func numberJSON(typed string) string {
	number, err := strconv.ParseFloat(withoutThousands(typed), 64)
	if text := strconv.FormatFloat(number, 'f', -1, 64); err == nil && json.Valid([]byte(text)) {
		return text
	}
	return textJSON(typed)
}

// numbersJSON takes "none" for an empty list, which undoes the installation's.
func numbersJSON(typed string) string {
	var numbers []string
	for _, entry := range entries(typed) {
		if !strings.EqualFold(entry, "none") {
			numbers = append(numbers, numberJSON(entry))
		}
	}
	return "[" + strings.Join(numbers, ",") + "]"
}
