package endpoints

var formatSetting = setting{
	name: "format", customer: mayChange,
	value: column[string]{
		field:     func(e *Endpoint) *string { return &e.Format },
		given:     func(c Change) patch[string] { return c.Format },
		byDefault: "raw",
	},
}

var transformSetting = setting{
	name: "transform", customer: mayChange,
	value: column[*string]{
		field: func(e *Endpoint) **string { return &e.Transform },
		given: func(c Change) patch[*string] { return nullable[string](c.Transform) },
	},
}

var contentTypeSetting = setting{
	name: "content_type", customer: mayChange,
	value: column[*string]{
		field: func(e *Endpoint) **string { return &e.ContentType },
		given: func(c Change) patch[*string] { return nullable[string](c.ContentType) },
	},
}
