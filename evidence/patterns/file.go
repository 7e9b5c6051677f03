package patterns

import (
	"path"
	"slices"
	"strings"

	"example.com/st/evidence"
)

// testSuffixes end the name of a test file, before its extension.
var testSuffixes = []string{"_test", ".test", "_spec", ".spec", "Test"}

// fileKind is a glob for the files that play the same part as this one.
func fileKind(file string) string {
	file = strings.ReplaceAll(file, `\`, "/")
	base, extension := path.Base(file), path.Ext(file)
	stem := strings.TrimSuffix(base, extension)
	switch base {
	case "package.json", "go.mod", "Cargo.toml", "pyproject.toml", "requirements.txt", "README.md", "CHANGELOG.md",
		"CLAUDE.md", "AGENTS.md", "GEMINI.md", evidence.SkillFile:
		return base
	}
	for _, mark := range testSuffixes {
		if strings.HasSuffix(stem, mark) {
			return "*" + mark + extension
		}
	}
	switch {
	case extension == "" || stem == "":
		return base
	case strings.HasPrefix(stem, "test_"):
		return "test_*" + extension
	case strings.Contains(file, "/.github/workflows/"):
		return "workflows/*" + extension
	}
	return "*" + extension
}

// inProject returns a file's path from the top of its project, or else only its name: the folders above may be called anything.
func inProject(log *evidence.Log, file string) string {
	for _, root := range []string{log.Project, log.Dir} {
		if below, ok := strings.CutPrefix(file, root+"/"); ok && root != "" {
			return below
		}
	}
	return path.Base(file)
}

// isTestFile takes a path from the top of the project.
func isTestFile(file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return strings.HasPrefix(stem, "test_") || slices.ContainsFunc(testSuffixes, func(suffix string) bool { return strings.HasSuffix(stem, suffix) }) ||
		slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(dir string) bool { return dir == "test" || dir == "tests" || dir == "__tests__" || dir == "spec" })
}

func isProse(file string) bool {
	return slices.Contains([]string{".md", ".mdx", ".rst", ".adoc"}, path.Ext(file))
}

// isCode is false for prose, settings and data.
func isCode(file string) bool {
	return !isProse(file) && !slices.Contains([]string{"", ".json", ".yaml", ".yml", ".toml", ".xml", ".ini", ".cfg", ".txt", ".csv", ".lock", ".mod", ".sum", ".env"}, path.Ext(file))
}
