package stats

import (
	"encoding/binary"
	"iter"
	"math"
	"math/bits"
	"time"

	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/duration"
)

// A day's counts are stored as pairs of unsigned varints: a slot, and its count. The
// slot is the hour times slotsPerHour, plus the place of a fact's bit or of a bucket of
// answer times. Pairs may repeat a slot, and then add up. This format is released.
const (
	slotsPerHour = 128
	firstBucket  = 16
	// Each bucket ends about 19% above the last, so four of them double the time.
	bucketsPerDoubling = 4
)

// counts are a day's, by slot.
type counts map[uint64]uint64

// entry is one of stats_changes.
type entry struct {
	at       time.Time
	facts    queue.Fact
	answerMS int32
}

func (e entry) day() time.Time { return e.at.UTC().Truncate(duration.Day) }

// slots yields those that the entry adds one to.
func (e entry) slots(yield func(uint64) bool) {
	hour := uint64(e.at.UTC().Hour()) * slotsPerHour
	for facts := uint32(e.facts); facts != 0; facts &= facts - 1 {
		if !yield(hour + uint64(bits.TrailingZeros32(facts))) {
			return
		}
	}
	if e.facts&queue.Answered != 0 {
		bucket := math.Ceil(bucketsPerDoubling * math.Log2(float64(max(e.answerMS, 1))))
		yield(hour + min(firstBucket+uint64(bucket), slotsPerHour-1))
	}
}

func (c counts) encode() (encoded []byte) {
	for slot, count := range c {
		encoded = binary.AppendUvarint(binary.AppendUvarint(encoded, slot), count)
	}
	return encoded
}

// decode yields each slot and its count.
func decode(encoded []byte) iter.Seq2[uint64, uint64] {
	return func(yield func(uint64, uint64) bool) {
		for len(encoded) > 0 {
			slot, slotSize := binary.Uvarint(encoded)
			count, countSize := binary.Uvarint(encoded[max(slotSize, 0):])
			if slotSize <= 0 || countSize <= 0 || !yield(slot, count) {
				return
			}
			encoded = encoded[slotSize+countSize:]
		}
	}
}

// sums are the counts of a stretch of time, by their place within an hour.
type sums [slotsPerHour]uint64

func (s *sums) of(fact queue.Fact) int64 { return int64(s[bits.TrailingZeros32(uint32(fact))]) }

// percentile is the end of the bucket that holds it, in whole milliseconds. It is nil if nothing was answered.
func (s *sums) percentile(p uint64) *int64 {
	rank, seen := (uint64(s.of(queue.Answered))*p+99)/100, uint64(0)
	for bucket, count := range s[firstBucket:] {
		if seen += count; count > 0 && seen >= rank {
			return new(int64(math.Exp2(float64(bucket) / bucketsPerDoubling)))
		}
	}
	return nil
}
