package endpoints

import (
	"cmp"
	"strings"

	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/signing"
)

const legacyField = "legacy_signature."

// editLegacy replaces the legacy signature as a whole, but for a secret that
// is masked or left out.
func editLegacy(e edit) (err error) {
	now := &e.target.Private
	if given := e.change.LegacySignature; given.Given {
		if now.Legacy, err = checkLegacy(given.Value, e.before.Private.Legacy); err != nil {
			return err
		}
	}
	if now.Legacy == nil {
		return nil
	}
	if twin, ok := findHeader(now.Headers, now.Legacy.Header); ok {
		return problem.Invalid(legacyField+"header", "is also the custom header %s: remove that one", twin)
	}
	return nil
}

func checkLegacy(given, before *signing.Legacy) (_ *signing.Legacy, err error) {
	if given == nil {
		return nil, nil
	}
	l := *given
	if l.Header, err = input.RequiredName(legacyField+"header", l.Header, `name the header that subscribers check, such as "X-Hub-Signature-256"`); err != nil {
		return nil, err
	}
	// Spaces may be part of an old secret. A line break at its end comes from pasting.
	switch l.Secret = strings.TrimRight(l.Secret, "\r\n"); {
	case (l.Secret == "" || isMask(l.Secret)) && before != nil:
		l.Secret = before.Secret
	case l.Secret == "" || isMask(l.Secret):
		return nil, problem.Missing(legacyField+"secret", "give the old sender's secret as it is")
	case len(l.Secret) > 1024:
		return nil, problem.Invalid(legacyField+"secret", "is longer than the limit of 1024 bytes")
	}
	l.Content = cmp.Or(l.Content, "{body}")
	l.Encoding = cmp.Or(strings.ToLower(l.Encoding), "hex")
	l.Algorithm = cmp.Or(strings.ToLower(l.Algorithm), "sha256")
	if l.Value, err = input.Name(legacyField+"value", cmp.Or(l.Value, "{signature}")); err != nil {
		return nil, err
	}
	if len(l.Content) > input.MaxName {
		return nil, problem.Invalid(legacyField+"content", "is longer than the limit of %d bytes", input.MaxName)
	}
	if field, err := l.Check(); err != nil {
		return nil, problem.Invalid(legacyField+field, "%v", err)
	}
	return &l, checkHeaderName(legacyField+"header", l.Header)
}

func maskLegacy(legacy *signing.Legacy) *signing.Legacy {
	if legacy == nil {
		return nil
	}
	masked := *legacy
	masked.Secret = mask
	return &masked
}
