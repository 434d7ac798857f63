package web

import (
	"fmt"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/values/ids"
)

type runPage struct {
	resend.Run
	Heading   string
	Status    badge
	Finished  int64 // towards the total, for the progress bar
	Untouched int64
	Live      string
	MayCancel bool
}

func (s *site) findRun(v *visit) (resend.Run, error) {
	var id ids.Run
	if err := pathID(v, &id); err != nil {
		return resend.Run{}, err
	}
	return s.Resends.Run(v.ctx, v.by.Reach, id)
}

func (s *site) showRun(v *visit) error {
	run, err := s.findRun(v)
	if err != nil {
		return err
	}
	p := runPage{
		Run: run, MayCancel: run.MayBeCancelledBy(v.by), Status: badge{"Done", good}, Finished: run.Processed - run.Outcomes.Pending, Untouched: run.Processed - run.Changed,
		Heading: map[resend.Kind]string{resend.KindResend: "Bulk resend", resend.KindRecover: "Recovery", resend.KindDiscard: "Bulk discard"}[run.Kind],
	}
	switch {
	case run.State == resend.Running:
		p.Status = badge{"Running", waiting}
	case run.State == resend.Cancelled:
		p.Status = badge{"Cancelled", quiet}
	case run.Outcomes.Pending > 0:
		p.Status = badge{"Sending", waiting}
	case run.Outcomes.Dead > 0:
		p.Status = badge{"Done, with failures", warning}
	}
	if run.State == resend.Running || run.Outcomes.Pending > 0 {
		p.Live = fmt.Sprint(run.State, run.Processed, run.Outcomes)
	}
	return s.render(v, "run", p.Heading, p)
}

func (s *site) cancelRun(v *visit) error {
	run, err := s.findRun(v)
	if err != nil {
		return err
	}
	if _, err := s.Resends.Cancel(v.ctx, v.by, *run.ID); err != nil {
		return err
	}
	return s.redirect(v, "/runs/"+run.ID.String(), "cancelled")
}
