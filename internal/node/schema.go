package node

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/pg/repeat"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/migrations"
)

// watchSchema stops the node's work when a newer release migrates the database.
// This binary would not know what the new schema means, and might send what
// must be held back.
func (n *Node) watchSchema() {
	n.router.Use(n.refuseWhenOutdated)
	n.schemaWatch = repeat.NewGroup(n.config.Log)
	n.schemaWatch.Every(time.Second, "check the schema's version", func(ctx context.Context) error {
		err := migrations.Check(ctx, n.pools.Path)
		newer, ok := errors.AsType[*migrations.NewerError](err)
		if !ok {
			return err
		}
		if n.outdated.CompareAndSwap(nil, newer) {
			n.config.Log.Error("this node stops working", "error", newer)
			n.failed <- newer
			n.pulls.Stop()
			n.stopUpkeep()
			n.stopEngine()
		}
		return nil
	})
}

func (n *Node) refuseWhenOutdated(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if newer := n.outdated.Load(); newer != nil && c.Path() != "/healthz" {
			return problem.New(http.StatusServiceUnavailable, "unavailable", "%v", newer).After(time.Second)
		}
		return next(c)
	}
}
