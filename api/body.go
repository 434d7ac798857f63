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

func decodeWithPayload(c echo.Context, into any, maxPayload bytesize.Size) error {
	body, err := ReadBody(c, maxPayload)
	if err != nil {
		return err
	}
	return input.Decode(body, into)
}

// decodeOptional is decodeWithPayload for a body that may be left out.
func decodeOptional(c echo.Context, into any, maxPayload bytesize.Size) error {
	body, err := ReadBody(c, maxPayload)
	if err != nil || len(bytes.TrimSpace(body)) == 0 {
		return err
	}
	return input.Decode(body, into)
}

// ReadBody reads a body that holds a payload of up to maxPayload, or none if that is zero.
func ReadBody(c echo.Context, maxPayload bytesize.Size) ([]byte, error) {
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
	ctx, upload := request.Context(), http.MaxBytesReader(c.Response().Writer, request.Body, limit)
	takeBack := intake.Mark(ctx)
	body, err := intake.ReadAll(ctx, upload, int(request.ContentLength))
	sending := len(body) > 0 || request.Header.Get("Expect") == ""
	if err == nil && zipped {
		body, err = intake.Inflate(ctx, body, limit)
	}
	if _, past := errors.AsType[*http.MaxBytesError](err); past {
		return nil, tooLarge(c, pastLimit)
	}
	if refusal, ok := errors.AsType[*problem.Error](err); ok {
		if takeBack(); sending {
			_, _ = io.Copy(io.Discard, upload) // a client that is still writing would see a broken connection, not the answer
		}
		return nil, refusal
	}
	if errors.Is(err, context.Canceled) { // while it waited for a turn, which is no fault of the body
		return nil, err
	}
	if err != nil {
		return nil, problem.New(http.StatusBadRequest, "unreadable_body", "the body cannot be read (%v): check Content-Length and Content-Encoding", err)
	}
	if bytes.HasPrefix(body, []byte{0x1f, 0x8b}) {
		return nil, problem.New(http.StatusBadRequest, "malformed_json", `the body is gzip, not JSON: add the header "Content-Encoding: gzip"`)
	}
	return body, nil
}

func tooLarge(c echo.Context, pastLimit string) error {
	c.Response().Header().Set("Connection", "close") // or the server would read on to reuse it
	return problem.TooLarge("body", "%s", pastLimit)
}
