package portal

import (
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

func statisticsRoutes() []site.Route {
	view := func(s pages.Statistics) site.Page {
		return site.Page{Template: "statistics", Title: "Statistics", Data: s}
	}
	return []site.Route{site.Get("/statistics", byLink, pages.ShowStatistics(view))}
}
