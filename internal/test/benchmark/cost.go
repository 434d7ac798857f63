package main

import (
	"context"
	"runtime"
	"time"

	"example.com/postrider/internal/test/rig"
)

// cost is what a sender and its database took of the machine. The CPU times
// are zero except on Linux.
type cost struct {
	own, postgres time.Duration
	wal, disk     int64 // bytes
}

func (b *bench) costOf(ctx context.Context, node *rig.Node, work func() error, others ...*rig.Node) (cost, error) {
	nodes := append([]*rig.Node{node}, others...)
	before, err := b.costSoFar(ctx, nodes)
	if err == nil {
		err = work()
	}
	if err != nil {
		return cost{}, err
	}
	after, err := b.costSoFar(ctx, nodes)
	return cost{
		own: after.own - before.own, postgres: after.postgres - before.postgres,
		wal: after.wal - before.wal, disk: after.disk - before.disk,
	}, err
}

func (b *bench) costSoFar(ctx context.Context, nodes []*rig.Node) (c cost, err error) {
	err = b.admin.QueryRow(ctx, `SELECT (pg_current_wal_lsn() - '0/0')::bigint, pg_database_size($1)`, b.database).Scan(&c.wal, &c.disk)
	if err != nil || runtime.GOOS != "linux" {
		return c, err
	}
	for _, node := range nodes {
		usage, err := node.Usage()
		if err != nil {
			return c, err
		}
		c.own += usage.CPU
	}
	c.postgres, err = rig.FamilyCPU(b.postgres.PID())
	return c, err
}
