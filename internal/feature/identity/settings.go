// Package identity reads the server's settings on who may call it without a
// stored token, and checks the ID tokens of CI jobs against them.
package identity

import (
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

// ClientSecretVariable holds the secret of People.ClientID.
const ClientSecretVariable = "MAJORDOMUS_OIDC_CLIENT_SECRET"

// Settings is the file that `serve --identity` names. The zero Settings lets nobody in.
type Settings struct {
	// People is nil if people sign in with tokens only.
	People *People   `yaml:"people"`
	CI     []JobRule `yaml:"ci"`
}

// People names the OpenID Connect provider at which people sign in.
type People struct {
	Issuer       string `yaml:"issuer"`
	ClientID     string `yaml:"client_id"`
	ClientSecret string `yaml:"-"`
	// Scopes and GroupsClaim are empty if the file leaves them out.
	Scopes      []string     `yaml:"scopes"`
	GroupsClaim string       `yaml:"groups_claim"`
	Rules       []PersonRule `yaml:"rules"`
}

// PersonRule gives a role by exactly one of a group, an address and a domain.
type PersonRule struct {
	Group  string    `yaml:"group"`
	Email  string    `yaml:"email"`
	Domain string    `yaml:"domain"`
	Role   auth.Role `yaml:"role"`
}

// JobRule gives a name and a role to the CI jobs that it matches.
type JobRule struct {
	Name       string    `yaml:"name"`
	Role       auth.Role `yaml:"role"`
	Issuer     string    `yaml:"issuer"`
	Audience   string    `yaml:"audience"`
	Repository string    `yaml:"repository"`
	// RepositoryID keeps out whoever takes the repository's name after it has moved.
	RepositoryID string `yaml:"repository_id"`
	// Ref is a glob over whole refs, such as refs/heads/release/*.
	Ref string `yaml:"ref"`
	// Events are GitHub's event names or GitLab's pipeline sources.
	Events []string `yaml:"events"`
}

// JobNames returns the names that the rules give to jobs.
func (s Settings) JobNames() (names []string) {
	for _, rule := range s.CI {
		names = append(names, rule.Name)
	}
	return names
}

func invalid(format string, args ...any) *fault.Error {
	return fault.New(fault.InvalidInput, format, args...)
}

// check refuses two rule names that differ only in case. A gate's `trust` ignores case, and could not tell them apart.
func (s Settings) check() error {
	spelling := map[string]string{}
	for _, name := range s.JobNames() {
		folded := strings.ToLower(name)
		if earlier, seen := spelling[folded]; seen && earlier != name {
			return invalid("the rules %s and %s differ only in case, so a gate that trusts one would trust both", earlier, name).Suggest("Rename one, or spell them alike.")
		}
		spelling[folded] = name
	}
	return nil
}

func (p People) check() error {
	switch {
	case p.ClientID == "":
		return invalid("people has no client_id").Suggest("Register the server at the provider, and give the id that it gets.")
	case len(p.Rules) == 0:
		return invalid("people has no rules, so nobody could sign in").Suggest("Add one, such as `{group: developers, role: operator}`.")
	}
	return checkIssuer(p.Issuer)
}

func (r PersonRule) check() error {
	given := slices.DeleteFunc([]string{r.Group, r.Email, r.Domain}, func(text string) bool { return text == "" })
	switch {
	case len(given) != 1:
		return invalid("a rule needs exactly one of group, email and domain").Suggest("Write a rule for each.")
	case r.Email != "" && !strings.Contains(r.Email, "@"):
		return invalid("%q is not an address", r.Email).Suggest("Write it like ada@example.com, or use domain.")
	case strings.ContainsAny(r.Domain, "@*"):
		return invalid("%q is not a domain", r.Domain).Suggest("Write it like example.com.")
	case !slices.Contains(auth.Roles, r.Role):
		return invalid("%q is not a role", r.Role).Suggest("Choose viewer, reporter, operator or admin.")
	}
	return nil
}

func (r JobRule) check() error {
	switch {
	case !auth.IsPlainName(r.Name):
		return invalid("%.80q cannot name a job", r.Name).Suggest("Use up to 64 letters, digits and . _ @ -, and start with a letter or a digit.")
	case slices.Contains(execution.Sources, execution.Source(strings.ToLower(r.Name))):
		return invalid("%q names a source in verify_trust, so it cannot name a job", r.Name).Suggest("Choose another name.")
	case !slices.Contains([]auth.Role{auth.Viewer, auth.Reporter, auth.Operator}, r.Role):
		return invalid("a job cannot have the role %q", r.Role).Suggest("Choose viewer, reporter or operator.")
	case r.Audience == "":
		return invalid("the rule %s has no audience", r.Name).Suggest("Give the server's URL, as jobs name it.")
	case !strings.Contains(r.Repository, "/") || strings.ContainsAny(r.Repository, "*:"):
		return invalid("the rule %s does not name one repository", r.Name).Suggest("Write it like `repository: acme/shop`.")
	case r.Ref != "" && (!strings.HasPrefix(r.Ref, "refs/") || !doublestar.ValidatePattern(r.Ref)):
		return invalid("%q is not a whole ref or a glob over them", r.Ref).Suggest("Write it like refs/heads/main or refs/tags/v*, for GitLab too.")
	}
	return checkIssuer(r.Issuer)
}

func checkIssuer(issuer string) error {
	if err := checkAddress(issuer); err != nil {
		return invalid("the issuer %v", err).Suggest("Write it like https://token.actions.githubusercontent.com.")
	}
	return nil
}

// checkAddress requires https, except on loopback. Over plain http, someone on the network could swap the issuer's keys.
func checkAddress(text string) error {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" || address.User != nil || address.RawQuery != "" || address.Fragment != "" {
		return errors.New("is missing, or not a plain URL")
	}
	ip, _ := netip.ParseAddr(address.Hostname()) // a name gives the zero address
	onLoopback := ip.IsLoopback() || address.Hostname() == "localhost"
	if address.Scheme != "https" && (address.Scheme != "http" || !onLoopback) {
		return errors.New("must use https, or http on loopback")
	}
	return nil
}
