package dashboard

import "example.com/postrider/web/site"

func statisticsRoutes() []site.Route { return nil }
