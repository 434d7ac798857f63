package dashboard

import "example.com/postrider/web/tell"

// voice speaks about the customer, in sentences that can go into a ticket.
var voice = tell.Voice{
	Person:      person,
	QuotesNotes: true,

	Receiver:         "the receiver",
	OneReceiver:      "one receiver",
	OneURL:           "one receiver",
	NoReceiver:       "no receiver",
	SeveralEndpoints: "More than one endpoint of this tenant",

	Our:           "Postrider's",
	WeDoNot:       "Postrider does not",
	ByStaff:       "by hand",
	Die:           "become a dead letter",
	SendingPaused: "Sending is paused",
	Untold:        "not told here. The event's page lists every attempt",

	FindOut:      "Ask the customer whether they processed it",
	GetCopy:      "send a copy",
	GetDiscarded: "discard",
	GetDeleted:   "an admin can delete",
}
