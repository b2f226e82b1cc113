package command

import (
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/secret"
)

// SecretsVariable names, for a run's processes, the variables that hold its secrets.
// A majordomus that they call then hides those too.
const SecretsVariable = "MAJORDOMUS_SECRETS"

// SecretsOfParent returns the secrets of the run that a process with environ belongs to.
func SecretsOfParent(environ []string) (values []string) {
	for name := range strings.FieldsSeq(Lookup(environ, SecretsVariable)) {
		if value := Lookup(environ, name); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// Secrets returns the values to mask when file's commands run with environ:
// the declared secrets, and whatever is named like one, there or under `env`.
func Secrets(file *config.Config, environ []string) []string {
	values := append(secret.FromEnv(environ), SecretsOfParent(environ)...)
	for name := range keptBack(file, environ) {
		if value := Lookup(environ, name); value != "" {
			values = append(values, value)
		}
	}
	for _, command := range file.Commands {
		values = append(values, secret.FromEnv(command.Env)...)
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func secretNames(file *config.Config) map[string]bool {
	names := map[string]bool{}
	for _, command := range file.Commands {
		for _, name := range command.Secrets {
			names[name] = true
		}
	}
	for _, name := range file.ServerKeys() {
		names[name] = true
	}
	return names
}

// keptBack names the variables that a command gets only if it lists them under `secrets`.
func keptBack(file *config.Config, environ []string) map[string]bool {
	names := secretNames(file)
	// A CI job with no token signs in with an ID token. With these variables, a command could fetch one and act as the job.
	if Lookup(environ, "MAJORDOMUS_URL") != "" && Lookup(environ, "MAJORDOMUS_TOKEN") == "" {
		names[auth.GitHubRequestURLVariable], names[auth.GitHubRequestTokenVariable] = true, true
	}
	return names
}

// Lookup returns the value of a variable. Of two, the last counts.
func Lookup(environ []string, name string) string {
	for _, variable := range slices.Backward(environ) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// environment returns all that a command's steps get. Later values win.
func (r Runner) environment(command *config.Command, dir string, input Input) ([]string, error) {
	env := slices.Concat(Inherited(r.Config, r.Environ), []string{"PWD=" + dir}, command.Env)
	for _, name := range command.Secrets {
		value := Lookup(r.Environ, name)
		if value == "" {
			return nil, fault.New(fault.Unavailable, "%s needs the secret %s, which is unset or empty", command.Name, name).
				Suggest("Set %s in the environment that majordomus starts in, and start it again.", name)
		}
		env = append(env, name+"="+value)
	}
	// A parent run's secrets may be inherited, so their names are passed on too.
	secrets := slices.Concat(command.Secrets, strings.Fields(Lookup(r.Environ, SecretsVariable)))
	for _, p := range command.Params {
		variable, err := paramVariable(p, input)
		if err != nil {
			return nil, err
		}
		env = append(env, variable)
		if p.Secret {
			secrets = append(secrets, p.Variable())
		}
	}
	if len(secrets) > 0 {
		env = append(env, SecretsVariable+"="+strings.Join(secrets, " "))
	}
	return append(env, r.CallbackEnv...), nil
}

// Inherited is the part of an environment that every child process gets.
func Inherited(file *config.Config, environ []string) []string {
	secrets := keptBack(file, environ)
	return slices.DeleteFunc(git.WithoutRepositoryEnv(slices.Clone(environ)), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return secrets[name] || strings.HasPrefix(name, config.OwnPrefix) || strings.HasPrefix(name, config.ParamPrefix)
	})
}
