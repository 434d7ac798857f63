package cli

import (
	"context"
)

type pullTokenFlags struct {
	PullToken     string `env:"POSTRIDER_PULL_TOKEN" placeholder:"TOKEN" group:"Server" help:"The endpoint's pull token. Without one, the API key fetches it."`
	PullTokenFile string `env:"POSTRIDER_PULL_TOKEN_FILE" placeholder:"FILE" group:"Server" help:"A file that holds the pull token."`
}

func (f *pullTokenFlags) token(ctx context.Context, from *server, streams Streams, endpointID string) (token string, err error) {
	switch {
	case f.PullToken != "" && f.PullTokenFile != "":
		return "", usageError("the pull token is given both directly and as a file: keep one")
	case f.PullToken != "":
		return f.PullToken, nil
	case f.PullTokenFile != "":
		// It is read only now, as the parser reads every command's variables for any command.
		var text fileText
		if err := text.UnmarshalText([]byte(f.PullTokenFile)); err != nil {
			return "", usageError("--pull-token-file (POSTRIDER_PULL_TOKEN_FILE) " + err.Error())
		}
		return string(text), nil
	case !from.HasAPIKey():
		return "", usageError("the endpoint's pull token is required: set POSTRIDER_PULL_TOKEN, or give --pull-token-file, or an API key that may read it")
	}
	err = from.run(streams, func(s *session) (err error) {
		token, err = s.api.PullToken(ctx, endpointID)
		return err
	})
	return token, err
}

// Subscriber holds the flags by which listen reaches a pull endpoint.
type Subscriber struct {
	address
	pullTokenFlags
}

// Token returns the pull token that was given, or else fetches it with the API key.
func (s *Subscriber) Token(ctx context.Context, streams Streams, endpointID string) (string, error) {
	return s.token(ctx, &server{address: s.address}, streams, endpointID)
}

// FetchTrust uses the API key to get what verifies an endpoint's webhooks: its public keys, or if it has none its secret.
func (s *Subscriber) FetchTrust(ctx context.Context, streams Streams, endpointID string) (secrets, publicKeys []string, err error) {
	err = (&server{address: s.address}).run(streams, func(current *session) error {
		endpoint, err := current.api.Endpoint(ctx, endpointID)
		if publicKeys = endpoint.PublicKeys; err != nil || len(publicKeys) > 0 {
			return err
		}
		secret, err := current.api.EndpointSecret(ctx, endpointID)
		secrets = []string{secret}
		return err
	})
	return secrets, publicKeys, err
}
