package skilldoc

import (
	"iter"
	"net/url" //nolint:depguard // it only parses text
	"path"
	"strings"
	"unicode/utf8"
)

// bodyLine is a line of the body. In a code block, Fenced is set and Language is the block's.
type bodyLine struct {
	Number         int
	Text, Language string
	Fenced         bool
}

// lines yields the lines of the body, without the fences of code blocks.
func (d *Document) lines(yield func(bodyLine) bool) {
	number, fence, language := d.BodyLine-1, "", ""
	for line := range strings.Lines(d.Body) {
		number++
		text := strings.TrimLeft(line, " \t")
		switch {
		case fence != "" && strings.HasPrefix(text, fence) && strings.Trim(text, fence[:1]+" \t\n") == "":
			fence, language = "", ""
		case fence == "" && (strings.HasPrefix(text, "```") && !strings.Contains(strings.TrimLeft(text, "`"), "`") || strings.HasPrefix(text, "~~~")):
			fence = text[:len(text)-len(strings.TrimLeft(text, text[:1]))]
			language, _, _ = strings.Cut(strings.TrimSpace(text[len(fence):]), " ")
		case !yield(bodyLine{number, line, language, fence != ""}):
			return
		}
	}
}

// Prose yields the lines of the body outside code blocks, with their numbers.
func (d *Document) Prose() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for line := range d.lines {
			if !line.Fenced && !yield(line.Number, line.Text) {
				return
			}
		}
	}
}

// Reference is a file that a skill's body points to.
type Reference struct {
	// Path is relative to the skill's folder.
	Path         string
	Line, Column int
	// Linked is set for a Markdown link, and not for a path in backticks.
	Linked bool
	// Missing is set if nothing is at Path, and FolderMissing if its folder does not exist either.
	Missing, FolderMissing bool
}

// ParseReferences lists the relative paths in the body, each once. The caller finds out which are missing.
func (d *Document) ParseReferences() []Reference {
	var found []Reference
	seen := map[string]bool{}
	for number, line := range d.Prose() {
		if !strings.Contains(line, "`") && !strings.Contains(line, "](") {
			continue
		}
		at, column, counted := 0, 1, 0
		add := func(target string, offset int, linked bool) {
			if target = localPath(target); target != "" && !seen[target] {
				seen[target] = true
				column, counted = column+utf8.RuneCountInString(line[counted:offset]), offset
				found = append(found, Reference{Path: target, Line: number, Column: column, Linked: linked})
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
