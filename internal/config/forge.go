package config

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
)

// ForgeKind names the API that a forge speaks.
type ForgeKind string

// The kinds. Forgejo speaks Gitea's.
const (
	GitHub ForgeKind = "github"
	GitLab ForgeKind = "gitlab"
	Gitea  ForgeKind = "gitea"
)

// Forge says where commits get their status.
type Forge struct {
	Kind ForgeKind
	// URL and Repository are empty where they follow from the remote.
	URL, Repository string
	// Token and WebhookSecret name variables of the server. With no secret, no hook is taken.
	Token, WebhookSecret string
	// Gate decides the status. Empty is the top-level keys.
	Gate string
	// Run has each pushed commit verified.
	Run bool
}

func (c *Config) readForge(v value) (*Forge, error) {
	if err := refuseEmpty(v, "gate"); err != nil {
		return nil, err
	}
	f := &Forge{}
	err := v.fields(
		field{"kind", into(&f.Kind, oneOf(GitHub, GitLab, Gitea, "forgejo"))},
		field{"url", into(&f.URL, readAddress)},
		field{"repository", into(&f.Repository, readRepository)},
		field{"token", into(&f.Token, c.readServerKey)},
		field{"webhook_secret", into(&f.WebhookSecret, c.readServerKey)},
		field{"gate", into(&f.Gate, c.readGateName)},
		field{"run", into(&f.Run, boolean)},
	)
	if f.Kind == "forgejo" {
		f.Kind = Gitea
	}
	switch {
	case err != nil:
		return nil, err
	case f.Kind == "":
		return nil, v.errorf("%s has no kind", v.path).Suggest("Give it `kind: github`, `gitlab` or `gitea`.")
	case f.Token == "":
		return nil, v.errorf("%s has no token", v.path).Suggest("Name the server's variable that holds it, as in `token: FORGE_TOKEN`.")
	}
	return f, nil
}

func readAddress(v value) (string, error) {
	address, err := prose(v)
	if err != nil {
		return "", err
	}
	// The errors do not quote the address, as it may hold a secret.
	if parsed, _ := url.Parse(address); !execution.IsWebAddress(address) || parsed.Host == "" {
		return "", v.errorf("%s is not an http or https URL", v.path).Suggest("Write it in full, as in https://example.com/path.")
	} else if parsed.User != nil {
		return "", v.errorf("%s holds a user or a password", v.path).Suggest("Keep secrets in the server's environment, and name their variables here.")
	}
	return address, nil
}

var repositoryPattern = regexp.MustCompile(`^[\w.-]+(/[\w.-]+)+$`)

func readRepository(v value) (string, error) {
	name, err := prose(v)
	if err == nil && (!repositoryPattern.MatchString(name) || strings.Contains(name, "..")) {
		return "", v.errorf("%.80q does not name a repository", name).Suggest("Write it like acme/shop.")
	}
	return name, err
}
