package pull

import (
	"encoding/binary"
	"encoding/hex"
	"strings"

	"example.com/postrider/internal/queue"
)

// A receipt is no secret. It counts only with the endpoint's token, and only if a lease or an attempt of that endpoint matches it.

const receiptPrefix = "rcpt_"

func formatReceipt(r queue.Receipt) string {
	return receiptPrefix + hex.EncodeToString(binary.BigEndian.AppendUint64(r.Delivery[:], uint64(r.StartedAt)))
}

func parseReceipt(text string) (r queue.Receipt, valid bool) {
	const latestStart = 1 << 57 // which is within what the database takes for a time
	raw, err := hex.DecodeString(strings.TrimPrefix(text, receiptPrefix))
	if err != nil || len(raw) != len(r.Delivery)+8 {
		return r, false
	}
	r.StartedAt = int64(binary.BigEndian.Uint64(raw[copy(r.Delivery[:], raw):]))
	return r, r.StartedAt > 0 && r.StartedAt < latestStart && formatReceipt(r) == text
}
