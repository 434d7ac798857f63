package endpoints

import "time"

// SigningKey is an Ed25519 key that signs until its time, or for good if it has none.
type SigningKey struct {
	Seed  []byte    `json:"seed"`
	Until time.Time `json:"until,omitzero"`
}

var signaturesSetting = setting{
	name: "signatures", customer: mayChange,
	value: column[[]string]{
		field:     func(e *Endpoint) *[]string { return &e.Signatures },
		given:     func(c Change) patch[[]string] { return c.Signatures },
		byDefault: []string{"v1"},
	},
}

var svixHeadersSetting = setting{
	name: "svix_headers", customer: maySee,
	value: column[bool]{
		field: func(e *Endpoint) *bool { return &e.SvixHeaders },
		given: func(c Change) patch[bool] { return c.SvixHeaders },
	},
}
