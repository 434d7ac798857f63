package queue

// MayReach is the condition on postrider.events under which neither a restricted type nor
// channels keep an event from an endpoint. It names the endpoint's placeholder three times.
func MayReach(endpoint string) string {
	return `events.type NOT IN (
			SELECT name FROM postrider.event_types WHERE restricted
			EXCEPT SELECT name FROM postrider.granted_types WHERE endpoint_id = ` + endpoint + `)
		AND ((SELECT channels = '{}' FROM postrider.endpoints WHERE id = ` + endpoint + `)
			OR events.channels && (SELECT channels FROM postrider.endpoints WHERE id = ` + endpoint + `))`
}
