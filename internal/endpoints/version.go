package endpoints

import (
	"bytes"
	"maps"
	"reflect"

	"example.com/postrider/internal/values/etag"
)

// ETag names this version of the endpoint's settings, state and secret. Health does not change it.
func (e Endpoint) ETag() etag.Tag { return etag.Of(e.UpdatedAt) }

// If returns a store whose Edit, Upsert, Rotate and Delete act only on a version
// that the condition allows. They check it under the row's lock.
func (s *Store) If(condition etag.Condition) *Store {
	conditional := *s
	conditional.condition = condition
	return &conditional
}

// Edits counts the changes of each setting that is masked, as two values can be alike once masked.
type Edits struct{ URL, Headers, Secret, OAuth2, TLS, PullToken int }

func (p Private) edits() Edits {
	return Edits{
		URL: p.URLVersion, Headers: p.HeadersVersion, Secret: p.SecretVersion,
		OAuth2: p.OAuth2Version, TLS: p.TLSVersion, PullToken: p.PullTokenVersion,
	}
}

// countEdits goes on from the counts of what was stored before.
func (p *Private) countEdits(before Private) {
	next := func(count int, changed bool) int {
		if changed {
			return count + 1
		}
		return count
	}
	p.URLVersion = next(before.URLVersion, p.URL != before.URL)
	p.HeadersVersion = next(before.HeadersVersion, !maps.Equal(p.Headers, before.Headers))
	p.SecretVersion = next(before.SecretVersion, !bytes.Equal(p.Secret, before.Secret))
	p.OAuth2Version = next(before.OAuth2Version, !reflect.DeepEqual(p.OAuth2, before.OAuth2))
	p.PullTokenVersion = before.PullTokenVersion // Only a rotation changes it.
	p.TLSVersion = next(before.TLSVersion, !reflect.DeepEqual(p.TLS, before.TLS))
}
