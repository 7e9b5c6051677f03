package shell

import (
	"path"
	"strings"

	"example.com/st/evidence/command"
)

// IsShell reports whether a program reads the language that Parse does.
func IsShell(program string) bool { return among(path.Base(program), "sh bash zsh dash") }

func shellOptions() options {
	return options{flags: "aceEfilmnuvx", valued: "oO", longFlags: "--login --noprofile --norc --posix"}
}

func pythonOptions() options { return options{flags: "bBdEImOPqsSuv", valued: "WX"} }

// interpreterOptions leaves out every option that takes code, such as -c and -e, and so leaves the operands in doubt.
func interpreterOptions(program string) options {
	switch command.Family(program) {
	case "python":
		return pythonOptions()
	case "sh", "bash", "zsh", "dash":
		return shellOptions()
	case "node", "tsx", "bun":
		return options{
			valued: "r", longValued: "--require --import --loader --env-file",
			longFlags: "--test --watch --no-warnings --trace-warnings --enable-source-maps --experimental-strip-types --max-old-space-size",
		}
	case "ruby":
		return options{flags: "w", valued: "Ir"}
	case "perl":
		return options{flags: "wWT", valued: "I"}
	case "php":
		return options{flags: "f", valued: "d"}
	case "pwsh":
		return options{longFlags: "-File -NoProfile -NoLogo -NonInteractive"}
	case "Rscript":
		return options{longFlags: "--vanilla"}
	}
	return options{}
}

// inlineScript returns the text of `sh -c TEXT`.
func inlineScript(args []string) (string, bool) {
	if len(args) == 0 || !IsShell(args[0]) {
		return "", false
	}
	a := shellOptions().leading(args[1:])
	if a.doubtful || !a.has("-c") || len(a.operands) == 0 {
		return "", false
	}
	return a.operands[0], true
}

// scriptOf returns the file that a command runs, if it names one.
func scriptOf(args []string) string {
	program, file := path.Base(args[0]), args[0]
	if command.IsInterpreter(program) {
		a := interpreterOptions(program).leading(args[1:])
		if a.doubtful || a.has("-c -m") || len(a.operands) == 0 || !strings.ContainsAny(a.operands[0], "./") {
			return ""
		}
		file = a.operands[0]
	} else if !among(path.Ext(file), ".sh .py") && (!strings.Contains(file, "/") || strings.Contains(file, "/bin/")) {
		return ""
	}
	if !namesFile(file) {
		return ""
	}
	return file
}

// namesFile tells a word that is run as a file from a URL, or from a whole command in quotes.
func namesFile(word string) bool {
	if path.IsAbs(word) || strings.HasPrefix(word, "./") || strings.HasPrefix(word, "../") || strings.HasPrefix(word, unknown+"/") {
		return !strings.Contains(word, " -") || strings.Contains(word, " - ")
	}
	return !strings.Contains(word, " ") && command.IsPath(word)
}
