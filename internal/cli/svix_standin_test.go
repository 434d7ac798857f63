package cli_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

const (
	svixToken = "testsk_ZmFrZXRva2VuZm9ydGVzdHM.eu"
	longAgo   = "2024-05-06T07:08:09.123456Z"
)

// standIn answers the reads of Svix's API as its description has them. It shares no code with the adapter or the importer.
type standIn struct {
	URL string

	mutex sync.Mutex
	apps  []*svixApp
	byID  map[string]*svixApp
	types []kit.Object
	made  int
	// hosted adds the route of transformations, which the open server lacks.
	hosted bool
	// intercept sees each request first, and reports whether it has answered.
	intercept func(http.ResponseWriter, *http.Request) bool
}

type svixApp struct {
	fields    kit.Object
	endpoints []*svixEndpoint
}

type svixEndpoint struct {
	fields         kit.Object
	secret         string
	headers        map[string]string
	transformation kit.Object
}

func newStandIn(t *testing.T) *standIn {
	s := &standIn{byID: map[string]*svixApp{}}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /api/v1/app", s.listApps)
	routes.HandleFunc("GET /api/v1/app/{app}", s.getApp)
	routes.HandleFunc("GET /api/v1/event-type", s.listTypes)
	routes.HandleFunc("GET /api/v1/app/{app}/endpoint", s.listEndpoints)
	routes.HandleFunc("GET /api/v1/app/{app}/endpoint/{endpoint}/{part}", s.endpointPart)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		switch given := r.Header.Get("Authorization"); {
		case r.Method != http.MethodGet:
			t.Errorf("the import wrote to Svix: %s %s", r.Method, r.URL)
		case given != "Bearer "+svixToken:
			svixRefuses(w, http.StatusUnauthorized, "authentication_failed", "no such token: "+given)
		case s.intercept == nil || !s.intercept(w, r):
			routes.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// change edits what the stand-in holds, between two of its answers.
func (s *standIn) change(edit func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	edit()
}

// record makes an id of 27 characters, and fills in the fields that every record has.
func (s *standIn) record(prefix string, byDefault, fields kit.Object) kit.Object {
	s.made++
	all := kit.Object{"id": fmt.Sprintf("%s_2fQx%023d", prefix, s.made), "uid": nil, "metadata": kit.Object{}, "throttleRate": nil, "createdAt": longAgo, "updatedAt": longAgo}
	maps.Copy(all, byDefault)
	maps.Copy(all, fields)
	return all
}

func (s *standIn) addApp(fields kit.Object) *svixApp {
	app := &svixApp{fields: s.record("app", kit.Object{"name": "A customer"}, fields)}
	s.apps, s.byID[app.id()] = append(s.apps, app), app
	return app
}

func (s *standIn) addEndpoint(app *svixApp, fields kit.Object, headers map[string]string) *svixEndpoint {
	byDefault := kit.Object{"url": "https://hooks.example.com/in", "description": "", "disabled": false, "eventTypes": nil, "channels": nil}
	endpoint := &svixEndpoint{fields: s.record("ep", byDefault, fields), headers: headers, secret: svixSecret(s.made)}
	app.endpoints = append(app.endpoints, endpoint)
	return endpoint
}

func (s *standIn) addType(name string, fields kit.Object) kit.Object {
	all := kit.Object{"name": name, "description": "About " + name, "archived": false, "deprecated": false, "schemas": nil, "featureFlag": nil, "createdAt": longAgo, "updatedAt": longAgo}
	maps.Copy(all, fields)
	s.types = append(s.types, all)
	return all
}

func svixSecret(n int) string {
	return "whsec_" + base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%024d", n))
}

func (a *svixApp) id() string      { return a.fields.Text("id") }
func (e *svixEndpoint) id() string { return e.fields.Text("id") }

func (s *standIn) listApps(w http.ResponseWriter, r *http.Request) {
	var rows []kit.Object
	for _, app := range s.apps {
		rows = append(rows, app.fields)
	}
	svixPage(w, r, "id", rows)
}

func (s *standIn) getApp(w http.ResponseWriter, r *http.Request) {
	if app := s.byID[r.PathValue("app")]; app != nil {
		svixAnswers(w, app.fields)
	} else {
		svixRefuses(w, http.StatusNotFound, "not_found", "no such application")
	}
}

func (s *standIn) listTypes(w http.ResponseWriter, r *http.Request) {
	var rows []kit.Object
	for _, stored := range s.types {
		row := maps.Clone(stored)
		if r.FormValue("with_content") != "true" {
			row["schemas"] = nil
		}
		if row["archived"] == false || r.FormValue("include_archived") == "true" {
			rows = append(rows, row)
		}
	}
	svixPage(w, r, "name", rows)
}

func (s *standIn) listEndpoints(w http.ResponseWriter, r *http.Request) {
	app := s.byID[r.PathValue("app")]
	if app == nil {
		svixRefuses(w, http.StatusNotFound, "not_found", "no such application")
		return
	}
	var rows []kit.Object
	for _, endpoint := range app.endpoints {
		rows = append(rows, endpoint.fields)
	}
	svixPage(w, r, "id", rows)
}

func (s *standIn) endpointPart(w http.ResponseWriter, r *http.Request) {
	endpoints := s.byID[r.PathValue("app")].endpoints
	at := slices.IndexFunc(endpoints, func(e *svixEndpoint) bool { return e.id() == r.PathValue("endpoint") })
	switch part := r.PathValue("part"); {
	case at < 0:
		svixRefuses(w, http.StatusNotFound, "not_found", "no such endpoint")
	case part == "secret":
		svixAnswers(w, kit.Object{"key": endpoints[at].secret})
	case part == "headers":
		shown, hidden := kit.Object{}, []string{}
		for name, value := range endpoints[at].headers {
			if strings.EqualFold(name, "Authorization") || strings.EqualFold(name, "X-Api-Key") {
				hidden = append(hidden, name)
			} else {
				shown[name] = value
			}
		}
		svixAnswers(w, kit.Object{"headers": shown, "sensitive": hidden})
	case part == "transformation" && s.hosted:
		svixAnswers(w, endpoints[at].transformation)
	default:
		w.WriteHeader(http.StatusNotFound)
	}
}

// svixPage answers the rows after the iterator. As at Svix, the last page names an iterator too.
func svixPage(w http.ResponseWriter, r *http.Request, key string, rows []kit.Object) {
	limit := 50
	if given := r.FormValue("limit"); given != "" {
		limit, _ = strconv.Atoi(given)
	}
	if limit < 1 || limit > 250 {
		w.WriteHeader(http.StatusUnprocessableEntity)
		svixAnswers(w, kit.Object{"detail": []kit.Object{{"loc": []string{"query", "limit"}, "msg": "too large", "type": "value_error"}}})
		return
	}
	slices.SortFunc(rows, func(a, b kit.Object) int { return strings.Compare(a.Text(key), b.Text(key)) })
	rows = slices.DeleteFunc(rows, func(row kit.Object) bool { return row.Text(key) <= r.FormValue("iterator") })
	page := kit.Object{"data": []kit.Object{}, "done": len(rows) <= limit, "iterator": nil, "prevIterator": nil}
	if rows = rows[:min(limit, len(rows))]; len(rows) > 0 {
		page["data"], page["iterator"], page["prevIterator"] = rows, rows[len(rows)-1][key], "-"+rows[0].Text(key)
	}
	svixAnswers(w, page)
}

func svixAnswers(w http.ResponseWriter, body kit.Object) { _ = json.NewEncoder(w).Encode(body) }

func svixRefuses(w http.ResponseWriter, status int, code, detail string) {
	w.WriteHeader(status)
	svixAnswers(w, kit.Object{"code": code, "detail": detail})
}
