package tenants

// Check returns the fault that saving the change to a new tenant would find in its values.
func (c Change) Check() error {
	_, err := c.apply(Tenant{})
	return err
}
