package pages

import (
	"fmt"
	"time"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/web/site"
)

// Starter starts a run, or only counts for it if the options say so.
type Starter func(resend.Options) (resend.Run, error)

// CountRun previews a run.
func CountRun(v *site.Visit, start Starter) (resend.Run, error) {
	extendWriteDeadline(v)
	return start(resend.Options{DryRun: true})
}

// StartRun starts a run with the options of its confirming form, and leads to its page.
func StartRun(v *site.Visit, start Starter) error {
	options, err := runOptions(v)
	if err != nil {
		return err
	}
	options.Shown = readShown(v)
	extendWriteDeadline(v)
	run, err := start(options)
	if err != nil {
		return err
	}
	return showStarted(v, run, options.Shown)
}

// ShownOf says what a preview counted and when, so that confirming it takes no more than that.
func ShownOf(preview resend.Run) string {
	return fmt.Sprintf("%d@%d", preview.Total, preview.CreatedAt.UnixMicro())
}

func readShown(v *site.Visit) *resend.Shown {
	var total, at int64
	if _, err := fmt.Sscanf(v.Field("shown"), "%d@%d", &total, &at); err != nil {
		return nil
	}
	return &resend.Shown{Total: total, At: time.UnixMicro(at)}
}
