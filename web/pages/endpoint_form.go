package pages

import (
	"cmp"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/site"
)

// EndpointForm is a site's form for an endpoint. It embeds [EndpointFields], and may add its own.
type EndpointForm interface {
	Fields() *EndpointFields
	Settings() []Setting
	Page() site.Page
}

// CreatedWithLimits is [Created] for an endpoint that took limits from its tenant's others.
const CreatedWithLimits site.Notice = "created_with_limits"

// EndpointEditor adds and edits endpoints through a site's form.
type EndpointEditor struct {
	Stored func(endpoints.Endpoint) EndpointForm
	Typed  func(*site.Visit) EndpointForm
}

// New shows the form with the defaults of the tenant that the address or the link names.
func (e EndpointEditor) New(v *site.Visit) error {
	tenant, bound := v.By.Reach.Bound()
	if !bound {
		tenant = v.Field("tenant")
	}
	defaults, err := v.Endpoints.DefaultsOf(v.Ctx, v.By.Reach, tenant)
	if err != nil {
		return err
	}
	form := e.Stored(defaults)
	form.Fields().Tenant = v.Field("tenant")
	return showEndpointForm(v, form, nil)
}

// Create adds the endpoint that was typed.
func (e EndpointEditor) Create(v *site.Visit) error {
	form := e.Typed(v)
	change, err := changeOf(form.Settings())
	change.Tenant, change.Pull = form.Fields().Tenant, input.Set(form.Fields().Pull)
	var saved endpoints.Saved
	if err = cmp.Or(form.Fields().lost, err); err == nil {
		saved, err = v.Endpoints.Create(v.Ctx, v.By, change)
	}
	if err != nil {
		return showEndpointForm(v, form, err)
	}
	if saved.Limited {
		return v.Done("/endpoints/"+saved.ID.String(), CreatedWithLimits)
	}
	return v.Done("/endpoints/"+saved.ID.String(), Created)
}

// Edit shows the form for the endpoint that the path names.
func (e EndpointEditor) Edit(v *site.Visit) error {
	endpoint, err := FindEndpoint(v)
	if err != nil {
		return err
	}
	form := e.Stored(endpoint)
	form.Fields().Shown, form.Fields().Ungranted = versionsOf(form), ungranted(v, endpoint)
	return showEndpointForm(v, form, nil)
}

// Save stores the settings that the visitor changed, unless someone else has changed one of those too.
func (e EndpointEditor) Save(v *site.Visit) error {
	var form EndpointForm
	notice := Saved
	err := ActOnEndpoint(v, func(now endpoints.Endpoint, store *endpoints.Store) error {
		form = e.Typed(v)
		fields, stored := form.Fields(), e.Stored(now)
		fields.belongTo(v, now)
		if fields.lost != nil {
			return fields.lost
		}
		changed, clashes := merge(form, stored)
		fields.Shown, fields.Clashes = versionsOf(stored), clashes
		switch {
		case len(clashes) > 0:
			return problem.Conflict("settings_changed", "the same settings were changed meanwhile")
		case len(changed) == 0:
			notice = Unchanged
			return nil
		}
		change, err := changeOf(changed)
		if err != nil {
			return err
		}
		if typed := change.EventTypes.Value; typed != nil {
			*typed = inStoredOrder(*typed, now.EventTypes)
		}
		_, err = store.Edit(v.Ctx, v.By, now.ID, change)
		return err
	})
	switch {
	case err == nil:
		return v.Done("/endpoints/"+form.Fields().ID.String(), notice)
	case form == nil || site.IsNotFound(err):
		return err
	default:
		return showEndpointForm(v, form, err)
	}
}

func showEndpointForm(v *site.Visit, form EndpointForm, refused error) error {
	if err := form.Fields().offerSamples(v); err != nil {
		return err
	}
	return showOffered(v, form, refused)
}

// showOffered shows a form that has its samples.
func showOffered(v *site.Visit, form EndpointForm, refused error) error {
	fields := form.Fields()
	if err := fields.offerTypes(v); err != nil {
		return err
	}
	fields.unfold(refused)
	fields.concealSecrets(v)
	return v.ShowForm(form.Page(), refused)
}
