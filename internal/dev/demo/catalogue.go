package demo

import (
	"cmp"
	"encoding/json"
)

// eventType is an entry of the catalogue.
type eventType struct {
	name string

	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
	Example     order           `json:"example"`
	Restricted  bool            `json:"restricted"`
	Deprecated  bool            `json:"deprecated"`
}

// orderSchema requires nothing at its top, so that the examples in the greeting and the manual can be published too.
const orderSchema = `{
	"type": "object",
	"properties": {
		"order_number": {"type": "string", "description": "The same in every event of one order."},
		"customer": {"type": "object", "description": "Who placed the order.", "required": ["id"], "properties": {
			"id": {"type": "string", "pattern": "^cus_"},
			"email": {"type": "string", "format": "email", "description": "Where the receipt went."}}},
		"item": {"type": "object", "description": "What was bought.", "required": ["name", "price_cents"], "properties": {
			"name": {"type": "string"},
			"price_cents": {"type": "integer", "minimum": 0, "description": "The price of one, with tax."}}},
		"quantity": {"type": "integer", "minimum": 1},
		"total_cents": {"type": "integer", "minimum": 0, "description": "What the customer pays."},
		"currency": {"type": "string", "enum": ["EUR", "GBP", "USD"]},
		"invoice_number": {"type": "string", "description": "Given once the order is paid."},
		"tracking_number": {"type": "string", "description": "The courier's, given once the order is shipped."},
		"refund_reason": {"type": "string", "description": "Given only for a refund."}
	}
}`

// eventTypes describes every type that the demo publishes, and one that is restricted.
func eventTypes() []eventType {
	types := []eventType{
		{name: orderCreated, Description: "A customer has placed an order.\n\nIt is **not paid yet**, so wait for `invoice.paid` before you pack it."},
		{name: invoicePaid, Description: "An order has been paid in full.\n\nThis is the time to:\n\n- book the payment under `invoice_number`\n- pack the order"},
		{name: orderShipped, Description: "The courier has picked an order up.\n\nPass `tracking_number` on to the customer."},
		{name: refundIssued, Description: "An order's money has been paid back.\n\nIt reaches the customer within *five working days*."},
		{name: reviewDue, Deprecated: true, Description: "It is time to ask for a review.\n\nSet a reminder of your own on `order.shipped` instead."},
		{name: "order.flagged", Restricted: true, Description: "Our fraud checks have doubts about an order."},
	}
	examples := map[string]order{}
	for _, e := range orderEvents(1042, 0, true) {
		examples[e.Type] = e.Payload
	}
	for i, t := range types {
		types[i].Schema, types[i].Example = json.RawMessage(orderSchema), cmp.Or(examples[t.name], examples[orderCreated])
	}
	return types
}
