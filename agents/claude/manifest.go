package claude

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"example.com/st/agents/chars"
	"example.com/st/agents/disk"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

func manifestPath(dir string) string { return filepath.Join(dir, ".claude-plugin", "plugin.json") }

func marketPath(dir string) string { return filepath.Join(dir, ".claude-plugin", "marketplace.json") }

// object is a JSON object in one of the files of a plugin or marketplace. The zero value is one that does not exist.
type object struct {
	path, text string
	modified   time.Time
	// start is its offset in the text.
	start  int
	fields map[string]gjson.Result
}

func (o *object) exists() bool { return o.path != "" }

func (o *object) has(key string) bool { return o.fields[key].Exists() }

// child is the object at a value of this one. Of two fields with one key the last counts, as in the client.
func (o *object) child(value gjson.Result) object {
	child := object{path: o.path, text: o.text, modified: o.modified, start: value.Index, fields: map[string]gjson.Result{}}
	for key, field := range value.ForEach {
		child.fields[key.Str] = field
	}
	return child
}

// fault is something wrong at a value, or with the whole object if the value does not exist.
// It keeps the plugin out, and its fix is worded for the file's author.
func (o *object) fault(at gjson.Result, what, fix string) evidence.Obstacle {
	return evidence.Obstacle{
		Cause: evidence.BadPlugin, Effect: evidence.Rejected, File: o.path, Line: chars.LineAt(o.text, max(at.Index, o.start)),
		Evidence: fmt.Sprintf("In %s, %s.", filepath.Base(o.path), what), Fix: fix,
	}
}

// readObject reads a file that may be missing. The client takes a byte order mark, but no comment or trailing comma.
func readObject(path string) (object, []evidence.Obstacle) {
	raw, modified, err := skillfile.ReadRegular(path, disk.MaxFileBytes)
	if skillfile.Absent(err) {
		return object{}, nil
	}
	file := object{path: path, text: strings.TrimPrefix(raw, "\uFEFF"), modified: modified}
	var fault evidence.Obstacle
	switch {
	case err != nil:
		fault = file.fault(gjson.Result{}, "nothing can be read: "+disk.Problem(path, err).Message, "Make it a readable file.")
		fault.Untested = true
	case skillfile.IsUTF16(raw):
		fault = file.fault(gjson.Result{}, "the text is UTF-16, and not UTF-8", "Save it as UTF-8.")
	case !jsonl.Valid(file.text):
		var at gjson.Result
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(file.text), new(json.RawMessage))); ok {
			at.Index = int(syntax.Offset) - 1
		}
		fault = file.fault(at, "the text is not valid JSON", "Correct the JSON, which may have no comment and no trailing comma.")
	case !gjson.Parse(file.text).IsObject():
		fault = file.fault(gjson.Result{}, "the top level is no object", "Put the fields between { and }.")
	default:
		return file.child(gjson.Parse(file.text)), nil
	}
	return file, []evidence.Obstacle{fault}
}

// check returns a fault for each field that breaks its rule.
func (o *object) check(rules []rule) (faults []evidence.Obstacle) {
	for _, r := range rules {
		value := o.fields[r.key]
		bad, ok := r.apply(value)
		switch {
		case ok:
		case !value.Exists():
			faults = append(faults, o.fault(value, fmt.Sprintf("%q is missing", r.key), fmt.Sprintf("Add %q, which must be %s.", r.key, r.want)))
		default:
			what, fix := fmt.Sprintf("%q must be %s", r.key, r.want), fmt.Sprintf("Correct %q.", r.key)
			if bad.Type == gjson.String {
				what += ", but it has " + wording.Excerpt(bad.Str, 60)
			}
			if dotted := "./" + bad.Str; isText(bad) && strings.Contains(r.want, "./") && filepath.IsLocal(bad.Str) && !strings.HasPrefix(bad.Str, "$") {
				if _, ok := r.apply(gjson.Result{Type: gjson.String, Str: dotted}); ok {
					fix = fmt.Sprintf("Write the path as %q.", dotted)
				}
			}
			faults = append(faults, o.fault(bad, what, fix))
		}
	}
	return faults
}

// tolerated turns faults into ones with which the plugin still loads. Outcome says what the client does.
func tolerated(faults []evidence.Obstacle, outcome string) []evidence.Obstacle {
	for i := range faults {
		faults[i].Effect, faults[i].Evidence = evidence.Degraded, faults[i].Evidence+" "+outcome
	}
	return faults
}

// fatal adds to faults what the client does about them.
func fatal(faults []evidence.Obstacle, outcome string) []evidence.Obstacle {
	for i := range faults {
		faults[i].Evidence += " " + outcome
	}
	return faults
}
