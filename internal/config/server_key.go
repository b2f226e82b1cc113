package config

import (
	"slices"
	"strings"
)

// ServerKeys names the variables that `forge` and `notify` read. No command gets them.
func (c *Config) ServerKeys() []string {
	var names []string
	if c.Forge != nil {
		names = append(names, c.Forge.Token, c.Forge.WebhookSecret)
	}
	for _, receiver := range c.Notify {
		names = append(names, receiver.URLFrom, receiver.Secret)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func (c *Config) readServerKey(v value) (string, error) {
	name, err := prose(v)
	if err != nil {
		return "", err
	}
	// Only upper case tells a name from a token such as ghp_…. The error does not quote it, as it may be that token.
	if !variablePattern.MatchString(name) || name != strings.ToUpper(name) {
		return "", v.errorf("%s is not the name of a variable in upper case", v.path).Suggest("Put the value in the server's environment, and give its name, such as FORGE_TOKEN.")
	}
	for _, command := range c.Commands {
		if slices.Contains(command.Secrets, name) {
			return "", v.errorf("%s is the server's own, and commands.%s lists it under secrets", name, command.Name).Suggest("Give the command a variable of its own.")
		}
	}
	return name, nil
}
