package main

import "example.com/postrider/internal/node"

type mailSettings struct{}

func (s *mailSettings) readMail(*reader, *node.Config) {}
