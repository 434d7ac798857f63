package endpoints

import (
	"cmp"
	"reflect"
	"time"

	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/input"
)

// setting is the definition of one thing that can be set on an endpoint.
type setting struct {
	// name is the same in JSON, in errors, in the audit log and as a column.
	name     string
	customer permission
	value    value
	// describe words a change for the audit log. Without it, the log has only the name.
	describe func(before, after *Target) string
}

// permission is what a customer may do with a setting.
type permission int

const (
	closed    permission = iota // which a setting is unless it says otherwise
	maySee                      // but only the sender may change it
	mayChange                   // and see
)

// value is how a setting is kept: in a [column], or [sealed].
type value interface {
	// apply writes the setting's part of an edit to its target, and checks the result.
	apply(name string, e edit) error
	differs(a, b *Target) bool
	// show gives an endpoint the form of the setting that may be shown.
	show(to *Endpoint, from *Target)
}

// edit is a change on its way into a target.
type edit struct {
	change Change
	target *Target
	before *Target // what is stored, which is blank for a new endpoint
	rules  Rules
}

// column is a setting that holds no secret, and has a column of its name.
type column[T any] struct {
	field     func(*Endpoint) *T
	given     func(Change) patch[T]
	byDefault T
	check     check[T] // nil accepts every value
}

// patch is a setting's part of a [Change]. Most are an [input.Optional].
type patch[T any] interface {
	Apply(target *T, byDefault T)
}

// nullable is the patch of a setting that can be null, which it is unless it has a default.
type nullable[T any] input.Optional[T]

func (n nullable[T]) Apply(target **T, byDefault *T) {
	if n.Given {
		*target = cmp.Or(n.Value, byDefault)
	}
}

func (c column[T]) apply(name string, e edit) (err error) {
	field := c.field(&e.target.Endpoint)
	c.given(e.change).Apply(field, c.byDefault)
	if c.check != nil {
		*field, err = c.check(name, *field, *c.field(&e.before.Endpoint))
	}
	return err
}

// patch is apply with other defaults than the definition's.
func (c column[T]) patch(name string, change Change, e, defaults *Endpoint) error {
	c.byDefault = *c.field(defaults)
	target := Target{Endpoint: *e}
	err := c.apply(name, edit{change: change, target: &target, before: &Target{Endpoint: *e}})
	*e = target.Endpoint
	return err
}

func (c column[T]) differs(a, b *Target) bool {
	return !reflect.DeepEqual(c.field(&a.Endpoint), c.field(&b.Endpoint))
}

func (c column[T]) show(to *Endpoint, from *Target) { *c.field(to) = *c.field(&from.Endpoint) }

func (c column[T]) setDefault(e *Endpoint) { *c.field(e) = c.byDefault }

// scanInto and argument give pgx Go's own durations, as it takes no other for an interval.
func (c column[T]) scanInto(e *Endpoint) any {
	field := any(c.field(e))
	if length, ok := field.(*duration.Duration); ok {
		return (*time.Duration)(length)
	}
	return field
}

func (c column[T]) argument(e *Endpoint) any {
	value := any(*c.field(e))
	if length, ok := value.(duration.Duration); ok {
		return time.Duration(length)
	}
	return value
}

// anyColumn is a [column] of any type.
type anyColumn interface {
	setDefault(*Endpoint)
	patch(name string, change Change, e, defaults *Endpoint) error
	scanInto(*Endpoint) any
	argument(*Endpoint) any
}

// columns are the settings that have one, and columnNames their names in the same order.
var columns, columnNames = func() (columns []anyColumn, names []string) {
	for _, s := range settings {
		if c, ok := s.value.(anyColumn); ok {
			columns, names = append(columns, c), append(names, s.name)
		}
	}
	return columns, names
}()

// sealed is a setting that holds a secret. It is a field of [Private], so it needs no column.
type sealed struct {
	secret func(*Private) any
	// edit patches and checks in one, as a masked value stands for the one that is stored.
	edit func(edit) error
	mask func(to *Endpoint, from *Target) // nil if no form of it is shown
}

func (s sealed) apply(_ string, e edit) error {
	err := s.edit(e)
	s.show(&e.target.Endpoint, e.target)
	return err
}

func (s sealed) differs(a, b *Target) bool {
	return !reflect.DeepEqual(s.secret(&a.Private), s.secret(&b.Private))
}

func (s sealed) show(to *Endpoint, from *Target) {
	if s.mask != nil {
		s.mask(to, from)
	}
}
