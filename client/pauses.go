package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// Pause stops the sending of what it matches. An empty Tenant or Type stands for all.
type Pause struct {
	ID        string    `json:"id"`
	Tenant    string    `json:"tenant,omitempty"`
	Type      string    `json:"type,omitempty"`
	Note      string    `json:"note,omitempty"`
	CreatedBy string    `json:"created_by"`
	CreatedAt time.Time `json:"created_at"`
}

// PauseSettings says what to pause. With no Tenant and no Type, that is everything.
type PauseSettings struct {
	Tenant string `json:"tenant,omitempty"`
	Type   string `json:"type,omitempty"` // a name, or a prefix such as "invoice.*"
	Note   string `json:"note,omitempty"`
}

// CreatePause stops sending within two seconds, until [Client.EndPause]. Publishing goes on.
// Pauses stack, so a repeat would make another, and a lost answer is not retried.
func (c *Client) CreatePause(ctx context.Context, settings PauseSettings) (Pause, error) {
	if err := (filters{"tenant": settings.Tenant, "type": settings.Type}).refuseBlank(); err != nil {
		return Pause{}, err
	}
	return call[Pause](ctx, c, request{method: http.MethodPost, path: "/pauses", body: settings, once: true})
}

// PauseFilter narrows [Client.Pauses]. A zero field matches everything.
type PauseFilter struct {
	Tenant string // its own pauses, and those of all tenants
}

// Pauses lists the pauses in force, newest first. It fetches pages as the loop goes, and ends after an error.
func (c *Client) Pauses(ctx context.Context, f PauseFilter) iter.Seq2[Pause, error] {
	return list[Pause](ctx, c, "/pauses", filters{"tenant": f.Tenant})
}

// EndPause lets sending go on, as far as no other pause holds it back.
func (c *Client) EndPause(ctx context.Context, id string) error {
	_, err := c.send(ctx, request{method: http.MethodDelete, path: "/pauses/{}", id: id})
	return err
}
