package needs

import "strings"

// htmlComment does not match a mark that is quoted as code.
var htmlComment = pattern("(?s)(?:^|[^`])<!--.*?-->")

// withoutComments empties the comments of a script or of Markdown. Every line keeps its number.
func withoutComments(text string, script bool) string {
	if script {
		return withoutScriptComments(text)
	} else if !strings.Contains(text, "<!--") {
		return text
	}
	return htmlComment().ReplaceAllStringFunc(text, func(match string) string {
		before, comment, _ := strings.Cut(match, "<!--")
		return before + strings.Repeat("\n", strings.Count(comment, "\n"))
	})
}

// withoutScriptComments serves any language, and so keeps what it is unsure of: a missed need costs the user a skill.
func withoutScriptComments(text string) string {
	var kept strings.Builder
	// A here-document is printed, headings and all, up to the line that has its delimiter.
	delimiter := ""
	for line := range strings.Lines(text) {
		switch trimmed := strings.TrimSpace(line); {
		case delimiter == "":
			line = withoutLineComment(line)
			if _, rest, found := strings.Cut(line, "<<"); found && len(words(rest)) > 0 {
				first := words(rest)[0]
				delimiter = rest[first[0]:first[1]]
			}
		case trimmed == delimiter:
			delimiter = ""
		}
		kept.WriteString(line)
	}
	return kept.String()
}

func withoutLineComment(line string) string {
	for _, mark := range []string{" # ", " // "} {
		code, _, found := strings.Cut(" "+strings.ReplaceAll(line, "\t", " "), mark)
		if found && strings.Count(code, `"`)%2+strings.Count(code, "'")%2+strings.Count(code, "`")%2 == 0 {
			line = code + "\n"
		}
	}
	return line
}
