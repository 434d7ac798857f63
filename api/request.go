package api

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/bytesize"
	"example.com/postrider/internal/ids"
	"example.com/postrider/internal/input"
	"example.com/postrider/internal/page"
	"example.com/postrider/internal/problem"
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
	if request.ContentLength > limit {
		return nil, tooLarge(c, pastLimit)
	}
	reader := http.MaxBytesReader(c.Response().Writer, request.Body, limit)
	var body bytes.Buffer
	var err error
	switch encoding := strings.ToLower(strings.TrimSpace(request.Header.Get("Content-Encoding"))); encoding {
	case "", "identity":
		body.Grow(int(min(max(request.ContentLength, 0), int64(envelopeRoom))) + bytes.MinRead)
		_, err = body.ReadFrom(reader)
	case "gzip", "x-gzip":
		var unzipped *gzip.Reader
		if unzipped, err = gzip.NewReader(reader); err == nil {
			_, err = body.ReadFrom(io.LimitReader(unzipped, limit+1))
		}
	default:
		return nil, problem.New(http.StatusUnsupportedMediaType, "unsupported_encoding", "Content-Encoding is %q: send gzip or none", input.Excerpt(encoding))
	}
	if _, past := errors.AsType[*http.MaxBytesError](err); past || int64(body.Len()) > limit {
		return nil, tooLarge(c, pastLimit)
	}
	if errors.Is(err, errSlowUpload) {
		return nil, errSlowUpload
	}
	if err != nil {
		return nil, problem.New(http.StatusBadRequest, "unreadable_body", "the body cannot be read (%v): check Content-Length and Content-Encoding", err)
	}
	if bytes.HasPrefix(body.Bytes(), []byte{0x1f, 0x8b}) {
		return nil, problem.New(http.StatusBadRequest, "malformed_json", `the body is gzip, not JSON: add the header "Content-Encoding: gzip"`)
	}
	return body.Bytes(), nil
}

func tooLarge(c echo.Context, pastLimit string) error {
	c.Response().Header().Set("Connection", "close") // or the server would read on to reuse it
	return problem.TooLarge("body", "%s", pastLimit)
}

func pathText(c echo.Context, name string) string {
	text, _ := url.PathUnescape(c.Param(name)) // net/http has checked the escapes
	return text
}

// pathID reads the route's id. One that is malformed names nothing, so it is a 404.
func pathID[K ids.Kind](c echo.Context, into *ids.ID[K]) error {
	text := pathText(c, "id")
	if err := into.UnmarshalText([]byte(text)); err != nil {
		return problem.New(http.StatusNotFound, "not_found", "%q %v", input.Excerpt(text), err)
	}
	return nil
}

// filters says where each of a list's query parameters goes.
type filters map[string]*string

// listQuery fills the filters and reads the paging.
func listQuery(c echo.Context, into filters) (page.Request, error) {
	var limit, cursor string
	into["limit"], into["cursor"] = &limit, &cursor
	if err := readQuery(c, into); err != nil {
		return page.Request{}, err
	}
	return page.Parse(limit, cursor)
}

// spanQuery is listQuery for a list that also takes since and until.
func spanQuery(c echo.Context, into filters, span *page.Span) (page.Request, error) {
	var since, until string
	into["since"], into["until"] = &since, &until
	request, err := listQuery(c, into)
	if err == nil {
		*span, err = page.ParseSpan(since, until)
	}
	return request, err
}

// readQuery refuses a parameter that it does not know, because a misspelt
// filter would otherwise match everything.
func readQuery(c echo.Context, into filters) error {
	values, err := url.ParseQuery(c.Request().URL.RawQuery)
	if err != nil {
		return problem.New(http.StatusBadRequest, "malformed_query", "the query cannot be read (%v): percent-encode its values", err)
	}
	for name, given := range values {
		target, known := into[name]
		switch {
		case !known:
			return problem.Unknown(input.Excerpt(name), "is not a known parameter: use %s", strings.Join(slices.Sorted(maps.Keys(into)), ", "))
		case len(given) > 1 && name != "status" && name != "reason":
			return problem.Invalid(name, "is given twice: keep one")
		}
		*target = strings.Join(given, ",")
	}
	return nil
}

// answer returns a function that sends a call's result, or passes on its error.
func answer(c echo.Context, status int) func(any, error) error {
	return func(body any, err error) error {
		if err != nil {
			return err
		}
		return c.JSON(status, body)
	}
}

func noContent(c echo.Context, err error) error {
	if err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
