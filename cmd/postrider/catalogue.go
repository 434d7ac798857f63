package main

import "example.com/postrider/internal/node"

type catalogueSettings struct {
	PublicCatalogue toggle `env:"POSTRIDER_PUBLIC_CATALOGUE" group:"Catalogue" help:"Show the event types at /catalogue, with no sign-in."`
	StrictTypes     toggle `env:"POSTRIDER_STRICT_TYPES" group:"Catalogue" help:"Refuse an event whose type is not in the catalogue."`
}

func (s *catalogueSettings) readCatalogue(r *reader, config *node.Config) {
	config.PublicCatalogue = r.toggle("PUBLIC_CATALOGUE", s.PublicCatalogue)
	config.StrictTypes = r.toggle("STRICT_TYPES", s.StrictTypes)
}
