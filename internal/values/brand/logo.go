package brand

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// MaxLogo is the size of the largest logo, in bytes.
const MaxLogo = 256 << 10

const svgNamespace = "http://www.w3.org/2000/svg"

var errNoImage = errors.New("must be a PNG, JPEG, GIF, WebP or SVG image")

// LogoType returns the media type of a logo, which it tells from the content.
func LogoType(content []byte) (string, error) {
	if len(content) > MaxLogo {
		return "", fmt.Errorf("must be at most %d KiB", MaxLogo>>10)
	}
	switch sniffed := http.DetectContentType(content); sniffed {
	case "image/png", "image/jpeg", "image/gif", "image/webp":
		return sniffed, nil
	}
	if err := checkSVG(content); err != nil {
		return "", err
	}
	return "image/svg+xml", nil
}

// checkSVG tells the operator of plain script at once. What keeps any script
// from running is the policy that the logo is served with.
func checkSVG(content []byte) error {
	decoder := xml.NewDecoder(bytes.NewReader(content))
	// Drawing programs declare entities and encodings of their own, and only names matter here.
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	for isSVG := false; ; {
		token, err := decoder.Token()
		element, isElement := token.(xml.StartElement)
		switch {
		case errors.Is(err, io.EOF) && isSVG:
			return nil
		case err != nil && isSVG:
			return fmt.Errorf("is a damaged SVG image (%w)", err)
		case err != nil, isElement && !isSVG && element.Name.Local != "svg":
			return errNoImage
		case !isElement:
			continue
		case !isSVG && element.Name.Space == "":
			return fmt.Errorf("is an SVG image without xmlns=%q, which browsers do not show", svgNamespace)
		case isScripted(element):
			return fmt.Errorf("is an SVG image with script in <%s>, which a logo may not have", element.Name.Local)
		}
		isSVG = true
	}
}

func isScripted(element xml.StartElement) bool {
	for _, attribute := range element.Attr {
		name, value := strings.ToLower(attribute.Name.Local), strings.ToLower(strings.TrimSpace(attribute.Value))
		if strings.HasPrefix(name, "on") || strings.HasPrefix(value, "javascript:") {
			return true
		}
	}
	return strings.EqualFold(element.Name.Local, "script")
}
