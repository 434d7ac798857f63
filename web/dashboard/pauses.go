package dashboard

import (
	"example.com/postrider/delivery/pause"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

// pausesInBanner keeps the banner small however many there are.
const pausesInBanner = 2

// pauseBanner heads every page while anything is paused.
type pauseBanner struct {
	Widest []history.Pause
	Others int
	// Unknown is set if the pauses could not be read. That fails no page, as the page may be about that very fault.
	Unknown bool
}

func loadPauseBanner(v *site.Visit) pauseBanner {
	if v.By.Name == "" {
		return pauseBanner{}
	}
	widest, others, err := v.History.WidestPauses(v.Ctx, v.By.Reach, pausesInBanner)
	return pauseBanner{widest, others, err != nil}
}

type pausesPage struct {
	Pauses []history.Pause
	Pager  site.Pager
	// Everything and Part are the two forms as they were typed.
	Everything, Part pause.Request
}

func listPauses(v *site.Visit) error {
	return showPauses(v, pausesPage{Part: pause.Request{Tenant: v.Field("tenant"), Type: v.Field("type")}}, nil)
}

func showPauses(v *site.Visit, p pausesPage, refused error) error {
	request, err := v.PageRequest()
	if err != nil {
		return err
	}
	found, err := v.Pauses.List(v.Ctx, v.By.Reach, "", request)
	if err != nil {
		return err
	}
	for _, each := range found.Data {
		p.Pauses = append(p.Pauses, history.Pause{
			ID: each.ID, Tenant: each.Tenant, Type: each.Type, Note: each.Note, CreatedBy: each.CreatedBy, CreatedAt: each.CreatedAt,
		})
	}
	p.Pager = v.Pager(found.NextCursor)
	return v.ShowForm(site.Page{Template: "pauses", Title: "Pauses", Data: p}, refused)
}

func showPause(v *site.Visit) error {
	var id ids.Pause
	if err := site.PathID(v, &id); err != nil {
		return err
	}
	found, err := v.History.Pause(v.Ctx, v.By.Reach, id)
	if err != nil {
		return err
	}
	return v.Show(site.Page{Template: "pause", Title: "A pause", Data: found})
}

// startPause needs the button to say that everything is meant, so that a form that was left empty stops nothing.
func startPause(v *site.Visit) error {
	action, err := input.Choice("action", v.Field("action"), "everything", "part")
	if err != nil {
		return err
	}
	var p pausesPage
	notice := paused
	if action == "everything" {
		p.Everything = pause.Request{Note: v.Text("note")}
		_, err = v.Pauses.Create(v.Ctx, v.By, p.Everything)
	} else {
		p.Part = pause.Request{Tenant: v.Field("tenant"), Type: v.Field("type"), Note: v.Text("note")}
		notice, err = pausePart(v, p.Part)
	}
	if err != nil {
		return showPauses(v, p, err)
	}
	return v.Done("/pauses", notice)
}

// pausePart takes the tenant in any case, and warns of one that is not known, as a misspelt name would stop nothing.
func pausePart(v *site.Visit, request pause.Request) (site.Notice, error) {
	if request.Tenant == "" && (request.Type == "" || request.Type == "*") {
		return "", problem.Invalid("the form", "names no tenant and no type: name one, or press “Pause everything”")
	}
	scope, err := pages.ScopeOf(v, request.Tenant)
	if err != nil {
		return "", err
	}
	request.Tenant = scope.Tenant
	if _, err = v.Pauses.Create(v.Ctx, v.By, request); scope.Unknown || len(scope.OtherTenants) > 0 {
		return pausedInDoubt, err
	}
	return paused, err
}

func endPause(v *site.Visit) error {
	var id ids.Pause
	if err := site.PathID(v, &id); err != nil {
		return err
	}
	switch err := v.Pauses.End(v.Ctx, v.By, id); {
	case site.IsNotFound(err):
		return v.Done("/pauses", resumedAlready)
	case err != nil:
		return err
	default:
		return v.Done("/pauses", resumed)
	}
}
