package scaffold

import (
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

// script is the commands of a shell text, each from its program's name on. It is good for guesses only.
type script []string

var (
	continuedLine = lazyregexp.New(`\\\r?\n`)
	commandEnd    = lazyregexp.New(`&&|\|\|?|[;\n]`)
	// launcher is what may stand before a program's name: variables, wrappers and folders.
	launcher = lazyregexp.New(`^([\s@+(-]+|\w+=("[^"]*"|\S*)\s+|\S*/|` +
		`(cross-env|dotenv( -\w \S+)*( --)?|env|exec|then|do|xargs|npx|bunx|uvx|(pnpm|yarn|bundle) exec|python[\d.]* -m)\s+|` +
		`(uv|poetry|pdm) run(\s+--(extra|group|with) \S+|\s+--\S+)*\s+)*`)
	// A message runs nothing, and nobody waits for what is in the background.
	idleCommand = lazyregexp.New(`^(#|echo\b|printf\b|$)|\s&(\s|$)`)
	quotedText  = lazyregexp.New(`"[^"]*"|'[^']*'`)
	killsOthers = lazyregexp.New(`\s(-k|--kill-others)\s`)
)

func readScript(text string) (commands script) {
	for _, command := range commandEnd.Split(continuedLine.ReplaceAllString(text, " "), -1) {
		command = strings.Join(strings.Fields(launcher.ReplaceAllString(command, "")), " ")
		if idleCommand.MatchString(command) {
			continue
		}
		if !strings.HasPrefix(command, "concurrently ") || killsOthers.MatchString(command) {
			commands = append(commands, command)
			continue
		}
		for _, quoted := range quotedText.FindAllString(command, -1) {
			commands = append(commands, readScript(quoted[1:len(quoted)-1])...)
		}
	}
	return commands
}

// program matches a command that starts with one of the alternatives, which yarn, pnpm or bun may start too.
func program(alternatives ...string) *lazyregexp.Regexp {
	return lazyregexp.New(`^((yarn|pnpm|bun) )?(` + strings.Join(alternatives, "|") + `)( |$)`)
}

var (
	endlessCommand = program(
		`.* --watch(All)?(=true)?`, `(vitest|playwright)( .*)? --ui`, `(npm|pnpm|yarn|bun)( run)? (dev|start|serve|watch|preview)`,
		`(tsc|rollup|webpack|babel|sass|mocha|vitest)( .*)? -w`, `(cargo|tsx|vitest|dotnet) watch`, `cypress open`,
		`nodemon|watchexec|cargo-watch|entr|air|ptw|watchfiles|sphinx-autobuild`, `tail( .*)? -[fF]`, `docker[ -]compose( .*)? (up|logs -f)`,
		`(vite|next|nuxt|vitepress)( -.*)?$`, `webpack-dev-server|http-server|live-server|serve|start-storybook|uvicorn|gunicorn|http\.server`,
		`(vite|vitepress|vitest|next|nux[ti]|astro|remix|gatsby|docusaurus|storybook|wrangler|expo|ng|webpack|parcel|vue-cli-service|`+
			`react-scripts|craco|mkdocs|mdbook|jekyll|hugo|rails) (dev|develop|start|serve|server|preview)`,
		`flask( .*)? run`, `make( .*)? livehtml`, `.*manage\.py runserver`,
	)
	endingCommand = lazyregexp.New(`--watch(All)? false\b|^vite .*\b(build|optimize)\b| --(version|help)\b|` +
		`^docker.* (-d|--detach|--wait|--abort-on-container-exit|--exit-code-from)\b`)
	// watchesOutsideCI ends once the variable CI is set.
	watchesOutsideCI = program(`(react-scripts|craco|react-app-rewired) test`)

	formatterCommand = program(
		`.* --(write|fix)`, `(gofmt|gofumpt|goimports|shfmt|prettier)( .*)? -[ls]?w`, `(go|cargo( \+\S+)?|golangci.lint|terraform|deno|dprint) fmt`,
		`go mod tidy`, `black|isort|rustfmt|ruff format`, `clang-format( .*)? -i`, `rubocop( .*)? (-[aA]|--auto-?correct\S*)`,
	)
	lookingCommand = lazyregexp.New(` --?(check|check-only|list-different|diff|dry-run)\b|^(gofmt|gofumpt|goimports) .*-[dl]\b|^prettier -[cl]\b`)
	writingFlag    = lazyregexp.New(` (--write|--fix|-w)( |$)`)
	comparesTree   = program(`git diff( .*)? --(exit-code|quiet)`)

	committingCommand = program(`git (add|checkout|switch|commit|pull|merge|rebase|reset|tag)`)
	publishingCommand = program(`(git|docker|docker manifest|gem) push`, `(npm|pnpm|yarn|cargo|poetry|uv|changeset) publish`, `twine upload`)
	proseCommand      = lazyregexp.New(`\b(prettier|dprint|oxfmt|markdownlint|remark|cspell|textlint|codespell|typos|sphinx-build|mkdocs|pre-commit)\b`)
)

func (s script) runs(command *lazyregexp.Regexp) bool {
	return slices.ContainsFunc(s, command.MatchString)
}

func (s script) neverEnds() bool {
	return slices.ContainsFunc(s, func(command string) bool {
		return endlessCommand.MatchString(command) && !endingCommand.MatchString(command)
	})
}

// formats reports whether it rewrites sources. One that then fails on any difference passes only if it wrote nothing.
func (s script) formats() bool {
	return !s.runs(comparesTree) && slices.ContainsFunc(s, func(command string) bool {
		return formatterCommand.MatchString(command) && (!lookingCommand.MatchString(command) || writingFlag.MatchString(command))
	})
}

func (s script) onlyLooks() bool { return s.runs(lookingCommand) && !s.formats() }
