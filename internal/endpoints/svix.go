package endpoints

import (
	"strings"

	"example.com/postrider/internal/values/problem"
	"example.com/postrider/signing"
)

// SvixHeaders pairs each of Svix's names with the standard header whose value it repeats.
var SvixHeaders = []struct{ Name, Repeats string }{
	{"Svix-Id", signing.HeaderID},
	{"Svix-Timestamp", signing.HeaderTimestamp},
	{"Svix-Signature", signing.HeaderSignature},
}

var svixHeadersSetting = setting{
	name: "svix_headers", customer: maySee,
	value: svixColumn{column[bool]{
		field: func(e *Endpoint) *bool { return &e.SvixHeaders },
		given: func(c Change) patch[bool] { return c.SvixHeaders },
	}},
}

// svixColumn reserves Svix's names while it is true. Other endpoints may use them.
type svixColumn struct{ column[bool] }

func (c svixColumn) apply(name string, e edit) error {
	if err := c.column.apply(name, e); err != nil || !e.target.SvixHeaders {
		return err
	}
	const fault = "is reserved while svix_headers is on: remove it"
	for _, header := range SvixHeaders {
		if twin, ok := findHeader(e.target.Private.Headers, header.Name); ok {
			return problem.Invalid("headers."+twin, fault)
		}
		if legacy := e.target.Private.Legacy; legacy != nil && strings.EqualFold(legacy.Header, header.Name) {
			return problem.Invalid(legacyField+"header", fault)
		}
	}
	return nil
}
