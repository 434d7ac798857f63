package main

import "example.com/postrider/internal/node"

type portalSettings struct{}

func (s *portalSettings) readPortal(*reader, *node.Config) {}
