package queue

import (
	"fmt"
	"strings"
)

// Priority orders the due deliveries of a lane, lowest first.
type Priority int16

// The priorities, as stored in deliveries.priority.
const (
	Test Priority = iota // sent whatever the endpoint's state
	Now                  // a waiting delivery that a person hurried: it passes holds and the breaker
	Live
	Bulk       // a bulk resend, which fresh events do not wait behind
	Priorities = iota
)

// IsUrgent reports whether a person has asked for the delivery to go now.
func (p Priority) IsUrgent() bool { return p < Live }

// withPriorities lets a statement name the priorities, as in "priority = {bulk}".
var withPriorities = strings.NewReplacer(
	"{test}", fmt.Sprint(Test), "{now}", fmt.Sprint(Now), "{live}", fmt.Sprint(Live), "{bulk}", fmt.Sprint(Bulk),
).Replace
