package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"

	"example.com/postrider/client"
	"example.com/postrider/internal/cli/typefile"
)

type importEventTypes struct {
	File   word `arg:"" help:"An OpenAPI file in JSON or YAML, or - for standard input."`
	DryRun bool `help:"Check the file and say what would change, but save nothing."`
}

func (*importEventTypes) Help() string {
	return `Each member of "webhooks" or "x-webhooks" becomes a type. Nothing is saved unless every one is good. ` +
		"An import deletes no type and lifts no restriction, and is safe to run twice."
}

// importResult is what an import does to one type.
type importResult string

const (
	typeCreated   importResult = "created"
	typeChanged   importResult = "changed"
	typeUnchanged importResult = "unchanged"
	typeNotInFile importResult = "not_in_file"
	typeRefused   importResult = "refused"
)

// importStep is one line of the report.
type importStep struct {
	Name    string       `json:"name"`
	Result  importResult `json:"result"`
	Changed []string     `json:"changed,omitempty"`
	// StaysRestricted says that the type is restricted, though not in the file.
	StaysRestricted bool   `json:"stays_restricted,omitempty"`
	Error           string `json:"error,omitempty"`
	DryRun          bool   `json:"dry_run,omitempty"`

	settings client.EventTypeSettings
}

func (s importStep) writes() bool { return s.Result == typeCreated || s.Result == typeChanged }

func (c *importEventTypes) Run(ctx context.Context, parent *eventTypesCommand, streams Streams) error {
	wanted, err := c.read(streams)
	if err != nil {
		return err
	}
	return parent.run(streams, func(s *session) error {
		// Reading the catalogue as a file too means that only real differences count.
		exported, err := s.api.ExportEventTypes(ctx, client.ExportOptions{})
		if err != nil {
			return err
		}
		stored, err := typefile.Read(bytes.NewReader(exported))
		if err != nil {
			return fmt.Errorf("the server's catalogue cannot be read: %w", err)
		}
		steps := planImport(wanted, stored)
		if err := s.checkImport(ctx, steps); err != nil {
			return err
		}
		for i, step := range steps {
			if steps[i].DryRun = c.DryRun; c.DryRun || !step.writes() {
				continue
			}
			if _, err := s.api.PutEventType(ctx, step.Name, step.settings); err != nil {
				return cmp.Or(s.printImport(steps[:i]), fmt.Errorf("stopped at %s, and the same file can safely be run again: %w", step.Name, err))
			}
		}
		defer s.note("%s", summariseImport(steps, c.DryRun))
		return s.printImport(steps)
	})
}

func (c *importEventTypes) read(streams Streams) ([]typefile.Type, error) {
	source, name := streams.In, "standard input"
	if c.File != "-" {
		file, err := os.Open(string(c.File))
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source, name = file, string(c.File)
	}
	types, err := typefile.Read(source)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be imported: %w", name, err)
	}
	return types, nil
}

func planImport(wanted, stored []typefile.Type) (steps []importStep) {
	left := map[string]typefile.Type{}
	for _, t := range stored {
		left[t.Name] = t
	}
	for _, t := range wanted {
		before, exists := left[t.Name]
		delete(left, t.Name)
		step := importStep{Name: t.Name, StaysRestricted: before.Restricted && !t.Restricted}
		step.settings = client.EventTypeSettings{Description: t.Description, Schema: t.Schema, Example: t.Example, Deprecated: &t.Deprecated}
		if t.Restricted { // False is never sent, so not even a restriction that is made meanwhile is lifted.
			step.settings.Restricted = new(true)
		}
		t.Restricted = t.Restricted || before.Restricted
		switch differences := typefile.Differences(before, t); {
		case t.Fault != nil:
			step.Result, step.Error = typeRefused, t.Fault.Error()
		case t.Name == "":
			step.Result, step.Error = typeRefused, "has no name"
		case !exists:
			step.Result = typeCreated
		case len(differences) > 0:
			step.Result, step.Changed = typeChanged, differences
		default:
			step.Result = typeUnchanged
		}
		steps = append(steps, step)
	}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		steps = append(steps, importStep{Name: name, Result: typeNotInFile})
	}
	return steps
}

// checkImport asks the server about each write, and reports all that are refused.
func (s *session) checkImport(ctx context.Context, steps []importStep) error {
	var refused []importStep
	for _, step := range steps {
		if step.writes() {
			err := s.api.CheckEventType(ctx, step.Name, step.settings)
			if refusal, ok := errors.AsType[*client.Error](err); ok && slices.Contains(ofTheContent, refusal.Status) {
				step.Result, step.Changed, step.Error = typeRefused, nil, refusal.Detail
			} else if err != nil {
				return err
			}
		}
		if step.Result == typeRefused {
			refused = append(refused, step)
		}
	}
	if len(refused) == 0 {
		return nil
	}
	return cmp.Or(s.printImport(refused), fmt.Errorf("nothing was saved, as %s refused", counted(int64(len(refused)), "type was", "types were")))
}

// ofTheContent are the statuses that refuse one type, and not the whole import.
var ofTheContent = []int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}

func (s *session) printImport(steps []importStep) error {
	if len(steps) == 0 {
		return nil
	}
	return printList(s, rowsOf(steps), 0, []string{"TYPE", "RESULT", "DETAIL"}, func(step importStep) []string {
		detail := strings.Join(step.Changed, ", ") + "; " + wordIf(step.StaysRestricted, "stays restricted")
		return []string{step.Name, strings.ReplaceAll(string(step.Result), "_", " "), cmp.Or(step.Error, strings.Trim(detail, "; "))}
	})
}

func summariseImport(steps []importStep, dryRun bool) string {
	count := map[importResult]int{}
	for _, step := range steps {
		count[step.Result]++
	}
	return fmt.Sprintf("%d created, %d changed, %d unchanged, %d not in the file and left alone.%s",
		count[typeCreated], count[typeChanged], count[typeUnchanged], count[typeNotInFile], wordIf(dryRun, " This was a dry run: nothing was saved."))
}
