package patterns

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/st/evidence"
)

// mostSamples is how many occurrences a skill is drafted from.
const mostSamples = 12

// Sample is an occurrence with its private text, which is read from the log and never stored.
type Sample struct {
	Log        *evidence.Log
	occurrence *Occurrence
	prompt     string
	// calls has the call of each step, or nil where the log no longer shows it.
	calls []*evidence.Step
}

// Samples picks the occurrences to draft from: one of a session, the newest that went well first.
func (p *Pattern) Samples() (samples []*Sample) {
	sessions := map[string]bool{}
	for _, failed := range []bool{false, true} {
		for i := range p.Occurrences {
			o := &p.Occurrences[i]
			if (o.Outcome == evidence.Failed) == failed && !sessions[o.Session] && len(samples) < mostSamples {
				sessions[o.Session] = true
				samples = append(samples, &Sample{Log: o.thread.log, occurrence: o, calls: make([]*evidence.Step, len(o.tokens))})
			}
		}
	}
	return samples
}

// Reader returns the function to be given each step of the sample's log.
func (s *Sample) Reader() func(evidence.Step) {
	o := s.occurrence
	return func(step evidence.Step) {
		key := o.thread.keyOf(&step)
		if key == o.prompt().stepKey {
			s.prompt = step.Text
		}
		for i, t := range o.tokens {
			if key == o.thread.calls[t.call].stepKey && slices.ContainsFunc(tokensOf(new(step.Public())), func(u token) bool { return u.name == t.name && u.part == t.part }) {
				call := step
				call.Parsed, call.Output = step.Found(), ""
				s.calls[i] = &call
			}
		}
	}
}

// Read reports whether the log still showed the occurrence.
func (s *Sample) Read() bool {
	return slices.ContainsFunc(s.calls, func(call *evidence.Step) bool { return call != nil })
}

// portable writes the paths in a word from the project or from the home.
func (s *Sample) portable(word, home string) string {
	for _, root := range []string{s.Log.Dir, s.Log.Project} {
		if len(root) > 1 && root != home {
			if strings.Trim(word, `"'`) == root {
				return "."
			}
			word = strings.ReplaceAll(word, root+"/", "./")
		}
	}
	if len(home) < 2 {
		return word
	}
	if rest, ok := strings.CutPrefix(word+"/", home+"/"); ok {
		return strings.TrimSuffix("~/"+rest, "/")
	}
	return strings.ReplaceAll(word, home+"/", "$HOME/")
}

// command returns the words of a step, and the folder below the session's own that it ran in.
func (s *Sample) command(step int, home string) (words []string, dir string) {
	if s.calls[step] == nil {
		return nil, ""
	}
	command := s.calls[step].Parsed[s.occurrence.tokens[step].part]
	for _, word := range command.Args {
		words = append(words, s.portable(word, home))
	}
	if below, err := filepath.Rel(s.Log.Dir, command.Dir); err == nil && below != "." && filepath.IsLocal(below) {
		dir = below
	}
	return words, dir
}

// edited returns the file of a step. The store knows it even when the log is gone.
func (s *Sample) edited(step int, home string) string {
	t, first := s.occurrence.tokens[step], int32(0)
	if t.call > 0 {
		first = t.thread.calls[t.call-1].files
	}
	return strings.TrimPrefix(s.portable(t.thread.files[first+t.part], home), "./")
}

func (s *Sample) arguments(step int, home string) map[string]string {
	var raw map[string]jsontext.Value
	if s.calls[step] == nil || json.Unmarshal([]byte(s.calls[step].Text), &raw, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) != nil {
		return nil
	}
	arguments := make(map[string]string, len(raw))
	for key, value := range raw {
		arguments[key] = s.portable(string(value), home)
	}
	return arguments
}
