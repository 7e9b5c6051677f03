package app

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/alecthomas/kong"
)

// helpOf returns what `st help` prints for a topic, at 80 columns.
func helpOf(t *testing.T, topic string) string {
	t.Helper()
	t.Setenv("COLUMNS", "80")
	var text strings.Builder
	parsed, err := kong.Must(&cli{}, append(cliOptions("help"), kong.Writers(&text, &text))...).Parse(strings.Fields("help " + topic))
	if err == nil {
		err = parsed.Run()
	}
	if err != nil {
		t.Fatalf("st help %s: %v", topic, err)
	}
	return text.String()
}

func TestEveryHelpFitsIn80Columns(t *testing.T) {
	topics := []string{"", "all"}
	for _, command := range listedCommands(kong.Must(&cli{}, cliOptions("")...).Model.Node) {
		topics = append(topics, command.Path())
		for _, child := range listedCommands(command) {
			topics = append(topics, child.Path())
		}
	}
	for _, topic := range topics {
		for line := range strings.SplitSeq(helpOf(t, topic), "\n") {
			if utf8.RuneCountInString(line) > 80 {
				t.Errorf("st help %s has the long line %q", topic, line)
			}
		}
	}
}

func TestOverlappingCommandsNameEachOther(t *testing.T) {
	for _, pair := range [][2]string{
		{"history", "detail"}, {"session", "show"}, {"match", "find"}, {"scan", "dormancy"}, {"run", "watch"},
		{"why", "lint"}, {"why", "prescribe"}, {"record", "exec"}, {"share", "publish"}, {"team", "export"},
	} {
		for i, command := range pair {
			if words := strings.Join(strings.Fields(helpOf(t, command)), " "); !strings.Contains(words, "st "+pair[1-i]+" ") {
				t.Errorf("the help of %s does not name %s", command, pair[1-i])
			}
		}
	}
}
