package node

import (
	"cmp"
	"context"
	"time"

	"example.com/postrider/api"
	"example.com/postrider/api/svix"
	"example.com/postrider/delivery"
	"example.com/postrider/delivery/attemptlog"
	"example.com/postrider/delivery/outbox"
	"example.com/postrider/delivery/pause"
	"example.com/postrider/delivery/publish"
	"example.com/postrider/delivery/pull"
	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/signon"
	"example.com/postrider/internal/auth/submissions"
	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/catalogue"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/mail"
	"example.com/postrider/internal/observe/alerts"
	"example.com/postrider/internal/observe/metrics"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/queue/backlog"
	"example.com/postrider/internal/retention"
	"example.com/postrider/internal/stats"
	"example.com/postrider/internal/tenants"
	"example.com/postrider/internal/values/publicurl"
	"example.com/postrider/migrations"
	"example.com/postrider/migrations/backfill"
	"example.com/postrider/web"
)

// wire readies the database, builds the services, and starts the node's roles.
func (n *Node) wire(ctx context.Context) error {
	config := n.config
	if err := migrations.Apply(ctx, n.pools.Direct, config.Log); err != nil {
		return err
	}
	if err := endpoints.CheckKey(ctx, n.pools.General, config.Vault); err != nil {
		return err
	}
	queueStore, err := queue.NewStore(n.pools, config.Log)
	if err != nil {
		return err
	}
	services, err := n.newServices(ctx, queueStore)
	if err != nil {
		return err
	}
	n.users = users.NewStore(n.pools.General).Allowing(users.Ways{
		NoPasswords: config.NoPasswords, Issuer: config.SignOn.Issuer, GroupRoles: config.SignOn.Roles,
	})
	n.resends = services.Resends

	path := publicurl.PathOf(services.PublicURL)
	n.router = api.NewRouter(path, n.ready, config.Log)
	if config.Roles != (Roles{Portal: true}) { // Such a node may face the internet.
		api.MountMetrics(n.router, services)
		api.MountDescription(n.router, path)
	}
	if config.Roles.API {
		api.Mount(n.router, services)
		svix.Mount(n.router, services, config.Log)
	}
	if config.Roles.API || config.Roles.Web || config.Roles.Portal {
		api.MountPulls(n.router, services)
		n.watchPulls(queueStore)
	}
	mailer := mail.New(config.Mail, mail.Sender{Brand: config.Brand, PublicURL: services.PublicURL}, n.pools, queueStore.Jobs(), config.Log)
	if config.Roles.Web || config.Roles.Portal {
		web.Mount(n.router, web.Services{
			Keys: services.Keys, Endpoints: services.Endpoints, Publisher: services.Publisher, History: services.History,
			Resends: services.Resends, Pauses: services.Pauses, Catalogue: services.Catalogue, Refusals: services.Refusals,
			Tenants: services.Tenants, Stats: services.Stats, Mail: mailer,
			Brand: config.Brand, PortalOrigins: config.PortalOrigins, PublicCatalogue: config.PublicCatalogue,
			Users: n.users, SignOn: signon.New(config.SignOn, services.PublicURL, config.Log), Submissions: services.Submissions,
			PublicURL: services.PublicURL, TrustedProxies: config.TrustedProxies, Log: config.Log,
		}, config.Roles.Web)
	}
	if config.Roles.Worker {
		return n.startWorker(ctx, queueStore, services, mailer)
	}
	return nil
}

func (n *Node) newServices(ctx context.Context, queueStore *queue.Store) (api.Services, error) {
	config, pools := n.config, n.pools
	gauge, eventTypes := backlog.NewGauge(pools, config.Backlog), catalogue.New(pools.General)
	if err := cmp.Or(gauge.Refresh(ctx), eventTypes.Refresh(ctx)); err != nil {
		return api.Services{}, err
	}
	n.upkeep.Every(time.Second, "read the backlog", gauge.Refresh)
	n.upkeep.Every(time.Second, "read the event types' schemas", eventTypes.Refresh)

	endpointStore := endpoints.NewStore(pools, queueStore, config.Vault, config.Endpoints)
	backfills := backfill.NewRunner(pools.Work, endpointStore)
	if err := backfills.Prepare(ctx); err != nil {
		return api.Services{}, err
	}
	n.upkeep.Every(backfill.Interval, "rewrite stored rows", backfills.Step)
	publisher := publish.New(publish.Config{
		Pools: pools, Queue: queueStore, Backlog: gauge, Catalogue: eventTypes, MaxPayload: config.MaxPayload, AbandonAfter: config.Retention.History,
		StrictTypes: config.StrictTypes,
	})
	counts := stats.New(pools)
	n.upkeep.Every(stats.FoldInterval, "fold statistics", counts.Fold)
	measures := metrics.New(pools.Work, Version())
	n.mover = outbox.NewMover(pools, publisher, measures, config.Log)
	n.pulls = pull.New(pull.Config{
		Queue: queueStore, Endpoints: endpointStore, Sender: n.sender, Reporter: attemptlog.Reporter{Metrics: measures, Log: config.Log}, Tracer: config.Tracer,
	})
	return api.Services{
		Keys:        access.NewKeys(pools, config.AdminKey, config.Roles.API),
		Endpoints:   endpointStore,
		Publisher:   publisher,
		History:     history.New(pools.General).WithURLs(endpointStore),
		Resends:     resend.New(pools, queueStore, endpointStore, n.mover, n.sender, config.Backlog, config.MaxTries),
		Pauses:      pause.New(pools.General),
		Pulls:       n.pulls,
		Catalogue:   eventTypes,
		Tenants:     tenants.New(pools, config.Backlog),
		Stats:       counts,
		Refusals:    outbox.NewRefusals(pools.General),
		Eraser:      retention.NewEraser(pools.General, queueStore, endpointStore),
		Submissions: submissions.NewStore(pools.General),
		Metrics:     measures,
		Tracer:      config.Tracer,
		PublicURL:   cmp.Or(config.PublicURL, n.LocalURL()),
	}, nil
}

// watchPulls brings news from other nodes to the pulls that wait on this one.
func (n *Node) watchPulls(queueStore *queue.Store) {
	interval := time.Second
	if !n.pools.Listens {
		interval = delivery.PollOnlyInterval
	} else if !n.config.Roles.Worker { // A worker listens already.
		n.upkeep.Keep("listen for news of pull endpoints", queueStore.Listen)
	}
	n.upkeep.Every(interval, "poll for waiting pulls", n.pulls.Poll)
}

func (n *Node) startWorker(ctx context.Context, queueStore *queue.Store, services api.Services, mailer *mail.Service) (err error) {
	config, pools := n.config, n.pools
	if err := n.mover.StoreLimit(ctx); err != nil {
		return err
	}
	n.upkeep.Drain(outbox.Interval, "move the outbox", n.mover.Step)

	watcher := alerts.Watcher{Pool: pools.Work, PublicURL: services.PublicURL, Limits: config.Backlog}
	chores := []delivery.Chore{
		{Name: "retention", Every: retention.Interval, Run: retention.NewCleaner(pools.Work, config.Retention).Run},
		{Name: "alerts", Every: alerts.Interval, Run: watcher.Check},
		{Name: "mail", Every: mail.Interval, Run: mailer.Check},
	}
	if keep := config.Retention.Payloads; keep > 0 {
		chores = append(chores, delivery.Chore{Name: "payloads", Every: retention.Interval, Run: retention.NewPayloads(pools.Work, keep).Run})
	}
	n.engine, err = delivery.Start(ctx, delivery.Config{
		Pools: pools, Queue: queueStore, Endpoints: services.Endpoints, Sender: n.sender, Resends: services.Resends, Pulls: n.pulls, Mail: mailer,
		Chores: chores,
		Limits: config.Delivery, Reporter: attemptlog.Reporter{Metrics: services.Metrics, Log: config.Log}, Tracer: config.Tracer, Log: config.Log,
	})
	return err
}
