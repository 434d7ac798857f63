package main

import "example.com/postrider/internal/node"

type catalogueSettings struct{}

func (s *catalogueSettings) readCatalogue(*reader, *node.Config) {}
