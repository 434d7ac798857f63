package portal

import (
	"context"
	"net/http"
	"net/url"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/site"
)

// cataloguePath follows a link's root, and is also where the public catalogue lies.
const cataloguePath = "/catalogue"

// catalogueReader is someone who reads the catalogue, by a link or as a stranger.
type catalogueReader struct {
	*site.Services
	reach access.Reach
	base  string // the path of the list
}

// catalogueAnswer is a page, or the export.
type catalogueAnswer struct {
	page   site.Page
	export []byte
	size   int // about as many bytes as it is sent in
}

// catalogueLoader makes the answer of one route. The name is that in the address, if it has one.
type catalogueLoader func(r catalogueReader, ctx context.Context, name string) (catalogueAnswer, error)

// catalogueRoutesFor returns the catalogue's routes, with a reader's own way to answer.
func catalogueRoutesFor(guard site.Guard, answer func(*site.Visit, catalogueLoader) error) []site.Route {
	get := func(path string, load catalogueLoader) site.Route {
		return site.Get(cataloguePath+path, guard, func(v *site.Visit) error { return answer(v, load) })
	}
	return []site.Route{
		get("", catalogueReader.list),
		get("/types/:name", catalogueReader.describe),
		get("/openapi.json", catalogueReader.export),
	}
}

// catalogueRoutes follow a link's root.
func catalogueRoutes() []site.Route {
	return catalogueRoutesFor(byLink, func(v *site.Visit, load catalogueLoader) error {
		base := v.Root + cataloguePath
		answer, err := load(catalogueReader{v.Services, v.By.Reach, base}, v.Ctx, typeNameOf(v))
		if site.IsNotFound(err) {
			return showNoSuchType(v, base)
		}
		if err != nil {
			return err
		}
		return answer.send(v)
	})
}

func noSuchTypeView(base string) site.Page {
	return site.Page{Template: "catalogue_missing", Title: "Not found", Data: cataloguePage{Base: base}}
}

// showNoSuchType is the same for a type that is hidden and one that does not exist.
func showNoSuchType(v *site.Visit, base string) error {
	return v.ShowForm(noSuchTypeView(base), problem.New(http.StatusNotFound, "not_found", "there is no event type of this name"))
}

func typeNameOf(v *site.Visit) string {
	name, _ := url.PathUnescape(v.Param("name")) // net/http has checked the escapes
	return name
}

func (a catalogueAnswer) send(v *site.Visit) error {
	if a.export != nil {
		// A link with the attribute "download" would be sent without the cookies of a frame on another site.
		return v.Download("openapi", a.export)
	}
	return v.Show(a.page)
}

func (r catalogueReader) list(ctx context.Context, _ string) (catalogueAnswer, error) {
	types, err := r.Catalogue.Offered(ctx, r.reach)
	if err != nil {
		return catalogueAnswer{}, err
	}
	turn, err := turns.Processors.Take(ctx, turns.Whose(ctx))
	if err != nil {
		return catalogueAnswer{}, err
	}
	defer turn.End()
	rows := make([]typeRow, len(types))
	for i, t := range types {
		rows[i] = newTypeRow(t, r.base)
		if err := turn.Share(ctx); err != nil {
			return catalogueAnswer{}, err
		}
	}
	return catalogueAnswer{page: catalogueView(rows, r.base), size: len(rows) * bytesPerRow}, nil
}

func (r catalogueReader) describe(ctx context.Context, name string) (catalogueAnswer, error) {
	t, err := r.Catalogue.Get(ctx, r.reach, name)
	if err != nil {
		return catalogueAnswer{}, err
	}
	turn, err := turns.Processors.Take(ctx, turns.Whose(ctx))
	if err != nil {
		return catalogueAnswer{}, err
	}
	defer turn.End()
	described, err := newTypePage(t, r.base)
	return catalogueAnswer{page: described.page(), size: described.size()}, err
}

func (r catalogueReader) export(ctx context.Context, _ string) (catalogueAnswer, error) {
	document, err := r.Catalogue.Export(ctx, r.reach, r.Brand.Name)
	return catalogueAnswer{export: document, size: len(document)}, err
}
