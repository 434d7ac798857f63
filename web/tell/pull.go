package tell

import (
	"cmp"
	"fmt"

	"example.com/postrider/web/story"
)

// An attempt at a pull endpoint has no URL and no status, so its sentences name neither.

// place is where an attempt went.
func place(url string) string { return cmp.Or(url, "the pull endpoint") }

// accepted returns what can follow the receiver's name, for an attempt that succeeded.
func accepted(status int) string {
	if status == 0 {
		return "pulled it, and acknowledged it"
	}
	return fmt.Sprintf("answered %d", status)
}

// pulledArrival is arrival for a webhook that was pulled.
func pulledArrival(r story.Request) string {
	switch r.Arrival {
	case story.Taken:
		return "was pulled and acknowledged"
	case story.Unanswered:
		return "was pulled, and never acknowledged"
	default:
		return "was pulled and turned down"
	}
}
