package pages

import (
	"fmt"
	"net/http"
	"time"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/display"
	"example.com/postrider/web/site"
)

// The notices about a run.
const (
	Cancelled      site.Notice = "cancelled"
	OverAlready    site.Notice = "run_over"        // so there was nothing to cancel
	AlreadyRunning site.Notice = "run_found"       // so nothing new was started
	SomeEscaped    site.Notice = "recall_narrower" // as they had ended between the count and the recall
	SomeLeftOut    site.Notice = "run_narrower"    // of those that were counted, as they had changed since
)

// Run is a bulk run with its progress.
type Run struct {
	resend.Run
	Badge     display.Badge
	Finished  int64 // towards the total, for the progress bar
	Untouched int64 // those that had been dealt with when it came to them
	Unreached int64 // those that it never came to, as it was cancelled
	MayGoOn   bool  // it is running
	IsPaused  bool  // its endpoint is, just now
	MayCancel bool  // it is running, and the visitor may stop it
	// Received has the latest deliveries that a recall came too late for.
	Received []history.Delivery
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
		run := newRun(v, stored)
		if run.Endpoint != nil && (run.Kind == resend.KindResend || run.Kind == resend.KindRecover) {
			state, _, err := v.Endpoints.StateOf(v.Ctx, v.By.Reach, *run.Endpoint)
			if err != nil && !site.IsNotFound(err) {
				return err
			}
			if run.IsPaused = state == endpoints.Paused; run.IsPaused && run.Live != "" {
				run.Live += " paused"
			}
		}
		if run.Kind == resend.KindRecall {
			if err := run.loadReceived(v); err != nil {
				return err
			}
		}
		return v.Show(view(run))
	}
}

func (run *Run) loadReceived(v *site.Visit) error {
	const shown = 20
	found, err := v.History.Deliveries(v.Ctx, v.By.Reach, history.DeliveryFilter{Recall: run.ID.String(), Received: "true"}, page.First(shown))
	// Requests that were open at the recall may end after the run has.
	if run.Received = found.Data; run.MayGoOn || time.Since(run.CreatedAt) < endpoints.MaxTimeout+time.Minute {
		run.Live += fmt.Sprint(" received ", run.AlreadyDelivered, len(run.Received))
	}
	return err
}

func newRun(v *site.Visit, stored resend.Run) Run {
	running := stored.State == resend.Running
	run := Run{
		Run: stored, Badge: display.RunBadge(stored), MayGoOn: running, MayCancel: running && stored.MayBeCancelledBy(v.By),
		Finished: stored.Processed - stored.Outcomes.Pending, Untouched: stored.Processed - stored.Changed,
	}
	if stored.State == resend.Cancelled {
		run.Unreached = stored.Total - stored.Processed
	}
	if running || run.Outcomes.Pending > 0 {
		run.Live = fmt.Sprint(run.State, run.Processed, run.Outcomes, run.WaitingSince != nil)
	}
	return run
}

// RunList is a page of runs.
type RunList struct {
	Filter resend.RunFilter
	Runs   []Run
	Pager  site.Pager
}

// ListRuns is the page of the runs in reach, newest first.
func ListRuns(view View[RunList]) site.Handler {
	return func(v *site.Visit) error {
		request, err := v.PageRequest()
		if err != nil {
			return err
		}
		list := RunList{Filter: resend.RunFilter{Tenant: v.Field("tenant"), State: v.Field("state"), Endpoint: v.Field("endpoint")}}
		found, err := v.Resends.Runs(v.Ctx, v.By.Reach, list.Filter, request)
		for _, stored := range found.Data {
			list.Runs = append(list.Runs, newRun(v, stored))
		}
		list.Pager = v.Pager(found.NextCursor)
		return v.ShowForm(view(list), err)
	}
}

// RunsUnderWay returns the latest running runs: of one endpoint, or of all if that is empty.
func RunsUnderWay(v *site.Visit, endpoint string) ([]resend.Run, error) {
	const shown = 10
	found, err := v.Resends.Runs(v.Ctx, v.By.Reach, resend.RunFilter{State: resend.Running, Endpoint: endpoint}, page.First(shown))
	return found.Data, err
}

// showStarted leads to the run that a form has started, or has found under way.
func showStarted(v *site.Visit, run resend.Run, shown *resend.Shown) error {
	switch path := "/runs/" + run.ID.String(); {
	case run.AlreadyRunning:
		return v.Done(path, AlreadyRunning)
	case shown != nil && run.Total < shown.Total && run.Kind == resend.KindRecall:
		return v.Done(path, SomeEscaped)
	case shown != nil && run.Total < shown.Total:
		return v.Done(path, SomeLeftOut)
	default:
		return v.SeeOther(path)
	}
}

// CancelRun stops the run that the path names.
func CancelRun(v *site.Visit) error {
	run, err := findRun(v)
	if err != nil {
		return err
	}
	if run, err = v.Resends.Cancel(v.Ctx, v.By, *run.ID); err != nil {
		return err
	}
	if run.State != resend.Cancelled {
		return v.Done("/runs/"+run.ID.String(), OverAlready)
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
