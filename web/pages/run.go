package pages

import (
	"fmt"
	"net/http"
	"time"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/display"
	"example.com/postrider/web/site"
)

// Run is a bulk run with its progress.
type Run struct {
	resend.Run
	Badge     display.Badge
	Finished  int64 // towards the total, for the progress bar
	Untouched int64
	MayCancel bool // it is running, and the visitor may stop it
	// Live changes when the page would. It is empty once nothing more will happen.
	Live string
}

// ShowRun is the page of the run that the path names.
func ShowRun(view View[Run]) site.Handler {
	return func(v *site.Visit) error {
		stored, err := findRun(v)
		if err != nil {
			return err
		}
		running := stored.State == resend.Running
		run := Run{
			Run: stored, Badge: display.RunBadge(stored), MayCancel: running && stored.MayBeCancelledBy(v.By),
			Finished: stored.Processed - stored.Outcomes.Pending, Untouched: stored.Processed - stored.Changed,
		}
		if running || run.Outcomes.Pending > 0 {
			run.Live = fmt.Sprint(run.State, run.Processed, run.Outcomes)
		}
		return v.Show(view(run))
	}
}

// CancelRun stops the run that the path names.
func CancelRun(v *site.Visit) error {
	run, err := findRun(v)
	if err != nil {
		return err
	}
	if _, err := v.Resends.Cancel(v.Ctx, v.By, *run.ID); err != nil {
		return err
	}
	return v.Done("/runs/"+run.ID.String(), Cancelled)
}

func findRun(v *site.Visit) (resend.Run, error) {
	var id ids.Run
	if err := site.PathID(v, &id); err != nil {
		return resend.Run{}, err
	}
	return v.Resends.Run(v.Ctx, v.By.Reach, id)
}

// runOptions reads the fields that end every form that starts a run.
func runOptions(v *site.Visit) (resend.Options, error) {
	rate, err := v.Number("rate")
	return resend.Options{Rate: rate, Note: v.Text("note"), IdempotencyKey: v.Field("once")}, err
}

// extendWriteDeadline keeps the connection for as long as a run of any size may
// take to count. Otherwise the run would start, and its page never come.
func extendWriteDeadline(v *site.Visit) {
	_ = http.NewResponseController(v.Response()).SetWriteDeadline(time.Now().Add(resend.StartTimeout + time.Minute))
}
