package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"example.com/postrider/client"
	"example.com/postrider/internal/values/input"
)

type deliveriesCommand struct {
	server
	List    listDeliveries  `cmd:"" default:"withargs" help:"List deliveries, newest first. The default."`
	Show    showDelivery    `cmd:"" aliases:"get" help:"Show a delivery and its attempts."`
	Discard discardDelivery `cmd:"" help:"Give a delivery up."`
}

func (*deliveriesCommand) Help() string {
	return `"postrider deliveries list --help" has the filters.` + "\n\n" + examples(
		"postrider deliveries --status dead --tenant acme --since 2h",
		"postrider deliveries --endpoint ENDPOINT_ID --limit 0 --json | jq -r .event_id",
		"postrider deliveries show DELIVERY_ID",
	)
}

type deliveryFilter struct {
	Status        []word `sep:"none" placeholder:"STATUS" help:"pending, delivered, dead, discarded or skipped; several with commas."`
	Reason        []word `sep:"none" placeholder:"REASON" help:"Why it was given up, such as exhausted or rejected; several with commas."`
	Suspect       bool   `help:"Only those that count as delivered on the word of a 409."`
	Tenant        word   `placeholder:"TENANT" help:"Only this tenant's."`
	Endpoint      word   `placeholder:"ID" help:"Only those to this endpoint."`
	Event         word   `placeholder:"ID" help:"Only those of this event."`
	Type          word   `placeholder:"TYPE" help:"Only those of this event type."`
	Tag           word   `placeholder:"TAG" help:"Only those of events with this tag."`
	CorrelationID word   `placeholder:"ID" help:"Only those of events with this correlation id."`
	OrderingKey   word   `placeholder:"KEY" help:"Only those of events with this ordering key."`
	Recall        word   `placeholder:"RUN" help:"Only those of the events that this recall took back."`
	Received      bool   `help:"Only those of which some attempt arrived, or may have."`
	span
}

func (f deliveryFilter) filter() client.DeliveryFilter {
	return client.DeliveryFilter{
		Statuses: split[client.Status](f.Status), Reasons: split[string](f.Reason), Suspect: f.Suspect, Tenant: string(f.Tenant),
		EndpointID: string(f.Endpoint), EventID: string(f.Event), Type: string(f.Type), Since: f.Since.at, Until: f.Until.at,
		Tag: string(f.Tag), CorrelationID: string(f.CorrelationID), OrderingKey: string(f.OrderingKey), RecallID: string(f.Recall), Received: f.Received,
	}
}

type listDeliveries struct {
	deliveryFilter
	limit
}

func (c *listDeliveries) Run(ctx context.Context, parent *deliveriesCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error {
		header := []string{"ID", "CREATED", "TENANT", "TYPE", "STATUS", "ATTEMPTS", "URL", "KEY"}
		return printList(s, s.api.Deliveries(ctx, c.filter()), c.Limit, header, func(d client.Delivery) []string {
			return []string{
				d.ID, when(d.CreatedAt), d.Tenant, d.Type, standing(d), strconv.Itoa(d.AttemptCount),
				cmp.Or(d.LastAttemptURL, d.EndpointURL), d.IdempotencyKey,
			}
		})
	})
}

func standing(d client.Delivery) string {
	switch {
	case d.Suspect:
		return string(d.Status) + " (suspect)"
	case d.Reason != "":
		return fmt.Sprintf("%s (%s)", d.Status, d.Reason)
	case d.WaitingFor != "":
		return fmt.Sprintf("%s (waits for %s)", d.Status, d.WaitingFor)
	}
	return string(d.Status)
}

type showDelivery struct {
	ID string `arg:"" help:"The delivery's id."`
}

func (c *showDelivery) Run(ctx context.Context, parent *deliveriesCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error {
		delivery, err := s.api.Delivery(ctx, c.ID)
		if err != nil {
			return err
		}
		return s.showDelivery(delivery)
	})
}

func (s *session) showDelivery(d client.Delivery) error {
	err := s.show(d, []field{
		{"ID", d.ID}, {"Status", standing(d)}, {"Held behind", d.HeldBehind}, {"Recalled", unlessZero(d.Recalled)},
		{"Next attempt", when(d.NextAttemptAt)}, {"Tenant", d.Tenant}, {"Type", d.Type},
		{"Event", d.EventID}, {"Endpoint", d.EndpointID}, {"URL", cmp.Or(d.LastAttemptURL, d.EndpointURL)},
		{"Key", d.IdempotencyKey}, {"Tags", strings.Join(d.Tags, ", ")}, {"Created", when(d.CreatedAt)},
		{"Ordering key", d.OrderingKey}, {"Deliver at", when(d.DeliverAt)}, {"Expires at", when(d.ExpiresAt)},
		{"Requested by", d.RequestedBy}, {"Note", d.Note},
	})
	if err != nil || s.json || len(d.Attempts) == 0 {
		return err
	}
	t := s.table()
	t.row()
	t.row("ATTEMPT", "STARTED", "TOOK", "STATUS", "ANSWER")
	for _, a := range d.Attempts {
		answer := input.Excerpt(strings.TrimSpace(cmp.Or(a.ResponseBody, a.Error)))
		t.row(strconv.Itoa(a.Number), when(a.StartedAt), fmt.Sprintf("%dms", a.DurationMS), unlessZero(a.StatusCode), answer)
	}
	return t.Flush()
}

type discardDelivery struct {
	ID   string `arg:"" help:"The delivery's id."`
	Note string `placeholder:"TEXT" help:"Why, for the audit log."`
}

func (c *discardDelivery) Run(ctx context.Context, parent *deliveriesCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error {
		delivery, err := s.api.Discard(ctx, c.ID, c.Note)
		if err != nil {
			return err
		}
		return s.say(delivery, "Discarded %s.", delivery.ID)
	})
}
