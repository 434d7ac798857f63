package typefile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/big"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"example.com/postrider/internal/values/bytesize"
	"example.com/postrider/internal/values/jsontree"
)

const (
	// maxAliased is the memory that aliases may add, as a few lines of them can stand for gigabytes.
	maxAliased    = 32 * bytesize.MiB
	bytesPerValue = 128
)

var plainer = strings.NewReplacer("yaml: ", "", "cannot start any token", "cannot start a line or a value, such as a tab, @ or `")

// parseYAML reads YAML 1.2, as OpenAPI asks. It converts the library's syntax tree
// itself, because decoding would round large numbers and lose the order of fields.
func parseYAML(text []byte) (*jsontree.Node, error) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errors.New("it is empty")
		case errors.Is(err, io.EOF):
			return (&converter{expanding: map[*yaml.Node]bool{}}).convert(root)
		case err != nil:
			return nil, fmt.Errorf("it does not start with { as JSON would, and is not valid YAML: %s", plainer.Replace(err.Error()))
		case document.Content[0].ShortTag() == "!!null":
		case root != nil:
			return nil, fmt.Errorf("a second YAML document starts at line %d: import one at a time", document.Line)
		default:
			root = document.Content[0]
		}
	}
}

type converter struct {
	expanding map[*yaml.Node]bool // the aliases that lead to the value at hand
	aliased   bytesize.Size
}

func (c *converter) convert(n *yaml.Node) (*jsontree.Node, error) {
	if len(c.expanding) > 0 {
		if c.aliased += bytesize.Size(bytesPerValue + len(n.Value)); c.aliased > maxAliased {
			return nil, fmt.Errorf("its YAML aliases expand to over %v: use $ref in their place", maxAliased)
		}
	}
	switch n.Kind {
	case yaml.AliasNode:
		if c.expanding[n] {
			return nil, fmt.Errorf("the alias *%s at line %d holds itself: use $ref for a recursive schema", n.Value, n.Line)
		}
		c.expanding[n] = true
		defer delete(c.expanding, n)
		return c.convert(n.Alias)
	case yaml.MappingNode:
		return c.convertMapping(n)
	case yaml.SequenceNode:
		list := jsontree.List()
		for _, item := range n.Content {
			converted, err := c.convert(item)
			if err != nil {
				return nil, err
			}
			list.Append(converted)
		}
		return list, nil
	default:
		return convertScalar(n)
	}
}

func (c *converter) convertMapping(n *yaml.Node) (*jsontree.Node, error) {
	object := &jsontree.Node{Kind: jsontree.Object}
	var merged []*jsontree.Node
	for i := 0; i < len(n.Content); i += 2 {
		key := cmp.Or(n.Content[i].Alias, n.Content[i])
		c.aliased += bytesize.Size(min(1, len(c.expanding)) * len(key.Value))
		value, err := c.convert(n.Content[i+1])
		switch {
		case err != nil:
			return nil, err
		case key.Kind != yaml.ScalarNode:
			return nil, fmt.Errorf("the key at line %d is not text", key.Line)
		case key.ShortTag() == "!!merge" && value.Is(jsontree.Array):
			merged = append(merged, value.Children()...)
		case key.ShortTag() == "!!merge":
			merged = append(merged, value)
		case object.Get(key.Value) != nil:
			return nil, fmt.Errorf("the key %q is given a second time at line %d: keep one", key.Value, key.Line)
		case key.Value == "$ref" && value.Is(jsontree.Null):
			return nil, fmt.Errorf("the $ref at line %d is empty: put it in quotes, as # starts a comment", key.Line)
		default:
			object.Add(key.Value, value)
		}
	}
	for _, from := range merged {
		if !from.Is(jsontree.Object) {
			return nil, fmt.Errorf("the mapping at line %d merges something that is no mapping", n.Line)
		}
		for _, member := range from.Children() {
			if object.Get(member.Name) == nil {
				object.Add(member.Name, member)
			}
		}
	}
	return object, nil
}

var (
	decimal    = regexp.MustCompile(`^(?:\+|(-))?0*([0-9]*)(?:\.([0-9]*))?([eE][-+]?[0-9]+)?$`)
	hasDigits  = regexp.MustCompile(`^[-+]?\.?[0-9]`)
	otherBases = regexp.MustCompile(`^0(?:x[0-9a-fA-F]+|o[0-7]+)$`)
	notFinite  = regexp.MustCompile(`^[-+]?\.(?i:inf|nan)$`)
)

func convertScalar(n *yaml.Node) (*jsontree.Node, error) {
	switch tag := n.ShortTag(); {
	case tag == "!!null":
		return &jsontree.Node{Kind: jsontree.Null, Text: "null"}, nil
	case tag == "!!bool" && (strings.EqualFold(n.Value, "true") || strings.EqualFold(n.Value, "false")):
		return &jsontree.Node{Kind: jsontree.Boolean, Text: strings.ToLower(n.Value)}, nil
	case !strings.HasPrefix(tag, "!!"):
		return nil, fmt.Errorf("the tag %s at line %d is not known, and no other file is ever loaded", tag, n.Line)
	case n.Style != 0 && tag != "!!int" && tag != "!!float": // in quotes, or said to be text
	case notFinite.MatchString(n.Value):
		return nil, fmt.Errorf("%s at line %d is no number that JSON has", n.Value, n.Line)
	case otherBases.MatchString(n.Value):
		whole, _ := new(big.Int).SetString(n.Value, 0)
		return &jsontree.Node{Kind: jsontree.Number, Text: whole.String()}, nil
	case hasDigits.MatchString(n.Value) && decimal.MatchString(n.Value):
		parts := decimal.FindStringSubmatch(n.Value)
		sign, whole, fraction, exponent := parts[1], cmp.Or(parts[2], "0"), strings.TrimSuffix("."+parts[3], "."), parts[4]
		return &jsontree.Node{Kind: jsontree.Number, Text: sign + whole + fraction + exponent}, nil
	}
	return jsontree.Text(n.Value), nil
}
