package record

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/secret"
	"example.com/st/evidence/wording"
)

// addListed gives a skill to each entry of the current project's newest listing, and of the newest of all.
func (c *corrector) addListed() {
	here := c.sessions.NewestWhere(func(session *evidence.Log) bool { return session.Project == c.survey.Project })
	newest := c.sessions.NewestWhere(func(*evidence.Log) bool { return true })
	for _, shown := range slices.Compact([]*health.SessionListing{here, newest}) {
		if shown == nil {
			continue
		}
		var unknown []*evidence.Entry
		for i := range shown.Listing.Entries {
			entry := &shown.Listing.Entries[i]
			if !entry.Bundled && c.resolver.Listed(entry.Name, entry.Path, shown.Log) == nil && !c.isNested(entry, shown.Log) {
				unknown = append(unknown, entry)
			}
		}
		for _, entry := range unknown {
			// What another project lists, and the current one does not, is taken to be that project's.
			c.addEntry(entry, shown, here != nil && shown != here)
		}
		if len(unknown) > 0 {
			c.index()
		}
	}
}

// isNested reports whether an entry is a subfolder's skill, whose prefix depends on where the session started.
func (c *corrector) isNested(entry *evidence.Entry, session *evidence.Log) bool {
	return entry.Path == "" && slices.ContainsFunc(c.Skills, func(s evidence.Skill) bool {
		dir := strings.TrimSuffix(prefixOf(entry.Name), ":")
		return s.Dir != "" && s.Loads() && evidence.BareName(s.Name) == evidence.BareName(entry.Name) &&
			(strings.HasSuffix(s.Dir, "/"+dir) || dir == "" && s.Source != evidence.SourcePlugin && evidence.Within(session.Dir, s.Dir))
	})
}

// addEntry finds the file of an entry that no skill answers to, or adds a skill without one. It adds
// nothing for a skill that may have been deleted or uninstalled since.
func (c *corrector) addEntry(entry *evidence.Entry, shown *health.SessionListing, ofProject bool) {
	file := c.fileOf(entry, shown)
	source, project := c.resolver.Scope(file, shown.Log)
	i := slices.IndexFunc(c.Skills, func(s evidence.Skill) bool { return s.Path == file })
	switch {
	case file != "" && i >= 0:
		if skill := &c.Skills[i]; c.isMisplaced(skill) && shown.Time.After(c.edited(skill)) {
			rename(skill, entry.Name)
		}
	case source == evidence.SourcePlugin && c.Configured.After(shown.Time):
		// An uninstalled plugin leaves its files behind.
	case disk.Exists(file):
		root := evidence.Root{Path: rootOf(file), Source: evidence.SourceUnknown}
		if dir := discover.DirAbove(file, c.Traits.Folders...); dir != "" && project != "" {
			root = c.search.ProjectRoot(dir, strings.TrimPrefix(root.Path, dir))
		}
		c.addRoot(root)
		skill := &c.search.Add(&c.Inventory, c.agent, root, []skillfile.Found{{Path: file}})[0]
		skill.Name, skill.Description = entry.Name, secret.Mask(skill.Description)
	case !c.mayBeDeleted(entry.Name, file, shown):
		skill := evidence.Skill{
			Agent: c.Agent, Name: entry.Name, Source: evidence.SourceUnknown, Path: file, Description: entry.Description,
		}
		if skill.SetEntry(entry); ofProject {
			skill.Project = shown.Log.Project
		}
		if file == "" && prefixOf(entry.Name) == "" && slices.ContainsFunc(c.fires, func(f fire) bool { return f.Name == entry.Name }) {
			skill.Source = evidence.SourceBundled
		}
		c.Skills = append(c.Skills, skill)
	}
}

// rename gives a skill the name under which it was listed. A prefix shows a source that st does not know.
func rename(skill *evidence.Skill, name string) {
	if prefixOf(skill.Name) != prefixOf(name) {
		skill.Source = evidence.SourceUnknown
	}
	skill.Name = name
}

// fileOf returns the file that an entry stands for, which may be gone, or nothing.
func (c *corrector) fileOf(entry *evidence.Entry, shown *health.SessionListing) string {
	if entry.Path != "" {
		return shown.Log.Moves.Apply(entry.Path)
	}
	bare, prefix := evidence.BareName(entry.Name), prefixOf(entry.Name)
	var fired string
	var roots []string
	for _, f := range c.fires {
		ofProject := discover.DirAbove(f.Path, c.Traits.Folders...) != "" && !evidence.Within(f.Path, c.Home)
		switch {
		case f.Path == "" || ofProject && f.place.Project != shown.Log.Project:
		case f.Name == entry.Name && fired == "":
			fired = f.Path
			roots = append(roots, rootOf(f.Path))
		case prefixOf(f.Name) == prefix && !c.predicted.HasRoot(rootOf(f.Path)):
			roots = append(roots, rootOf(f.Path))
		}
	}
	if disk.Exists(fired) {
		return fired
	}
	// A session that started in a subfolder of another project has that folder's skills too.
	for dir := shown.Log.Dir; prefix == "" && evidence.Within(dir, shown.Log.Project) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, folder := range c.Traits.Folders {
			roots = append(roots, filepath.Join(dir, folder))
		}
	}
	for _, root := range roots {
		if file := filepath.Join(root, bare, evidence.SkillFile); filepath.IsLocal(bare) && disk.Exists(file) {
			return file
		}
	}
	for i := range c.Skills {
		if s := &c.Skills[i]; c.isMisplaced(s) && filepath.Base(s.Folder()) == bare && s.InScopeOf(shown.Log) && describes(entry, s) {
			return s.Path
		}
	}
	return fired
}

// describes reports whether an entry has the skill's description, the start of it, or none.
func describes(entry *evidence.Entry, skill *evidence.Skill) bool {
	return strings.HasPrefix(wording.OneLine(skill.Description), strings.TrimRight(wording.OneLine(entry.Description), ".…"))
}

// mayBeDeleted reports whether a listed skill lacks a file only because that was deleted after the listing.
// Deleting a file changes the folder above it.
func (c *corrector) mayBeDeleted(name, file string, shown *health.SessionListing) bool {
	session := shown.Log
	changed := func(path string) bool { return modified(path).After(shown.Time) }
	if file != "" {
		inProject := evidence.Within(file, session.Project) || evidence.Within(file, session.Dir)
		known := inProject || evidence.Within(file, c.Home) || c.InRoot(file) || disk.IsDir(rootOf(file))
		// The whole project or home of that session may be gone.
		gone := func(dir string) bool { return dir != "" && evidence.Within(file, dir) && !disk.IsDir(dir) }
		return c.Unreachable[file] || gone(session.Dir) || gone(session.Project) || gone(session.Home) || gone(discover.DirAbove(file, c.Traits.Folders...)) || known && changed(file)
	}
	seen := slices.ContainsFunc([]string{"", session.Project}, func(project string) bool {
		return len(c.survey.Versions[evidence.SkillKey(c.Agent, name, project)]) > 0
	})
	return seen && (c.Configured.After(shown.Time) || !disk.IsDir(session.Dir) || slices.ContainsFunc(c.Roots, func(r evidence.Root) bool { return changed(r.Path) }))
}

// edited returns when a skill's content last changed. Package managers keep old times, so its versions count too.
func (c *corrector) edited(skill *evidence.Skill) time.Time {
	at := evidence.Later(skill.Modified, skill.Installed)
	switch seen := c.survey.Versions[skill.Key()]; {
	case len(seen) > 0 && seen[len(seen)-1].Version != skill.Version:
		return time.Now()
	case len(seen) > 1:
		return evidence.Later(at, seen[len(seen)-1].Since)
	}
	return at
}

func (c *corrector) addRoot(root evidence.Root) {
	if !c.HasRoot(root.Path) {
		c.Roots = append(c.Roots, root)
	}
}
