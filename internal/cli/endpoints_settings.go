package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/postrider/client"
	"example.com/postrider/internal/values/duration"
)

// This file has the flags and the rows of an endpoint's settings. Defaults and
// limits are left to the server, and --json and --reset follow the client.

type endpointFlags struct {
	Description    word              `placeholder:"TEXT" help:"What it is for."`
	EventType      []word            `sep:"none" aliases:"event-types" placeholder:"TYPE" help:"A type, or a prefix such as 'invoice.*'; several with commas. Default: all."`
	GrantType      []word            `sep:"none" placeholder:"TYPE" help:"Grant a restricted type that the customer added; several with commas."`
	Channel        []word            `sep:"none" aliases:"channels" placeholder:"NAME" help:"Send only events that have this channel; several with commas. Default: all."`
	Filter         word              `placeholder:"CEL" help:"Send only events for which this is true, such as 'payload.total > 100'."`
	Header         []string          `sep:"none" placeholder:"'NAME: VALUE'" help:"A header to send; repeat it for more. They replace those it had."`
	Secret         word              `placeholder:"SECRET" help:"A signing secret to import."`
	State          word              `placeholder:"STATE" help:"active, paused or disabled."`
	Timeout        duration.Duration `placeholder:"15s" help:"For the whole exchange."`
	MaxConcurrency int               `placeholder:"N" help:"The most open requests."`
	RateLimit      float64           `placeholder:"N" help:"The most requests a second."`
	Ordered        *bool             `negatable:"" help:"Send one at a time, in publish order."`
	OrderByKey     *bool             `negatable:"" help:"Keep publish order within each ordering key, and send keys side by side."`
	HoldOnDead     *bool             `negatable:"" help:"With either order, a dead letter holds what follows it until it is resent or discarded."`
	MaxAttempts    int               `placeholder:"N" help:"Attempts before a delivery is given up."`
	MaxAge         duration.Duration `placeholder:"72h" help:"How long to keep trying."`
	RetryStatus    []int             `placeholder:"CODE" help:"Further status codes to retry."`
	metadataFlag
	shapeFlags
	credentialFlags
}

func (f endpointFlags) settings() (client.EndpointSettings, error) {
	metadata, err := f.metadata()
	if err != nil {
		return client.EndpointSettings{}, err
	}
	settings := client.EndpointSettings{
		Channels: split[string](f.Channel), Metadata: metadata, GrantTypes: split[string](f.GrantType),
		Description: string(f.Description), EventTypes: split[string](f.EventType), Filter: string(f.Filter), Secret: string(f.Secret),
		State: client.EndpointState(f.State), Timeout: client.Duration(f.Timeout), MaxConcurrency: f.MaxConcurrency, RateLimit: f.RateLimit,
		Ordered: f.Ordered, OrderByKey: f.OrderByKey, HoldOnDead: f.HoldOnDead,
		Retry: client.Schedule{MaxAttempts: f.MaxAttempts, MaxAge: client.Duration(f.MaxAge)}, RetryStatuses: f.RetryStatus,
	}
	f.applyTo(&settings)
	if len(f.Header) > 0 {
		settings.Headers = map[string]string{}
	}
	for _, header := range f.Header {
		name, value, ok := strings.Cut(header, ":")
		if _, twice := settings.Headers[name]; !ok || twice {
			return settings, usageError("--header must look like 'X-Team: billing', with each name given once")
		}
		settings.Headers[name] = strings.TrimSpace(value)
	}
	return settings, nil
}

// taggedEndpoint adds what --if-match takes: the ETag header, without the quotes that a shell would drop.
type taggedEndpoint struct {
	client.Endpoint
	Tag string `json:"etag,omitempty"`
}

// showEndpoint prints a call's result, or passes on its error.
func (s *session) showEndpoint(e client.Endpoint, err error) error {
	if err != nil {
		return err
	}
	retry := fmt.Sprintf("%d attempts within %v; waits grow from %v to %v", e.Retry.MaxAttempts,
		duration.Duration(e.Retry.MaxAge), duration.Duration(e.Retry.InitialDelay), duration.Duration(e.Retry.MaxDelay))
	tagged := taggedEndpoint{e, strings.Trim(e.ETag, `"`)}
	return s.show(tagged, slices.Concat([]field{
		{"ID", e.ID}, {"Tenant", e.Tenant}, {"Name", e.Name}, {"URL", e.URL}, {"Pull", unlessZero(e.Pull)}, {"Description", e.Description},
		{"State", string(e.State)}, {"Disabled because", e.Health.DisabledReason},
		{"Event types", cmp.Or(strings.Join(e.EventTypes, ", "), "all")}, {"Filter", e.Filter},
		{"Added by the customer", strings.Join(e.CustomerTypes, ", ")},
		{"Channels", strings.Join(e.Channels, ", ")}, {"Metadata", pairs(e.Metadata)},
		{"Headers", strings.Join(slices.Sorted(maps.Keys(e.Headers)), ", ")},
		{"Format", e.Format}, {"Transform", e.Transform}, {"Content type", e.ContentType},
		{"Signatures", strings.Join(e.Signatures, ", ")}, {"Public keys", strings.Join(e.PublicKeys, ",")}, {"Svix headers", unlessZero(e.SvixHeaders)},
	}, credentialFields(e), []field{
		{"Timeout", duration.Duration(e.Timeout).String()}, {"Max concurrency", unlessZero(e.MaxConcurrency)},
		{"Rate limit", unlessZero(e.RateLimit)}, {"Ordered", unlessZero(e.Ordered)},
		{"Order by key", unlessZero(e.OrderByKey)}, {"Hold on dead", unlessZero(e.HoldOnDead)}, {"Retries", retry},
		{"Health", healthOf(e.Health)}, {"Recent failures", recentFailures(e.Health.RecentFailures)},
		{"Backlog", fmt.Sprint(e.Health.Backlog)}, {"Oldest wait", unlessZero(e.Health.OldestWait)}, {"Breaker", e.Health.Breaker},
		{"Held until", when(e.Health.HeldUntil)}, {"Held behind", e.Health.HeldBehind}, {"Failing since", when(e.Health.FailingSince)},
		{"Filter failing since", when(e.Health.FilterFailingSince)}, {"Old secret until", when(e.Health.OldSecretUntil)},
		{"Last pulled", when(e.Health.LastPulledAt)}, {"ETag", tagged.Tag}, {"Secret", e.Secret}, {"Pull token", e.PullToken},
	}))
}

func recentFailures(r client.RecentFailures) string {
	if r.Failed == 0 {
		return ""
	}
	return fmt.Sprintf("%d of the last %d attempts, most recently %s", r.Failed, r.Attempts, r.Cause)
}

// healthOf knows that a rating goes by attempts, and that there are none while nobody pulls.
func healthOf(h client.Health) string {
	if h.NotPulled {
		return "not pulled"
	}
	return h.Rating
}
