package demo

// The fictional customers of a shop platform.
const (
	bakery   = "juniper-bakery"
	bikeShop = "halcyon-bikes"
	bookshop = "foxglove-books"
)

// endpoint is the body of an upsert. It has no state, so an endpoint that
// somebody paused stays paused on the next run.
type endpoint struct {
	tenant, name string

	URL         string          `json:"url,omitempty"`
	Description string          `json:"description"`
	EventTypes  []string        `json:"event_types,omitempty"`
	OrderByKey  bool            `json:"order_by_key,omitempty"`
	Retry       *retryPolicy    `json:"retry,omitempty"`
	OAuth2      *oauth2Settings `json:"oauth2,omitempty"`
	TLS         *tlsSettings    `json:"tls,omitempty"`
	Signatures  []string        `json:"signatures,omitempty"`
	Format      string          `json:"format,omitempty"`
	Transform   string          `json:"transform,omitempty"`
	Pull        bool            `json:"pull,omitempty"`
}

type oauth2Settings struct {
	TokenURL     string   `json:"token_url"`
	ClientID     string   `json:"client_id"`
	ClientSecret string   `json:"client_secret"`
	Scopes       []string `json:"scopes"`
}

type tlsSettings struct {
	Certificate string `json:"certificate"`
	Key         string `json:"key"`
	CA          string `json:"ca"`
}

type retryPolicy struct {
	InitialDelay string `json:"initial_delay"`
	MaxAttempts  int    `json:"max_attempts,omitempty"`
}

// endpoints between them show every fate of a delivery, and every way to reach a receiver.
// Those with event types are passed over by the other events.
func (r *Receivers) endpoints() []endpoint {
	return []endpoint{
		{
			tenant: bakery, name: "storefront", URL: r.url(healthyPath),
			Description: "Storefront: accepts everything",
		},
		{
			tenant: bakery, name: "kitchen-display", URL: r.url(flakyPath),
			Description: "Kitchen display: often needs a second or third attempt, and takes each order's events in turn",
			EventTypes:  []string{"order.*"},
			OrderByKey:  true,
		},
		{
			tenant: bakery, name: "ledger", URL: r.url(forgetfulPath),
			Description: "Ledger: fails, then calls the retry a duplicate",
			EventTypes:  []string{refundIssued},
			Retry:       &retryPolicy{InitialDelay: "200ms"},
		},
		{
			tenant: bikeShop, name: "crm", URL: r.url(rateLimitedPath),
			Description: "CRM: takes one request a second",
		},
		{
			tenant: bikeShop, name: "warehouse", URL: r.url(brokenPath),
			Description: "Warehouse: down, and being retried",
			EventTypes:  []string{orderShipped},
		},
		{
			tenant: bookshop, name: "analytics", URL: r.url(healthyPath),
			Description: "Analytics: accepts everything",
		},
		{
			tenant: bookshop, name: "old-accounting", URL: r.url(brokenPath),
			Description: "Old accounting system: down, and given up after three attempts",
			EventTypes:  []string{"invoice.*"},
			Retry:       &retryPolicy{InitialDelay: "200ms", MaxAttempts: 3},
		},
		{
			tenant: bookshop, name: "courier", URL: r.url(unauthorizedPath),
			Description: "Courier: checks signatures with the wrong secret",
			EventTypes:  []string{orderShipped},
		},
		{
			tenant: bikeShop, name: "erp", URL: r.url(guardedPath),
			Description: "ERP: wants an OAuth2 token",
			EventTypes:  []string{invoicePaid},
			OAuth2:      &oauth2Settings{TokenURL: r.url(tokenPath), ClientID: clientID, ClientSecret: clientSecret, Scopes: []string{"webhooks:write"}},
		},
		{
			tenant: bikeShop, name: "bank", URL: r.bank.url,
			Description: "Bank: demands a client certificate, which ends in three weeks",
			EventTypes:  []string{invoicePaid},
			TLS:         &r.bank.settings,
		},
		{
			tenant: bookshop, name: "auditor", URL: r.url(healthyPath + "/auditor"),
			Description: "Auditor: gets signatures that a public key verifies",
			EventTypes:  []string{invoicePaid},
			Signatures:  []string{"v2a"},
		},
		{
			tenant: bookshop, name: "event-bus", URL: r.url(healthyPath + "/bus"),
			Description: "Event bus: takes CloudEvents",
			EventTypes:  []string{"order.*"},
			Format:      "cloudevents",
		},
		{
			tenant: bakery, name: "team-chat", URL: r.url(healthyPath + "/chat"),
			Description: "Team chat: gets a line of text, which a transform writes",
			EventTypes:  []string{orderCreated},
			Transform:   `{"text": "New order: " + string(payload.quantity) + " × " + payload.item.name}`,
		},
		{
			tenant: bakery, name: "back-office", Pull: true,
			Description: "Back office: is behind a firewall, and pulls",
			EventTypes:  []string{invoicePaid},
		},
	}
}
