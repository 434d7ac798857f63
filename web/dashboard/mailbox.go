package dashboard

import "example.com/postrider/web/site"

func mailRoutes(site.Services) []site.Route { return nil }
