package adapter

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
)

const (
	schemaFile  = "answer.schema.json"
	messageFile = "message.txt"
)

// codex drives `codex exec`.
type codex struct{}

func (codex) program() string { return "codex" }

func (codex) home() home {
	return home{variable: "CODEX_HOME", usual: ".codex", shared: []string{"auth.json", ".env"}}
}

func (codex) prepare(r Request, f folder) (args []string, stdin string, err error) {
	args = []string{
		// The schema is first, as an old client names only the first flag that it lacks.
		"exec", "--output-schema", f.file(schemaFile), "-o", f.file(messageFile),
		"--sandbox", "read-only", "--skip-git-repo-check", "--ephemeral",
		"--ignore-user-config", "--ignore-rules", "--color", "never", "--json", "-C", f.work(),
	}
	if r.Model != "" {
		args = append(args, "-m", r.Model)
	}
	// A client refuses a key that it does not know, so these are few.
	args = append(args,
		"-c", `approval_policy="never"`,
		"-c", "project_doc_max_bytes=0",
		"-c", `web_search="disabled"`,
		"-c", `shell_environment_policy.inherit="core"`,
		"-c", "features.unbounded_connection_retries=false",
		"-c", "features.multi_agent=false",
		"-c", "agents.enabled=false",
		"-c", "skills.include_instructions=false",
	)
	args = append(append(args, r.Args...), "-")
	return args, r.Prompt, os.WriteFile(f.file(schemaFile), AnswerSchema(), 0o600)
}

// message reads the -o file alone. Stdout also holds what the model said on the way.
func (codex) message(f folder, _ output) (string, error) {
	file, err := os.Open(f.file(messageFile))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	message, err := io.ReadAll(io.LimitReader(file, maxMessage+1))
	if len(message) > maxMessage {
		return "", errTooLarge
	}
	return string(message), err
}

func (codex) report(out output) report {
	var said report
	for line := range strings.Lines(out.stdout) {
		var event struct {
			Type, Message string
			Error         struct{ Message string }
			Item          struct{ Type string }
			Usage         *Usage
		}
		if !strings.HasPrefix(line, "{") || json.Unmarshal([]byte(line), &event) != nil {
			continue
		}
		switch event.Type {
		case "error", "turn.failed":
			said.problem = cmp.Or(event.Error.Message, event.Message, said.problem)
		case "item.started", "item.completed":
			if event.Item.Type != "error" {
				said.problem = "" // a retry got through
			}
		case "turn.completed":
			said.problem, said.usage = "", event.Usage
		}
	}
	if said.problem == "" {
		said.problem = complaint(out.ownLines())
	}
	said.status = statusOf(said.problem)
	said.problem = innerMessage(said.problem)
	return said
}

// innerMessage unwraps a provider's JSON error, which clients pass on as text.
func innerMessage(problem string) string {
	var body struct{ Error struct{ Message string } }
	if json.Unmarshal([]byte(problem), &body) != nil {
		return problem
	}
	return cmp.Or(body.Error.Message, problem)
}
