package filter

import "example.com/postrider/internal/share/program/document"

// What each kind of work costs, in the meter's steps. The tests hold these to
// the bytes that are really allocated.
const (
	stepsPerCall        = 2
	stepsPerLibraryCall = 25
	stepsPerVariable    = 1 // and as much again for each loop that it is looked up through
	stepsPerSelection   = 2
	stepsPerLoop        = 30
	stepsPerError       = 40
	stepsPerMissingKey  = 20
	stepsPerValue       = 4
	stepsPerContainer   = 6
	stepsPerComparison  = 2
	stepsPerMapKey      = 40
	stepsToFormat       = 80
	stepsPerMessage     = 500
	stepsPerTimeZone    = 20_000
	// A failed conversion quotes its text, several times over.
	stepsPerConvertedByte = 12

	comparedPerStep = 64 // bytes
	scannedPerStep  = 8  // bytes

	bytesPerList     = 112
	bytesPerItem     = 16
	bytesPerAppended = 96 // a growing slice is copied several times
	bytesPerMap      = 480
	bytesPerEntry    = 96
)

// stepsToParseDouble is high for the numbers for which strconv may fall back on long arithmetic.
func stepsToParseDouble(d document.Decimal) int {
	const ordinaryDigits, ordinaryExponent, ordinary, slow = 19, 280, 5, 5000
	if len(d.Digits) <= ordinaryDigits && max(d.Exponent, -d.Exponent) < ordinaryExponent {
		return ordinary
	}
	return min(slow, 2*len(d.Digits)+15*max(d.Exponent, -d.Exponent)) + len(d.Digits)
}
