package dashboard

import (
	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/history"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

type tryPage struct {
	history.Delivery
	Curl         string
	LegacyHeader string // empty unless the endpoint has a legacy signature
	Sandbox      string
	Trial        *resend.Trial
}

func loadTryPage(v *site.Visit) (p tryPage, err error) {
	if p.Delivery, err = pages.FindDelivery(v); err != nil {
		return p, err
	}
	p.Sandbox = v.Field("url")
	if p.LegacyHeader, err = v.Resends.LegacyHeader(v.Ctx, v.By.Reach, p.Endpoint); err != nil {
		return p, err
	}
	p.Curl, err = v.Resends.Curl(v.Ctx, v.By.Reach, p.ID)
	return p, err
}

func tryForm(v *site.Visit) error {
	p, err := loadTryPage(v)
	if err != nil {
		return err
	}
	return v.Show(site.Page{Template: "try", Title: "Try it elsewhere", Data: p})
}

func tryDelivery(v *site.Visit) error {
	p, err := loadTryPage(v)
	if err != nil {
		return err
	}
	trial, err := v.Resends.Try(v.Ctx, v.By, p.ID, p.Sandbox)
	if err == nil {
		p.Trial = &trial
	}
	return v.ShowForm(site.Page{Template: "try", Title: "Try it elsewhere", Data: p}, err)
}
