package probe

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

// maxFields and maxNames bound what one call can make st keep.
const maxFields, maxNames = 32, 256

// field is one argument of a call.
type field struct {
	name  string
	value gjson.Result
}

// fields are a call's arguments, with those of its data object among them. Models do not
// keep to a schema, so any field may be at either level, and be a text, a list or an object.
type fields []field

func readFields(arguments string) (all fields) {
	add := func(key, value gjson.Result) {
		if len(all) < maxFields && key.Str != "run_id" {
			all = append(all, field{key.Str, value})
		}
	}
	for key, value := range gjson.Parse(arguments).ForEach {
		if data := unquoted(value); key.Str == "data" && data.IsObject() {
			for key, value := range data.ForEach {
				add(key, value)
			}
		} else {
			add(key, value)
		}
	}
	return all
}

// unquoted undoes a model's habit of sending a list or an object as a string of JSON.
func unquoted(value gjson.Result) gjson.Result {
	if text := strings.TrimSpace(value.Str); text != "" && strings.ContainsRune("[{", rune(text[0])) && jsontext.Value(text).IsValid(lenient()) {
		return gjson.Parse(text)
	}
	return value
}

// take removes a field and returns its value.
func (f *fields) take(name string) gjson.Result {
	i := slices.IndexFunc(*f, func(candidate field) bool { return candidate.name == name })
	if i < 0 {
		return gjson.Result{}
	}
	value := (*f)[i].value
	*f = slices.Delete(*f, i, i+1)
	return value
}

func (f *fields) text(name string) string { return evidence.TruncateText(f.take(name).String()) }

// names returns a list of skills or files.
func (f *fields) names(name string) (names []string) {
	for _, item := range unquoted(f.take(name)).Array() {
		if item.IsObject() {
			item = item.Get("[path,skill_path,reference_path,file,name,skill_name,skill]|0")
		}
		text := strings.TrimSpace(item.String())
		if text != "" && !strings.EqualFold(text, "none") && !strings.EqualFold(text, "n/a") && len(names) < maxNames {
			names = append(names, evidence.TruncateText(text))
		}
	}
	return names
}

// list returns the first of some fields that is given, with commas between its items if it has several.
func (f *fields) list(names ...string) (text string) {
	for i := 0; i < len(names) && text == ""; i++ {
		text = evidence.TruncateText(strings.Join(f.names(names[i]), ", "))
	}
	return text
}

// kindOf reads an event's type by its last word, so that "started" and "skillUseStart" do for skill_use_started.
func kindOf(said string) runs.EventKind {
	said = strings.ToLower(strings.Trim(said, " ."))
	endsIn := func(words string) bool {
		return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.HasSuffix(said, word) })
	}
	switch {
	case strings.Contains(said, "not") || strings.Contains(said, "unfinished") || strings.Contains(said, "incomplete") || strings.Contains(said, "step"):
	case endsIn("start started starting begin began begun start_skill"):
		return runs.EventSkillStarted
	case endsIn("finish finished complete completed done _end ended finish_skill") || said == "end":
		return runs.EventSkillFinished
	case endsIn("read reference read_file"):
		return runs.EventReferenceRead
	}
	return runs.EventRemark
}

// details returns the fields that are left, each cut to the limit of one text.
func (f fields) details() (details []runs.Detail) {
	for _, field := range f {
		detail, room := runs.Detail{Name: evidence.TruncateText(field.name)}, evidence.MaxTextBytes
		for _, item := range unquoted(field.value).Array() {
			text := item.String()
			if step, reason := item.Get("step"), item.Get("reason"); item.IsObject() && step.Exists() {
				text = strings.TrimSuffix(step.String()+": "+reason.String(), ": ")
			}
			text = evidence.TruncateText(text)
			if text != "" && len(text) <= room {
				detail.Values, room = append(detail.Values, text), room-len(text)
			}
		}
		if len(detail.Values) > 0 {
			details = append(details, detail)
		}
	}
	return details
}

func readContext(f fields) (runs.Event, error) {
	event := runs.Event{Time: time.Now(), Source: runs.FromDeclared, Kind: runs.EventContext, Text: f.text("task_summary")}
	event.Details = f.details()
	return event, nil
}

func readDeclaration(f fields) (runs.Event, error) {
	said, main := f.list("event_type", "event", "type"), f.text("skill_path")
	event := runs.Event{Time: time.Now(), Source: runs.FromDeclared, Kind: kindOf(said), Skill: f.list("skill_name", "skill", "name"), Text: f.text("summary")}
	if said == "" && slices.ContainsFunc(f, func(f field) bool { return f.name == "reference_path" }) {
		event.Kind = runs.EventReferenceRead
	}
	switch {
	case event.Kind == runs.EventSkillStarted, event.Kind == runs.EventSkillFinished:
		if event.File = main; event.Skill == "" && main == "" {
			return event, errors.New("skill_name is missing; say which skill this is about")
		}
	case event.Kind == runs.EventReferenceRead:
		event.Skill, event.File = cmp.Or(event.Skill, main), cmp.Or(f.list("reference_path", "path", "file", "related_artifacts"), main)
		if event.File == "" {
			return event, errors.New("reference_path is missing; say which file you read")
		}
	case said == "":
		return event, errors.New("event_type is missing; give started, read or finished")
	default:
		event.Details = []runs.Detail{{Name: runs.DetailEventType, Values: []string{said}}}
	}
	event.Details = append(event.Details, f.details()...)
	return event, nil
}

func readReflection(f fields) (runs.Event, error) {
	reflection := &runs.Reflection{
		Time: time.Now(), Outcome: f.text("task_outcome"), Summary: f.text("summary"),
		SkillsUsed: f.names("skills_used"), SkillsRead: f.names("skills_read"), ReferencesRead: f.names("references_read"),
	}
	reflection.Details = f.details()
	return runs.Event{Time: reflection.Time, Source: runs.FromReflection, Kind: runs.EventReflection, Text: reflection.Summary, Reflection: reflection}, nil
}
