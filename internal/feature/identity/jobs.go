package identity

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-jose/go-jose/v4"
	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

// Jobs decides who a CI job's ID token stands for. It is safe for concurrent use.
type Jobs struct {
	rules []JobRule
	keys  map[string]*issuerKeys
	now   func() time.Time
}

// NewJobs contacts no issuer, so that a server starts while one is down.
func NewJobs(rules []JobRule, now func() time.Time) *Jobs {
	j := &Jobs{rules: rules, keys: map[string]*issuerKeys{}, now: now}
	for _, rule := range rules {
		j.keys[rule.Issuer] = &issuerKeys{issuer: rule.Issuer}
	}
	return j
}

// Takes reports whether a credential looks like an ID token, and there are rules to check it against.
func (j *Jobs) Takes(token string) bool {
	return len(j.rules) > 0 && strings.HasPrefix(token, "eyJ") && strings.Count(token, ".") == 2
}

func refused(format string, args ...any) *fault.Error {
	return fault.New(fault.Unauthorized, format, args...).Suggest("Ask an admin to check the `ci` rules in the server's identity settings.")
}

// Caller returns the job that an ID token stands for, under the first rule that matches it.
func (j *Jobs) Caller(ctx context.Context, raw string) (auth.Caller, error) {
	token, err := j.verify(ctx, raw)
	if err != nil {
		return auth.Caller{}, err
	}
	var signed json.RawMessage
	if err := token.Claims(&signed); err != nil {
		return auth.Caller{}, err
	}
	c := readClaims(token.Issuer, gjson.ParseBytes(signed))
	refusal := refused("the ID token is for %.200q, and not for this server", token.Audience)
	for _, rule := range j.rules {
		if rule.Issuer != token.Issuer || !slices.ContainsFunc(token.Audience, rule.hasAudience) {
			continue
		}
		if rule.matches(c) {
			actor := execution.Actor{Name: rule.Name, Issuer: token.Issuer, Subject: c.id}
			// The grant never ends: what the job starts may outlast its ID token, and a rule changes only with a restart.
			return auth.Caller{Actor: actor, Role: rule.Role, Job: c.job(), Grant: context.Background()}, nil
		}
		refusal = refused("no rule lets in a job of %.100q on %.200q for the event %.40q", c.repository, c.ref, c.event)
	}
	return auth.Caller{}, refusal
}

func (r JobRule) hasAudience(audience string) bool {
	return strings.TrimRight(audience, "/") == strings.TrimRight(r.Audience, "/")
}

// verify checks a token's signature, issuer and expiry. The audience differs by rule, so Caller checks that.
func (j *Jobs) verify(ctx context.Context, raw string) (*oidc.IDToken, error) {
	unverified, err := jose.ParseSignedCompact(raw, []jose.SignatureAlgorithm{jose.RS256})
	if err != nil {
		return nil, refused("the ID token is not signed with RS256")
	}
	issuer := gjson.GetBytes(unverified.UnsafePayloadWithoutVerification(), "iss").Str
	if j.keys[issuer] == nil {
		return nil, refused("no rule names the issuer %.200q", issuer)
	}
	keys, err := j.keys[issuer].find(ctx, unverified.Signatures[0].Header.KeyID, j.now())
	if err != nil {
		return nil, err
	}
	verifier := oidc.NewVerifier(issuer, &oidc.StaticKeySet{PublicKeys: keys}, &oidc.Config{SkipClientIDCheck: true, Now: j.now})
	token, err := verifier.Verify(ctx, raw)
	if expired, ok := errors.AsType[*oidc.TokenExpiredError](err); ok {
		return nil, refused("the ID token expired at %s", expired.Expiry.UTC().Format(time.RFC3339)).
			Suggest("Check the server's clock. On GitLab, give the job a `timeout`, which is how long its token lasts.")
	} else if err != nil {
		return nil, refused("the ID token is not valid: %.200v", err)
	}
	return token, nil
}

// Vouch checks a process of a job's run, which may act for as long as the job's rule stands.
func (j *Jobs) Vouch(caller auth.Caller) (auth.Caller, error) {
	for _, rule := range j.rules {
		if rule.Name == caller.Actor.Name && rule.Issuer == caller.Actor.Issuer && rule.Role.Covers(caller.Role) {
			caller.Grant = context.Background()
			return caller, nil
		}
	}
	return auth.Caller{}, refused("the rule %s no longer lets this job in", caller.Actor.Name)
}
