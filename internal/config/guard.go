package config

import "slices"

// IsGuarded reports whether only the server may start the command, as it alone can hold it to `requires` and `approval`.
func (c *Command) IsGuarded() bool { return c.Requires != "" || c.Approval != "" }

func (c *Command) readRequires(v value) (err error) {
	c.requiresLine = v.line
	if c.Requires, err = prose(v); err == nil && c.Requires == "" {
		return errEmpty(v)
	}
	return err
}

func (c *Command) checkApproval(v value) error {
	if c.Approval != "" && slices.ContainsFunc(c.Params, func(p Param) bool { return p.Secret }) {
		return v.errorf("%s has an approval and a secret parameter, which is never stored, and so cannot wait", v.path).
			Suggest("Put the secret in the server's environment, and list it under `secrets`.")
	}
	return nil
}

// checkRequires comes last, as gates are read after the commands that they name.
func (c *Config) checkRequires() error {
	for _, command := range c.Commands {
		if _, err := c.Gate(command.Requires); err != nil {
			return errorAt(command.requiresLine, "%s requires %.80q, which is not a gate", command.Name, command.Requires).Suggest("%s", c.offerGate(command.Requires))
		}
	}
	return nil
}
