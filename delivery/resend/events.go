package resend

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"example.com/postrider/delivery/outbox"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/pg/textsearch"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// EventSelection is the events that a recall or an erasure is about. Its fields
// are the caller's text. An event must match all that are given, and one must be.
type EventSelection struct {
	Tenant, Type, Tag, CorrelationID, Since, Until string
	// Text is for an erasure. It is sought in the key, the tags and the payload, and needs a tenant.
	Text string
	IDs  []ids.Event
}

// eventFilter is a selection that has been checked and trimmed. Its tenant is the reach's, if that is bound.
type eventFilter struct {
	EventSelection
	span page.Span
	// storedBefore, if set, leaves out what came after a preview.
	storedBefore time.Time
}

func (s EventSelection) check(reach access.Reach) (f eventFilter, err error) {
	for _, field := range []struct {
		name string
		text *string
	}{{"tenant", &s.Tenant}, {"type", &s.Type}, {"tag", &s.Tag}, {"correlation_id", &s.CorrelationID}, {"q", &s.Text}} {
		if *field.text, err = input.Name(field.name, strings.TrimSpace(*field.text)); err != nil {
			return f, err
		}
	}
	if f.span, err = page.ParseSpan(s.Since, s.Until); err != nil {
		return f, err
	}
	if s.Tenant+strings.TrimSuffix(s.Type, "*")+s.Tag+s.CorrelationID+s.Text == "" && f.span == (page.Span{}) && len(s.IDs) == 0 {
		return f, problem.New(http.StatusBadRequest, "missing_field",
			`a filter is required, so that no slip takes every event: give tenant, type (more than "*"), tag, correlation_id, since, until or ids`)
	}
	if _, bound := reach.Bound(); bound || s.Tenant != "" {
		s.Tenant, err = reach.Tenant(s.Tenant)
	} else if s.Text != "" {
		err = problem.Missing("tenant", "q searches the events of one tenant").Breaking(problem.RuleSearchOfTenant)
	}
	f.EventSelection = s
	return f, err
}

// shared is the conditions that events and refusals have in common.
func (f eventFilter) shared() (where db.Where) {
	where.AndIf(f.Tenant != "", "tenant = ?", f.Tenant)
	where.AndIf(f.Tenant == "", "tenant <> ?", access.SystemTenant)
	prefix, isPrefix := strings.CutSuffix(f.Type, "*")
	where.AndIf(isPrefix, "type ^@ ?", prefix)
	where.AndIf(!isPrefix && f.Type != "", "type = ?", f.Type)
	where.AndIf(f.Tag != "", "tags IS NOT NULL AND tags @> ARRAY[?::text]", f.Tag)
	where.AndIf(f.Text != "", `concat_ws(E'\n', idempotency_key, array_to_string(tags, E'\n'), convert_from(payload, 'UTF8')) ~ ?`, textsearch.InJSON(f.Text))
	// What has waited in the outbox goes by the time at which its producer wrote it.
	since, until := f.span.Since, f.span.Until
	where.AndIf(!since.IsZero(), "id >= ? AND (written_at < ?) IS NOT TRUE", ids.FirstAt(since), since)
	where.AndIf(!until.IsZero(), "(id < ? OR written_at < ?)", ids.FirstAt(until), until)
	where.AndIf(!f.storedBefore.IsZero(), "id < ?", ids.FirstAt(f.storedBefore))
	return where
}

// events returns a query for the ids of the events that match.
func (f eventFilter) events() (string, db.Where) {
	where := f.shared()
	if f.CorrelationID != "" {
		where.And(queue.Correlated(&where, f.CorrelationID))
	}
	where.AndIf(len(f.IDs) > 0, "id = ANY (?)", f.IDs)
	return `SELECT id FROM postrider.events WHERE ` + where.SQL(), where
}

// refusals is the condition on postrider.refusals. Ids name those that repeat the events' keys.
func (f eventFilter) refusals() db.Where {
	where := f.shared()
	where.AndIf(f.CorrelationID != "", "correlation_id = ?", f.CorrelationID)
	where.AndIf(len(f.IDs) > 0, "event_id = ANY (?)", f.IDs)
	return where
}

func (f eventFilter) inOutbox() outbox.Sought {
	return outbox.Sought{Tenant: f.Tenant, Type: strings.TrimSuffix(f.Type, "*"), Tag: f.Tag, CorrelationID: f.CorrelationID}
}

// personal returns those of the filter's texts that may name a person.
func (f eventFilter) personal() []string {
	return slices.DeleteFunc([]string{f.Tag, f.CorrelationID, f.Text}, func(text string) bool { return text == "" })
}

// describe is the filter for the audit log. An erasure's has nothing personal.
func (f eventFilter) describe(kind Kind) string {
	var parts []string
	if len(f.IDs) > 0 {
		parts = append(parts, fmt.Sprintf("%d selected", len(f.IDs)))
	}
	var mask string
	if kind == KindErase {
		mask = erasedText
	}
	for _, part := range []struct{ name, text, mask string }{
		{"tenant", f.Tenant, ""}, {"type", f.Type, ""}, {"tag", f.Tag, mask}, {"correlation_id", f.CorrelationID, mask},
		{"q", f.Text, mask}, {"since", f.Since, ""}, {"until", f.Until, ""},
	} {
		if part.text != "" {
			parts = append(parts, part.name+"="+cmp.Or(part.mask, part.text))
		}
	}
	return strings.Join(parts, " ")
}
