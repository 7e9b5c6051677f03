package shell

import (
	"path"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/command"
)

// subcommands returns the operands that stand where a program has its subcommands. They are private
// until command.Name has recognised them.
func subcommands(program string, args []string) []string {
	known := options{valued: "CfnwR", longValued: "--prefix --filter --dir --namespace --context --manifest-path --workspace --repo --profile --region --project"}
	if program == "git" {
		known = options{valued: "Cc", longValued: "--git-dir --work-tree"}
	}
	if command.Depth(program, nil) == 0 {
		return nil
	}
	words := known.anywhere(args).operands
	return words[:min(len(words), command.Depth(program, words))]
}

// commandName is the part of a command that may be stored, or empty.
func commandName(args []string) string {
	if len(args) == 0 || !namesFile(args[0]) {
		return ""
	}
	program := path.Base(args[0])
	return command.Name(program, subcommands(program, args[1:]))
}

// checkOf tells whether a command tests, lints, type-checks or builds.
func checkOf(args []string) evidence.Check {
	program := path.Base(args[0])
	words := append([]string{program}, subcommands(program, args[1:])...)
	task, _, _ := strings.Cut(words[len(words)-1], ":")
	runsTasks := len(words) > 1 && among(program, "go cargo npm pnpm yarn bun deno make just task mise mvn gradle gradlew dotnet swift mix rake rails composer flutter")
	switch {
	case among(program, "pytest unittest vitest jest mocha rspec phpunit ctest tox gotestsum"), runsTasks && among(task, "test tests nextest e2e"):
		return evidence.CheckTest
	case among(program, "tsc mypy pyright vue-tsc"), runsTasks && among(task, "typecheck type-check check-types tsc"), program == "cargo" && task == "check":
		return evidence.CheckTypecheck
	case among(program, "eslint stylelint golangci-lint staticcheck flake8 pylint rubocop shellcheck"),
		among(program, "ruff biome") && task != "format", runsTasks && among(task, "lint vet clippy"):
		return evidence.CheckLint
	case runsTasks && among(task, "build compile package assemble"), program == "ninja", program == "docker" && task == "build",
		program == "make" && (len(words) == 1 || strings.Trim(task, digits) == "" || strings.Contains(task, "=")): // as in `make -j 4` and `make CC=clang`
		return evidence.CheckBuild
	}
	return ""
}
