package portal

import (
	"github.com/labstack/echo/v4"

	"example.com/postrider/web/site"
)

// catalogueRoutes follow a link's root.
func catalogueRoutes() []site.Route { return nil }

// mountPublicCatalogue adds the catalogue for everyone, if the operator wants that.
func mountPublicCatalogue(*site.Site, *echo.Echo, site.Services) {}
