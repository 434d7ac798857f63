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

	URL         string       `json:"url"`
	Description string       `json:"description"`
	EventTypes  []string     `json:"event_types,omitempty"`
	OrderByKey  bool         `json:"order_by_key,omitempty"`
	Retry       *retryPolicy `json:"retry,omitempty"`
}

type retryPolicy struct {
	InitialDelay string `json:"initial_delay"`
	MaxAttempts  int    `json:"max_attempts,omitempty"`
}

// endpoints between them show every fate of a delivery. Those with event types
// are passed over by the other events.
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
	}
}
