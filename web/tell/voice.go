// Package tell puts the facts of package story into sentences. Staff and customers
// read the same ones, but for the phrases that each site gives in its [Voice].
package tell

import (
	"example.com/postrider/web/display"
)

// Voice is how a site speaks to its readers. The examples are the dashboard's.
type Voice struct {
	// Person turns an actor's stored name into words.
	Person func(actor string) string
	// QuotesNotes is set if the readers may see what staff have written.
	QuotesNotes bool

	Receiver         string // the receiver
	OneReceiver      string // one receiver, as in "… got it twice"
	OneURL           string // one receiver, as in "… got both events"
	NoReceiver       string // no receiver
	SeveralEndpoints string // More than one endpoint of this tenant

	Our           string // Postrider's
	WeDoNot       string // Postrider does not
	ByStaff       string // by hand
	Die           string // become a dead letter
	SendingPaused string // Sending is paused
	Untold        string // what follows the numbers of attempts that a history leaves out

	FindOut      string // Ask the customer whether they processed it
	GetCopy      string // send a copy
	GetDiscarded string // discard
	GetDeleted   string // an admin can delete
}

// subject is the receiver at the start of a sentence.
func (v Voice) subject() string { return display.Capital(v.Receiver) }
