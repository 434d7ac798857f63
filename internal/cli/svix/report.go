package svix

import "fmt"

// Report is told what an import does, by several goroutines at once.
type Report interface {
	Add(Line) error
	// Progress counts applications. It is first called with none done.
	Progress(done, total int)
}

// Kind is what a line is about.
type Kind string

// The kinds of thing that are copied.
const (
	EventType   Kind = "event_type"
	Application Kind = "application"
	Endpoint    Kind = "endpoint"
)

// Result is what became of a thing, or would in a dry run.
type Result string

// The results.
const (
	Created     Result = "created"
	Updated     Result = "updated"
	Unchanged   Result = "unchanged"
	Kept        Result = "kept"         // It differs from Svix's, and has been edited here.
	DeletedHere Result = "deleted_here" // It is not brought back.
	NotAtSvix   Result = "not_at_svix"  // It was imported once. An endpoint is disabled, and nothing is deleted.
	Refused     Result = "refused"
)

// Results are in the order of the totals.
var Results = []Result{Created, Updated, Unchanged, Kept, DeletedHere, NotAtSvix, Refused}

// Line tells of one thing. It never holds a secret, a URL or a header's value.
type Line struct {
	Kind Kind   `json:"kind"`
	ID   string `json:"id"`
	UID  string `json:"uid,omitempty"`
	// Tenant is the uid of an endpoint's application, or else its id.
	Tenant string `json:"application,omitempty"`
	Result Result `json:"result"`
	// Differences names the fields in which Svix differed from what was here.
	Differences []string `json:"differences,omitempty"`
	// Problems say what was not carried.
	Problems []string `json:"problems,omitempty"`
}

func (l *Line) problem(format string, args ...any) {
	l.Problems = append(l.Problems, fmt.Sprintf(format, args...))
}

// settle takes a refusal of the line's own thing as its result, and returns any other error.
func (l *Line) settle(err error) error {
	if refusal := refusalOfOne(err); refusal != nil {
		l.Result = Refused
		l.problem("%s", causeOf(refusal))
		return nil
	}
	return err
}
