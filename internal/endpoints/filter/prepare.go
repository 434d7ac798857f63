package filter

import (
	"regexp"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common"
	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/overloads"
	"cel.dev/cel-go/common/types"

	"example.com/postrider/internal/share/program/meter"
	"example.com/postrider/internal/share/program/pattern"
)

// plan is what is known of an expression before it runs, by the ids of its nodes.
type plan struct {
	// steps is what a call or a loop's turn pays for itself and for the fixed work beneath it.
	steps          map[int64]int
	patterns       map[int64]*pattern.Pattern
	constantLists  map[int64]bool
	outermostLoops []ast.Expr
	// bytes is at least the memory that the compiled expression holds.
	bytes int
}

// preparer walks a parsed expression once. It puts in the markers, and fills the plan.
type preparer struct {
	plan
	meter     *meter.Meter
	factory   ast.ExprFactory
	source    *ast.SourceInfo
	issues    *cel.Issues
	nextID    int64
	loops     int      // around the node in hand
	variables []string // that it can see
}

func prepare(parsed *ast.AST, variables []string, m *meter.Meter) (*plan, *cel.Issues) {
	p := preparer{
		plan:  plan{steps: map[int64]int{}, patterns: map[int64]*pattern.Pattern{}, constantLists: map[int64]bool{}},
		meter: m, factory: ast.NewExprFactory(), source: parsed.SourceInfo(), nextID: ast.MaxID(parsed),
		variables: slices.Clone(variables),
		issues:    cel.NewIssuesWithSourceInfo(common.NewErrors(nil), parsed.SourceInfo()),
	}
	p.visit(parsed.Expr())
	finished := p.plan
	return &finished, p.issues
}

// visit returns the steps of fixed work in expr, which the call or the loop around it must pay.
func (p *preparer) visit(expr ast.Expr) (steps int) {
	const bytesPerNode = 400
	p.bytes += bytesPerNode
	switch expr.Kind() {
	case ast.LiteralKind:
		if kind := expr.AsLiteral().Type(); kind == types.DoubleType || kind == types.UintType {
			p.wrap(expr, numberMarker)
		}
	case ast.IdentKind:
		return p.lookup()
	case ast.SelectKind:
		p.checkPath(expr)
		return stepsPerSelection + len(expr.AsSelect().FieldName())/comparedPerStep + p.visit(expr.AsSelect().Operand())
	case ast.CallKind:
		return p.visitCall(expr)
	case ast.ListKind:
		if expr.AsList().Size() == 0 { // the checker would carry the unknown type of its items along
			expr = p.untyped(expr)
		}
		return p.visitList(expr)
	case ast.MapKind:
		if expr.AsMap().Size() == 0 {
			expr = p.untyped(expr)
		}
		return p.visitMap(expr)
	case ast.StructKind:
		return p.visitMessage(expr)
	case ast.ComprehensionKind:
		return p.visitLoop(expr)
	}
	return 0
}

// checkPath refuses a long path that starts at no variable. The checker would
// be slow to, as it tries each part of it as the name of a type.
func (p *preparer) checkPath(expr ast.Expr) {
	const longestTypeName = 4 // parts, as in google.protobuf.NullValue.NULL_VALUE
	parts := 1
	for ; expr.Kind() == ast.SelectKind; parts++ {
		expr = expr.AsSelect().Operand()
	}
	if name := expr.AsIdent(); name != "" && parts == longestTypeName+1 && !slices.Contains(p.variables, strings.TrimPrefix(name, ".")) {
		p.issues.ReportErrorAtID(expr.ID(), "undeclared reference to '%s'", name)
	}
}

// lookup is the price of finding a variable from here.
func (p *preparer) lookup() int { return stepsPerVariable * (1 + p.loops) }

// wrap turns expr into a call of the marker on what expr was, and returns that operand.
func (p *preparer) wrap(expr ast.Expr, marker string) ast.Expr {
	const bytesPerMarker = 400
	p.bytes += bytesPerMarker
	p.nextID++
	operand := p.factory.NewUnspecifiedExpr(p.nextID)
	operand.SetKindCase(expr)
	if place, known := p.source.GetOffsetRange(expr.ID()); known {
		p.source.SetOffsetRange(operand.ID(), place)
	}
	expr.SetKindCase(p.factory.NewCall(expr.ID(), marker, operand))
	return operand
}

// untyped hides the type of a part from the checker, and returns the part. The checker's work grows
// with the fourth power of a type's depth, so no type is allowed to be built from another.
func (p *preparer) untyped(part ast.Expr) ast.Expr {
	if part.Kind() == ast.LiteralKind {
		return part
	}
	return p.wrap(part, overloads.TypeConvertDyn)
}

// visitMarked visits expr within a marker, which pays for it.
func (p *preparer) visitMarked(expr ast.Expr, marker string) {
	p.steps[expr.ID()] = stepsPerCall + p.lookup() + p.visit(p.wrap(expr, marker))
}

// wrapsType are the functions whose result's type is built from their operand's, as people and macros write them.
var wrapsType = []string{overloads.TypeConvertType, "of", "ofNonZeroValue", "optional.of"}

func (p *preparer) visitCall(expr ast.Expr) int {
	call := expr.AsCall()
	name, operands := strings.TrimPrefix(call.FunctionName(), "."), call.Args() // .size(x) is size(x)
	if call.IsMemberFunction() {
		operands = append([]ast.Expr{call.Target()}, operands...)
	}
	switch {
	case name == operators.Divide && spellingOf(expr) == asWhole:
		expr.SetKindCase(p.factory.NewCall(expr.ID(), wholeDivisionMarker, operands...))
	case name == overloads.TypeConvertDouble || name == overloads.TypeConvertUint:
		expr = p.wrap(expr, numberMarker)
	case name == overloads.Matches && len(operands) == 2:
		p.compilePattern(expr.ID(), operands[1])
	}
	steps := 1
	for i, operand := range operands {
		if (name == operators.Index || name == operators.OptIndex) && i == 1 && !isPlainKey(operand) {
			p.visitMarked(operand, keyMarker)
			continue
		}
		if slices.Contains(wrapsType, name) && i == len(operands)-1 { // one before it is the word "optional"
			operand = p.untyped(operand)
		}
		steps += p.stepsForMisuse(name, operand) + p.visit(operand)
	}
	if isFixedWork(name) || name == "none" {
		return steps
	}
	p.steps[expr.ID()] = steps + p.lookup()
	return 0
}

// isPlainKey is true of an index that cel-go prepares once, when compiling.
func isPlainKey(index ast.Expr) bool {
	switch index.AsLiteral().(type) {
	case types.String, types.Int:
		return true
	}
	return false
}

// stepsForMisuse allows for the error that one of cel-go's own nodes may make
// of an operand. A comparison, a test or a loop's result is never of the wrong type.
func (p *preparer) stepsForMisuse(name string, operand ast.Expr) int {
	if !isFixedWork(name) || name == overloads.TypeConvertDyn || operand.Kind() == ast.LiteralKind && name != operators.Index {
		return 0
	}
	switch operand.AsCall().FunctionName() {
	case operators.Equals, operators.NotEquals, operators.Less, operators.LessEquals, operators.Greater, operators.GreaterEquals,
		operators.In, operators.LogicalAnd, operators.LogicalOr, operators.LogicalNot, operators.Add,
		overloads.StartsWith, overloads.EndsWith, overloads.Contains, overloads.Matches:
		return 0
	}
	if name := operand.AsIdent(); strings.HasPrefix(name, "@") || operand.AsSelect().IsTestOnly() {
		return 0
	}
	return stepsPerError / 2
}

func (p *preparer) compilePattern(call int64, source ast.Expr) {
	spelled, ok := source.AsLiteral().(types.String)
	if !ok {
		return
	}
	before := p.meter.Spent()
	compiled, err := pattern.Compile(string(spelled), p.meter)
	if err != nil {
		p.issues.ReportErrorAtID(source.ID(), "matches takes a pattern in RE2's syntax: %v", err)
	}
	p.patterns[call] = compiled
	p.bytes += p.meter.Spent() - before // compiling keeps under a quarter of what it allocates
}

func (p *preparer) visitList(expr ast.Expr) int {
	list := expr.AsList()
	constant := list.Size() > 0 && len(list.OptionalIndices()) == 0 &&
		!slices.ContainsFunc(list.Elements(), func(item ast.Expr) bool { return item.Kind() != ast.LiteralKind })
	steps := (bytesPerList + bytesPerItem*list.Size()) / meter.BytesPerStep
	for i, item := range list.Elements() {
		if list.IsOptional(int32(i)) {
			p.visitMarked(p.wrap(item, overloads.TypeConvertDyn), optionalMarker)
		} else {
			steps += p.visit(p.untyped(item))
		}
	}
	if constant { // it is made once, when compiling
		p.constantLists[expr.ID()] = true
		return 1
	}
	return steps
}

func (p *preparer) visitMap(expr ast.Expr) int {
	entries := expr.AsMap().Entries()
	steps := (bytesPerMap + bytesPerEntry*len(entries)) / meter.BytesPerStep
	for _, written := range entries {
		entry := written.AsMapEntry()
		p.visitMarked(p.untyped(entry.Key()), keyMarker)
		if entry.IsOptional() {
			p.visitMarked(p.wrap(entry.Value(), overloads.TypeConvertDyn), optionalMarker)
		} else {
			steps += p.visit(p.untyped(entry.Value()))
		}
	}
	return steps
}

// holdsCollections matches the messages whose making would copy or decode a whole collection.
var holdsCollections = regexp.MustCompile(`\b(Any|Struct|ListValue|Value)$`)

func (p *preparer) visitMessage(expr ast.Expr) int {
	message := expr.AsStruct()
	if holdsCollections.MatchString(message.TypeName()) {
		p.issues.ReportErrorAtID(expr.ID(), "%s is not supported: write a list or a map", message.TypeName())
	}
	for _, field := range message.Fields() {
		p.visitMarked(field.AsStructField().Value(), fieldMarker)
	}
	p.wrap(expr, overloads.TypeConvertDyn)
	return stepsPerMessage
}

func (p *preparer) visitLoop(expr ast.Expr) int {
	loop := expr.AsComprehension()
	if p.loops == 0 {
		p.outermostLoops = append(p.outermostLoops, expr)
	}
	marker := rangeMarker
	if loop.IterRange().AsIdent() == "tags" && p.loops == 0 {
		marker = tagsMarker
	}
	known := len(p.outermostLoops)
	p.visitMarked(loop.IterRange(), marker)
	start := loop.AccuInit()
	steps := stepsPerLoop
	if start.Kind() == ast.ListKind && start.AsList().Size() == 0 {
		steps += 3 * bytesPerList / meter.BytesPerStep // left as it is, so that cel-go appends to it in place
	} else {
		steps += p.visit(p.untyped(start)) // optMap binds its variable here
	}
	p.outermostLoops = p.outermostLoops[:known] // those are tried as a part of this one

	p.loops++
	outer := p.variables
	p.variables = append(p.variables, loop.IterVar(), loop.AccuVar())
	p.visitMarked(loop.LoopCondition(), turnMarker)
	p.steps[loop.LoopCondition().ID()] += p.visit(loop.LoopStep())
	steps += p.visit(loop.Result())
	p.loops--
	p.variables = outer
	return steps
}
