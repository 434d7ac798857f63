package queue

import (
	"fmt"
	"strings"

	"example.com/postrider/internal/values/ids"
)

// Fact is something that statistics count. The numbers are stored.
type Fact int32

// An entry of postrider.stats_changes has any sum of these.
const (
	Published Fact = 1 << iota // an event was stored
	Sent                       // and it got a delivery
	Given                      // an endpoint got a delivery
	Delivered
	Died
	Attempted
	Failed
	Answered // the attempt got an answer, in the entry's answer_ms
)

// factsOf is what storing a delivery counts as. The event itself counts with its first.
func (e *NewEvent) factsOf(delivery ids.Delivery) Fact {
	switch {
	case e.Test:
		return 0
	case delivery == e.Deliveries[0].ID:
		return Given + Sent + Published
	default:
		return Given
	}
}

// tally is a statement that notes facts for the statistics. It takes a query for tenant, endpoint_id,
// facts and answer_ms, in which facts can be named as in "{died}". Postrider's own alerts are left out.
func tally(query string) string {
	return withFacts(`
		INSERT INTO postrider.stats_changes (tenants, endpoints, facts, answer_ms)
		SELECT array_agg(tenant), array_agg(endpoint_id), array_agg(facts), array_agg(answer_ms)
		FROM (` + query + `) AS entry (tenant, endpoint_id, facts, answer_ms) WHERE tenant <> '_system' HAVING count(*) > 0`)
}

var withFacts = strings.NewReplacer(
	"{published}", fmt.Sprint(Published), "{sent}", fmt.Sprint(Sent), "{given}", fmt.Sprint(Given), "{delivered}", fmt.Sprint(Delivered),
	"{died}", fmt.Sprint(Died), "{attempted}", fmt.Sprint(Attempted), "{failed}", fmt.Sprint(Failed), "{answered}", fmt.Sprint(Answered),
).Replace

// tallyDeaths counts the rows of a table called "ended" that have just become dead letters.
var tallyDeaths = tally(`SELECT tenant, endpoint_id, {died}, 0 FROM ended WHERE status = 'dead'`)
