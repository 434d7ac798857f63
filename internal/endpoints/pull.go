package endpoints

var pullSetting = setting{
	name: "pull", customer: mayChange,
	value: column[bool]{
		field: func(e *Endpoint) *bool { return &e.Pull },
		given: func(c Change) patch[bool] { return c.Pull },
	},
}
