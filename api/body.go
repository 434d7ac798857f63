package api

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/share/intake"
	"example.com/postrider/internal/values/bytesize"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// envelopeRoom is the most that a body may hold beside a payload.
const envelopeRoom = 256 * bytesize.KiB

// decode reads a JSON body that holds no payload. Content-Type is ignored:
// curl's default is wrong, and JSON is all that the API takes.
func decode(c echo.Context, into any) error { return decodeWithPayload(c, into, 0) }

func decodeWithPayload(c echo.Context, into any, maxPayload bytesize.Size) error {
	body, err := readBody(c, maxPayload)
	if err != nil {
		return err
	}
	return input.Decode(body, into)
}

// decodeOptional is decodeWithPayload for a body that may be left out.
func decodeOptional(c echo.Context, into any, maxPayload bytesize.Size) error {
	body, err := readBody(c, maxPayload)
	if err != nil || len(bytes.TrimSpace(body)) == 0 {
		return err
	}
	return input.Decode(body, into)
}

func readBody(c echo.Context, maxPayload bytesize.Size) ([]byte, error) {
	if maxPayload == 0 {
		return readUpTo(c, envelopeRoom, "is over the limit of "+envelopeRoom.String())
	}
	return readUpTo(c, maxPayload+envelopeRoom, "is too large: the limit for a payload is "+maxPayload.String())
}

// readUpTo stops at the limit, before and after decompression, and then says that the body is as pastLimit has it.
func readUpTo(c echo.Context, size bytesize.Size, pastLimit string) ([]byte, error) {
	request, limit := c.Request(), int64(size)
	encoding := strings.ToLower(strings.TrimSpace(request.Header.Get("Content-Encoding")))
	zipped := encoding == "gzip" || encoding == "x-gzip"
	switch {
	case request.ContentLength > limit:
		return nil, tooLarge(c, pastLimit)
	case !zipped && encoding != "" && encoding != "identity":
		return nil, problem.New(http.StatusUnsupportedMediaType, "unsupported_encoding", "Content-Encoding is %q: send gzip or none", input.Excerpt(encoding))
	}
	upload := http.MaxBytesReader(c.Response().Writer, request.Body, limit)
	body, err := readAdmitted(request.Context(), upload, max(request.ContentLength, 0))
	if err == nil && zipped {
		body, err = intake.Inflate(request.Context(), body, limit)
	}
	if _, past := errors.AsType[*http.MaxBytesError](err); past {
		return nil, tooLarge(c, pastLimit)
	}
	if refusal, ok := errors.AsType[*problem.Error](err); ok {
		if request.Header.Get("Expect") == "" {
			_, _ = io.Copy(io.Discard, upload) // a client that is still writing would see a broken connection, not the answer
		}
		return nil, refusal
	}
	if err != nil {
		return nil, problem.New(http.StatusBadRequest, "unreadable_body", "the body cannot be read (%v): check Content-Length and Content-Encoding", err)
	}
	if bytes.HasPrefix(body, []byte{0x1f, 0x8b}) {
		return nil, problem.New(http.StatusBadRequest, "malformed_json", `the body is gzip, not JSON: add the header "Content-Encoding: gzip"`)
	}
	return body, nil
}

// readAdmitted asks the intake for the size that is expected before it reads anything, and for any more as it comes.
func readAdmitted(ctx context.Context, from io.Reader, expected int64) ([]byte, error) {
	if err := intake.Add(ctx, int(expected)); err != nil {
		return nil, err
	}
	body := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	_, err := body.ReadFrom(intake.Reader(ctx, from, int(expected)))
	return body.Bytes(), err
}

func tooLarge(c echo.Context, pastLimit string) error {
	c.Response().Header().Set("Connection", "close") // or the server would read on to reuse it
	return problem.TooLarge("body", "%s", pastLimit)
}
