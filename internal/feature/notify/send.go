package notify

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"syscall"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/feature/outbox"
)

// Summary returns the line for people in a notice's payload.
func Summary(payload string) string { return gjson.Get(payload, "data.summary").Str }

func (r receiver) send(ctx context.Context, payload string, now time.Time) error {
	request, err := r.request(ctx, payload, now)
	if err != nil {
		return r.withoutAddress(err)
	}
	answer, err := outbox.Call(request)
	if answer.Status == 0 {
		return r.withoutAddress(err)
	}
	return failureOf(answer, now) // the status decides, even if the body broke off
}

func (r receiver) request(ctx context.Context, payload string, now time.Time) (*http.Request, error) {
	id, body := gjson.Get(payload, "id").Str, []byte(payload)
	if r.Format == config.SlackFormat {
		body = slackMessage(payload)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(webhooks.HeaderWebhookID, id)
	request.Header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	if r.signer == nil {
		return request, nil
	}
	signature, err := r.signer.Sign(id, now, body)
	request.Header.Set(webhooks.HeaderWebhookSignature, signature)
	return request, err
}

// failureOf turns a receiver's answer into an error, or nil. It leaves out the body, which may repeat a secret address.
func failureOf(answer outbox.Answer, now time.Time) error {
	err := fmt.Errorf("the receiver answered %d %s", answer.Status, http.StatusText(answer.Status))
	switch status := answer.Status; {
	case answer.OK():
		return nil
	case status >= 500, status == http.StatusRequestTimeout, status == http.StatusTooManyRequests:
		return &outbox.Failure{Err: err, Wait: answer.RetryAfter(now)}
	case status < 400:
		return &outbox.Failure{Err: fmt.Errorf("%w, and no redirect is followed: give notify the final address", err), Final: true}
	default:
		return &outbox.Failure{Err: err, Final: true}
	}
}

// withoutAddress reduces an error to its kind if the receiver's address is a secret, since network errors name the host.
func (r receiver) withoutAddress(err error) error {
	if r.URLFrom == "" {
		return err
	}
	kind := "the connection failed"
	switch errno, isErrno := errors.AsType[syscall.Errno](err); {
	case isErrno:
		kind = errno.Error()
	case errors.As(err, new(*net.DNSError)):
		kind = "its host cannot be looked up"
	case errors.As(err, new(*tls.CertificateVerificationError)):
		kind = "its certificate is not trusted"
	case os.IsTimeout(err):
		kind = "it did not answer in time"
	}
	return fmt.Errorf("the address in %s cannot be reached: %s", r.URLFrom, kind)
}
