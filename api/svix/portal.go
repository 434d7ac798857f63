package svix

import (
	"cmp"
	"errors"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/share/intake"
	"example.com/postrider/internal/values/problem"
)

type portalAccessIn struct {
	Application  *applicationIn `json:"application"`
	Expiry       *int           `json:"expiry"`
	ReadOnly     bool           `json:"readOnly"`
	Capabilities []string       `json:"capabilities"`
	SessionID    string         `json:"sessionId"`
	FeatureFlags []string       `json:"featureFlags"`
}

type portalAccessOut struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}

// A link may look, or may do everything. These are the two as Svix's capabilities, sorted.
var (
	lookingOnly = []string{"ViewBase"}
	everything  = []string{"CreateAttempts", "ManageEndpoint", "ManageEndpointSecret", "ManageTransformations", "ViewBase", "ViewEndpointSecret"}
)

func (in portalAccessIn) request() (r access.LinkRequest, err error) {
	asked := slices.Compact(slices.Sorted(slices.Values(in.Capabilities)))
	r = access.LinkRequest{ReadOnly: in.ReadOnly || slices.Equal(asked, lookingOnly), User: in.SessionID}
	switch {
	case len(in.FeatureFlags) > 0:
		return r, unsupported("featureFlags", insteadOfFlags)
	case in.Capabilities != nil && !slices.Equal(asked, lookingOnly) && !slices.Equal(asked, everything):
		return r, problem.Invalid("capabilities", `must be ["ViewBase"] for a link that only looks, or all or left out: Postrider has nothing in between`)
	}
	r.TTL, err = upToAWeek("expiry", in.Expiry, 1, week)
	return r, err
}

func (h handlers) openPortal(c echo.Context) error {
	var in portalAccessIn
	unreadable := decodeOptional(c, &in)
	request, err := in.request()
	if err = cmp.Or(unreadable, err); err != nil {
		return err
	}
	tenant, err := h.appOrCreate(c, in.Application)
	if err != nil {
		return err
	}
	link, err := h.Keys.NewPortalLink(c.Request().Context(), api.Actor(c), h.PublicURL, tenant, request)
	return api.Answer(c, http.StatusOK)(portalAccessOut{link.URL, link.Token}, fieldNames{"user": "sessionId"}.reword(err))
}

// logOut ends the portal link whose token is the request's bearer key.
func (h handlers) logOut(c echo.Context) error {
	token, err := api.BearerKey(c)
	if err = cmp.Or(err, readQuery(c, nil)); err != nil {
		return err
	}
	link, err := h.Keys.OpenPortalLink(c.Request().Context(), token)
	if errors.Is(err, access.ErrLinkRefused) {
		return h.refuseLogOut(c, token)
	}
	if err != nil {
		return err
	}
	tenant, _ := link.Holder.Reach.Bound()
	ctx, err := intake.Admit(c.Request().Context(), tenant)
	if err != nil {
		return err
	}
	c.SetRequest(c.Request().WithContext(ctx))
	c.Set(tenantKey, resolved{tenant: tenant})
	return h.once(c, func(c echo.Context) error {
		return api.NoContent(c, h.Keys.RevokePortalLinks(c.Request().Context(), link.Holder, tenant, link.ID))
	})
}

// refuseLogOut answers a token that opens no link, which is also so for the repeat of a logout.
func (h handlers) refuseLogOut(c echo.Context, token string) error {
	if key, _ := onceKey(c); key != nil {
		if seen, err := h.repeat(c, *key); seen || err != nil {
			return err
		}
	}
	if _, err := h.Keys.Authenticate(c.Request().Context(), token); err == nil {
		return problem.Forbidden("only the token of a portal link can be logged out, and this is an API key")
	}
	return access.ErrLinkRefused
}
