package intake

import (
	"bytes"
	"context"
	"io"
)

// growth is how many times larger a body's buffer gets when it is full. The
// buffers that are left behind come to a third of the body.
const growth = 4

// ReadAll reads a body of the announced size, which is negative if none was
// announced. One that cannot fit is refused before anything is read, but room is
// taken only as the body arrives. With an error it returns what had arrived.
func ReadAll(ctx context.Context, from io.Reader, announced int) ([]byte, error) {
	if announced <= small {
		announced = max(announced, 0)
		if err := Add(ctx, announced); err != nil {
			return nil, err
		}
		body := bytes.NewBuffer(make([]byte, 0, announced+bytes.MinRead))
		_, err := body.ReadFrom(Reader(ctx, from, announced))
		return body.Bytes(), err
	}
	if err := Fits(ctx, announced); err != nil {
		return nil, err
	}
	var body []byte
	for len(body) < announced {
		// The sizes are counted down from the whole, so that the last one is exact.
		size := announced
		for size > small && size/growth > len(body) {
			size /= growth
		}
		if err := Add(ctx, size-len(body)); err != nil {
			return body, err
		}
		arrived := len(body)
		body = append(make([]byte, 0, size), body...)[:size]
		if n, err := io.ReadFull(from, body[arrived:]); err != nil {
			return body[:arrived+n], err
		}
	}
	return body, nil
}

// Reader adds what is read from a body to the request's weight, beyond the
// bytes that have been added for it already. It fails when there is no more room.
func Reader(ctx context.Context, body io.Reader, added int) io.Reader {
	return &reader{ctx: ctx, body: body, left: added}
}

type reader struct {
	ctx  context.Context
	body io.Reader
	left int
}

func (r *reader) Read(into []byte) (int, error) {
	n, err := r.body.Read(into)
	if r.left -= n; r.left < 0 {
		if refusal := Add(r.ctx, -r.left); refusal != nil {
			return 0, refusal
		}
		r.left = 0
	}
	return n, err
}
