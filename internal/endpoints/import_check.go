package endpoints

import (
	"context"
	"fmt"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
)

// CheckLikeSvix returns the fault that [Store.CreateLikeSvix] would find in the settings or the id. It saves nothing.
func (s *Store) CheckLikeSvix(ctx context.Context, by access.Actor, change Change, importedID *string) error {
	var taken bool
	if err := s.pools.General.QueryRow(ctx, `SELECT EXISTS (SELECT FROM postrider.endpoints WHERE imported_id = $1)`, importedID).Scan(&taken); err != nil {
		return fmt.Errorf("look for an imported id: %w", err)
	}
	if taken {
		return importedIDTaken(*importedID)
	}
	change.SvixHeaders = input.Set(true)
	_, err := s.Draft(ctx, by, ids.Endpoint{}, change)
	return err
}
