package portal

import (
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/display"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

type endpointsPage struct {
	Endpoints []endpointRow
	Pager     site.Pager
}

func endpointsView(list pages.EndpointList) site.Page {
	return site.Page{Template: "endpoints", Title: "Endpoints", Data: endpointsPage{each(list.Endpoints, newEndpointRow), list.Pager}}
}

type endpointRow struct {
	ID               ids.Endpoint
	URL, Description string
	Badge            display.Badge
	FailureRate      string
	Pending          int64
	FailingSince     *time.Time

	CertificateWarning string
}

func newEndpointRow(e endpoints.Endpoint) endpointRow {
	return endpointRow{
		ID: e.ID, URL: e.URL, Description: e.Description,
		Badge: display.EndpointBadge(e), Pending: e.Health.Backlog, FailingSince: e.Health.DownSince(),
		FailureRate: display.FailureRate(e.Health.RecentFailures), CertificateWarning: display.CertificateWarning(e.Health),
	}
}
