package logfile

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

// toyAgent reads logs whose lines are {"at":SECOND,"word":WORD}. A word in capitals fires that skill, "end" ends the turn, and
// any other is a message. Its fires' ids depend on their place in the log, and it overlooks the skill called blind.
type toyAgent struct {
	parser int
	blind  string
	lines  int
}

func (*toyAgent) Name() string  { return "toy" }
func (a *toyAgent) Parser() int { return a.parser }

func (a *toyAgent) Read(r *Reading) error {
	var state struct {
		Span  Span
		Fires int
	}
	return r.Follow(&state, func(line string) {
		a.lines++
		record, _ := r.Parse(line)
		at, word := time.Unix(record.Int("at"), 0), record.Keep("word")
		r.Log.Understood = true
		switch word {
		case a.blind:
		case "end":
			state.Span.EndTurn(r.Log, evidence.Success)
		case strings.ToUpper(word):
			state.Fires++
			state.Span.Load(r.Log, evidence.Use{ID: fmt.Sprint(word, state.Fires), Kind: evidence.Fire, Name: word, Time: at}, 0)
		default:
			r.Reply(at)
			state.Span.Message(r.Log, evidence.Message{ID: MessageID(line)}, at)
		}
	})
}

// toyLog writes lines from words such as "1A 2say": a second, and what happened in it.
func toyLog(words string) (text string) {
	for word := range strings.FieldsSeq(words) {
		text += fmt.Sprintf(`{"at":%s,"word":%q}`+"\n", word[:1], word[1:])
	}
	return text
}

// fires gives each fire's skill and its number of messages.
func fires(logs ...*evidence.Log) string {
	var words []string
	for _, a := range evidence.Activations(logs, evidence.Window{}) {
		words = append(words, fmt.Sprint(a.Name, len(a.Messages)))
	}
	return strings.Join(words, " ")
}

func TestReadingFromACursor(t *testing.T) {
	type scan struct {
		text, file, blind string
		parser            int
	}
	whole := toyLog("1A 2say 3end 4B 5say 6say")
	for name, c := range map[string]struct {
		scans []scan
		// want is the fires in the end, and lines how many the last scan read.
		want       string
		lines, bad int
	}{
		"resumes with its state":           {scans: []scan{{text: toyLog("1A 2say")}, {text: toyLog("1A 2say 3say 4B")}}, want: "A2 B0", lines: 2},
		"a half-written line waits":        {scans: []scan{{text: whole[:len(whole)-5]}}, want: "A1 B1", lines: 5},
		"and is read when it is whole":     {scans: []scan{{text: whole[:len(whole)-5]}, {text: whole}}, want: "A1 B2", lines: 1},
		"a late newline repeats nothing":   {scans: []scan{{text: whole[:len(whole)-1]}, {text: whole}}, want: "A1 B2"},
		"a damaged line costs only itself": {scans: []scan{{text: "{\"at\n{,}\n" + whole}}, want: "A1 B2", lines: 7, bad: 2},
		"emptied":                          {scans: []scan{{text: whole}, {}}, want: "A1 B2"},
		"tail cut":                         {scans: []scan{{text: whole}, {text: toyLog("1A 2say")}}, want: "A1 B2", lines: 2},
		"tail cut and written on":          {scans: []scan{{text: whole}, {text: toyLog("1A 2say 3end 7C 8say")}}, want: "A1 B2 C1", lines: 5},
		"head cut":                         {scans: []scan{{text: whole}, {text: toyLog("4B 5say 6say")}}, want: "A1 B2", lines: 3},
		"head cut and written on":          {scans: []scan{{text: whole}, {text: toyLog("4B 6say 7say 8C")}}, want: "A1 B3 C0", lines: 4},
		"middle cut":                       {scans: []scan{{text: whole}, {text: toyLog("1A 2say 5say 6say")}}, want: "A1 B2", lines: 4},
		"restored":                         {scans: []scan{{text: toyLog("4B 5say 6say")}, {text: whole}}, want: "A1 B2", lines: 6},
		"replaced by one of the same size": {scans: []scan{{text: toyLog("1A 2say")}, {text: toyLog("3C 4say")}}, want: "A1 C1", lines: 2},
		"moved":                            {scans: []scan{{text: whole}, {text: whole + toyLog("7say"), file: "moved"}}, want: "A1 B3", lines: 7},
		"a newer parser finds more":        {scans: []scan{{text: whole, blind: "B"}, {text: whole, parser: 2}}, want: "A1 B2", lines: 6},
		"a newer parser overrules":         {scans: []scan{{text: whole}, {text: whole, parser: 2, blind: "B"}}, want: "A1", lines: 6},
		"but not on what is gone":          {scans: []scan{{text: whole}, {text: toyLog("1A"), parser: 2}}, want: "A1 B2", lines: 1},
		"nor on what was cut before":       {scans: []scan{{text: whole}, {text: toyLog("4B 6say")}, {text: toyLog("4B 6say"), parser: 2}}, want: "A1 B2", lines: 2},
		"an older parser only adds":        {scans: []scan{{text: whole, parser: 2, blind: "A"}, {text: whole + toyLog("9C")}}, want: "B2 C0", lines: 7},
	} {
		t.Run(name, func(t *testing.T) {
			dir, logs := t.TempDir(), map[string]*evidence.Log{"": {}, "moved": {}}
			var agent toyAgent
			for _, s := range c.scans {
				agent = toyAgent{parser: cmp.Or(s.parser, 1), blind: s.blind}
				source := Source{Key: filepath.Join(dir, s.file+".jsonl"), Size: int64(len(s.text)), Modified: int64(7 * time.Second)}
				reading := &Reading{Source: source, Log: logs[s.file]}
				if err := errors.Join(os.WriteFile(source.Key, []byte(s.text), 0o600), reading.Read(&agent, &workdir.ProjectResolver{})); err != nil {
					t.Fatal(err)
				}
			}
			if got := fires(logs[""], logs["moved"]); got != c.want || agent.lines != c.lines || logs[""].BadLines != c.bad {
				t.Errorf("got %q from %d lines and %d bad ones; want %q, %d and %d", got, agent.lines, logs[""].BadLines, c.want, c.lines, c.bad)
			}
		})
	}
}

func TestWhatIsLeftToRead(t *testing.T) {
	cursor := evidence.Cursor{Size: 10, Modified: 1, Parser: 2}
	for name, c := range map[string]struct {
		source  Source
		parser  int
		pending int64
	}{
		"unchanged":    {Source{Size: 10, Modified: 1}, 2, 0},
		"older parser": {Source{Size: 10, Modified: 1}, 1, 0},
		"newer parser": {Source{Size: 10, Modified: 1}, 3, 10},
		"grown":        {Source{Size: 14, Modified: 2}, 2, 4},
		"shrunk":       {Source{Size: 6, Modified: 1}, 2, 6},
		"touched":      {Source{Size: 10, Modified: 2}, 2, 10},
	} {
		var pending int64
		if !c.source.Unchanged(cursor, c.parser) {
			pending = c.source.Pending(cursor, c.parser)
		}
		if pending != c.pending {
			t.Errorf("%s: %d bytes to read, want %d", name, pending, c.pending)
		}
	}
}
