package main

import (
	"fmt"
	"io"
	"os"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/values/brand"
)

// maxPortalOrigins keeps the header that names them within what proxies take.
const maxPortalOrigins = 32

type portalSettings struct {
	PortalOrigins string `env:"POSTRIDER_PORTAL_ORIGINS" placeholder:"ORIGINS" group:"Portal" help:"Origins that may put the portal in a frame, with commas. Default: none."`
	BrandName     string `env:"POSTRIDER_BRAND_NAME" placeholder:"NAME" group:"Portal" help:"Your name, in the portal, the catalogue and mail."`
	BrandLogoFile string `env:"POSTRIDER_BRAND_LOGO_FILE" placeholder:"FILE" group:"Portal" help:"Your logo: a PNG, JPEG, GIF, WebP or SVG image of up to 256 KiB."`
	BrandColor    string `env:"POSTRIDER_BRAND_COLOR" placeholder:"HEX" group:"Portal" help:"Your colour, such as 0b7a5c."`
	BrandURL      string `name:"brand-url" env:"POSTRIDER_BRAND_URL" placeholder:"URL" group:"Portal" help:"Where customers sign in to your product."`
}

func (s *portalSettings) readPortal(r *reader, config *node.Config) {
	const exampleOrigin = "https://app.example.com"
	for _, origin := range list(s.PortalOrigins) {
		config.PortalOrigins = append(config.PortalOrigins, parse(r, "PORTAL_ORIGINS", origin, exampleOrigin, brand.ParseOrigin))
	}
	if len(config.PortalOrigins) > maxPortalOrigins {
		r.fail("PORTAL_ORIGINS", fmt.Sprintf("has more than %d origins", maxPortalOrigins), "https://*.example.com")
	}
	config.Brand.Name = parse(r, "BRAND_NAME", s.BrandName, "Acme", brand.ParseName)
	config.Brand.Color = parse(r, "BRAND_COLOR", s.BrandColor, "0b7a5c", brand.ParseColor)
	config.Brand.URL = parse(r, "BRAND_URL", s.BrandURL, exampleOrigin+"/webhooks", brand.ParseURL)
	if s.BrandLogoFile != "" {
		config.Brand.LogoType = parse(r, "BRAND_LOGO_FILE", s.BrandLogoFile, "/etc/postrider/logo.png", func(path string) (_ string, err error) {
			if config.Brand.Logo, err = readLogo(path); err != nil {
				return "", fmt.Errorf("cannot be read (%w)", err)
			}
			return brand.LogoType(config.Brand.Logo)
		})
	}
}

// readLogo reads no more than it takes to see that a file is too large.
func readLogo(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, brand.MaxLogo+1))
}
