package dashboard

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"example.com/postrider/internal/tenants"
	"example.com/postrider/internal/values/etag"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

// maxRaces bounds how often a tenant is read again because it changed between the reading and the writing.
const maxRaces = 5

type tenantForm struct {
	ID     string
	Fields tenantFields
	// Defaults are the fields for new endpoints in rows, and Inherited what each field stands for while it is empty.
	Defaults  [][]formField
	Inherited tenantFields
	// Shown names the stored values that the form was filled from.
	Shown   string
	Clashes []pages.Clash
}

func editTenant(v *site.Visit) error {
	tenant, err := findTenant(v)
	if err != nil {
		return err
	}
	return showTenantForm(v, tenant, storedTenantFields(tenant), nil, nil)
}

func showTenantForm(v *site.Visit, stored tenants.Tenant, fields tenantFields, clashes []pages.Clash, refused error) error {
	shown := url.Values{}
	for name, text := range storedTenantFields(stored) {
		shown.Set(name, digest(text))
	}
	form := tenantForm{
		ID: stored.ID, Fields: fields, Shown: shown.Encode(), Clashes: clashes,
		Defaults: slices.Collect(slices.Chunk(defaultFields, 3)), Inherited: inheritedFields(v),
	}
	return v.ShowForm(site.Page{Template: "tenant_form", Title: "Edit a tenant", Data: form}, refused)
}

// saveTenant stores the fields that the visitor changed, unless someone else has changed one of those too.
func saveTenant(v *site.Visit) error {
	for race := 1; ; race++ {
		now, err := findTenant(v)
		if err != nil {
			return err
		}
		fields, changed, clashes := mergeTenantFields(v, storedTenantFields(now))
		switch {
		case len(clashes) > 0:
			return showTenantForm(v, now, fields, clashes, problem.Conflict("settings_changed", "the same settings were changed meanwhile"))
		case len(changed) == 0:
			return v.Done(tenantPath(now.ID), pages.Unchanged)
		}
		change, err := changed.onto(now)
		if err == nil {
			_, err = v.Tenants.Edit(v.Ctx, v.By, now.ID, change, etag.Is(now.ETag()))
		}
		if err == nil {
			return v.Done(tenantPath(now.ID), pages.Saved)
		}
		if p := site.Refusal(err); p != nil && p.Code == etag.Code {
			if race < maxRaces {
				continue
			}
			err = problem.Conflict("tenant_busy", "nothing was saved, as the tenant is being changed by others just now: try again")
		}
		return showTenantForm(v, now, fields, nil, inFormWords(err))
	}
}

// mergeTenantFields compares what was typed with what the form showed and what is stored now. The fields
// that the visitor left alone get their present values, so the form is up to date if it is shown again.
func mergeTenantFields(v *site.Visit, stored tenantFields) (all, changed tenantFields, clashes []pages.Clash) {
	shown, _ := url.ParseQuery(v.Field("shown")) // A form that does not say what it showed is taken to be fresh.
	all, changed = tenantFields{}, tenantFields{}
	for _, field := range tenantFormFields {
		typed, now, then := strings.TrimSpace(v.Text(field.Name)), stored[field.Name], shown.Get(field.Name)
		if len(v.Fields(field.Name)) == 0 || digest(typed) == then || digest(typed) == digest(now) {
			all[field.Name] = now
			continue
		}
		all[field.Name], changed[field.Name] = typed, typed
		if then != "" && then != digest(now) {
			clashes = append(clashes, pages.Clash{Caption: field.Caption, Now: now})
		}
	}
	return all, changed, clashes
}

func digest(text string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.TrimSpace(text))))
}

// inFormWords has a refusal name a field by its caption.
func inFormWords(err error) error {
	p := site.Refusal(err)
	if p == nil {
		return err
	}
	name, _, isEntry := strings.Cut(strings.TrimPrefix(p.Field, "endpoint_defaults."), "[")
	for _, field := range tenantFormFields {
		if field.Name != name || !strings.HasPrefix(p.Detail, p.Field+" "+p.Fault) {
			continue
		}
		if isEntry {
			return problem.New(p.Status, p.Code, "an entry of “%s” %s", field.Caption, p.Fault)
		}
		return problem.New(p.Status, p.Code, "“%s” %s", field.Caption, p.Fault)
	}
	return err
}
