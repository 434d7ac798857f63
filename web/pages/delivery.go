package pages

import (
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/web/site"
)

// FindDelivery reads the delivery that the path names.
func FindDelivery(v *site.Visit) (history.Delivery, error) {
	var id ids.Delivery
	if err := site.PathID(v, &id); err != nil {
		return history.Delivery{}, err
	}
	return v.History.Delivery(v.Ctx, v.By.Reach, id)
}

// ShowDelivery leads to the delivery's place on its event's page.
func ShowDelivery(v *site.Visit) error {
	delivery, err := FindDelivery(v)
	if err != nil {
		return err
	}
	return v.SeeOther("/events/" + delivery.Event.String() + "#" + delivery.ID.String())
}

// ActOnDelivery resends, discards or checks the delivery that the path names.
func ActOnDelivery(permit Permit) site.Handler {
	return func(v *site.Visit) error {
		delivery, err := FindDelivery(v)
		if err != nil {
			return err
		}
		action, err := input.Choice("action", v.Field("action"), Resend, Discard, Check)
		if err != nil {
			return err
		}
		if err := permit(action); err != nil {
			return err
		}
		act, notice := v.Resends.Resend, Resent
		switch action {
		case Discard:
			act, notice = v.Resends.Discard, Discarded
		case Check:
			act, notice = v.Resends.Check, Checked
		}
		if _, err := act(v.Ctx, v.By, delivery.ID, v.Text("note")); err != nil {
			return err
		}
		return v.Done("/events/"+delivery.Event.String(), notice)
	}
}
