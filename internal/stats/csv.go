package stats

import (
	"strconv"
	"time"
)

// CSV is the report's rows, under the names that they have in JSON.
func (r Report) CSV() []byte {
	text := []byte("start,published,delivered,dead,attempts,failed_attempts,answer_p50_ms,answer_p95_ms,answer_p99_ms\n")
	for _, row := range r.Data {
		text = row.Start.AppendFormat(text, time.RFC3339)
		for _, cell := range []*int64{&row.Published, &row.Delivered, &row.Dead, &row.Attempts, &row.FailedAttempts, row.AnswerP50, row.AnswerP95, row.AnswerP99} {
			if text = append(text, ','); cell != nil {
				text = strconv.AppendInt(text, *cell, 10)
			}
		}
		text = append(text, '\n')
	}
	return text
}
