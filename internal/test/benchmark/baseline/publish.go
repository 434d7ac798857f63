package baseline

import (
	"io"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
	"github.com/labstack/echo/v4"
)

const createEvents = `
	CREATE TABLE events (
		id              uuid PRIMARY KEY,
		tenant          text NOT NULL,
		idempotency_key text NOT NULL,
		type            text NOT NULL,
		payload         bytea COMPRESSION lz4 NOT NULL,
		created_at      timestamptz NOT NULL DEFAULT now(),
		UNIQUE (tenant, idempotency_key)
	)`

const maxRequestBytes = 17 << 20

type event struct {
	// id is a plain array because pgx encodes a uuid.UUID by way of its text.
	id            [16]byte
	tenant, key   string
	eventType     string
	correlationID string
	createdAt     time.Time
	payload       []byte
}

func eventID(id [16]byte) string { return "evt_" + uuid.UUID(id).String() }

type published struct {
	ID         string `json:"id"`
	Deliveries int    `json:"deliveries"`
	Duplicate  bool   `json:"duplicate"`
}

func (s *server) publish(c echo.Context) error {
	e, err := readEvent(c.Request())
	if err != nil {
		return err
	}
	c.Response().Header().Set("X-Correlation-Id", e.correlationID)
	ctx := c.Request().Context()
	to := s.endpoints.ofTenant(e.tenant)
	stored, err := s.design.accept(ctx, e, to)
	if err != nil {
		return echo.NewHTTPError(http.StatusInternalServerError, err.Error())
	}
	if stored {
		return c.JSON(http.StatusAccepted, published{ID: eventID(e.id), Deliveries: len(to)})
	}

	var first [16]byte
	const findFirst = `SELECT id FROM events WHERE tenant = $1 AND idempotency_key = $2`
	if err := s.pool.QueryRow(ctx, findFirst, e.tenant, e.key).Scan(&first); err != nil {
		return echo.NewHTTPError(http.StatusInternalServerError, err.Error())
	}
	return c.JSON(http.StatusOK, published{ID: eventID(first), Deliveries: len(to), Duplicate: true})
}

func readEvent(request *http.Request) (*event, error) {
	if request.ContentLength < 0 || request.ContentLength > maxRequestBytes {
		return nil, echo.ErrStatusRequestEntityTooLarge
	}
	content := make([]byte, request.ContentLength)
	if _, err := io.ReadFull(request.Body, content); err != nil {
		return nil, err
	}
	body := struct {
		Tenant  string         `json:"tenant"`
		Type    string         `json:"type"`
		Key     string         `json:"idempotency_key"`
		Payload jsontext.Value `json:"payload"`
	}{Key: request.Header.Get("Idempotency-Key")}
	if err := json.Unmarshal(content, &body); err != nil {
		return nil, echo.NewHTTPError(http.StatusBadRequest, err.Error())
	}
	if body.Tenant == "" || body.Type == "" || body.Key == "" || body.Payload == nil {
		return nil, echo.NewHTTPError(http.StatusBadRequest, "tenant, type, payload and an idempotency key are required")
	}
	id, err := uuid.NewV7()
	if err != nil {
		return nil, err
	}
	return &event{
		id:            id,
		tenant:        body.Tenant,
		key:           body.Key,
		eventType:     body.Type,
		correlationID: uuid.NewString(),
		createdAt:     time.Now(),
		payload:       body.Payload,
	}, nil
}
