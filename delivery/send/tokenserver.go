package send

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/cause"
)

const maxToken = 16 << 10

// fetchToken asks the token server, within the endpoint's timeout. Without a token it returns the attempt's result.
//
// Servers take the client's secret either as Basic authentication or in the form. Package oauth2 can probe for that,
// but would send it twice after any failure, a timeout too, and report only the second error.
func (s *Sender) fetchToken(ctx context.Context, request Request, own *credentials) (*token, Result) {
	deadline := time.Now().Add(request.Timeout)
	style := cmp.Or(own.tokens.style, oauth2.AuthStyleInHeader)
	call := s.askForToken(ctx, request, own, style)
	if request.Timeout = time.Until(deadline).Round(time.Millisecond); call.doubtsClient() && request.Timeout > 0 {
		style = oauth2.AuthStyleInHeader + oauth2.AuthStyleInParams - style // the other one
		if other := s.askForToken(ctx, request, own, style); !other.doubtsClient() {
			call = other
		}
	}
	if call.err != nil && ctx.Err() != nil {
		return nil, interrupted
	}
	if call.err != nil {
		return nil, call.failure(own.oauth2)
	}
	own.tokens.style = style
	return newToken(call.issued), Result{}
}

// tokenCall is one request for a token.
type tokenCall struct {
	answer Result
	issued *oauth2.Token
	err    error // may quote the answer
}

var errUnusableToken = errors.New("its access_token is over 16 KiB, or is not printable ASCII")

func (s *Sender) askForToken(ctx context.Context, request Request, own *credentials, style oauth2.AuthStyle) (call tokenCall) {
	settings := own.oauth2
	config := clientcredentials.Config{
		TokenURL: settings.TokenURL, ClientID: settings.ClientID, ClientSecret: settings.ClientSecret, Scopes: settings.Scopes, AuthStyle: style,
	}
	if settings.Audience != "" {
		config.EndpointParams = url.Values{"audience": {settings.Audience}}
	}
	// The request goes the way of a webhook: through the guard and the proxy, and with the endpoint's TLS settings.
	client := &http.Client{Transport: roundTripper(func(asked *http.Request) (*http.Response, error) {
		form, err := io.ReadAll(asked.Body)
		if err != nil {
			return nil, err
		}
		header := asked.Header.Clone()
		header.Set("Accept", "application/json")
		header.Set("User-Agent", s.config.UserAgent)
		post := Request{Tenant: request.Tenant, URL: settings.TokenURL, Header: header, Body: form, Timeout: request.Timeout}
		call.answer = s.call(ctx, post, own.identity, tokenAnswer)
		return responseOf(call.answer)
	})}
	call.issued, call.err = config.Token(context.WithValue(ctx, oauth2.HTTPClient, client))
	if call.err == nil && (len(call.issued.AccessToken) > maxToken || strings.ContainsFunc(call.issued.AccessToken, isUnprintable)) {
		call.err = errUnusableToken
	}
	return call
}

func isUnprintable(r rune) bool { return r < ' ' || r > '~' }

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// responseOf hands an answer to package oauth2. It has no Location, so no redirect can be followed.
func responseOf(answer Result) (*http.Response, error) {
	if answer.Status == 0 {
		return nil, errors.New(answer.Error)
	}
	contentType := answer.Header["Content-Type"]
	if bytes.HasPrefix(bytes.TrimSpace(answer.Body), []byte("{")) {
		contentType = "application/json" // Package oauth2 would read text/plain as a form.
	}
	return &http.Response{StatusCode: answer.Status, Header: http.Header{"Content-Type": {contentType}}, Body: io.NopCloser(bytes.NewReader(answer.Body))}, nil
}

// doubtsClient reports whether the server may have missed the client's id or secret.
func (c tokenCall) doubtsClient() bool {
	refusal, ok := errors.AsType[*oauth2.RetrieveError](c.err)
	return ok && slices.Contains([]int{http.StatusOK, http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden}, c.answer.Status) &&
		!slices.Contains([]string{"invalid_scope", "invalid_target"}, refusal.ErrorCode)
}

// failure keeps nothing of the answer but its status and OAuth2's own error, as the rest may hold a token.
func (c tokenCall) failure(settings *endpoints.OAuth2) Result {
	if c.answer.Shortage != "" {
		c.answer.Unanswered = false // That request was no webhook.
		return c.answer
	}
	detail := fmt.Sprint("the token server answered ", c.answer.Status)
	switch refusal, refused := errors.AsType[*oauth2.RetrieveError](c.err); {
	case c.answer.Status == 0:
		detail = "calling the token URL: " + strings.Replace(c.answer.Error, "the receiver", "the token server", 1)
	case c.answer.Status/100 == 3:
		detail += ", and redirects are never followed"
	case refused && refusal.ErrorCode != "":
		said := strings.TrimSuffix(refusal.ErrorCode+": "+refusal.ErrorDescription, ": ")
		secretsOf(settings).Conceal(&said, nil, new([]byte))
		detail += " " + storable(strings.Join(strings.Fields(said), " "), 300)
	case errors.Is(c.err, errUnusableToken):
		detail += ", but " + errUnusableToken.Error()
	case !refused:
		detail += ", but with no access_token that could be read"
	}
	result := Result{Error: fmt.Sprintf("%s (%s)", cause.TokenFailed.Phrase(), detail)}
	result.Failure, result.RetryAfter = cause.TokenFailed, c.answer.RetryAfter
	return result
}

// secretsOf lists what a token request carries, and its error must not.
func secretsOf(settings *endpoints.OAuth2) endpoints.Quotable {
	escaped := url.QueryEscape(settings.ClientSecret)
	basic := base64.StdEncoding.EncodeToString([]byte(url.QueryEscape(settings.ClientID) + ":" + escaped))
	return append(endpoints.Quotable{basic, escaped, settings.ClientSecret}, endpoints.QuotableOf(settings.TokenURL, nil)...)
}
