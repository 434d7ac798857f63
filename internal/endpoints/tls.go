package endpoints

// TLS is a certificate to present with its key, and authorities to trust. Each part is PEM, and optional.
type TLS struct {
	Certificate string `json:"certificate,omitempty"`
	Key         string `json:"key,omitempty"`
	CA          string `json:"ca,omitempty"`
}

var tlsSetting = setting{
	name: "tls", customer: mayChange,
	value: sealed{
		secret: func(p *Private) any { return p.TLS },
		edit:   editTLS,
		mask:   func(to *Endpoint, from *Target) { to.TLS = maskTLS(from.Private.TLS) },
	},
}

func editTLS(e edit) error {
	nullable[TLS](e.change.TLS).Apply(&e.target.Private.TLS, nil)
	return nil
}

func maskTLS(settings *TLS) *TLS {
	if settings == nil || settings.Key == "" {
		return settings
	}
	masked := *settings
	masked.Key = mask
	return &masked
}
