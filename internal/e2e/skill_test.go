package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

const tidySkill = "---\nname: tidy\ndescription: Tidies the shop.\n---\nSweep the floor.\n"

func TestASkillRunHasALiveLogAndListsWhatItsAgentEdited(t *testing.T) {
	t.Parallel()
	p := newProject(t, `skills: {agent: [sh, agent.sh]}`)
	p.repo.Write("agent.sh", `cat > "$PIPES/prompt"
echo "sweeping for $MAJORDOMUS_EXECUTION"
read _ < "$PIPES/go"
echo Swept. >> README.md; echo new > broom.txt; rm dust.txt
`)
	p.repo.Write("dust.txt", "dust")
	p.repo.Write(".claude/skills/tidy/SKILL.md", tidySkill)
	release := p.latch("go")

	const instructions = "--under the mat\n$(touch never) `too`"
	x := p.Start("skill.tidy", `{"instructions": `+string(show(instructions))+`}`)
	p.AwaitLog(x.ID, "sweeping for "+x.ID)
	equal(t, "state while the log is read", p.get(x.ID).State, execution.Running)
	release()

	x = succeeded(t, p.Wait(x.ID))
	equal(t, "effect", x.Effect, execution.RepositoryMutation)
	equal(t, "changes", changes(x), []string{"modified README.md", "added broom.txt", "deleted dust.txt"})
	prompt := readFile(t, p.pipes, "prompt")
	for _, part := range []string{tidySkill, instructions, filepath.Join(p.repo.Dir, ".claude/skills/tidy") + "\n"} {
		if !strings.Contains(prompt, part) {
			t.Errorf("the prompt lacks %q:\n%s", part, prompt)
		}
	}
}

func TestAnAgentThatFailsHangsOrIsMissingFailsItsSkill(t *testing.T) {
	t.Parallel()
	p := newProject(t, `skills: {agent: 'echo half > done.txt; exit 3'}`)
	// More than a pipe holds, and none of these agents reads it.
	p.repo.Write(".agents/skills/tidy/SKILL.md", strings.Repeat("Sweep.\n", 50_000))

	equal(t, "exit code", harness.CLI(t, p.repo.Dir, "run", "skill.tidy").Code, 3)
	x := p.get(p.list("capability=skill.tidy")[0])
	failedWith(t, x, fault.CommandFailed)
	equal(t, "changes", changes(x), []string{"added done.txt"})

	p.repo.Write("majordomus.yaml", `skills: {agent: [sleep, 600], timeout: 50ms}`)
	failedWith(t, p.Run("skill.tidy", ""), fault.Timeout)

	p.repo.Write("majordomus.yaml", `skills: {agent: [./no-such-agent]}`)
	failedWith(t, p.Run("skill.tidy", ""), fault.CommandFailed)
}

func TestASkillThatIsAddedOrRemovedShowsAtOnce(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	shows := func(when string, problems int, want ...string) {
		t.Helper()
		list := decode[capability.List](t, p.Do("GET", "/capabilities", "").Body)
		var got []string
		for _, d := range list.Items {
			if capability.Module(d.ID) == "skill" {
				got = append(got, d.ID+": "+d.Description)
			}
		}
		equal(t, "skills "+when, got, want)
		equal(t, "problems "+when, len(list.Problems), problems)
	}
	start := func() harness.Response { return p.Do("POST", "/executions", `{"capability": "skill.tidy"}`) }

	p.repo.Write(".ai/repo/skills/tidy/SKILL.md", tidySkill)
	shows("with no agent", 0)
	equal(t, "the remedy names the key", strings.Contains(refused(t, start(), 404, fault.NotFound).Suggestion, "skills.agent"), true)

	p.repo.Write("majordomus.yaml", "skills: {timeout: 1m}")
	shows("with a mistake", 1)
	equal(t, "the mistake", refused(t, start(), 400, fault.InvalidInput).Message, "majordomus.yaml:1: skills has no agent")

	p.repo.Write("majordomus.yaml", "skills: {agent: cat}")
	shows("with an agent", 0, "skill.tidy: Tidies the shop.")

	p.repo.Write(".claude/skills/Bad Name/SKILL.md", tidySkill)
	p.repo.Write(".claude/skills/new/SKILL.md", "---\ndescription: Is new.\n---\n")
	shows("after two more", 1, "skill.new: Is new.", "skill.tidy: Tidies the shop.")
	succeeded(t, p.Run("skill.new", ""))

	must(t, os.RemoveAll(filepath.Join(p.repo.Dir, ".ai/repo/skills/tidy")))
	shows("after a removal", 1, "skill.new: Is new.")
	refused(t, start(), 404, fault.NotFound)
}
