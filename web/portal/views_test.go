package portal

import (
	"io/fs"
	"reflect"
	"slices"
	"testing"
	"time"

	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/display"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

// A struct of another package would bring along whatever field it is given later.
func TestTemplatesGetOnlyThePortalsOwnTypes(t *testing.T) {
	views := []site.Page{
		bulkView(pages.Bulk{}), catalogueView(nil, ""), noSuchTypeView(""), typePage{}.page(), contactsView(nil, ""), mailLinkView(mailStep{}),
		deliveriesView(pages.DeliveryList{}), endpointView(pages.Endpoint{}),
		deletedEndpointView(pages.DeletedEndpoint{}), new(endpointForm).Page(),
		endpointsView(pages.EndpointList{}), entranceView(entrancePage{}), errorView(&problem.Error{}), eventView(pages.Event{}), eventsView(pages.EventList{}),
		recoveryView(pages.Recovery{}), runView(pages.Run{}), runsView(pages.RunList{}), searchView(pages.Search{}),
		statisticsView(pages.Statistics{}), pages.ZonePage("/"),
	}
	var checked []string
	for _, view := range views {
		checked = append(checked, "templates/"+view.Template+".html")
		checkOwn(t, view.Template, reflect.TypeOf(view.Data))
	}
	if files, _ := fs.Glob(templates, "templates/*.html"); !slices.Equal(checked, files) {
		t.Errorf("the views of %v were checked, but the templates are %v", checked, files)
	}
}

func checkOwn(t *testing.T, path string, held reflect.Type) {
	plainValues := []reflect.Type{
		reflect.TypeFor[time.Time](), reflect.TypeFor[display.Badge](), reflect.TypeFor[display.Chart](),
		reflect.TypeFor[display.Certificate](), reflect.TypeFor[site.Pager](),
	}
	if slices.Contains(plainValues, held) || held.PkgPath() == reflect.TypeFor[ids.Event]().PkgPath() {
		return
	}
	switch kind := held.Kind(); {
	case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Map:
		checkOwn(t, path, held.Elem())
	case kind == reflect.Struct && held.PkgPath() == reflect.TypeFor[frame]().PkgPath():
		for field := range held.Fields() {
			checkOwn(t, path+"."+field.Name, field.Type)
		}
	case kind == reflect.Struct, kind == reflect.Interface:
		t.Errorf("%s is a %s", path, held)
	}
}
