package portal

import "example.com/postrider/web/tell"

// voice speaks to the people who were to get the webhooks.
var voice = tell.Voice{
	Person: person,

	Receiver:         "your server",
	OneReceiver:      "your server",
	OneURL:           "one of your URLs",
	NoReceiver:       "none of your endpoints",
	SeveralEndpoints: "More than one of your endpoints",

	Our:           "our",
	WeDoNot:       "we do not",
	ByStaff:       "by our team",
	Die:           "be given up",
	SendingPaused: "We have paused sending on our side",
	Untold:        "not told here, but listed under Attempts",

	FindOut:      "Check that you processed it",
	GetCopy:      "ask our support for a copy",
	GetDiscarded: "ask our support to discard",
	GetDeleted:   "ask our support to delete",
}
