package api

import (
	"cmp"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/transport"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/fault"
)

// errUnlocated does not quote the URL, which may hold a password.
var errUnlocated = fault.New(fault.Refused, "the remote's URL does not say where its forge is").Suggest("Set `forge.url` and `forge.repository`.")

// Locate returns the address of the API, and the repository's name, that follow from a remote's URL and from `forge.url`, which may be empty.
func Locate(kind config.ForgeKind, remote, configured string) (address, repository string, _ error) {
	endpoint, err := transport.NewEndpoint(remote)
	if err != nil || endpoint.Host == "" {
		return "", "", errUnlocated
	}
	webURL := "https://" + strings.Replace(endpoint.Host, "altssh.gitlab.com", "gitlab.com", 1)
	isWeb := endpoint.Protocol == "http" || endpoint.Protocol == "https"
	if isWeb {
		webURL = endpoint.Protocol + "://" + endpoint.Host
		if endpoint.Port != 0 {
			webURL += ":" + strconv.Itoa(endpoint.Port)
		}
	}
	address = dialects[kind].base(cmp.Or(configured, webURL))
	repository = strings.TrimSuffix(strings.Trim(endpoint.Path, "/"), ".git")
	if isWeb {
		repository = strings.TrimPrefix(repository, subPath(address))
	}
	// Only GitLab has subgroups.
	if slashes := strings.Count(repository, "/"); slashes == 0 || (slashes > 1 && kind != config.GitLab) {
		return address, "", errUnlocated
	}
	return address, repository, nil
}

// subPath returns "git/" for https://example.com/git/api/v4. Web remotes begin with it, and those for SSH do not.
func subPath(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.TrimLeft(path.Dir(path.Dir(parsed.Path))+"/", "/")
}
