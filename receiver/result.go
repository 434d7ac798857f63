package receiver

// HeaderDuplicate is "true" in the answer to a finished duplicate.
const HeaderDuplicate = "Webhook-Duplicate"

// Outcome names what became of a request. It suits a metric's label.
type Outcome string

// The outcomes.
const (
	Processed   Outcome = "processed"   // the handler succeeded, and that is recorded
	Duplicate   Outcome = "duplicate"   // an earlier request was processed
	Failed      Outcome = "failed"      // the handler did not succeed, so a retry will run it again
	Busy        Outcome = "busy"        // an earlier request was still running when the wait ended
	Unavailable Outcome = "unavailable" // the store could not claim the key, or record the success
	Rejected    Outcome = "rejected"    // the request is not a webhook that can be trusted
)

// Result is what became of a request.
type Result struct {
	Outcome Outcome
	Status  int    // of the answer
	Key     string // without the namespace; empty when Rejected
	Err     error  // the cause, where the middleware knows one
}
