// Package managed has what agents share in reading an administrator's policy and saying what it
// forbids.
package managed

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/chars"
	"example.com/st/agents/disk"
	"example.com/st/evidence"
	"example.com/st/evidence/doctor"
	"example.com/st/evidence/wording"
)

// Restriction is what a policy forbids a traced run. Each field names the setting and its
// file, as layers.Setting.Rule does, and is empty if the thing is allowed.
type Restriction struct {
	Hooks, Server string
}

// Notice says in one sentence what a run in the mode cannot observe, or nothing.
func (r Restriction) Notice(mode evidence.Mode) string {
	if !mode.Instructs() {
		r.Server = ""
	}
	const passive = "so the run is traced passively, and the model's own account is n/a"
	rules := strings.Join(slices.Compact([]string{r.Hooks, r.Server}), "; ")
	switch {
	case r.Hooks != "" && r.Server != "":
		return fmt.Sprintf("A policy (%s) rules out st's hooks and tools, %s.", rules, passive)
	case r.Server != "":
		return fmt.Sprintf("A policy (%s) rules out st's tools, %s.", r.Server, passive)
	case r.Hooks != "" && mode.Instructs():
		return fmt.Sprintf("A policy (%s) rules out st's hooks, so only the log shows fires, and subagents are not asked about their skills.", r.Hooks)
	case r.Hooks != "":
		return fmt.Sprintf("A policy (%s) rules out st's hooks, so only the log shows fires.", r.Hooks)
	}
	return ""
}

// Apply takes from a run what the policy forbids, and says so.
func (r Restriction) Apply(in *agents.Instrumentation) {
	in.Notices = append(in.Notices, Sentences(r.Notice(in.Mode))...)
	if r.Server != "" {
		in.Mode = evidence.ModePassive
	}
}

// StillStarts says what a policy keeps running in a headless launch, which otherwise starts
// no hook and no server. It leaves out empty names, and is empty if all are.
func StillStarts(what ...string) string {
	if what = Sentences(what...); len(what) == 0 {
		return ""
	}
	return "A policy keeps these running in live tests and in st's other calls to the agent: " + strings.Join(what, "; ") + "."
}

// HookBlocker is a policy's rule that keeps the hook of `st install` from running.
func HookBlocker(rule string) doctor.Blocker {
	return doctor.Blocker{
		Evidence: fmt.Sprintf("A policy (%s) keeps st's stop hook from running.", rule),
		Fix:      "Run `st scan` now and then to save history.", Imposed: true,
	}
}

// ManagedPreferences is where macOS keeps the configuration profiles of a managed device.
const ManagedPreferences = "/Library/Managed Preferences"

// ReadProfile returns a macOS configuration profile as JSON, or nothing if it cannot be read.
func ReadProfile(path string) string {
	if !disk.Exists(path) {
		return ""
	}
	text, err := exec.Command("/usr/bin/plutil", "-convert", "json", "-o", "-", path).Output()
	if err != nil {
		return ""
	}
	return string(text)
}

// Sentences leaves out the empty ones.
func Sentences(all ...string) []string {
	return slices.DeleteFunc(all, func(sentence string) bool { return sentence == "" })
}

// FirstSentence shortens an agent's refusal so that it fits into a notice.
func FirstSentence(complaint string) string {
	sentence, _, _ := strings.Cut(wording.OneLine(complaint), ". ")
	return chars.Cut(strings.TrimSuffix(strings.TrimSpace(sentence), "."), 200, "…")
}
