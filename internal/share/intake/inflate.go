package intake

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"

	"example.com/postrider/internal/share/turns"
)

// Inflate returns the content of a gzipped body, or an [http.MaxBytesError] if
// that is over the limit. A gzip stream's own word on its size may be false, so
// it is inflated twice: once to weigh it, and once it is admitted, to keep it.
func Inflate(ctx context.Context, zipped []byte, limit int64) ([]byte, error) {
	stream, err := gzip.NewReader(bytes.NewReader(zipped))
	if err != nil {
		return nil, err
	}
	size, err := weigh(ctx, http.MaxBytesReader(nil, stream, limit))
	if err != nil {
		return nil, err
	}
	if err := errors.Join(Add(ctx, size), stream.Reset(bytes.NewReader(zipped))); err != nil {
		return nil, err
	}
	body := make([]byte, size)
	_, err = io.ReadFull(stream, body)
	return body, err
}

// weigh counts the bytes of a stream, and gives up as soon as they would not be
// admitted. The tenant is not known yet, so past the first bytes the streams that
// have come equally far take turns as one: large ones wait only for each other.
func weigh(ctx context.Context, stream io.Reader) (size int, _ error) {
	read, err := io.CopyN(io.Discard, stream, small)
	for size = int(read); err == nil; size += int(read) {
		read, err = skipInTurn(ctx, stream, size)
	}
	if errors.Is(err, io.EOF) {
		return size, nil
	}
	return 0, err
}

// skipInTurn reads as much again as has been read.
func skipInTurn(ctx context.Context, stream io.Reader, sofar int) (read int64, _ error) {
	turn, err := turns.Processors.Take(ctx, "\ninflating "+strconv.Itoa(sofar))
	defer turn.End()
	if err != nil {
		return 0, err
	}
	if err := errors.Join(Add(ctx, sofar), Add(ctx, -sofar)); err != nil {
		return 0, err
	}
	return io.CopyN(io.Discard, stream, int64(sofar))
}
