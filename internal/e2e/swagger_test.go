package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/fault"
)

func TestSwaggerUILoadsUnderOurPolicyWithOrWithoutTheBasePath(t *testing.T) {
	t.Parallel()
	p := newTeam(t, "", harness.Args("--public-url", "https://example.com/tools/app"))
	policy := p.Do("GET", "/cockpit/", "").Header.Get("Content-Security-Policy")
	for _, folder := range []string{"/tools/app/swagger/", "/swagger/"} {
		refused(t, p.Do("GET", folder+"other/swagger-ui.css", ""), 404, fault.NotFound)
		page := p.Do("GET", folder, "")
		equal(t, "the page by its name", p.Do("GET", folder+"index.html?from=doc.json", "").Body, page.Body)
		equal(t, "the policy", page.Header.Get("Content-Security-Policy"), policy)
		equal(t, "having an inline script", strings.Contains(page.Body, "<script>"), false)

		links := regexp.MustCompile(`(?:src|href)="\./([^"]+)"`).FindAllStringSubmatch(page.Body, -1)
		equal(t, "having files", len(links) > 0, true)
		for _, link := range links {
			equal(t, "the status of "+folder+link[1], p.Do("GET", folder+link[1], "").Status, 200)
		}
	}
}
