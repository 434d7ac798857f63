// Package upgradetest proves that today's binary opens the database of every
// release, and a restored backup, and goes on delivering.
//
// A fixture is a dump of what a real binary wrote, and beside it what the API
// must read back. Each release adds one, which then never changes:
//
//	go test ./internal/test/upgradetest -run TestWriteFixture -fixture VERSION
package upgradetest
