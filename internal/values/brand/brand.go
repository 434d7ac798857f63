// Package brand is how the sender looks to its customers, in the portal, the catalogue and mail.
package brand

// Brand is the sender's. Every part may be empty.
type Brand struct {
	Name  string
	Color string // as #rrggbb
	// URL is where a customer signs in to the sender's product.
	URL string
	// Logo is an image of the media type LogoType.
	Logo     []byte
	LogoType string
}
