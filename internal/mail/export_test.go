package mail

import (
	"context"
	"strings"
)

// SendSample lets tests reach a server without a node.
func (s *Server) SendSample(ctx context.Context, to string) error {
	return s.send(ctx, "from@sender.example", to, strings.NewReader("Content-Type: text/plain\r\n\r\nHello"))
}
