package cli

import (
	"context"
	"strings"

	"example.com/postrider/client"
	"example.com/postrider/internal/values/duration"
)

type rotationFlags struct {
	endpointID
	Grace *duration.Duration `placeholder:"24h" help:"How long the old one still works. 0s ends it at once."`
}

func (f rotationFlags) rotation() client.Rotation {
	return client.Rotation{Grace: (*client.Duration)(f.Grace)}
}

type rotateSecret struct{ rotationFlags }

func (c *rotateSecret) Run(ctx context.Context, parent *endpointsCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error { return s.showRotated(s.api.RotateSecret(ctx, c.ID, c.rotation())) })
}

type rotatePullToken struct{ rotationFlags }

func (c *rotatePullToken) Run(ctx context.Context, parent *endpointsCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error { return s.showRotated(s.api.RotatePullToken(ctx, c.ID, c.rotation())) })
}

func (s *session) showRotated(r client.Rotated, err error) error {
	if err != nil {
		return err
	}
	return s.show(r, []field{
		{"Secret", r.Secret}, {"Public keys", strings.Join(r.PublicKeys, ",")}, {"Pull token", r.PullToken}, {"Grace ends", when(r.GraceEndsAt)},
	})
}
