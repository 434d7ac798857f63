package pages

import (
	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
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
// If that has changed since the form was shown, it shows the event as it is now instead.
func ActOnDelivery(permit Permit, view View[Event]) site.Handler {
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
		act, notice := v.Resends.ResendShown, Resent
		switch action {
		case Resend:
			if delivery.Recalled && v.Field("despite_recall") == "" { // Only a form that has warned of the recall may override it.
				return showChanged(v, view, delivery, problem.Conflict("recalled_meanwhile", "the event has been recalled"))
			}
			if notice, err = noticeOfResend(v, delivery); err != nil {
				return err
			}
		case Discard:
			act, notice = v.Resends.DiscardShown, Discarded
		case Check:
			act, notice = v.Resends.CheckShown, Checked
		}
		after, err := act(v.Ctx, v.By, delivery.ID, resend.Version(v.Field("shown")), v.Text("note"))
		if resend.IsChanged(err) {
			return showChanged(v, view, delivery, err)
		}
		if err != nil {
			return err
		}
		if notice == Resent && after.WaitingFor != nil {
			notice = ResentHeld
		}
		return v.Done("/events/"+delivery.Event.String(), notice)
	}
}

// noticeOfResend knows that a pause holds back everything but a test.
func noticeOfResend(v *site.Visit, delivery history.Delivery) (site.Notice, error) {
	endpoint, err := endpointOf(v, delivery)
	if endpoint != nil && endpoint.State == endpoints.Paused && !delivery.Test {
		return ResentPaused, err
	}
	return Resent, err
}

func showChanged(v *site.Visit, view View[Event], delivery history.Delivery, refusal error) error {
	stored, err := v.History.Event(v.Ctx, v.By.Reach, delivery.Event)
	if err != nil {
		return err
	}
	event, err := loadEvent(v, stored)
	if err != nil {
		return err
	}
	for i, d := range event.Deliveries {
		if d.ID == delivery.ID {
			event.Deliveries[i].TypedNote = v.Text("note")
		}
	}
	return v.ShowForm(view(event), refusal)
}
