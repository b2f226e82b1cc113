package cli

import (
	"context"
	"fmt"

	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/forge"
	"github.com/majordomus/majordomus/internal/feature/outbox"
)

const resendRemedy = "`majordomus deliveries` lists them. Once the cause is mended, run `majordomus deliveries resend --all`."

func (f *findings) checkDeliveries(ctx context.Context, remote *client.Client) {
	list, err := client.Call[outbox.List](ctx, remote, client.Request{Path: "/deliveries"})
	if err != nil {
		return // an older server sends nothing
	}
	for _, target := range list.Value.Targets {
		switch trouble := troubleOf(target); {
		case target.Name == forge.Target && target.Problem != nil: // checkForge has reported it
		case trouble != nil:
			f.problem("delivery", trouble)
		case target.Failed > 0:
			f.warning("delivery", fmt.Sprintf("earlier deliveries to %s that failed: %d", target.Name, target.Failed), resendRemedy)
		default:
			f.ok("delivery", "none to %s has failed; waiting: %d", target.Name, target.Waiting)
		}
		if target.Unsigned {
			f.warning("delivery", "notices to "+target.Name+" are not signed", "Give its entry of `notify` a `secret`, so that it can tell them from forged ones.")
		}
	}
}

// troubleOf returns why nothing reaches a target, or nil.
func troubleOf(target outbox.TargetHealth) *fault.Error {
	if target.Problem != nil || target.Error == "" {
		return target.Problem
	}
	return fault.New(fault.Unavailable, "deliveries to %s do not arrive: %s", target.Name, target.Error).Suggest(resendRemedy)
}
