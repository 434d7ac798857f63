package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"example.com/postrider/client"
)

// address says where the server is, and gives the key to it.
type address struct {
	URL string `env:"POSTRIDER_URL" default:"http://127.0.0.1:8080" group:"Server" help:"The server's address."`
	apiKeys
}

// apiKeys are the ways to give the key.
type apiKeys struct {
	Key          string `env:"POSTRIDER_API_KEY" placeholder:"KEY" group:"Server" help:"The API key. Without one, POSTRIDER_ADMIN_KEY is used."`
	KeyFile      string `env:"POSTRIDER_API_KEY_FILE" placeholder:"FILE" group:"Server" help:"A file that holds the API key."`
	AdminKey     string `env:"POSTRIDER_ADMIN_KEY" hidden:""`
	AdminKeyFile string `env:"POSTRIDER_ADMIN_KEY_FILE" hidden:""`
}

// HasAPIKey reports whether a key is given in any way.
func (a *apiKeys) HasAPIKey() bool { return cmp.Or(a.Key, a.KeyFile, a.AdminKey, a.AdminKeyFile) != "" }

// server holds the flags that every command shares.
type server struct {
	address
	Retries *uint8 `placeholder:"N" group:"Server" help:"How often to try again when the server is away or busy. Default: 9 for publish, else 3."`
	JSON    bool   `help:"Print JSON, one object a line."`
}

// session is a command's connection and output.
type session struct {
	Streams
	api      *client.Client
	json     bool
	progress progress
}

// run connects and does the work. People wait for most commands, so they give up soon.
func (s *server) run(streams Streams, work func(*session) error) error {
	return s.runWithRetries(streams, 3, work)
}

func (s *server) runWithRetries(streams Streams, retries uint8, work func(*session) error) error {
	key, err := s.apiKey()
	if err != nil {
		return err
	}
	if s.Retries != nil {
		retries = *s.Retries
	}
	current := &session{Streams: streams, json: s.JSON}
	current.api, err = client.New(s.URL, key, client.WithRetry(client.Retry{
		MaxTries: int(retries) + 1,
		Notify: func(err error, wait time.Duration) {
			current.note("Trying again in %v: %v", wait.Round(100*time.Millisecond), err)
		},
	}))
	if err != nil {
		return usageError(err.Error() + ": check --url (POSTRIDER_URL) and --key (POSTRIDER_API_KEY)")
	}
	defer current.api.CloseIdleConnections()
	return work(current)
}

func (a *apiKeys) apiKey() (string, error) {
	key, file := a.Key, a.KeyFile
	if cmp.Or(key, file) == "" {
		key, file = a.AdminKey, a.AdminKeyFile
	}
	switch {
	case key != "" && file != "":
		return "", usageError("the API key is given both directly and as a file: keep one")
	case key != "":
		return key, nil
	case file == "":
		return "", usageError("an API key is required: set POSTRIDER_API_KEY, or give --key or --key-file")
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return "", usageError(fmt.Sprintf("the API key's file cannot be read: %v", err))
	}
	return strings.TrimPrefix(string(content), "\uFEFF"), nil
}

// poll calls check until it reports true or fails, often at first and then each second.
func poll(ctx context.Context, check func() (bool, error)) error {
	for pause := 20 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		if done, err := check(); done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}
