package api

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/outbox"
)

// limitRest is what GitHub asks for where a rate limit names no time.
const limitRest = time.Minute

// refusal returns nil for a 2xx. Only a fault of the request itself is final:
// a wrong token or name can be put right, and the status must then still be sent.
func (c *Client) refusal(answer outbox.Answer) error {
	if answer.OK() {
		return nil
	}
	failure := &outbox.Failure{Wait: answer.RetryAfter(clockOf(answer))}
	var remedy string
	switch status := answer.Status; {
	case isRateLimit(answer):
		failure.Wait = cmp.Or(failure.Wait, untilReset(answer), limitRest)
		remedy = "Its rate limit asks for a rest of " + failure.Wait.Round(time.Second).String() + ". If this recurs, give the server a token of its own"
	case status < http.StatusBadRequest:
		remedy = "No redirect is followed. If the repository was renamed or moved, correct the remote, or `forge.repository` and `forge.url`"
	case status == http.StatusUnauthorized:
		remedy = "The token is wrong or has expired. Put a new one in the variable that `forge.token` names, and start the server again"
	case status == http.StatusForbidden:
		remedy = "The token needs " + c.dialect.needs()
	case status == http.StatusNotFound:
		remedy = "Check that " + c.settings.Repository + " is at " + c.Address() + ", and that the token has " + c.dialect.needs()
	case strings.Contains(messageOf(answer), "maximum number of statuses"):
		failure.Final, remedy = true, "This commit's status can no longer change. Push a new commit"
	// GitLab's 400 lists the invalid fields. With a plain message it may be a passing fault.
	case status == http.StatusUnprocessableEntity, status == http.StatusBadRequest && gjson.GetBytes(answer.Body, "message").IsObject():
		failure.Final, remedy = true, "It takes the request for invalid. Check `forge.kind` and --public-url"
	default:
		remedy = "It will be asked again"
	}
	failure.Err = c.errAnswered(answer, remedy)
	return failure
}

// errAnswered describes a refusal. The remedy goes into the message, since the outbox keeps nothing else of an error.
func (c *Client) errAnswered(answer outbox.Answer, remedy string) error {
	message := cmp.Or(messageOf(answer), http.StatusText(answer.Status))
	if c.settings.Token != "" {
		message = strings.ReplaceAll(message, c.settings.Token, "***")
	}
	return fault.New(fault.Unavailable, "the forge answered %d (%.300s). %s", answer.Status, message, remedy)
}

func (c *Client) errLacks(why string) error {
	return fault.New(fault.Unavailable, "the token cannot set a status: %s. It needs %s", why, c.dialect.needs())
}

// messageOf joins the fields in which the forges explain themselves, on one line.
func messageOf(answer outbox.Answer) string {
	var words []string
	for _, part := range gjson.GetManyBytes(answer.Body, "message", "error", "error_description", "errors") {
		words = append(words, strings.Fields(part.String())...)
	}
	return strings.Join(words, " ")
}

// isRateLimit reports whether an answer is a rate limit. GitHub may send a 403 for one, and then only its headers or its message tell.
func isRateLimit(answer outbox.Answer) bool {
	if answer.Status != http.StatusForbidden {
		return answer.Status == http.StatusTooManyRequests
	}
	return answer.Header.Get("Retry-After") != "" || isUsedUp(answer) || strings.Contains(messageOf(answer), "rate limit")
}

func isUsedUp(answer outbox.Answer) bool { return limitHeader(answer, "Remaining") == "0" }

// untilReset is zero unless the allowance is used up: GitHub names the next reset in every answer.
func untilReset(answer outbox.Answer) time.Duration {
	reset, err := strconv.ParseInt(limitHeader(answer, "Reset"), 10, 64)
	if err != nil || !isUsedUp(answer) {
		return 0
	}
	return max(time.Second, time.Unix(reset, 0).Sub(clockOf(answer)))
}

// limitHeader reads GitHub's header, or GitLab's.
func limitHeader(answer outbox.Answer, name string) string {
	return cmp.Or(answer.Header.Get("X-RateLimit-"+name), answer.Header.Get("RateLimit-"+name))
}

// clockOf prefers the forge's time to ours, which may be off.
func clockOf(answer outbox.Answer) time.Time {
	if date, err := http.ParseTime(answer.Header.Get("Date")); err == nil {
		return date
	}
	return time.Now()
}

var errArchived = fault.New(fault.Unavailable, "the repository is archived, and takes no status. Unarchive it, or correct `forge.repository`")
