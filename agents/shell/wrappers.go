package shell

import (
	"path"
	"strings"

	"example.com/st/evidence/command"
)

// unwrap strips the programs that only start another. Where it cannot be sure which word is
// that other program, the wrapper stays.
func unwrap(args []string) []string {
	for len(args) > 1 {
		inner := wrapped(path.Base(args[0]), args[1:])
		if len(inner) == 0 {
			break
		}
		args = inner
	}
	return args
}

// wrapped returns the command that a program starts, or nothing.
func wrapped(program string, args []string) []string {
	if command.Family(program) == "python" {
		if a := pythonOptions().leading(args); a.has("-m") && !a.doubtful {
			return a.operands
		}
		return nil
	}
	if among(program, "uv poetry pipenv bundle pnpm npm") {
		program, args = program+" "+args[0], args[1:]
	}
	known, wraps := wrapperOptions(program)
	if !wraps {
		return nil
	}
	a := known.leading(args)
	if a.doubtful || len(a.operands) == 0 {
		return nil
	}
	inner := a.operands
	switch program {
	case "timeout":
		return inner[1:]
	case "env", "sudo":
		for len(inner) > 0 && strings.Contains(inner[0], "=") {
			inner = inner[1:]
		}
	case "npx", "bunx", "uvx":
		// A package may come with its version.
		if name, _, _ := strings.Cut(inner[0], "@"); name != "" && !strings.ContainsAny(inner[0], ":/") {
			return append([]string{name}, inner[1:]...)
		}
	}
	return inner
}

// wrapperOptions leaves out the options that take code, such as `env -S` and `npx -c`, and those with which nothing is started.
func wrapperOptions(program string) (known options, wraps bool) {
	switch program {
	case "env":
		return options{flags: "i", valued: "u", longFlags: "--ignore-environment", longValued: "--unset"}, true
	case "sudo":
		return options{flags: "EHnSkb", valued: "ugp", longFlags: "--preserve-env --non-interactive --stdin", longValued: "--user --group --prompt"}, true
	case "nice":
		return options{flags: digits, valued: "n", longValued: "--adjustment"}, true
	case "timeout":
		return options{flags: "v", valued: "sk", longFlags: "--foreground --preserve-status", longValued: "--signal --kill-after"}, true
	case "time":
		return options{flags: "pvl", valued: "fo"}, true
	case "exec":
		return options{flags: "cl", valued: "a"}, true
	case "command":
		return options{flags: "p"}, true
	case "npx", "bunx", "npm exec", "pnpm exec":
		return options{flags: "yq", valued: "p", longFlags: "--yes --no --no-install --quiet --bun", longValued: "--package"}, true
	case "uvx", "uv run":
		return options{
			flags: "qvm", valued: "p", longFlags: "--quiet --frozen --locked --offline --no-sync --no-project --isolated --all-extras --dev --no-dev --active --script",
			longValued: "--with --from --python --extra --group --package --project --env-file --with-requirements",
		}, true
	case "nohup", "poetry run", "pipenv run", "bundle exec":
		return options{}, true
	}
	return options{}, false
}
