package portal

import (
	"github.com/labstack/echo/v4"

	"example.com/postrider/web/site"
)

// contactRoutes follow a link's root.
func contactRoutes() []site.Route { return nil }

// mountContactLinks adds the pages that links in mail lead to.
func mountContactLinks(*site.Site, *echo.Echo) {}
