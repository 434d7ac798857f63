package endpoints

// OAuth2 is the client credentials with which an endpoint's bearer tokens are fetched.
type OAuth2 struct {
	TokenURL     string   `json:"token_url"`
	ClientID     string   `json:"client_id"`
	ClientSecret string   `json:"client_secret"`
	Scopes       []string `json:"scopes,omitempty"`
	Audience     string   `json:"audience,omitempty"`
}

var oauth2Setting = setting{
	name: "oauth2", customer: mayChange,
	value: sealed{
		secret: func(p *Private) any { return p.OAuth2 },
		edit:   editOAuth2,
		mask:   func(to *Endpoint, from *Target) { to.OAuth2 = maskOAuth2(from.Private.OAuth2) },
	},
}

func editOAuth2(e edit) error {
	nullable[OAuth2](e.change.OAuth2).Apply(&e.target.Private.OAuth2, nil)
	return nil
}

func maskOAuth2(credentials *OAuth2) *OAuth2 {
	if credentials == nil {
		return nil
	}
	masked := *credentials
	masked.ClientSecret = mask
	return &masked
}
