package resend

import "example.com/postrider/internal/queue"

// These take a query for the ids of events, and return a query for those and more.

// withSameCopiesSQL adds the copies that descend from the events and have the same bytes.
func withSameCopiesSQL(events string) string {
	return `
		WITH RECURSIVE asked AS (
			SELECT id, ` + queue.PayloadHash + ` AS payload_sha256 FROM postrider.events WHERE id IN (` + events + `)
		), family (id, bytes, same) AS (
			SELECT id, payload_sha256, true FROM asked
			UNION SELECT events.id, bytes, ` + queue.PayloadHash + ` = bytes AND bytes <> '' FROM postrider.events JOIN family ON copy_of = family.id
		)
		SELECT DISTINCT id FROM family WHERE same`
}

// HoldersSQL adds all that hold an event's payload: those of its family that have
// the same bytes, and every copy that descends from one of them, corrected or not.
// The family is its first original and all copies of that.
//
// A copy whose original retention has removed cannot be reached from above. It
// is known by its bytes, and by the type and correlation id that copies inherit.
//
// "IS TRUE" keeps the planner from joining by the hash, which it would work out for every stored payload.
func HoldersSQL(events string) string {
	return `
		WITH RECURSIVE asked AS (
			SELECT id, tenant, type, ` + queue.CorrelationID + ` AS correlation_id, ` + queue.PayloadHash + ` AS bytes FROM postrider.events WHERE id IN (` + events + `)
		), orphans AS MATERIALIZED (
			SELECT id, tenant, type, correlation_id FROM postrider.events AS orphan
			WHERE copy_of IS NOT NULL AND NOT EXISTS (SELECT FROM postrider.events WHERE id = orphan.copy_of)
		), originals (id, bytes) AS (
			SELECT id, bytes FROM asked
			UNION SELECT copy_of, bytes FROM postrider.events JOIN originals USING (id) WHERE copy_of IS NOT NULL
		), family (id, bytes) AS (
			SELECT id, bytes FROM originals
			UNION SELECT orphans.id, bytes FROM orphans JOIN asked USING (tenant, type, correlation_id)
			UNION SELECT events.id, bytes FROM postrider.events JOIN family ON copy_of = family.id
		), holders (id) AS (
			SELECT id FROM asked
			UNION SELECT id FROM family JOIN postrider.events USING (id) WHERE (` + queue.PayloadHash + ` = bytes) IS TRUE AND bytes <> ''
			UNION SELECT events.id FROM postrider.events JOIN holders ON copy_of = holders.id
		)
		SELECT id FROM holders`
}
