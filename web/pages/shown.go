package pages

import (
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/etag"
	"example.com/postrider/web/site"
)

// maxRaces bounds how often an endpoint is read again because it changed between the reading and the writing.
const maxRaces = 5

// ActOnEndpoint gives act the endpoint that the path names, to compare with what the form
// showed, and a store that writes only while the endpoint is still that version.
func ActOnEndpoint(v *site.Visit, act func(now endpoints.Endpoint, store *endpoints.Store) error) error {
	for race := 1; ; race++ {
		now, err := FindEndpoint(v)
		if err != nil {
			return err
		}
		err = act(now, v.Endpoints.If(etag.Is(now.ETag())))
		if p := site.Refusal(err); p == nil || p.Code != etag.Code || race == maxRaces {
			return err
		}
	}
}

// RefuseOnEndpoint shows a refusal above the endpoint as it stands now.
func RefuseOnEndpoint(v *site.Visit, view View[Endpoint], refused error) error {
	if site.Refusal(refused) == nil {
		return refused
	}
	endpoint, err := loadEndpoint(v)
	if err != nil {
		return err
	}
	return v.ShowForm(view(endpoint), refused)
}
