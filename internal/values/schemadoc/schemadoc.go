// Package schemadoc follows the references of JSON Schemas, and moves a schema
// into or out of a larger document with its meaning intact. It loads nothing.
package schemadoc

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/jsontree"
)

// Document is a schema, or a file that holds schemas.
type Document struct {
	Root *jsontree.Node

	idKeyword string
	// A resource is the root, or a schema with an id. References within it start from it.
	addresses map[*jsontree.Node]*url.URL
	resources map[string]*jsontree.Node
	anchors   map[anchor]*jsontree.Node
}

type anchor struct {
	resource *jsontree.Node
	name     string
}

// New finds the ids and anchors in a document.
func New(root *jsontree.Node) *Document {
	address := &url.URL{Scheme: "https", Host: "document.invalid", Path: "/"}
	d := &Document{
		Root: root, idKeyword: "$id", anchors: map[anchor]*jsontree.Node{},
		addresses: map[*jsontree.Node]*url.URL{root: address}, resources: map[string]*jsontree.Node{},
	}
	if strings.Contains(root.Get("$schema").Str(), "draft-04") {
		d.idKeyword = "id"
	}
	d.index(root, root)
	return d
}

func (d *Document) index(n, resource *jsontree.Node) {
	// Before 2019, an anchor was the fragment of an id.
	id, oldAnchor, _ := strings.Cut(n.Get(d.idKeyword).Str(), "#")
	if id != "" {
		if address, err := d.addresses[resource].Parse(id); err == nil {
			resource, d.addresses[n] = n, address
			d.resources[address.String()] = cmp.Or(d.resources[address.String()], n)
		}
	}
	for _, name := range []string{oldAnchor, n.Get("$anchor").Str(), n.Get("$dynamicAnchor").Str()} {
		if key := (anchor{resource, name}); name != "" && d.anchors[key] == nil {
			d.anchors[key] = n
		}
	}
	for _, child := range n.Children() {
		d.index(child, resource)
	}
}

// Resolve returns what a reference leads to. The node is the reference's text, as it stands in the document.
func (d *Document) Resolve(reference *jsontree.Node) (*jsontree.Node, error) {
	var resource *jsontree.Node
	for resource = range reference.Upwards() {
		if d.addresses[resource] != nil {
			break
		}
	}
	location, fragment, _ := strings.Cut(reference.Str(), "#")
	if location != "" {
		address, err := d.addresses[resource].Parse(location)
		if err != nil || d.resources[address.String()] == nil {
			return nil, fmt.Errorf("refers to %q, which is outside the file and is never loaded: bundle it into the file", input.Excerpt(reference.Str()))
		}
		resource = d.resources[address.String()]
	}
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	target := d.anchors[anchor{resource, fragment}]
	if fragment == "" || fragment[0] == '/' {
		// Many files point from within a resource at the components of the whole document.
		if target = resource.At(fragment); target == nil && location == "" {
			target = d.Root.At(fragment)
		}
	}
	if target == nil {
		return nil, fmt.Errorf("refers to %q, which is not in the file", input.Excerpt(reference.Str()))
	}
	return target, nil
}
