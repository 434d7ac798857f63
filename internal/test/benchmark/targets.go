package main

// The targets that the README and the manual lead with.
const (
	// leastOfRelay is the rate of `throughput`, as a share of the relay's.
	leastOfRelay = 0.70
	// leastOfRelayWhenSparse is the same for `endpoints`.
	leastOfRelayWhenSparse = 0.50
	// leastTimesRiver is the rate of `throughput`, as a multiple of the plain River sender's.
	leastTimesRiver = 3.5
	// leastOfEmpty is the rate of `stored`, as a share of an empty database's.
	leastOfEmpty = 0.90
	// mostTimesOneNode is Postgres's CPU for each event in `nodes`, as a multiple of one node's.
	mostTimesOneNode = 2.0
	// diskLimit is in bytes, for a delivered event of the usual size. It counts all that the database grows by.
	diskLimit = 2400
)

// defaultRuns is more where a target above rests on the median.
func defaultRuns(scenario string) int {
	switch scenario {
	case "throughput", "endpoints", "nodes", "stored":
		return 7
	}
	return 3
}
