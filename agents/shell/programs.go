package shell

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"example.com/st/evidence"
)

// among reports whether word is one of a space-separated list.
func among(word, list string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == word {
			return word != ""
		}
	}
	return false
}

// operands returns the arguments that are not options. The options in valued take the next word.
func operands(args []string, valued string) []string {
	var found []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return append(found, args[i+1:]...)
		case among(arg, valued):
			i++
		case !strings.HasPrefix(arg, "-"):
			found = append(found, arg)
		}
	}
	return found
}

// unwrap strips the programs that only start another.
func unwrap(args []string) []string {
	for len(args) > 1 {
		program, skip := path.Base(args[0]), 2
		switch {
		case among(program, "env sudo nice nohup exec time npx bunx uvx"), program == "command" && args[1] != "-v":
			skip = 1
		case program == "timeout":
		case among(program, "uv poetry pipenv") && args[1] == "run", among(program, "bundle pnpm npm") && args[1] == "exec":
		case strings.HasPrefix(program, "python") && args[1] == "-m":
		default:
			return args
		}
		for args = args[skip:]; len(args) > 0 && (strings.HasPrefix(args[0], "-") || strings.Contains(args[0], "=")); {
			args = args[1:]
		}
	}
	return args
}

func inlineScript(program string, args []string) (string, bool) {
	if !among(program, "sh bash zsh dash") {
		return "", false
	}
	i := slices.IndexFunc(args, func(arg string) bool { return among(arg, "-c -lc -ec -ic -xc -euc") })
	if i < 0 || i+1 == len(args) {
		return "", false
	}
	return args[i+1], true
}

// scriptOf returns the file that a command runs, if it names one.
func scriptOf(args []string) string {
	program := path.Base(args[0])
	if strings.HasPrefix(program, "python") || among(program, "sh bash zsh dash source . node ruby perl php tsx bun pwsh Rscript") {
		if slices.ContainsFunc(args[1:min(2, len(args))], func(arg string) bool { return among(arg, "-c -e -p -") }) {
			return ""
		}
		if file := append(operands(args[1:], ""), "")[0]; strings.ContainsAny(file, "./") {
			return file
		}
		return ""
	}
	if strings.Contains(args[0], "/") && !strings.Contains(args[0], "/bin/") || strings.HasSuffix(program, ".sh") || strings.HasSuffix(program, ".py") {
		return args[0]
	}
	return ""
}

// printerOptions reports whether a program prints the files that it is given, and which of its options take a value.
func printerOptions(program string) (valued string, prints bool) {
	switch program {
	case "cat", "less", "more", "tac":
		return "", true
	case "head", "tail":
		return "-n -c", true
	case "nl":
		return "-b -w -s -v -n -i", true
	case "bat", "batcat":
		return "-r -l --line-range --style --paging", true
	case "sed":
		return "-e -f --expression", true
	case "awk":
		return "-v -F -f", true
	}
	return "", false
}

func printed(program string, args []string) (files []string, prints bool) {
	valued, prints := printerOptions(program)
	if !prints {
		return nil, false
	}
	files = operands(args, valued)
	if program != "sed" && program != "awk" {
		return files, true
	}
	edits := func(arg string) bool {
		short := len(arg) > 1 && arg[0] == '-' && arg[1] != '-'
		return short && strings.Contains(strings.Split(arg, ".")[0], "i") || strings.HasPrefix(arg, "--in-place")
	}
	if slices.ContainsFunc(args, edits) {
		return nil, false
	}
	if len(files) > 0 && !slices.ContainsFunc(args, func(arg string) bool { return among(arg, "-e -f --expression") }) {
		files = files[1:] // the first operand is the program text
	}
	return files, true
}

// commandName is the part of a command that may be stored: the program, and for
// well-known programs the subcommand. Anything that could be data is left out.
func commandName(args []string) string {
	program := path.Base(args[0])
	if !isWord(program) {
		return ""
	}
	depth, valued := 0, ""
	switch {
	case program == "git":
		depth, valued = 1, "-C -c --git-dir --work-tree"
	case among(program, "gh glab aws gcloud az"):
		depth, valued = 2, "-R --repo --profile --region --project"
	case among(program, "go cargo npm pnpm yarn bun deno pip pip3 uv poetry docker podman kubectl helm terraform make just task mise "+
		"mvn gradle gradlew dotnet swift mix rake rails brew apt apt-get systemctl composer bundle flutter golangci-lint ruff biome "+
		"goose sqlc alembic prisma drizzle-kit diesel sqlx flyway dbt buf mkdocs hugo twine changeset goreleaser pre-commit playwright cypress "+
		"turbo nx bazel vite next expo conda gem pod fastlane tofu pulumi cdk sam vercel netlify wrangler fly flyctl firebase supabase argocd docker-compose"):
		depth, valued = 1, "-C -f -n -w --prefix --filter --dir --namespace --context --manifest-path --workspace"
	}
	words := operands(args[1:], valued)
	if len(words) > 1 && (words[0] == "run" && among(program, "npm pnpm yarn bun mise") || words[0] == "compose" || words[0] == "mod") {
		depth++
	}
	name := program
	for _, word := range words[:min(depth, len(words))] {
		if !isSubcommand(word) {
			break
		}
		name += " " + word
	}
	return name
}

func isWord(word string) bool {
	return word != "" && len(word) <= 48 && !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.+", r)
	})
}

func isSubcommand(word string) bool {
	return word != "" && len(word) <= 24 && !strings.ContainsFunc(strings.ReplaceAll(word, "e2e", ""), func(r rune) bool {
		return (r < 'a' || r > 'z') && !strings.ContainsRune("-_:", r)
	})
}

// checkOf tells whether a command tests, lints, type-checks or builds.
func checkOf(args []string) evidence.Check {
	words := strings.Fields(commandName(args))
	program := words[0]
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
	case runsTasks && among(task, "build compile package assemble"), len(words) == 1 && among(program, "make ninja"), program == "docker" && task == "build":
		return evidence.CheckBuild
	}
	return ""
}
