package intake

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"math/bits"
	"net/http"
	"strconv"

	"example.com/postrider/internal/share/turns"
)

// smallZipped is how much of a stream is decoded without a turn. Input counts as
// well as output, as a stream of empty blocks is slow to decode and yields nothing.
const smallZipped = 8 << 10

// Inflate returns the content of a gzipped body, or an [http.MaxBytesError] if
// that is over the limit. A gzip stream's own word on its size may be false, so
// it is inflated twice: once to weigh it, and once it is admitted, to keep it.
func Inflate(ctx context.Context, zipped []byte, limit int64) ([]byte, error) {
	z := &inflater{ctx: ctx}
	defer z.endTurn()
	if err := z.start(zipped); err != nil {
		return nil, err
	}
	size, err := weigh(ctx, http.MaxBytesReader(nil, io.NopCloser(z), limit))
	if err == nil {
		err = Add(ctx, size)
	}
	if err == nil {
		err = z.start(zipped)
	}
	if err != nil {
		return nil, err
	}
	body := make([]byte, size)
	_, err = io.ReadFull(z, body)
	return body, err
}

// weigh counts the bytes of a stream, and gives up once they would not be admitted.
func weigh(ctx context.Context, stream io.Reader) (size int, _ error) {
	for {
		read, err := io.CopyN(io.Discard, stream, int64(max(size, small)))
		if size += int(read); errors.Is(err, io.EOF) {
			return size, nil
		}
		if err == nil {
			err = Fits(ctx, size)
		}
		if err != nil {
			return 0, err
		}
	}
}

// inflater reads a gzip stream in turns on the processors.
type inflater struct {
	ctx     context.Context
	stream  gzip.Reader
	in, out int // bytes so far
	turn    *turns.Turn
	account string // whose turn that is
}

func (z *inflater) start(zipped []byte) error {
	z.endTurn()
	z.in, z.out = 0, 0
	return z.stream.Reset(input{z, bytes.NewReader(zipped)})
}

// Read yields at most one window of 32 KiB, and takes in as much as that needs.
func (z *inflater) Read(into []byte) (int, error) {
	n, err := z.stream.Read(into)
	if z.out += n; err == nil {
		err = z.awaitTurn()
	}
	return n, err
}

// input is the stream's source, which gzip reads a few KiB at a time.
type input struct {
	inflater *inflater
	zipped   io.Reader
}

func (i input) Read(into []byte) (int, error) {
	n, err := i.zipped.Read(into)
	i.inflater.in += n
	if interrupted := i.inflater.awaitTurn(); interrupted != nil {
		return 0, interrupted
	}
	return n, err
}

// awaitTurn returns when the next piece may be decoded. While their tenants are not known,
// streams that have come equally far take turns as one: large ones wait only for each other.
func (z *inflater) awaitTurn() (err error) {
	if z.in <= smallZipped && z.out <= small {
		return nil
	}
	account := cmp.Or(turns.Whose(z.ctx), "\ninflating "+strconv.Itoa(bits.Len(uint(z.in+z.out))))
	if z.turn != nil && account == z.account {
		return z.turn.Share(z.ctx)
	}
	z.endTurn()
	z.account = account
	z.turn, err = turns.Processors.Take(z.ctx, account)
	return err
}

func (z *inflater) endTurn() {
	if z.turn != nil {
		z.turn.End()
		z.turn = nil
	}
}
