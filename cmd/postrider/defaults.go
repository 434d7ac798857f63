package main

import "example.com/postrider/internal/node"

type defaultSettings struct{}

func (s *defaultSettings) readDefaults(*reader, *node.Config) {}
