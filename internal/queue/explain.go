package queue

// This SQL tells readers why a delivery waits. It goes by the facts that a lane
// goes by, and not by waits_for, which a lane writes only when it comes to a delivery.

// IsPausedSQL is true if a pause covers the delivery in a row called "deliveries".
var IsPausedSQL = `(NOT deliveries.test AND (SELECT true FROM (` + PausesOfSQL("deliveries.tenant") + `) AS own
	WHERE postrider.type_matches(deliveries.type, own.type) LIMIT 1) IS NOT NULL)`

// heldBehind picks a column of the delivery that must be dealt with before the one in a row called "deliveries".
func heldBehind(column string) string {
	first := func(condition string) string {
		return `(SELECT id, status, seq FROM postrider.deliveries AS earlier
			WHERE endpoint_id = endpoints.id AND seq < deliveries.seq AND ` + condition + ` ORDER BY seq LIMIT 1)`
	}
	const ofKey = `order_by_key AND ordering_key = deliveries.ordering_key AND `
	const inOrder = `ordered AND (deliveries.deliver_at > now()) IS NOT TRUE AND `
	return `(SELECT holder.` + column + ` FROM postrider.endpoints, LATERAL (` +
		first(ofKey+`status = 'pending'`) + ` UNION ALL ` +
		first(ofKey+`hold_on_dead AND status = 'dead' AND NOT erased`) + ` UNION ALL ` +
		first(ofKey+`hold_on_dead AND status = 'skipped' AND NOT erased`) + ` UNION ALL ` +
		first(inOrder+InLine+` AND NOT test`) + ` UNION ALL ` +
		first(inOrder+`hold_on_dead AND `+MayHold) + `) AS holder
		WHERE endpoints.id = deliveries.endpoint_id AND (ordered OR order_by_key) AND NOT deliveries.test
		ORDER BY holder.status = 'pending', holder.seq LIMIT 1)`
}

// HeldBehindSQL is the id of the delivery that a pending one waits for, or null. A dead letter that holds it comes first.
var HeldBehindSQL = `CASE WHEN status = 'pending' THEN ` + heldBehind("id") + ` END`

// WaitingForSQL is what keeps a pending delivery from going, beside its endpoint's state and limits and its retry schedule.
var WaitingForSQL = `CASE WHEN status <> 'pending' THEN NULL
	WHEN ` + withdrawn + ` OR ` + Recalled + ` THEN 'discard'
	WHEN deliver_at > now() THEN 'deliver_at'
	WHEN ` + IsPausedSQL + ` THEN 'pause'
	ELSE CASE ` + heldBehind("status") + ` WHEN 'pending' THEN 'earlier_delivery' WHEN 'dead' THEN 'dead_letter' WHEN 'skipped' THEN 'dead_letter' END END`

// HoldingLetterSQL is the oldest dead letter that holds anything back at a row called "endpoints", or null.
const HoldingLetterSQL = `CASE WHEN hold_on_dead AND (ordered OR order_by_key) THEN (
	SELECT id FROM postrider.deliveries AS letter WHERE endpoint_id = endpoints.id AND ` + MayHold + ` AND CASE
		WHEN ordered THEN seq < (SELECT max(seq) FROM postrider.deliveries WHERE endpoint_id = endpoints.id AND ` + InLine + `)
		ELSE (SELECT true FROM postrider.deliveries WHERE endpoint_id = endpoints.id AND ordering_key = letter.ordering_key
			AND status = 'pending' AND seq > letter.seq LIMIT 1) END
	ORDER BY seq LIMIT 1) END`
