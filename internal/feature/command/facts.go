package command

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/process"
)

const (
	probeTimeout = 10 * time.Second
	// maxProbeOutput is how much of a probe's output is kept. All of that is masked at once, to catch a secret that spans lines.
	maxProbeOutput = 64 << 10
	maxFact        = 500
)

// probe returns the first line that each probe prints. One that fails leaves a warning, and no fact.
func probe(ctx context.Context, reporter capability.Reporter, probes []config.Step, spec process.Spec, mask func(string) string) map[string]string {
	facts := map[string]string{}
	for _, p := range probes {
		spec.Argv = argvOf(p.Run)
		line, err := firstLine(ctx, spec, mask)
		if err == nil {
			facts[p.Name] = line
		} else if ctx.Err() == nil {
			reporter.Diagnose(execution.Diagnostic{
				Severity: execution.SeverityWarning, Code: "fact_unknown",
				Summary:    fmt.Sprintf("The fact %s is unknown: %v.", p.Name, err),
				Suggestion: "Try its probe in a shell, or take it out of `facts`.",
			})
		}
	}
	return facts
}

func firstLine(ctx context.Context, spec process.Spec, mask func(string) string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, probeTimeout, fmt.Errorf("its probe took over %s", probeTimeout))
	defer cancel()
	// Some programs, such as java, print their version on stderr. Others warn there.
	var stdout, stderr cappedBuffer
	spec.Stdout, spec.Stderr = &stdout, &stderr
	code, err := process.Run(ctx, spec)
	if err != nil {
		return "", err
	}
	if code != 0 {
		return "", fmt.Errorf("its probe exited with code %d", code)
	}
	for _, output := range []cappedBuffer{stdout, stderr} {
		for line := range strings.Lines(mask(string(output))) {
			if line = strings.TrimSpace(line); line != "" {
				return execution.Cut(strings.ToValidUTF8(line, "\uFFFD"), maxFact), nil
			}
		}
	}
	return "", nil
}

// cappedBuffer keeps the first maxProbeOutput bytes that are written to it.
type cappedBuffer []byte

func (b *cappedBuffer) Write(p []byte) (int, error) {
	room := maxProbeOutput - len(*b)
	*b = append(*b, p[:min(len(p), room)]...)
	return len(p), nil
}
