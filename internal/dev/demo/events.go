package demo

import (
	"crypto/rand"
	"fmt"
	"strings"
	"time"
)

const (
	orderCreated = "order.created"
	invoicePaid  = "invoice.paid"
	orderShipped = "order.shipped"
	refundIssued = "refund.issued"
	reviewDue    = "review.due"
)

type event struct {
	correlationID string

	IdempotencyKey string    `json:"idempotency_key"`
	Tenant         string    `json:"tenant"`
	Type           string    `json:"type"`
	Tags           []string  `json:"tags"`
	OrderingKey    string    `json:"ordering_key"`
	DeliverAt      time.Time `json:"deliver_at,omitzero"`
	Payload        order     `json:"payload"`
}

type order struct {
	Number         string   `json:"order_number"`
	Customer       customer `json:"customer"`
	Item           item     `json:"item"`
	Quantity       int      `json:"quantity"`
	TotalCents     int      `json:"total_cents"`
	Currency       string   `json:"currency"`
	InvoiceNumber  string   `json:"invoice_number,omitempty"`
	TrackingNumber string   `json:"tracking_number,omitempty"`
	RefundReason   string   `json:"refund_reason,omitempty"`
}

type customer struct {
	ID    string `json:"id"`
	Email string `json:"email"`
}

type item struct {
	Name       string `json:"name"`
	PriceCents int    `json:"price_cents"`
}

var (
	tenants = []string{bakery, bikeShop, bookshop}
	stock   = map[string][]item{
		bakery:   {{"Sourdough loaf", 650}, {"Cardamom buns, box of six", 1800}},
		bikeShop: {{"Gravel tyre, 700 × 40", 5400}, {"Dynamo headlight", 8900}},
		bookshop: {{"A Field Guide to Mosses", 2450}, {"The Night Ferry", 1399}},
	}
	customers = []customer{
		{"cus_2041", "cus_2041@example.com"},
		{"cus_2187", "cus_2187@example.com"},
		{"cus_2302", "cus_2302@example.com"},
		{"cus_2476", "cus_2476@example.com"},
		{"cus_2519", "cus_2519@example.com"},
	}
)

// orderEvents is the life of the nth order of a run. Its events share a
// correlation id, which is random and so also makes their keys new in every run.
func orderEvents(firstNumber, n int, refunded bool) []event {
	number, tenant := firstNumber+n, tenants[n%len(tenants)]
	o := order{
		Number:   fmt.Sprintf("order-%d", number),
		Customer: customers[n%len(customers)],
		Item:     stock[tenant][n%len(stock[tenant])],
		Quantity: 1 + n%4,
		Currency: "EUR",
	}
	o.TotalCents = o.Quantity * o.Item.PriceCents

	correlationID := "checkout-" + strings.ToLower(rand.Text()[:12])
	var events []event
	add := func(eventType string) {
		events = append(events, event{
			correlationID: correlationID, IdempotencyKey: correlationID + "-" + eventType,
			Tenant: tenant, Type: eventType, Tags: []string{o.Number, o.Customer.ID}, OrderingKey: o.Number, Payload: o,
		})
	}
	add(orderCreated)
	o.InvoiceNumber = fmt.Sprintf("INV-%d", number)
	add(invoicePaid)
	o.TrackingNumber = fmt.Sprintf("PKG%09d", number)
	add(orderShipped)
	if refunded {
		o.RefundReason = "damaged in transit"
		add(refundIssued)
	}
	if n == 1 { // One order has an event that is scheduled.
		add(reviewDue)
		events[len(events)-1].DeliverAt = time.Now().Add(time.Hour)
	}
	return events
}
