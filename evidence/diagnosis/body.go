package diagnosis

import (
	"fmt"
	"iter"
	"net/url"
	"path"
	"strings"
	"unicode/utf8"

	"example.com/st/evidence"
	"example.com/st/evidence/skilldoc"
)

// adviseLines is the length of file that the specification advises to stay under.
const adviseLines = 500

// prose yields the lines of the body outside code blocks, with their numbers.
func prose(d *skilldoc.Document) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number, fence := d.BodyLine-1, ""
		for line := range strings.Lines(d.Body) {
			number++
			text := strings.TrimLeft(line, " \t")
			switch {
			case fence != "":
				if strings.HasPrefix(text, fence) && strings.Trim(text, fence[:1]+" \t\n") == "" {
					fence = ""
				}
			case strings.HasPrefix(text, "```") && !strings.Contains(strings.TrimLeft(text, "`"), "`"), strings.HasPrefix(text, "~~~"):
				fence = text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
			case !yield(number, line):
				return
			}
		}
	}
}

// reference is a file that a skill's body points to.
type reference struct {
	path         string
	line, column int
	// linked is set for a Markdown link, and not for a path in backticks.
	linked bool
}

// references lists the relative paths in the body, each once.
func references(d *skilldoc.Document) []reference {
	var found []reference
	seen := map[string]bool{}
	for number, line := range prose(d) {
		at, column, counted := 0, 1, 0
		add := func(target string, offset int, linked bool) {
			if target = localPath(target); target != "" && !seen[target] {
				seen[target] = true
				column, counted = column+utf8.RuneCountInString(line[counted:offset]), offset
				found = append(found, reference{target, number, column, linked})
			}
		}
		code := false
		for part := range strings.SplitSeq(line, "`") {
			if code && inSkillFolder(part) && !strings.Contains(part, " ") {
				add(part, at, false)
			}
			for rest := part; !code; {
				_, after, ok := strings.Cut(rest, "](")
				target, next, closed := strings.Cut(after, ")")
				if !ok || !closed {
					break
				}
				add(linkTarget(target), at+len(part)-len(after), true)
				rest = next
			}
			at, code = at+len(part)+1, !code
		}
	}
	return found
}

// inSkillFolder reports whether a path starts in one of the folders that the specification names.
func inSkillFolder(file string) bool {
	folder, _, _ := strings.Cut(strings.TrimPrefix(file, "./"), "/")
	return folder == "references" || folder == "scripts" || folder == "assets"
}

func linkTarget(destination string) string {
	if inner, ok := strings.CutPrefix(destination, "<"); ok {
		target, _, _ := strings.Cut(inner, ">")
		return target
	}
	target, _, _ := strings.Cut(strings.TrimSpace(destination), " ")
	return target
}

// localPath returns the relative file that a target names, or "" for an address, an anchor or a placeholder.
func localPath(target string) string {
	target, _, _ = strings.Cut(target, "#")
	if target == "" || strings.ContainsAny(target, ":{}<>[]($*?@") || strings.ContainsAny(target[:1], "/~") ||
		strings.Contains(target, "...") || strings.HasPrefix(target, "www.") || len(path.Ext(target)) < 2 {
		return ""
	}
	if plain, err := url.PathUnescape(target); err == nil {
		target = plain
	}
	return strings.TrimPrefix(target, "./")
}

// brokenLinks finds the references that lead nowhere. A path in backticks may be the
// project's, or a file that the skill writes, so it is a lead, and only if its folder is the skill's.
func brokenLinks(d *skilldoc.Document) []Finding {
	var findings []Finding
	for _, ref := range references(d) {
		if d.Has(ref.path) || !ref.linked && !d.Has(path.Dir(ref.path)) {
			continue
		}
		f := Finding{
			Cause: BrokenLink, Severity: Warning, Certain: true, File: d.Path, Line: ref.line, Column: ref.column,
			Evidence: fmt.Sprintf("The link to %s leads nowhere from the skill's folder.", ref.path), Fix: "Add the file, or correct the path.",
		}
		if !ref.linked {
			f.Severity, f.Certain, f.Evidence = Info, false, fmt.Sprintf("The body names %s, which the skill's folder lacks.", ref.path)
		}
		findings = append(findings, f)
	}
	return findings
}

// triggersInBody finds a section on when to use the skill, where the description says nothing of that.
func triggersInBody(d *skilldoc.Document, description string) []Finding {
	if hasTriggerWording(description) {
		return nil
	}
	for number, line := range prose(d) {
		if line[0] != '#' {
			continue
		}
		heading := strings.Trim(line, "#: \t\n")
		if words := strings.ToLower(heading); words == "triggers" || strings.HasPrefix(words, "trigger phrase") || strings.HasPrefix(words, "trigger word") ||
			strings.HasPrefix(words, "when to use") || strings.HasPrefix(words, "when to activate") || words == "use when" {
			return []Finding{{
				Cause: evidence.UnknownKey, Rule: "triggers-in-body", Stage: Chosen, Severity: Info, File: d.Path, Line: number, Column: 1,
				Evidence: fmt.Sprintf("When to use the skill is said under %q in the body, which the model sees only after it has chosen the skill.", heading),
				Fix:      "Put the gist of that section into the description.",
			}}
		}
	}
	return nil
}

func longBody(d *skilldoc.Document) []Finding {
	lines := strings.Count(d.Text, "\n")
	if lines <= adviseLines {
		return nil
	}
	return []Finding{{
		Cause: evidence.BodyLost, Rule: "long-body", Severity: Info, File: d.Path, Line: adviseLines + 1, Column: 1,
		Evidence: fmt.Sprintf("The file has %d lines, and the specification advises under %d. Every fire loads all of it, and compaction may keep only the start.", lines, adviseLines),
		Fix:      "Move detail into files under references/.",
	}}
}
