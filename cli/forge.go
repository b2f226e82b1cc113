package cli

import (
	"net/url"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/feature/forge"
)

func newForgeCommand(a *app) *cobra.Command {
	var checkToken bool
	cmd := &cobra.Command{
		Use: "forge", Short: "Show the forge that gets the commits' statuses", Args: needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return show(cmd.Context(), a, forgeRequest(checkToken), a.printForge)
		},
	}
	flagsFor[forge.StatusInput](cmd.Flags()).toggle(&checkToken, "check-token")
	return cmd
}

func forgeRequest(checkToken bool) client.Request {
	return client.Request{Path: "/forge", Query: url.Values{"check_token": {strconv.FormatBool(checkToken)}}}
}

func (a *app) printForge(status forge.Status) {
	if !status.Configured {
		a.out.Linef("No forge is configured. docs/forge.md shows how.")
		return
	}
	var found findings
	found.addForge(status)
	a.printFindings(found)
}
