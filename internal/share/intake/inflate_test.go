package intake_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"strings"
	"testing"

	"example.com/postrider/internal/share/intake"
	"example.com/postrider/internal/share/turns"
)

// watched counts the waits for a turn.
type watched struct {
	context.Context
	waits int
}

func (w *watched) Done() <-chan struct{} {
	w.waits++
	return nil
}

// padded gzips the text behind so many bytes of empty blocks.
func padded(text string, size int) []byte {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_ = w.Flush()
	zipped.WriteString(strings.Repeat("\x00\x00\x00\xff\xff", size/5))
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return zipped.Bytes()
}

func TestInflatingTakesTurnsByInputAndOutput(t *testing.T) {
	for name, c := range map[string]struct {
		tenant       string
		text, zipped int
		least, most  int
	}{
		"a small body":   {"", 30_000, 0, 0, 0},
		"empty blocks":   {"", 10, 1 << 20, 2 * 7, 1 << 20}, // one for each doubling, in each pass
		"much output":    {"", 1 << 20, 0, 2 * 5, 1 << 20},
		"a known tenant": {"acme", 10, 9 << 10, 2, 1 << 20},
	} {
		ctx, text := &watched{Context: turns.For(t.Context(), c.tenant)}, strings.Repeat("a", c.text)
		body, err := intake.Inflate(ctx, padded(text, c.zipped), 1<<20)
		if err != nil || string(body) != text {
			t.Errorf("%s gave %d bytes and %v", name, len(body), err)
		}
		if ctx.waits < c.least || ctx.waits > c.most {
			t.Errorf("%s took %d turns, want %d to %d", name, ctx.waits, c.least, c.most)
		}
	}
}
