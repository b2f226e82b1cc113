package cli

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/feature/plan"
)

func newPlanNewCommand(a *app) *cobra.Command {
	var in plan.CreateInput
	cmd := &cobra.Command{
		Use: "new [issue|milestone] TITLE --criterion TEXT --validation COMMAND", Short: "Add an issue or a milestone", Args: needsAtLeast("TITLE"),
		Example: `  majordomus plan new milestone "Sign-in" --criterion "People can sign in" --validation "make e2e"
  majordomus plan new "Hash passwords" --criterion "None is stored" --validation "go test ./auth" --scope auth`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if kind := plan.Kind(args[0]); kind == plan.Issue || kind == plan.Milestone {
				in.Kind, args = kind, args[1:]
			}
			switch {
			case len(args) != 1:
				return usageError(cmd, "give one TITLE, in quotes")
			case len(in.AcceptanceCriteria) == 0 || len(in.Validation) == 0:
				return usageError(cmd, "say what must hold with --criterion, and which command shows that with --validation")
			}
			in.Title, in.Priority = args[0], strings.ToLower(in.Priority)
			return a.changePlan(cmd.Context(), "plan.create", in)
		},
	}
	flagsFor[plan.CreateInput](cmd.Flags()).text(&in.ID, "id", "ID")
	definitionFlags(cmd.Flags(), &in.Definition)
	return cmd
}

// definitionFlags declares a flag for each key, named as the key with hyphens. The exception is --criterion.
func definitionFlags(set *pflag.FlagSet, in *plan.Definition) {
	const orTitle = "; a new record's default is its title"
	flags := flagsFor[plan.Definition](set)
	flags.filling("acceptance_criteria").list(&in.AcceptanceCriteria, "criterion", "TEXT")
	flags.list(&in.Validation, "validation", "COMMAND")
	flags.commaList(&in.EvidenceRequired, "evidence-required", "TOKENS")
	flags.commaList(&in.DependsOn, "depends-on", "IDS")
	set.Var((*scopeFlag)(&in.Scope), "scope", flags.help("scope")+"; a new issue's default is the whole repository")
	flags.list(&in.NonScope, "non-scope", "TEXT")
	flags.text(&in.Milestone, "milestone", "ID")
	flags.text(&in.Priority, "priority", "P")
	flags.text(&in.Profile, "profile", "PROFILE")
	flags.text(&in.Objective, "objective", "TEXT").Usage += orTitle
	flags.text(&in.Why, "why", "TEXT")
	flags.text(&in.Problem, "problem", "TEXT").Usage += orTitle
	flags.text(&in.Outcome, "outcome", "TEXT").Usage += orTitle
	flags.text(&in.CurrentState, "current-state", "TEXT")
	flags.text(&in.DesiredState, "desired-state", "TEXT")
}

func newPlanEditCommand(a *app) *cobra.Command {
	var set plan.Definition
	var digest string
	keys := pflag.NewFlagSet("keys", pflag.ContinueOnError)
	flagsFor[plan.Definition](keys).text(&set.Title, "title", "TITLE")
	definitionFlags(keys, &set)
	cmd := &cobra.Command{
		Use: "edit ID FLAGS", Short: "Change keys of an issue or a milestone", Args: needs("ID"),
		Long:    "Change keys of an issue or a milestone, and keep all other bytes of its file.\nA list is replaced as a whole. An empty value removes its key.",
		Example: `  majordomus plan edit I0002 --priority p1 --depends-on I0001,I0007`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			set.Priority = strings.ToLower(set.Priority)
			changes := givenKeys(keys, set)
			if len(changes) == 0 {
				return usageError(cmd, "say what to change, as with --title")
			}
			if digest == "" {
				if digest, err = a.digestOf(cmd.Context(), args[0]); err != nil {
					return err
				}
			}
			return a.changePlan(cmd.Context(), "plan.edit", map[string]any{"id": args[0], "digest": digest, "set": changes})
		},
	}
	cmd.Flags().AddFlagSet(keys)
	cmd.Flags().StringVar(&digest, "digest", "", "refuse unless the file still has the `DIGEST` that plan show --json gave")
	return cmd
}

// givenKeys returns the value of each flag that was given, by its key. An empty value is kept, as it removes the key.
func givenKeys(flags *pflag.FlagSet, set plan.Definition) map[string]any {
	encoded, _ := json.Marshal(set) // it is plain data
	given := map[string]any{}
	flags.VisitAll(func(flag *pflag.Flag) {
		key := strings.ReplaceAll(flag.Name, "-", "_")
		if flag.Name == "criterion" {
			key = "acceptance_criteria"
		}
		_, isList := flag.Value.(pflag.SliceValue)
		_, isScope := flag.Value.(*scopeFlag)
		switch value := gjson.GetBytes(encoded, key); {
		case !flag.Changed:
		case !isList && !isScope:
			given[key] = value.Str
		default:
			items := []string{}
			for _, item := range value.Array() {
				if item.Str != "" {
					items = append(items, item.Str)
				}
			}
			given[key] = items
		}
	})
	return given
}

func (a *app) digestOf(ctx context.Context, id string) (string, error) {
	server, err := a.connect(ctx)
	if err != nil {
		return "", err
	}
	served, err := client.Call[plan.Detail](ctx, server, client.Request{Path: issuePath(id)})
	return served.Value.Digest, err
}

func newPlanTurnCommand(a *app, name, short string) *cobra.Command {
	var in plan.ReasonInput
	cmd := &cobra.Command{
		Use: name + " ID", Short: short, Args: needs("ID"),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.ID = args[0]
			return a.changePlan(cmd.Context(), "plan."+name, in)
		},
	}
	flagsFor[plan.ReasonInput](cmd.Flags()).text(&in.Why, "why", "TEXT")
	return cmd
}

func newPlanAssignCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "assign ID NAME", Short: `Give an issue to someone, or with "" to nobody`, Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.changePlan(cmd.Context(), "plan.assign", plan.AssignInput{ID: args[0], Owner: args[1]})
		},
	}
}
