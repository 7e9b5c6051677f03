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
	kind := runs.EventKind(f.text("event_type"))
	event := runs.Event{Time: time.Now(), Source: runs.FromDeclared, Kind: kind, Skill: cmp.Or(f.text("skill_name"), f.text("skill")), Text: f.text("summary")}
	switch kind {
	case "":
		return event, errors.New("event_type is missing; give skill_use_started, skill_reference_read or skill_use_finished")
	case runs.EventSkillStarted, runs.EventSkillFinished:
		event.File = f.text("skill_path")
		if event.Skill == "" && event.File == "" {
			return event, errors.New("skill_name is missing; say which skill this is about")
		}
	case runs.EventReferenceRead:
		main := f.text("skill_path")
		event.File = cmp.Or(f.text("reference_path"), f.text("path"))
		if event.File == "" {
			event.File = cmp.Or(append(f.names("related_artifacts"), main)...)
		}
		event.Skill = cmp.Or(event.Skill, main)
		if event.File == "" {
			return event, errors.New("data.reference_path is missing; say which file you read")
		}
	default:
		event.Kind = runs.EventRemark
		event.Details = []runs.Detail{{Name: "event_type", Values: []string{string(kind)}}}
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
