// Package layers looks up settings in JSON files that overrule one another, and says
// which file and line decide each.
package layers

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"example.com/st/agents/chars"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// Layer is one settings file. Name is the agent's word for it, such as "user".
type Layer struct {
	Name, Path, Text string
	// Project is set for a file that holds in one project only.
	Project string
	// Managed is set for an administrator's file.
	Managed bool
	// Dropped is set, and Text empty, if the agent ignores the file.
	Dropped *Dropped
}

// Dropped is a file that an agent ignores as a whole.
type Dropped struct {
	// Text need not be valid JSON. Why is a clause, and Line is where the fault lies, if that is known.
	Text, Why string
	Line      int
}

// Stack is the layers that hold in one place, strongest first.
type Stack []*Layer

// Setting is a value and the layer that decides it. The layer is nil if none does.
type Setting struct {
	gjson.Result
	Layer *Layer
}

// Get returns the value of the strongest layer that has the key.
func (s Stack) Get(key string) Setting {
	for _, l := range s {
		if value := gjson.Get(l.Text, key); value.Exists() {
			return Setting{value, l}
		}
	}
	return Setting{}
}

// Ignored returns the value that would decide a key if its layer had not been dropped.
func (s Stack) Ignored(key string) Setting {
	for _, l := range s {
		if l.Dropped != nil {
			if value := gjson.Get(l.Dropped.Text, key); value.Exists() {
				return Setting{value, l}
			}
		} else if gjson.Get(l.Text, key).Exists() {
			break
		}
	}
	return Setting{}
}

// Entries merges an object key by key.
func (s Stack) Entries(key string) map[string]Setting {
	merged := map[string]Setting{}
	for _, l := range slices.Backward(s) {
		for name, value := range gjson.Get(l.Text, key).ForEach {
			merged[name.Str] = Setting{value, l}
		}
	}
	return merged
}

// Union returns the items of a list to which every layer adds, the weakest layer's first.
func (s Stack) Union(key string) []Setting {
	var items []Setting
	for _, l := range slices.Backward(s) {
		if list := gjson.Get(l.Text, key); list.IsArray() {
			for _, item := range list.ForEach {
				items = append(items, Setting{item, l})
			}
		}
	}
	return items
}

// Off reports whether a switch that is on by default was set to false.
func (s Setting) Off() bool { return s.Type == gjson.False }

// Rule names the setting and its file, for a message about a policy. It is empty if no layer has the setting.
func (s Setting) Rule(name string) string {
	if s.Layer == nil {
		return ""
	}
	return name + " in " + s.Layer.Path
}

// RuleIfOn is Rule for a switch that is set to true, and empty for any other.
func (s Setting) RuleIfOn(name string) string {
	if !s.Bool() {
		return ""
	}
	return s.Rule(name)
}

// RuleIfOff is Rule for a switch that is set to false, and empty for any other.
func (s Setting) RuleIfOff(name string) string {
	if !s.Off() {
		return ""
	}
	return s.Rule(name)
}

// SwitchOnFix is the advice for an entry that keeps a skill from the model.
func (s Setting) SwitchOnFix(name string) string {
	if s.Layer.Managed {
		return "Ask your administrator to remove that entry."
	}
	return fmt.Sprintf("Remove that entry, or run `st on %s`.", wording.ShellQuote(name))
}

// Obstacle points at the setting as the cause. What is a clause that says what it does.
func (s Setting) Obstacle(cause evidence.Cause, effect evidence.Effect, what, fix string) evidence.Obstacle {
	return evidence.Obstacle{
		Cause: cause, Effect: effect, File: s.Layer.Path, Line: chars.LineAt(s.Layer.Text, s.Index), Project: s.Layer.Project, Managed: s.Layer.Managed,
		Evidence: fmt.Sprintf("In the %s settings, %s.", s.Layer.Name, what), Fix: fix,
	}
}

// IgnoredObstacle points at the fault for which the agent of that title ignores the setting. What is a clause that says what it would do.
func (s Setting) IgnoredObstacle(title string, effect evidence.Effect, what string) evidence.Obstacle {
	return evidence.Obstacle{
		Cause: evidence.BadSettings, Effect: effect, File: s.Layer.Path, Line: s.Layer.Dropped.Line, Project: s.Layer.Project,
		Evidence: fmt.Sprintf("In the %s settings, %s, but %s ignores that whole file: %s.", s.Layer.Name, what, title, s.Layer.Dropped.Why),
		Fix:      "Correct that fault. Every other setting in the file then applies too.",
	}
}
