// Package fields lays a JSON Schema out as a table for people: a row for each
// field, named by its path. It describes, and need not say all that the schema checks.
package fields

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/postrider/internal/values/jsontree"
	"example.com/postrider/internal/values/schemadoc"
)

// A few lines of schema can describe a payload without end, so a table has limits.
const (
	maxRows  = 400
	maxDepth = 12
	maxSteps = 100_000 // schemas that are looked at, for each depth that is tried
)

// Table describes a payload.
type Table struct {
	Payload Field // the payload as a whole
	Rows    []Field
	// Partial says that the limits left some fields out, the deepest first.
	Partial bool
}

// Field is one row.
type Field struct {
	// Parent and Name make the path, such as "lines[]." and "amount".
	Parent, Name string
	Depth        int
	// Option is set on a row that is no field: it leads those of one alternative.
	Option string

	Type                 string
	Required, Deprecated bool
	Description          string   // in Markdown
	Values               []string // that it may have, as JSON
	MoreValues           int
	Rules                []Rule
	// SameAs is the path of the field around this one that has the same fields, or [Root].
	SameAs string
	// Cut says that it has fields that are not listed.
	Cut bool
}

// Root stands for the payload's path.
const Root = "$"

// Of returns the table of a schema, as deep as it fits within the limits.
func Of(schema []byte) (Table, error) {
	root, err := jsontree.Parse(schema)
	if err != nil {
		return Table{}, err
	}
	document, targets := schemadoc.New(root), map[*jsontree.Node]*jsontree.Node{}
	var table Table
	for depth := 1; depth <= maxDepth; depth++ {
		w := walk{document: document, targets: targets, deepest: depth}
		payload := w.gather(root)
		w.descend(payload, "", 0)
		if w.isSpent() && depth > 1 {
			break
		}
		table = Table{Payload: w.describe(payload), Rows: w.rows[:min(len(w.rows), maxRows)], Partial: w.cut || w.isSpent()}
		if !w.cut || w.isSpent() {
			break
		}
	}
	return table, nil
}

// walk makes the rows down to one depth.
type walk struct {
	document *schemadoc.Document
	targets  map[*jsontree.Node]*jsontree.Node // by reference, as a long one is slow to follow
	deepest  int
	steps    int
	rows     []Field
	cut      bool
	open     []opened
}

// opened is a value whose fields are being listed.
type opened struct {
	holders shape
	path    string
}

func (w *walk) isSpent() bool { return len(w.rows) > maxRows || w.steps > maxSteps }

// descend adds the rows of all that a value holds. If it is like a value around it, it returns that one's path instead.
func (w *walk) descend(s shape, path string, depth int) (sameAs string, cut bool) {
	holders := s.holders()
	if len(holders) == 0 || w.isSpent() {
		return "", false
	}
	if at := slices.IndexFunc(w.open, func(o opened) bool { return slices.Equal(o.holders, holders) }); at >= 0 {
		return w.open[at].path, false
	}
	if len(w.open) > 3*maxDepth { // Arrays and alternatives nest without adding depth.
		w.cut = true
		return "", true
	}
	w.open = append(w.open, opened{holders, cmp.Or(path, Root)})
	defer func() { w.open = w.open[:len(w.open)-1] }()

	members := w.membersOf(s, path)
	if len(members) > 0 && depth == w.deepest {
		w.cut = true
		return "", true
	}
	for _, m := range members {
		w.addRow(m.field, m.schemas, depth)
	}
	sameAs, cut = w.descend(w.gather(s.each("items")...), path+"[]", depth)
	for _, options := range w.alternativesOf(s) {
		same, optionCut := w.descendOptions(options, path, depth)
		sameAs, cut = cmp.Or(sameAs, same), cut || optionCut
	}
	return sameAs, cut
}

func (w *walk) addRow(place Field, schemas []*jsontree.Node, depth int) {
	if w.isSpent() {
		return
	}
	s := w.gather(schemas...)
	if slices.ContainsFunc(s, isFalse) { // It may not be there at all.
		return
	}
	row, at := w.describe(s), len(w.rows)
	row.Parent, row.Name, row.Required, row.Depth = place.Parent, place.Name, place.Required, depth
	w.rows = append(w.rows, row)
	sameAs, cut := w.descend(s, row.Parent+row.Name, depth+1)
	w.rows[at].SameAs, w.rows[at].Cut = sameAs, cut
}

// descendOptions lists the fields of each alternative under a row of its own.
// An object that may also be null or a string needs no such row.
func (w *walk) descendOptions(options []shape, path string, depth int) (sameAs string, cut bool) {
	options = slices.DeleteFunc(options, func(option shape) bool { return !w.hasFields(option, 0) })
	if len(options) == 1 {
		return w.descend(options[0], path, depth)
	}
	if len(options) > 0 && depth == w.deepest {
		w.cut = true
		return "", true
	}
	for i := 0; i < len(options) && !w.isSpent(); i++ {
		at := len(w.rows)
		w.rows = append(w.rows, Field{
			Parent: path, Depth: depth, Option: "Option " + strconv.Itoa(i+1) + " of " + strconv.Itoa(len(options)),
			Name: options[i].title(), Description: clip(options[i].first("description").Str(), maxDescription),
		})
		same, optionCut := w.descend(options[i], path, depth+1)
		w.rows[at].SameAs, w.rows[at].Cut = same, optionCut
	}
	return "", false
}

// hasFields looks only a short way, and beyond that takes it that there are some.
func (w *walk) hasFields(s shape, nested int) bool {
	if len(s.holders()) == 0 || w.isSpent() {
		return false
	}
	within := func(inner shape) bool { return w.hasFields(inner, nested+1) }
	return nested > maxNested || len(w.membersOf(s, "")) > 0 || within(w.gather(s.each("items")...)) ||
		slices.ContainsFunc(slices.Concat(w.alternativesOf(s)...), within)
}

// member is a field, with every schema that speaks of it.
type member struct {
	field   Field
	schemas []*jsontree.Node
}

func (w *walk) membersOf(s shape, path string) (members []*member) {
	parent := path
	if path != "" {
		parent += "."
	}
	byName := map[string]*member{}
	add := func(parent, name string, schema *jsontree.Node) {
		if w.steps++; byName[name] == nil {
			byName[name] = &member{field: Field{Parent: parent, Name: name}}
			members = append(members, byName[name])
		}
		byName[name].schemas = append(byName[name].schemas, schema)
	}
	for _, property := range s.basesFirst().within("properties") { // This only settles the order.
		add(parent, spell(property.Name), nil)
	}
	for _, property := range s.within("properties") {
		add(parent, spell(property.Name), property)
	}
	// An alternative that only requires a field speaks of one that is listed around it.
	standsAlone := s.first("properties") != nil || s.first("type") != nil
	for _, name := range s.within("required") {
		if w.steps++; byName[spell(name.Str())] == nil && standsAlone {
			add(parent, spell(name.Str()), nil)
		}
		if m := byName[spell(name.Str())]; m != nil {
			m.field.Required = true
		}
	}
	for _, property := range s.within("patternProperties") {
		add(parent, "/"+clip(property.Name, maxName)+"/", property)
	}
	for _, others := range s.each("additionalProperties") {
		if len(others.Children()) > 0 {
			add(parent, "*", others)
		}
	}
	for _, tuple := range slices.Concat(s.each("prefixItems"), s.each("items")) {
		for i := 0; tuple.Is(jsontree.Array) && i < len(tuple.Children()); i++ {
			add(path, "["+strconv.Itoa(i)+"]", tuple.Children()[i])
		}
	}
	return members
}

// spell puts a name in quotes if it could be taken for a path.
func spell(name string) string {
	if name = clip(name, maxName); name == "" || strings.ContainsAny(name, `.[]*/" `) {
		return strconv.Quote(name)
	}
	return name
}
