package cli

import (
	"context"
	"fmt"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/ledger"
	"github.com/majordomus/majordomus/internal/ledgerline"
)

func runHistoryValidate(ctx context.Context, a *app, opts historyOptions) error {
	list := ledger.DamageList{Items: []ledgerline.Damage{}}
	var unacknowledged int64
	found := func(damage ledgerline.Damage) {
		if !damage.Acknowledged {
			unacknowledged++
		}
		if a.json {
			damage.Bytes = nil
			list.Items = append(list.Items, damage)
		} else {
			a.printDamage(damage)
		}
	}

	summary := "no damaged lines"
	if opts.file != "" {
		if _, err := a.selectFromFile(opts.file, ledger.Filter{}, found); err != nil && unacknowledged == 0 {
			return err
		} else if err != nil { // a file of nothing but damage: say what it looks like
			failure := fault.From(err)
			a.warn(failure.Message, failure.Suggestion)
		}
	} else {
		server, err := a.connect(ctx)
		if err != nil {
			return err
		}
		if err := server.EachDamage(ctx, opts.filter.All, found); err != nil {
			return err
		}
		summary = "no damaged lines to acknowledge"
	}
	if a.json {
		if err := a.printValue(list); err != nil {
			return err
		}
	}

	if unacknowledged == 0 {
		a.note(terminal.Plain.Of(summary))
		return nil
	}
	summary = damagedLines(unacknowledged)
	if opts.file == "" {
		summary += "; `majordomus ledger acknowledge` quiets what is known"
	}
	a.note(terminal.Yellow.Of(summary))
	return exitUnmet
}

// printDamage uses the form FILE:LINE: that editors jump to.
func (a *app) printDamage(damage ledgerline.Damage) {
	facts := fmt.Sprint(damage.Size, " bytes")
	if damage.ID != 0 {
		facts += fmt.Sprint(", id ", damage.ID)
	}
	if damage.Acknowledged {
		facts += ", acknowledged"
	}
	a.out.Line(terminal.Plain.Of(fmt.Sprintf("%s:%d: %s ", damage.Source, damage.LineNumber, damage.Reason)), terminal.Dim.Of("("+facts+")"))
}
