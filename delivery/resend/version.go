package resend

import (
	"errors"
	"fmt"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/problem"
)

// Version is a delivery as a person saw it when they chose to act. A failed
// retry leaves it as it is, since their choice still means the same.
type Version string

// AnyVersion acts on a delivery however it stands.
const AnyVersion Version = ""

const changedCode = "delivery_changed"

// VersionOf returns the version for a page to hand back with its form.
func VersionOf(d history.Delivery) Version { return newVersion(d.Status, d.Generation, d.Suspect) }

func newVersion(status history.Status, generation int, suspect bool) Version {
	return Version(fmt.Sprintf("%s-%d-%t", status, generation, suspect))
}

func (shown Version) check(found subject) error {
	if shown == AnyVersion || shown == newVersion(found.Status, found.Generation, found.Suspect) {
		return nil
	}
	return problem.Conflict(changedCode, "nothing was done, because this delivery has changed since the page was shown: it is now %s", found.Status)
}

// IsChanged reports whether err refused an action because the delivery is no longer as it was shown.
func IsChanged(err error) bool {
	p, ok := errors.AsType[*problem.Error](err)
	return ok && p.Code == changedCode
}
