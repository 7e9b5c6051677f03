package record

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/secret"
)

// overrule takes from each skill the obstacles that a later listing or fire disproves.
func (c *corrector) overrule() {
	fired := map[*evidence.Skill][]fire{}
	for _, f := range c.fires {
		if owner := c.resolver.Owner(f.Path); owner != nil {
			fired[owner] = append(fired[owner], f)
		}
	}
	// The resolver goes by obstacles, so none is lifted until all are judged.
	var lifts []func()
	for i := range c.Skills {
		skill := &c.Skills[i]
		if skill.Version == "" {
			continue
		}
		for _, o := range skill.Obstacles {
			if entry, disproved := c.disproves(skill, o, fired[skill]); disproved {
				lifts = append(lifts, func() { c.lift(skill, o, entry) })
			} else if c.isOutside(skill, o) || c.describedOtherwise(skill, o) {
				lifts = append(lifts, func() { doubt(skill, o) })
			}
		}
	}
	for _, lift := range lifts {
		lift()
	}
}

// isOutside reports whether an obstacle says only that the skill lies in no folder that st knows the agent to read.
func (c *corrector) isOutside(skill *evidence.Skill, o evidence.Obstacle) bool {
	return o.Effect == evidence.Conditional && finding.StageOf(o.Cause) == finding.Found && skill.Dir == "" && !c.predicted.InRoot(skill.Path)
}

// isMisplaced reports whether the skill lies where st does not expect the agent to look.
func (c *corrector) isMisplaced(skill *evidence.Skill) bool {
	return slices.ContainsFunc(skill.Obstacles, func(o evidence.Obstacle) bool { return o.Cause == evidence.WrongLayout || c.isOutside(skill, o) })
}

// disproves reports whether the record shows that an obstacle does not hold. It also returns the skill's entry, if it has one.
func (c *corrector) disproves(skill *evidence.Skill, o evidence.Obstacle, fires []fire) (*evidence.Entry, bool) {
	outside := c.isOutside(skill, o)
	blocks := slices.Contains([]evidence.Effect{evidence.Rejected, evidence.Shadowed, evidence.Disabled, evidence.Unlisted}, o.Effect)
	// A requirement of the machine has no date, and a race that was won once may be lost next time.
	if !blocks && !outside || o.Predicted || o.ByChance || o.Cause == evidence.Gated && cmp.Or(o.File, skill.Path) == skill.Path {
		return nil, false
	}
	witness := c.witness(skill, o)
	shown, entry := c.sessions.NewestWhere(witness), (*evidence.Entry)(nil)
	if shown != nil {
		entry = shown.Entry(skill)
	}
	i := slices.IndexFunc(fires, func(f fire) bool { return witness(f.place.Session()) })
	if entry == nil && i < 0 {
		return nil, false
	}
	since := c.since(skill, o)
	// What a wrong clock dated in the future may be older than any change.
	after := func(t time.Time) bool { return t.After(since) && t.Before(time.Now()) }
	fresh := shown != nil && after(shown.Time)
	switch {
	case fresh && entry != nil && entry.Path != "":
		return entry, c.resolver.Owner(shown.Log.Moves.Apply(entry.Path)) == skill
	case fresh && entry != nil && c.namesIt(entry, skill, o, shown):
		return entry, true
	case i < 0 || outside || o.Effect == evidence.Unlisted || !after(fires[i].Last.Time()):
		return nil, false
	}
	// A later listing outranks the fire. So does any that names files: its agent fires a skill by reading it, listed or not.
	lacking := fresh && entry == nil && !skill.Has(evidence.Unlisted)
	return entry, !lacking || shown.Time.Before(fires[i].Last.Time()) && !slices.ContainsFunc(shown.Listing.Entries, func(e evidence.Entry) bool { return e.Path != "" })
}

// namesIt reports whether an entry that gives only a name can be nothing but this file, where it lies now.
func (c *corrector) namesIt(entry *evidence.Entry, skill *evidence.Skill, o evidence.Obstacle, shown *health.SessionListing) bool {
	switch {
	case entry.Bundled && !describes(entry, skill), slices.Contains(c.Bundled, entry.Name) && !describes(entry, skill), o.Effect == evidence.Shadowed:
		return false
	case o.Cause == evidence.WrongLayout && skill.Source != evidence.SourceUnknown:
		return shown.Time.After(placed(skill.Path))
	}
	return true
}

// placed returns the latest time at which a file may have come to its path: moving it keeps its own time.
func placed(file string) time.Time {
	return evidence.Later(modified(filepath.Dir(file)), modified(rootOf(file)))
}

// witness returns the test for the sessions that would have met an obstacle. Settings and rivals
// differ from folder to folder, so those hold only where the skill was judged.
func (c *corrector) witness(skill *evidence.Skill, o evidence.Obstacle) func(*evidence.Log) bool {
	if o.Effect == evidence.Rejected && o.Cause != evidence.OtherProject && finding.StageOf(o.Cause) != finding.Enabled ||
		o.File == skill.Path && o.Effect != evidence.Shadowed {
		return skill.InProjectOf
	}
	dir := cmp.Or(c.Workspace, c.survey.Dir)
	if skill.Project != "" && skill.Project != c.survey.Project {
		dir = skill.Project
	}
	return func(session *evidence.Log) bool { return session.Dir == dir }
}

// since returns the last time at which an obstacle may have arisen.
func (c *corrector) since(skill *evidence.Skill, o evidence.Obstacle) time.Time {
	at := c.edited(skill)
	if o.File == skill.Path && skill.Plugin == "" {
		return at
	}
	at = evidence.Later(at, c.Configured)
	if _, dated := c.Settings[o.File]; dated || o.File == "" {
		return at
	}
	if o.Effect == evidence.Shadowed {
		at = evidence.Later(at, placed(o.File))
	}
	return evidence.Later(at, modified(o.File))
}

// lift removes an obstacle. A folder that skills come from is a root, so its other skills are not misplaced either.
func (c *corrector) lift(skill *evidence.Skill, o evidence.Obstacle, entry *evidence.Entry) {
	i := slices.Index(skill.Obstacles, o)
	if i < 0 {
		return
	}
	outside := c.isOutside(skill, o)
	skill.Obstacles, skill.Overruled = slices.Delete(slices.Clone(skill.Obstacles), i, i+1), append(slices.Clip(skill.Overruled), o)
	if outside {
		skill.Source = evidence.SourceUnknown
	}
	c.restoreEntry(skill, entry)
	if o.Cause != evidence.WrongLayout || filepath.Base(skill.Path) != evidence.SkillFile || c.HasRoot(rootOf(skill.Path)) {
		return
	}
	c.addRoot(evidence.Root{Path: rootOf(skill.Path), Source: skill.Source, Project: skill.Project, Dir: skill.Dir})
	for i := range c.Skills {
		other := &c.Skills[i]
		j := slices.IndexFunc(other.Obstacles, func(o evidence.Obstacle) bool { return o.Cause == evidence.WrongLayout })
		if j >= 0 && other.Version != "" && other.Path == filepath.Join(rootOf(skill.Path), filepath.Base(other.Folder()), evidence.SkillFile) {
			rename(other, prefixOf(skill.Name)+evidence.BareName(other.Name))
			c.lift(other, other.Obstacles[j], nil)
		}
	}
}

// restoreEntry puts a skill back on the listing if nothing else keeps it off: as it was recorded, or else as its file gives it.
func (c *corrector) restoreEntry(skill *evidence.Skill, entry *evidence.Entry) {
	if !skill.Loads() || skill.Has(evidence.Unlisted, evidence.Conditional) {
		return
	}
	if entry != nil {
		skill.SetEntry(entry)
		skill.Description = cmp.Or(skill.Description, entry.Description)
	} else if file, err := c.search.Files.Read(skillfile.Found{Path: skill.Path, RealPath: skill.RealPath}); err == nil {
		loaded := c.agent.Load(file)
		skill.Entry, skill.EntryTokens = secret.Mask(loaded.Entry), loaded.EntryTokens
	}
}

// describedOtherwise reports whether the agent listed the file in other words than an obstacle in its frontmatter predicts.
func (c *corrector) describedOtherwise(skill *evidence.Skill, o evidence.Obstacle) bool {
	if o.Effect != evidence.Degraded || finding.StageOf(o.Cause) != finding.Parsed {
		return false
	}
	entry, _ := c.sessions.Current(skill)
	return entry != nil && !describes(entry, skill)
}

// doubt keeps an obstacle from giving a certain finding.
func doubt(skill *evidence.Skill, o evidence.Obstacle) {
	if i := slices.Index(skill.Obstacles, o); i >= 0 {
		skill.Obstacles = slices.Clone(skill.Obstacles)
		skill.Obstacles[i].Untested = true
	}
}
