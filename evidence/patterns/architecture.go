package patterns

import (
	"path"
	"slices"
	"strings"

	"example.com/st/evidence"
)

// designs has the parts for which the files or folders of each architecture are named.
var designs = []struct {
	name  string
	parts []string
}{
	{"MVC", []string{"model", "controller"}}, {"MVC", []string{"view", "controller"}}, {"MVVM", []string{"viewmodel"}},
	{"repository", []string{"repository", "service"}}, {"ports and adapters", []string{"port", "adapter"}},
	{"factory", []string{"factory"}}, {"strategy", []string{"strategy"}}, {"observer", []string{"observer"}},
}

// architectures names the designs that have all their parts among the edited code.
func architectures(log *evidence.Log, files []string) (names []string) {
	var parts []string
	for _, file := range files {
		if file = inProject(log, file); isCode(file) && !isTestFile(file) {
			for name := range strings.SplitSeq(strings.TrimSuffix(file, path.Ext(file)), "/") {
				parts = append(parts, partNamed(name))
			}
		}
	}
	for _, design := range designs {
		if unshared(design.parts, parts) == 0 {
			names = append(names, design.name)
		}
	}
	return slices.Compact(names)
}

// partNamed returns the last word of a name in the singular: user_factory is a factory, and factory_reset is not.
func partNamed(name string) string {
	words := wordsOf(name)
	if len(words) == 0 {
		return ""
	}
	last := words[len(words)-1]
	if stem, plural := strings.CutSuffix(last, "ies"); plural {
		return stem + "y"
	}
	if last = strings.TrimSuffix(last, "s"); last == "model" && slices.Contains(words, "view") {
		return "viewmodel"
	}
	return last
}
