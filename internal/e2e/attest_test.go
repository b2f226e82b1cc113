package e2e

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/attestation"
	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/attest"
	"github.com/majordomus/majordomus/internal/signing"
)

// buildsTheShop builds dist/shop, unless that is there already.
const buildsTheShop = `
verify: [api, build]
verify_reuse: declared
shared_inputs: [check]
gates:
  release: {reuse: exact, trust: [ci, server]}
  linux: {verify: [build@linux]}
  merge: {definitions: served}
commands:
  api: {run: sh check api, inputs: [api]}
  web: {run: sh check web}
  build: {run: 'mkdir -p dist; [ -e dist/shop ] || echo "$FLAVOUR" | cat - api/main.go > dist/shop', inputs: [api], artifacts: [dist/shop]}
  publish: {run: majordomus attest main}
`

func releasingShop(t *testing.T, options ...harness.Option) *project {
	p := unservedPackages(t, buildsTheShop)
	p.repo.Write(".gitignore", "dist\n")
	p.repo.Commit("Ignore what is built")
	return p.serve(append(options, harness.AdminToken(adminToken))...)
}

// auditor holds an attestation and the server's public key in a folder, and knows of no server.
type auditor struct {
	t   *testing.T
	dir string
	attestation.Statement
}

const attestationFile, publicKeyFile = "shop.intoto.jsonl", "shop.pub"

func (l *laptop) attest(args ...string) *auditor {
	l.t.Helper()
	a := &auditor{t: l.t, dir: l.t.TempDir()}
	envelope := l.exits(0, append([]string{"attest"}, args...)...).Stdout
	a.save(attestationFile, envelope)
	a.save(publicKeyFile, l.publicKey())
	payload, err := attestation.Payload([]byte(envelope))
	must(l.t, err)
	a.Statement = decode[attestation.Statement](l.t, payload)
	return a
}

func (l *laptop) publicKey() string {
	return l.exits(0, "keys").Stdout
}

func (a *auditor) save(name, content string) {
	must(a.t, os.WriteFile(filepath.Join(a.dir, name), []byte(content), 0o600))
}

// verifies returns all that `attest verify` printed.
func (a *auditor) verifies(code int, args ...string) string {
	a.t.Helper()
	result := exited(a.t, harness.CLI(a.t, a.dir, append([]string{"attest", "verify", attestationFile, "--key", publicKeyFile}, args...)...), code)
	return result.Stdout + result.Stderr
}

func (a *auditor) artifacts() (digests []string) {
	for _, subject := range a.Artifacts() {
		digests = append(digests, subject.Digest["sha256"])
	}
	return digests
}

func (l *laptop) built() string { return filepath.Join(l.Dir, "dist", "shop") }

func (l *laptop) digestOfBuilt() string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(readFile(l.t, l.built()))))
}

func (p *project) attestations(query string) attest.List {
	return decode[attest.List](p.t, p.Do("GET", "/attestations?"+query, "").Body)
}

func anotherPublicKey(t *testing.T) string {
	return newTeam(t, manualConfig).laptop(adminToken).publicKey()
}

func TestAnAttestationSaysWhatIsProvenAndWhatIsAReportersWord(t *testing.T) {
	t.Parallel()
	p := releasingShop(t)
	ci, ada := p.laptop(p.token("ci", auth.Reporter)), p.laptop(p.token("ada", auth.Operator))
	ada.Git("tag", "-am", "One", "v1") // the server has no such tag
	commit, onServer := ada.Git("rev-parse", "HEAD"), succeeded(t, p.Run("command.api", "")).ID
	reported := ci.exec(0, "build").ID

	a := ada.attest("v1", "--gate", "release")
	equal(t, "the subjects", a.Subject, []attestation.Subject{
		{Name: "commit", Digest: map[string]string{"gitCommit": commit}},
		{Name: "tree", Digest: map[string]string{"gitTree": ada.Git("rev-parse", "HEAD^{tree}")}},
		{Name: "dist/shop", Digest: map[string]string{"sha256": ci.digestOfBuilt()}},
	})
	equal(t, "the gate", a.Predicate.Gate, attestation.Gate{
		Name: "release", Verify: []string{"api", "build"}, Trust: []string{"ci", "server"}, Reuse: "exact", Definitions: "content", Flaky: "allow",
	})
	api := a.Predicate.Checks[0].Passes[0]
	equal(t, "the pass of api", []string{api.ExecutionID, api.Basis, api.Definition[0].Run}, []string{onServer, "exact", "sh check api"})
	equal(t, "the length of its log's digest", len(api.LogSHA256), 64)

	proven, reportersWord, _ := strings.Cut(a.verifies(0, "--rev", commit, "--gate", "release", "--artifact", ci.built()), "Only the reporter's word")
	contains(t, proven, "passed the gate release", "The server ran api", "ci reported a pass of build ("+reported)
	contains(t, reportersWord, "ci says that build passed on this content", "build wrote dist/shop")

	contains(t, a.verifies(10, "--rev", ada.Git("rev-parse", "HEAD~")), "attests the commit "+commit)
	contains(t, a.verifies(10, "--gate", "merge"), "attests the gate release")
	contains(t, a.verifies(10, "--artifact", publicKeyFile), "no artifact has its SHA-256")
	contains(t, a.verifies(2, "--rev", "v1"), "full id")
	a.verifies(2, "--rev", "")
	a.verifies(2, "--artifact", "")
	inCheckout := []string{"attest", "verify", filepath.Join(a.dir, attestationFile), "--key", filepath.Join(a.dir, publicKeyFile), "--rev"}
	ada.exits(0, append(inCheckout, "v1")...)
	ada.exits(10, append(inCheckout, "v1~")...)

	envelope := readFile(t, a.dir, attestationFile)
	a.save(attestationFile, "\ufeff"+strings.ReplaceAll(envelope, "\n", "\r\n\r\n"))
	a.verifies(0)
	for _, broken := range []string{"", "{}", envelope[:len(envelope)/2]} {
		a.save(attestationFile, broken)
		contains(t, a.verifies(10), "no DSSE envelope")
	}
	a.Predicate.Gate.Name = "merge"
	a.save(attestationFile, strings.Replace(envelope, gjson.Get(envelope, "payload").Str, base64.StdEncoding.EncodeToString(show(a.Statement)), 1))
	contains(t, a.verifies(10), "no valid signature")
	a.save(attestationFile, envelope)
	a.save(publicKeyFile, anotherPublicKey(t))
	contains(t, a.verifies(10), "no valid signature")
}

func TestCosignVerifiesAnAttestationOfAnArtifact(t *testing.T) {
	t.Parallel()
	program := harness.Tool(t, "cosign")
	p := releasingShop(t)
	ci := p.laptop(p.token("ci", auth.Operator))
	ci.exits(0, "verify")
	a := ci.attest("HEAD")
	network := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("cosign asked for %s", r.Host)
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer network.Close()
	cosign := func(code int, key, artifact string) string {
		t.Helper()
		offline := []string{"HOME=" + t.TempDir(), "HTTPS_PROXY=" + network.URL, "HTTP_PROXY=" + network.URL, "NO_PROXY=", "no_proxy="}
		return exited(t, harness.Begin(t, a.dir, offline, program, "verify-blob-attestation", "--key", key, "--signature", attestationFile,
			"--type", attestation.PredicateType, "--insecure-ignore-tlog", artifact).Wait(), code).Stderr
	}
	contains(t, cosign(0, publicKeyFile, ci.built()), "Verified OK")
	a.save("another", "another shop")
	contains(t, cosign(1, publicKeyFile, "another"), "no matching subject digest")
	a.save("another.pub", anotherPublicKey(t))
	contains(t, cosign(1, "another.pub", ci.built()), "signatures do not match")

	reconfigure(t, p.repo, "verify: [api, build]", "verify: [api, build, web]")
	p.Stop()
	contains(t, cosign(0, publicKeyFile, ci.built()), "Verified OK")
}

func TestAnAttestationOutlivesItsPolicyAndItsLogs(t *testing.T) {
	t.Parallel()
	p := releasingShop(t)
	ci := p.laptop(p.token("ci", auth.Operator))
	ci.exits(0, "verify")
	commit, a := ci.Git("rev-parse", "HEAD"), ci.attest("HEAD")
	api := a.Predicate.Checks[0].Passes[0]

	p.Stop()
	p.serve(harness.AdminToken(adminToken), harness.Args("--keep-logs", "1s"))
	ci = ci.with("MAJORDOMUS_URL=" + p.URL)
	p.until("the log is pruned", func() bool { return p.get(api.ExecutionID).LogPruned })
	equal(t, "the log's digest in a new one", ci.attest("HEAD").Predicate.Checks[0].Passes[0].LogSHA256, api.LogSHA256)

	reconfigure(t, p.repo, "verify: [api, build]", "verify: [api, build, web]")
	p.repo.Commit("Ask for more")
	contains(t, ci.exits(10, "attest", "HEAD").Stderr, "no run of web")
	equal(t, "the kept envelope", ci.exits(0, "attest", "get", a.Predicate.ID).Stdout, readFile(t, a.dir, attestationFile))
	contains(t, ci.exits(0, "attest", "list", "HEAD").Stdout, a.Predicate.ID)
	newest := p.attestations("limit=1&commit=" + commit)
	older := p.attestations("limit=1&commit=" + commit + "&cursor=" + newest.NextCursor)
	equal(t, "the last page", []string{older.Items[0].ID, older.NextCursor}, []string{a.Predicate.ID, ""})
	equal(t, "those of another commit", len(p.attestations("commit=main").Items), 0)
	equal(t, "its ledger line", p.lastLine("attestation.issued").Get("envelope_sha256").Str, newest.Items[0].SHA256)
	contains(t, p.Do("GET", "/attestations/"+a.Predicate.ID, "").Body, attestation.PredicateType, api.ExecutionID)
	refused(t, p.Do("GET", "/attestations/none/envelope", ""), 404, fault.NotFound)
	p.Stop()
	a.verifies(0, "--rev", commit, "--artifact", ci.built())
}

func TestACommitThatIsNotVerifiedGetsNoAttestation(t *testing.T) {
	t.Parallel()
	p := releasingShop(t)
	dev := p.laptop(p.token("dev", auth.Operator))
	refuses := func(l *laptop, code int, why string, args ...string) {
		t.Helper()
		result := l.exits(code, append([]string{"attest"}, args...)...)
		contains(t, result.Stderr, why)
		equal(t, "what is printed or kept", []int{len(result.Stdout), len(p.attestations("").Items)}, []int{0, 0})
	}
	refuses(dev, 10, "no run of api", "HEAD")
	dev.exits(0, "verify")
	refuses(dev, 10, "gates.release.trust", "HEAD", "--gate", "release")
	refuses(dev, 2, "release", "HEAD", "--gate", "releese")
	refuses(dev, 2, "--gate is empty", "HEAD", "--gate", "")
	refuses(dev, 12, "no commit", "HEAD^{tree}")
	refuses(dev, 12, "knows no commit", strings.Repeat("a", 40))
	refuses(p.laptop(p.token("ci", auth.Reporter)), 15, "operator", "HEAD")
	refused(t, p.Do("POST", "/attestations", `{"rev": "HEAD"}`), 400, fault.InvalidInput)
	refused(t, p.Do("POST", "/attestations", `{"rev": "main", "gate": ""}`), 400, fault.InvalidInput)

	for policy, why := range map[string]string{"verify: [": "majordomus.yaml", "commands: {api: {run: 'true'}}": "no command to check", "": "missing or empty"} {
		p.repo.Write("majordomus.yaml", policy)
		refuses(dev, 2, why, "HEAD")
	}
	p.repo.Write("majordomus.yaml", buildsTheShop)

	dev.with("FAIL=api").offline().exits(1, "exec", "api")
	release := dev.holdReports()
	refuses(dev, 10, "has not reached the server", "HEAD")
	release()
	dev.exits(0, "exec", "--flush")
	refuses(dev, 10, "on this content failed", "HEAD")

	_, err := p.database().Exec(`UPDATE verdicts SET passed = 1`)
	must(t, err)
	refuses(dev, 10, "does not bear out", "HEAD")
}

func TestAnOldPolicyOrANameWithTwoMeaningsGetsNoAttestation(t *testing.T) {
	t.Parallel()
	upstream := unservedPackages(t, twoPackages).repo
	p := &project{repo: upstream.Clone(), t: t, pipes: t.TempDir()}
	p.serve()
	succeeded(t, p.Run("verify.run", ""))
	commit := p.repo.Git("rev-parse", "HEAD")
	reconfigure(t, upstream, "verify: [api, web]", "verify: [api, web, api@linux]")
	upstream.Commit("Ask for more")
	p.repo.Git("fetch", "-q")
	contains(t, refused(t, p.Do("POST", "/attestations", `{"rev": "main"}`), 422, fault.Unmet).Message, "origin/main")
	contains(t, refused(t, p.Do("POST", "/attestations", `{"rev": "`+commit+`"}`), 422, fault.Unmet).Message, "an old majordomus.yaml")
}

func TestOnlyWhatAPassWroteFromThisContentIsASubject(t *testing.T) {
	t.Parallel()
	p := releasingShop(t)
	ci := p.laptop(p.token("ci", auth.Operator))
	ci.exits(0, "verify")
	p.repo.Write("README.md", "# Better shop\n")
	p.repo.Commit("Reword")
	ci.Git("pull", "-q")
	isNoSubject := func(why string) {
		t.Helper()
		a := ci.attest("HEAD")
		equal(t, "the artifacts", a.artifacts(), nil)
		contains(t, a.verifies(10, "--artifact", ci.built()), why)
		contains(t, ci.exits(0, "attest", "HEAD").Stderr, "dist/shop is not attested", why)
	}
	isNoSubject("carried from other content")
	ci.exec(0, "build")
	isNoSubject("did not write it")

	build := func(l *laptop, variant string) (digest string) {
		must(t, os.RemoveAll(l.built()))
		l.with("FLAVOUR="+variant).exec(0, "--variant", variant, "build")
		return l.digestOfBuilt()
	}
	linux, macos := build(ci, "linux"), build(ci, "macos")
	build(p.laptop(p.token("guest", auth.Reporter)), "bsd")
	ci.exec(0, "api")
	equal(t, "those of the variant asked for", ci.attest("HEAD", "--gate", "linux").artifacts(), []string{linux})
	equal(t, "those of trusted runs", ci.attest("HEAD", "--gate", "release").artifacts(), []string{macos, linux})
}

func TestAnAttestationListsFailuresRetractionsAndAcceptedDefinitions(t *testing.T) {
	t.Parallel()
	p := releasingShop(t)
	dev, ada := p.laptop(p.token("dev", auth.Operator)), p.laptop(p.token("ada", auth.Admin))
	dev.Git("checkout", "-qb", "feature")
	reconfigure(t, dev.Repo, "sh check api", "sh check api quickly")
	pushFeature(dev.Repo, "api/main.go", "edited")
	first := dev.with("FAIL=api").exec(1, "api").ID
	mistyped := dev.with("FAIL=api").exec(1, "--variant", "linxu", "api").ID
	ada.exits(0, "evidence", "retract", mistyped, "--why", "Mistyped")
	notAskedFor := dev.with("FAIL=web").exec(1, "web").ID
	dev.exits(0, "verify")
	contains(t, dev.attest("HEAD").verifies(0), "no admin had accepted that", "api is flaky")
	dev.exits(10, "attest", "HEAD", "--gate", "merge")
	contains(t, ada.exits(2, "evidence", "accept", first, "--rev", "HEAD").Stderr, "--rev goes with a command's name")
	ada.exits(0, "evidence", "accept", first, "--why", "Reviewed")

	setbacks := func(a *auditor) (ids []string) {
		for _, run := range a.Predicate.Setbacks {
			ids = append(ids, run.ExecutionID)
		}
		return ids
	}
	a := dev.attest("HEAD", "--gate", "merge")
	equal(t, "the setbacks", setbacks(a), []string{mistyped, notAskedFor, first})
	contains(t, a.verifies(0), "api failed on this content in "+first, "ada retracted it (Mistyped)", "ada accepted this commit's definition of api (Reviewed)")

	pushFeature(dev.Repo, "README.md", "# Better shop")
	a = dev.attest("HEAD")
	equal(t, "the setbacks of carried proof", setbacks(a), []string{mistyped, first})
	contains(t, a.verifies(0), "api failed on other content with the same inputs")
}

func TestAnArtifactThatWasWrittenIntoTheDatabaseIsNotAttested(t *testing.T) {
	t.Parallel()
	p := releasingShop(t)
	ci := p.laptop(p.token("ci", auth.Operator))
	ci.exits(0, "verify")
	p.Stop()
	_, err := p.database().Exec(`UPDATE executions SET record = replace(record, ?, ?)`, ci.digestOfBuilt(), strings.Repeat("0", 64))
	must(t, err)
	p.serve(harness.AdminToken(adminToken))
	contains(t, refused(t, p.Do("POST", "/attestations", `{"rev": "main"}`), 422, fault.Unmet).Message, p.list("capability=command.build")[0])
}

func TestRunsThatTheReleaseRecordedAreAttestedWithoutDigests(t *testing.T) {
	t.Parallel()
	p := newReleasedTeam(t)
	released, today := p.editions(auth.Operator)
	released.exits(0, "run", "test")
	released.exec(0, "--variant", "linux", "test")
	p.Stop()
	p.serve(harness.AdminToken(adminToken))
	a := today.laptop.with("MAJORDOMUS_URL=" + p.URL).attest("HEAD")
	contains(t, a.verifies(0), "A run of test by dev passed", "That test@linux passed on this content, with the source reported, is only the database's word", "no digest")
}

func TestAttestationResponsesFitTheOpenAPIDescription(t *testing.T) {
	t.Parallel()
	p := newProject(t, manualConfig)
	doc := p.description()
	p.conforms(doc, "POST", "/attestations", "/attestations", `{"rev": "main"}`, 422)
	p.Run("command.test", "")
	id := gjson.Get(p.conforms(doc, "POST", "/attestations", "/attestations", `{"rev": "main"}`, 200).Body, "output.id").Str
	p.conforms(doc, "GET", "/attestations", "/attestations", "", 200)
	detail := p.conforms(doc, "GET", "/attestations/{id}", "/attestations/"+id, "", 200).Body
	equal(t, "it says that the server is open", gjson.Get(detail, "statement.predicate.issuer.open").Bool(), true)
	p.conforms(doc, "GET", "/attestations/{id}/envelope", "/attestations/"+id+"/envelope", "", 200)
}

func TestARunningCommandAttestsInItsCallersName(t *testing.T) {
	t.Parallel()
	p := releasingShop(t)
	ci, ada := p.laptop(p.token("ci", auth.Reporter)), p.laptop(p.token("ada", auth.Operator))
	ci.exits(0, "verify")
	ci.exec(15, "publish")
	publish := ada.exec(0, "publish").ID
	issued := p.attestations("").Items
	equal(t, "how many", len(issued), 1)
	predicate := gjson.Get(p.Do("GET", "/attestations/"+issued[0].ID, "").Body, "statement.predicate")
	equal(t, "who asked", []string{predicate.Get("requested_by.name").Str, predicate.Get("requested_in").Str}, []string{"ada", publish})
}

func TestASignedStatementThatItsLedgerDoesNotBearOutIsRefused(t *testing.T) {
	t.Parallel()
	p := releasingShop(t)
	ci := p.laptop(p.token("ci", auth.Operator))
	ci.with("FAIL=api").exec(1, "api")
	ci.exits(0, "verify")
	a := ci.attest("HEAD")
	key, err := signing.ReadKey(filepath.Join(p.dataDir(), "signing.key"))
	must(t, err)
	for why, change := range map[string]func(s *attestation.Statement, api *attestation.Pass){
		"not an in-toto statement": func(s *attestation.Statement, _ *attestation.Pass) { s.PredicateType += "2" },
		"its subjects":             func(s *attestation.Statement, _ *attestation.Pass) { s.Subject[2].Digest["sha256"] = "0" },
		"each check":               func(s *attestation.Statement, _ *attestation.Pass) { s.Predicate.Checks = s.Predicate.Checks[1:] },
		"api has no pass":          func(s *attestation.Statement, _ *attestation.Pass) { s.Predicate.Checks[0].Passes = nil },
		"head cannot be opened": func(s *attestation.Statement, _ *attestation.Pass) {
			s.Predicate.LedgerHead = "x" + s.Predicate.LedgerHead
		},
		"is not in its ledger": func(_ *attestation.Statement, api *attestation.Pass) { api.Ledger.Line += " " },
		"is not that of":       func(s *attestation.Statement, api *attestation.Pass) { api.Ledger = s.Predicate.Setbacks[0].Ledger },
		"is no pass":           func(s *attestation.Statement, api *attestation.Pass) { api.Run = s.Predicate.Setbacks[0] },
		"the source":           func(_ *attestation.Statement, api *attestation.Pass) { api.Source = execution.SourceServer },
		"the log_sha256":       func(_ *attestation.Statement, api *attestation.Pass) { api.LogSHA256 = "" },
		"the basis":            func(_ *attestation.Statement, api *attestation.Pass) { api.Content = "other" },
		"the state": func(s *attestation.Statement, api *attestation.Pass) {
			api.Run = s.Predicate.Setbacks[0]
			api.State = execution.Succeeded
		},
	} {
		statement := decode[attestation.Statement](t, show(a.Statement))
		change(&statement, &statement.Predicate.Checks[0].Passes[0])
		envelope, err := attestation.Seal(t.Context(), statement, key)
		must(t, err)
		a.save(attestationFile, string(envelope))
		contains(t, a.verifies(10), why)
	}
}
