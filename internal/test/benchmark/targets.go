package main

// The targets that the README and the manual lead with. Each leaves room for the machine's noise, so a miss is a regression.
const (
	// leastOfRelay is the rate of `throughput`, as a share of the relay's.
	leastOfRelay = 0.45
	// leastOfRelayWhenSparse is the same for `endpoints`.
	leastOfRelayWhenSparse = 0.30
	// leastTimesRiver is the rate of `throughput`, as a multiple of the plain River sender's.
	leastTimesRiver = 2.6
	// leastOfEmpty is the rate of `stored`, as a share of an empty database's.
	leastOfEmpty = 0.90
	// mostTimesOneNode is Postgres's CPU for each event in `nodes`, as a multiple of one node's.
	mostTimesOneNode = 2.3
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
