package site

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"net/http"
	"path"

	"github.com/labstack/echo/v4"
)

//go:embed assets
var assetFiles embed.FS

var assetTypes = map[string]string{
	".css": "text/css; charset=utf-8",
	".js":  "text/javascript; charset=utf-8",
	".svg": "image/svg+xml",
}

// assetURLs gives each asset an address that changes when it does, so that
// browsers can keep it for good.
func assetURLs() map[string]string {
	urls := map[string]string{}
	files, _ := assetFiles.ReadDir("assets") // embedded, so it is there
	for _, file := range files {
		content, _ := assetFiles.ReadFile("assets/" + file.Name())
		digest := sha256.Sum256(content)
		urls[file.Name()] = "/assets/" + file.Name() + "?v=" + hex.EncodeToString(digest[:4])
	}
	return urls
}

// ServeAsset serves the style sheet, the script and the icon that both sites use.
func ServeAsset(c echo.Context) error {
	content, err := assetFiles.ReadFile("assets/" + c.Param("name"))
	if err != nil {
		return echo.ErrNotFound
	}
	c.Response().Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	return c.Blob(http.StatusOK, assetTypes[path.Ext(c.Param("name"))], content)
}
