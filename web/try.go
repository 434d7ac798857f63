package web

import (
	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/history"
)

type tryPage struct {
	history.Delivery
	Curl    string
	Sandbox string
	Trial   *resend.Trial
}

func (s *site) loadTryPage(v *visit) (p tryPage, err error) {
	if p.Delivery, err = s.findDelivery(v); err != nil {
		return p, err
	}
	p.Sandbox = v.field("url")
	p.Curl, err = s.Resends.Curl(v.ctx, v.by.Reach, p.ID)
	return p, err
}

func (s *site) tryForm(v *visit) error {
	p, err := s.loadTryPage(v)
	if err != nil {
		return err
	}
	return s.render(v, "try", "Try it elsewhere", p)
}

func (s *site) tryDelivery(v *visit) error {
	p, err := s.loadTryPage(v)
	if err != nil {
		return err
	}
	trial, err := s.Resends.Try(v.ctx, v.by, p.ID, p.Sandbox)
	if err == nil {
		p.Trial = &trial
	}
	return s.renderRefusal(v, "try", "Try it elsewhere", p, err)
}
