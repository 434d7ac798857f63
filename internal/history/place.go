package history

import (
	"crypto/sha256"
	"regexp"
	"strings"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/ids"
)

// Place is where an attempt went, in a form for comparing. It holds no token,
// and leaves out the user name and password, which lead to no other receiver.
type Place struct {
	Masked string
	// Digest is that of the URL with its tokens. It is zero if they are no longer
	// kept, because the URL has been edited or the endpoint deleted.
	Digest [sha256.Size]byte
	// Version tells apart one endpoint's URLs that have no digest.
	Version int
	// Present is set if the endpoint has this URL now.
	Present bool
}

// IsKnown reports whether the whole URL is. If not, places that look alike may still differ.
func (p Place) IsKnown() bool { return p.Digest != [sha256.Size]byte{} }

var credentials = regexp.MustCompile(`^([^/]*//)[^/?]*@`)

func withoutCredentials(url string) string { return credentials.ReplaceAllString(url, "$1") }

func placeOf(stored string, version int, present endpoints.Address) Place {
	whole, now := withoutCredentials(stored), withoutCredentials(present.URL)
	place := Place{Masked: endpoints.MaskURL(whole)}
	if strings.Contains(whole, "****") {
		if version != present.Version || place.Masked != endpoints.MaskURL(now) {
			place.Version = version
			return place
		}
		whole = now
	}
	place.Digest, place.Present = sha256.Sum256([]byte(whole)), whole == now
	return place
}

// placeMemory works each place out once, as a delivery's attempts mostly share one.
type placeMemory map[storedURL]Place

type storedURL struct {
	endpoint ids.Endpoint
	url      string
	version  int
}

func (m placeMemory) of(endpoint ids.Endpoint, a storedAttempt, present endpoints.Address) Place {
	key := storedURL{endpoint, a.URL, a.urlVersion}
	place, ok := m[key]
	if !ok {
		place = placeOf(a.URL, a.urlVersion, present)
		m[key] = place
	}
	return place
}
