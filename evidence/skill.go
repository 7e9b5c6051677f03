// Package evidence is the vocabulary of st: skills, listings, logs, steps, uses and runs. The
// packages below it judge these facts. None of them does I/O. Types with cbor tags are stored, and a
// key's number is never reused.
package evidence

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence/budget"
)

// Source says where a skill comes from.
type Source string

// The sources of skills.
const (
	SourceUser    Source = "user"
	SourceProject Source = "project"
	SourceNested  Source = "nested"
	SourceCommand Source = "command"
	// SourceWorkflow is a script that the agent lists and calls as it does a skill.
	SourceWorkflow Source = "workflow"
	SourcePlugin   Source = "plugin"
	SourceBundled  Source = "bundled"
	SourceAdmin    Source = "admin"
	// SourceSynced is a folder that the agent fills from the user's account, or that its desktop app provides.
	SourceSynced Source = "synced"
	// SourceUnknown is one that st does not know, and that the agent's record shows a skill to come from.
	SourceUnknown Source = "unknown"
)

// Skill is one skill file as one agent sees it.
type Skill struct {
	Agent string `json:"agent"`
	// Name is what the agent calls the skill, with any plugin prefix.
	Name string `json:"name"`
	// Aliases are other names that the agent accepts for it.
	Aliases []string `json:"-"`
	Source  Source   `json:"source"`
	// Plugin is the key by which the agent's settings know the plugin or extension.
	Plugin string `json:"plugin,omitzero"`
	// Project is the root of the main worktree, or empty for a skill of every project.
	Project string `json:"project,omitzero"`
	// ProjectID is the identity that the project shares with its clones, if it has one.
	ProjectID string `json:"project_id,omitzero"`
	// Profile is the home of the other profile that has the skill, if the current one does not.
	// AlsoIn are the homes of further profiles in which the same file loads.
	Profile string   `json:"profile,omitzero"`
	AlsoIn  []string `json:"also_in,omitzero"`
	// FormerKeys are the keys that the skill had before it was moved.
	FormerKeys []string `json:"-"`
	// Dir is the folder in or below which a session must work to get a project skill.
	Dir string `json:"-"`
	// Path is the file as the agent reaches it. A bundled skill may have none.
	Path     string `json:"path"`
	RealPath string `json:"-"`
	// Links are further paths to the file, where the agent counts them as this one skill.
	Links []string `json:"-"`
	// Version is a hash of the content.
	Version  string    `json:"version,omitzero"`
	Modified time.Time `json:"modified,omitzero"`

	// Description is what the agent makes of the file, before any listing budget.
	Description string `json:"description"`
	// Entry is the predicted line in the listing, after the budget. Empty means unlisted.
	Entry       string     `json:"-"`
	EntryTokens int        `json:"-"`
	BodyTokens  int        `json:"body_tokens"`
	BodyChars   int        `json:"-"`
	Obstacles   []Obstacle `json:"obstacles"`
	// Overruled are the obstacles that st predicted, and that the agent's record disproves.
	Overruled []Obstacle `json:"overruled,omitzero"`

	// Undescribed is set if the frontmatter describes nothing, so that Description comes from the body.
	Undescribed bool `json:"-"`
	// Metadata is the part of the frontmatter's metadata that the agent acts on, as JSON. It starts at MetadataLine.
	Metadata     string `json:"-"`
	MetadataLine int    `json:"-"`
	// SwitchedIn says where the user switches a skill that none of the agent's settings reaches.
	SwitchedIn string `json:"-"`
	// Installed is when a plugin's record says that this version arrived.
	Installed time.Time `json:"-"`
}

// Key is the skill's identity, which survives edits, plugin updates and worktrees.
func (s *Skill) Key() string { return SkillKey(s.Agent, s.Name, s.Project) }

// SkillKey is the Key of the skill with these parts.
func SkillKey(agent, name, project string) string { return agent + "\x00" + name + "\x00" + project }

// Folder is the folder of a SKILL.md, or empty for a single-file or bundled skill.
func (s *Skill) Folder() string {
	if !strings.EqualFold(filepath.Base(s.Path), SkillFile) {
		return ""
	}
	return filepath.Dir(s.Path)
}

// Has reports whether an obstacle has one of the effects.
func (s *Skill) Has(effects ...Effect) bool {
	return s.Obstacle(effects...) != nil
}

// Obstacle returns the first obstacle with the first of the effects that occurs, or nil.
func (s *Skill) Obstacle(effects ...Effect) *Obstacle {
	for _, effect := range effects {
		for i := range s.Obstacles {
			if s.Obstacles[i].Effect == effect {
				return &s.Obstacles[i]
			}
		}
	}
	return nil
}

// UniversalObstacle returns the obstacle by which the skill's agent lists names alone, or nil.
func (s *Skill) UniversalObstacle() *Obstacle {
	if i := slices.IndexFunc(s.Obstacles, func(o Obstacle) bool { return o.Universal }); i >= 0 {
		return &s.Obstacles[i]
	}
	return nil
}

// Loads reports whether the agent takes this copy, for the model or at least for the user.
func (s *Skill) Loads() bool {
	return !s.Has(Rejected, Shadowed, Disabled)
}

// AddObstacle adds an obstacle, and takes the skill off the listing if the obstacle does.
func (s *Skill) AddObstacle(o Obstacle) {
	s.Obstacles = append(s.Obstacles, o)
	if !s.Loads() || o.Effect == Unlisted || o.Effect == Conditional {
		s.Entry, s.EntryTokens = "", 0
	}
}

// ShareKey is what its budget.Share has for a path: the skill's file, or the name of one without any.
func (s *Skill) ShareKey() string { return cmp.Or(s.Path, s.Name) }

// SetEntry gives the skill the entry that a listing on record has for it.
func (s *Skill) SetEntry(entry *Entry) {
	s.Entry, s.EntryTokens = entry.Name+": "+entry.Description, entry.Tokens
}

// UnknownFile returns the obstacle that says why st knows nothing of the skill's file, or nil.
func (s *Skill) UnknownFile() *Obstacle {
	if i := slices.IndexFunc(s.Obstacles, func(o Obstacle) bool { return o.Cause == Unreachable || o.Cause == Untraced }); i >= 0 {
		return &s.Obstacles[i]
	}
	return nil
}

// Editable reports whether the skill's file is the user's own. An update would undo an edit to any other.
func (s *Skill) Editable() bool {
	return !slices.Contains([]Source{SourcePlugin, SourceBundled, SourceAdmin, SourceSynced, SourceUnknown}, s.Source)
}

// SkillFile is the name of a skill's main file.
const SkillFile = "SKILL.md"

// Inventory is what one agent finds on disk.
type Inventory struct {
	Agent string
	Title string
	// Home is the agent's own folder.
	Home string
	// Workspace is the project that its sessions work in, for an agent that ignores the current folder.
	Workspace string
	// Roots are the folders that the agent reads skills from, existing or not.
	Roots []Root
	// Skills has every copy, winners before those that they shadow.
	Skills []Skill
	// Configured is when a setting that shapes the listing last changed.
	Configured time.Time
	// Settings are the files that it goes by, whether or not they exist.
	Settings map[string]SettingsFile
	// Planned has the texts that stand in for some of those, by path.
	Planned map[string]string
	// Bundled names the skills that ship inside the agent and have no file.
	Bundled []string
	// Ledger is the agent's own usage counter, by skill name.
	Ledger map[string]LedgerEntry
	Budget budget.Budget
	// RetentionDays is how long the agent keeps its logs; 0 means for ever.
	RetentionDays int
	Traits        Traits
	// PromptHook is nil for an agent whose hooks st does not read.
	PromptHook *PromptHook
	Problems   []Problem
	// Extras has what plugins put into every session besides their entries in the listing, by Skill.Plugin.
	Extras map[string]PluginExtras
	// Plugins are the installed ones, for an agent that switches them whole.
	Plugins []Plugin
	// AddedPlugin is the key of the plugin that a survey takes as installed, if there is one.
	AddedPlugin string
	// Profiles are the agent's other homes that have sessions on record.
	Profiles []Profile
}

// Plugin is an installed plugin, which need not have a skill.
type Plugin struct {
	// Key is as in Skill.Plugin, and Name is the prefix of its skills and subagents.
	Key, Name, Dir, Project string
	Obstacles               []Obstacle
	// DependsOn has the keys of the plugins without which it does not load.
	DependsOn []string
}

// PluginExtras is what a plugin puts into every session besides its entries in the listing.
type PluginExtras struct {
	Subagents      int `json:"subagents"`
	SubagentTokens int `json:"subagent_tokens"`
	// StartHook is set if it runs a hook when a session starts. HookTokens is the text of that, and is known only if HookSeen is set.
	StartHook  bool `json:"start_hook"`
	HookSeen   bool `json:"hook_seen"`
	HookTokens int  `json:"hook_tokens"`
}

// Tokens is what all of it costs, as far as that is known.
func (e PluginExtras) Tokens() int { return e.SubagentTokens + e.HookTokens }

// Profile is a further home of an agent, with skills, settings and logs of its own.
type Profile struct {
	Home string `json:"home"`
	// Assignment is the shell's word that chooses it when it stands before a command.
	Assignment string `json:"assignment"`
}

// Assignment returns that of the other profile with a home, or nothing.
func (inv *Inventory) Assignment(home string) string {
	if i := slices.IndexFunc(inv.Profiles, func(p Profile) bool { return p.Home == home }); i >= 0 {
		return inv.Profiles[i].Assignment
	}
	return ""
}

// UserRoot is the folder for a new skill of every project: the agent's usual one, wherever that has been moved.
func (inv *Inventory) UserRoot(home string) string {
	usual, moved := filepath.Join(home, inv.Traits.Folders[0]), ""
	for _, root := range inv.Roots {
		if root.Path == usual && root.Source == SourceUser {
			return usual
		} else if root.Source == SourceUser && moved == "" {
			moved = root.Path
		}
	}
	return cmp.Or(moved, usual)
}

// SettingsFile is a file that shapes an agent's listing.
type SettingsFile struct {
	Modified time.Time
	// Digest is a hash of what in it bears on skills. It is empty if all of it may.
	Digest string
}

// Root is a folder that an agent reads skills from.
type Root struct {
	Path   string `json:"path"`
	Source Source `json:"source"`
	// Project and Dir are those of the skills in it.
	Project string `json:"project,omitzero"`
	Dir     string `json:"-"`
}

// LedgerEntry is one entry of an agent's own usage counter. It is a lower bound.
type LedgerEntry struct {
	Count int
	Last  time.Time
}

// Problem is a file that st could not use. It costs only itself.
type Problem struct {
	Agent   string `json:"agent,omitzero"`
	Path    string `json:"path"`
	Message string `json:"message"`
	// Written is set for a log that could not be read: when it last changed.
	Written time.Time `json:"-"`
}

// HasRoot reports whether a folder is one of the roots.
func (inv *Inventory) HasRoot(path string) bool {
	return slices.ContainsFunc(inv.Roots, func(r Root) bool { return r.Path == path })
}

// InRoot reports whether a path lies in one of the roots.
func (inv *Inventory) InRoot(path string) bool {
	return slices.ContainsFunc(inv.Roots, func(r Root) bool { return Within(path, r.Path) })
}

// BareName is a skill's name without its plugin or folder prefix.
func BareName(name string) string {
	return name[strings.LastIndexByte(name, ':')+1:]
}

// InScopeOf reports whether a session started where the skill is in scope.
func (s *Skill) InScopeOf(session *Log) bool {
	if s.Project == "" {
		return s.inProfileOf(session) && !slices.ContainsFunc(s.Obstacles, func(o Obstacle) bool { return o.Project != "" && o.Project == session.Project })
	}
	return s.InProjectOf(session) && (s.Dir == "" || s.Dir == s.Project || Within(session.Dir, s.Dir))
}

// InProjectOf allows for projects outside git, which have no top: a folder above counts.
func (s *Skill) InProjectOf(session *Log) bool {
	return s.inProfileOf(session) && (s.Project == "" || s.InProject(session.Project, session) || !session.InGit && Within(session.Dir, s.Project))
}

func (s *Skill) inProfileOf(session *Log) bool {
	return session.OtherProfile == s.Profile || slices.Contains(s.AlsoIn, session.OtherProfile)
}

// PaidIn reports whether the current profile's sessions in a project get the skill, as far as its scope decides that.
func (s *Skill) PaidIn(project string) bool {
	return s.Profile == "" && (s.Project == "" || s.Project == project)
}

// InProject reports whether the skill is of the project at a path, or that is the session's and the skill is of a clone of it.
func (s *Skill) InProject(project string, session *Log) bool {
	return s.Project == project || project == session.Project && s.ProjectID != "" && s.ProjectID == session.ProjectID
}
