package portal

import "example.com/postrider/web/site"

// entrancePage is for a visitor who is not in the portal yet.
type entrancePage struct {
	// Link is set if the browser keeps no cookie in a frame, so that the link needs a tab of its own.
	Link         string
	HasCatalogue bool
}

func entranceView(p entrancePage) site.Page {
	return site.Page{Template: "entrance", Title: "Your webhooks", Data: p}
}

// showEntrance answers outside the portal's root, on a node that has no staff pages.
func showEntrance(v *site.Visit) error {
	if v.Request().URL.Path != "/" {
		return site.NoPage(v)
	}
	return v.Show(entranceView(entrancePage{HasCatalogue: v.PublicCatalogue}))
}
