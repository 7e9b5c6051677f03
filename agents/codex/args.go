package codex

import (
	"slices"
	"strconv"
	"strings"

	"example.com/st/agents/argv"
)

// arguments is a command line of Codex, read as far as tracing needs.
type arguments struct {
	argv.Line
	// settings are the key=value pairs of -c, and of the flags that stand for one.
	settings []string
	// afterSettings is the index after the last -c.
	afterSettings int
}

const (
	// sessionless are the subcommands, of any release, that start no session of their own on this terminal.
	sessionless = `agents login logout mcp mcp-server plugin marketplace app app-server remote-control completion update doctor sandbox debug
		execpolicy apply a queue archive unarchive delete migrate-rollouts migrate-nfs-db cloud cloud-tasks exec-server features
		responses-api-proxy stdio-to-uds help`
	// elsewhere are the flags that print something, or run the session on another machine.
	elsewhere  = `-h --help -V --version --remote --cloud`
	valueFlags = `-c --config --enable --disable --remote --remote-auth-token-env --env -i --image -m --model --local-provider -p --profile
		-s --sandbox -C --cd --add-dir -a --ask-for-approval --thread-source --cyber-access-program --output-schema --color
		-o --output-last-message --base --commit --title`
)

func parseArguments(args []string) arguments {
	line := arguments{Line: argv.Syntax{Value: valueFlags}.Parse(args)}
	for _, flag := range line.Flags {
		switch value := strings.Join(flag.Values, ""); flag.Name {
		case "-c", "--config":
			line.settings, line.afterSettings = append(line.settings, value), flag.End
		case "--enable", "--disable":
			line.settings = append(line.settings, "features."+value+"="+strconv.FormatBool(flag.Name == "--enable"))
		}
	}
	return line
}

func (l arguments) headless() bool { return l.Is(0, "exec e review") }

// setting returns the last value that -c gives a key.
func (l arguments) setting(key string) (value string) {
	for _, pair := range l.settings {
		if name, text, _ := strings.Cut(pair, "="); strings.TrimSpace(name) == key {
			value = strings.TrimSpace(text)
		}
	}
	return value
}

// setsBelow reports whether -c sets a key inside the given table.
func (l arguments) setsBelow(table string) bool {
	return slices.ContainsFunc(l.settings, func(pair string) bool { return strings.HasPrefix(strings.TrimSpace(pair), table+".") })
}

// StartsNoSession implements agents.Tracer.
func (*Agent) StartsNoSession(args []string) bool {
	line := parseArguments(args)
	return line.Has(elsewhere) || line.Is(0, sessionless) || line.headless() && line.Is(1, "help")
}

// IsHeadless implements agents.Tracer.
func (*Agent) IsHeadless(args []string) bool { return parseArguments(args).headless() }
