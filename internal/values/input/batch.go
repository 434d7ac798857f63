package input

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/postrider/internal/values/problem"
)

// Events splits {"events":[…]} into its items without judging them, so that a
// bad one can fail alone. The items share the body's bytes.
func Events(body []byte, limit int) ([][]byte, error) {
	body = bytes.TrimPrefix(body, byteOrderMark)
	var batch struct {
		Events itemList `json:"events"`
	}
	batch.Events = itemList{body: body, limit: limit}
	err := json.Unmarshal(body, &batch, json.RejectUnknownMembers(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if refusal, ok := errors.AsType[*problem.Error](err); ok {
		return nil, refusal
	}
	if err != nil {
		return nil, explain(body, err)
	}
	if batch.Events.items == nil {
		return nil, problem.Missing("events", "send a list of events")
	}
	return batch.Events.items, nil
}

type itemList struct {
	body  []byte
	limit int
	items [][]byte
}

func (l *itemList) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	start, err := decoder.ReadToken()
	switch {
	case err != nil || start.Kind() == 'n':
		return err
	case start.Kind() != '[':
		return problem.Invalid("events", "must be a list")
	case l.items != nil:
		return problem.Invalid("events", "is given twice: keep one")
	}
	for l.items = [][]byte{}; decoder.PeekKind() != ']'; {
		item, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		if len(l.items) == l.limit {
			return problem.TooLarge("events", "has more than the limit of %d entries: send several batches", l.limit)
		}
		end := int(decoder.InputOffset())
		l.items = append(l.items, l.body[end-len(item):end])
	}
	_, err = decoder.ReadToken()
	return err
}
