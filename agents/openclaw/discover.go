package openclaw

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/sqlite"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

// The depths to which OpenClaw looks: less in an extra folder that is not named skills.
const usualDepth, extraDepth = 6, 2

// defaultPerRoot is the default of skills.limits.maxSkillsLoadedPerSource.
const defaultPerRoot = 200

// discovery is one search for skills.
type discovery struct {
	*Agent
	search    *discover.Search
	inventory evidence.Inventory
	config    *config
	agents    []configuredAgent
	maxBytes  int
	// visibleTo has the agents that get each skill file.
	visibleTo map[string][]configuredAgent
	// nested marks the files that lie more than one folder below their root.
	nested    map[string]bool
	snapshots map[string]snapshot
}

// Discover implements agents.Agent. Roots are added in order of precedence.
func (a *Agent) Discover(search *discover.Search) evidence.Inventory {
	d := &discovery{Agent: a, search: search, visibleTo: map[string][]configuredAgent{}, nested: map[string]bool{}, snapshots: map[string]snapshot{}}
	d.inventory.Planned = search.Planned
	d.config = a.readConfig(&d.inventory)
	d.agents, d.maxBytes = d.config.agents(), int(cmp.Or(d.config.Get("skills.limits.maxSkillFileBytes").Int(), maxFileBytes))
	here := search.Here()
	isHere := func(p configuredAgent) bool {
		return search.Projects.Locate(skillfile.RealPath(p.workspace)).Project == here.Project || evidence.Within(here.Dir, skillfile.RealPath(p.workspace))
	}
	for _, p := range d.agents {
		if search.ProjectOnly && !isHere(p) {
			continue
		}
		for _, folder := range []string{"skills", ".agents/skills"} {
			audience := slices.DeleteFunc(slices.Clone(d.agents), func(other configuredAgent) bool { return other.workspace != p.workspace })
			d.add(search.ProjectRoot(p.workspace, folder), usualDepth, true, audience)
		}
	}
	d.addShared()
	d.shadow()
	d.gate()
	d.addStrays()
	d.readLedger()
	chosen := d.agents[max(0, slices.IndexFunc(d.agents, isHere))]
	d.inventory.Workspace = search.Projects.Locate(chosen.workspace).Project
	d.applyBudget(chosen)
	return d.inventory
}

// Load applies the configured limit on a file's size.
func (d *discovery) Load(file *skillfile.File) evidence.Skill { return d.load(file, d.maxBytes) }

// LoadInputs implements discover.DependentLoader. An entry writes the home as ~.
func (d *discovery) LoadInputs(string) string { return fmt.Sprint(d.maxBytes, d.env.Home) }

func (d *discovery) addShared() {
	add := func(source evidence.Source, contained bool, path ...string) {
		d.add(evidence.Root{Path: filepath.Join(path...), Source: source}, usualDepth, contained, d.agents)
	}
	if d.state == filepath.Join(d.tilde, ".openclaw") {
		add(evidence.SourceUser, false, d.env.Home, ".agents", "skills")
	}
	add(evidence.SourceUser, false, d.managed, "skills")
	for _, p := range d.agents {
		if path := filepath.Join(d.state, "agents", p.id, "agent", "workshop-skills"); disk.IsDir(path) {
			d.add(evidence.Root{Path: path, Source: evidence.SourceUser}, usualDepth, true, []configuredAgent{p})
		}
	}
	if dir := d.installation(); dir != "" {
		add(evidence.SourceBundled, true, dir, "skills")
		add(evidence.SourceBundled, true, dir, "custodian-skills")
	}
	for _, dir := range d.config.Get("skills.load.extraDirs").ForEach {
		path, depth := d.config.path(dir), extraDepth
		if filepath.Base(path) == "skills" || disk.IsDir(filepath.Join(path, "skills")) {
			depth = usualDepth
		}
		if path != "" {
			d.add(evidence.Root{Path: path, Source: evidence.SourceUser}, depth, true, d.agents)
		}
	}
	// OpenClaw links the skills of its enabled plugins here.
	if path := filepath.Join(d.managed, "plugin-skills"); disk.IsDir(path) {
		add(evidence.SourcePlugin, false, path)
	}
	d.search.AddFormerBundles(&d.inventory, func(file string) bool { return packageOf(file) != "" })
}

// installation is the folder of the OpenClaw that ran last, or else of the one on the PATH.
func (d *discovery) installation() string {
	if listing := d.search.Listing; listing != nil {
		if i := slices.IndexFunc(listing.Entries, func(e evidence.Entry) bool { return e.Bundled }); i >= 0 {
			return packageOf(listing.Entries[i].Path)
		}
	}
	if program := d.program(d.Name()); program != "" {
		return packageOf(filepath.Join(filepath.Dir(skillfile.RealPath(program)), "skills", "any", evidence.SkillFile))
	}
	return ""
}

// program returns the executable of that name on the PATH, if any.
func (d *discovery) program(name string) string {
	for _, dir := range filepath.SplitList(d.env.Getenv("PATH")) {
		path := filepath.Join(dir, name)
		if info, err := reach.Stat(path); err == nil && !info.IsDir() && info.Mode()&0o111 != 0 {
			return path
		}
	}
	return ""
}

// add collects a root for some agents. Links may not lead out of a contained one.
func (d *discovery) add(root evidence.Root, depth int, contained bool, audience []configuredAgent) {
	skills := d.search.Collect(&d.inventory, d, root, skillfile.Layout{Depth: depth, AtRoot: true})
	if len(skills) == 0 {
		return
	}
	allowed := []string{skillfile.RealPath(root.Path)}
	for _, dir := range d.config.Get("skills.load.allowSymlinkTargets").ForEach {
		allowed = append(allowed, skillfile.RealPath(d.config.path(dir)))
	}
	most, loaded := int(cmp.Or(d.config.Get("skills.limits.maxSkillsLoadedPerSource").Int(), defaultPerRoot)), 0
	rootSkill := filepath.Join(root.Path, evidence.SkillFile)
	for i := range skills {
		skill := &skills[i]
		d.visibleTo[skill.Path], d.nested[skill.Path] = audience, strings.Count(skill.Path[len(root.Path):], "/") > 2
		o := evidence.Obstacle{Cause: evidence.WrongLayout, Effect: evidence.Rejected, File: skill.Path}
		switch {
		case skill.Has(evidence.Rejected):
			continue
		case skills[0].Path == rootSkill && i > 0 && !evidence.Within(skill.Path, filepath.Join(root.Path, "skills")):
			o.Evidence = fmt.Sprintf("%s makes OpenClaw take the whole folder for one skill, and look no further.", rootSkill)
			o.Fix = "Move that file into a folder of its own."
		case contained && !slices.ContainsFunc(allowed, func(dir string) bool { return evidence.Within(skill.RealPath, dir) }):
			o.Evidence = fmt.Sprintf("It is a link to %s, and OpenClaw refuses links that lead out of %s.", skill.RealPath, root.Path)
			o.Fix = "Copy the skill here, or add the target's folder to skills.load.allowSymlinkTargets."
		case loaded >= most:
			o.Evidence = fmt.Sprintf("OpenClaw loads the first %d skills of %s, and this one comes later.", most, root.Path)
			o.Fix = "Remove unused skills, or raise skills.limits.maxSkillsLoadedPerSource."
		default:
			loaded++
			continue
		}
		skill.AddObstacle(o)
	}
}

func (d *discovery) sees(p configuredAgent, skill *evidence.Skill) bool {
	return slices.ContainsFunc(d.visibleTo[skill.Path], func(other configuredAgent) bool { return other.id == p.id })
}

// shadow marks each skill that loses its name to an earlier one with every agent that
// gets it. OpenClaw settles names before it looks at switches and requirements.
func (d *discovery) shadow() {
	var winners discover.Winners
	for i := range d.inventory.Skills {
		skill := &d.inventory.Skills[i]
		if skill.Has(evidence.Rejected) {
			continue
		}
		var winner *evidence.Skill
		d.visibleTo[skill.Path] = slices.DeleteFunc(slices.Clone(d.visibleTo[skill.Path]), func(p configuredAgent) bool {
			rival := winners.Claim(p.id, skill.Name, skill)
			winner = cmp.Or(winner, rival)
			return rival != nil
		})
		if winner != nil && len(d.visibleTo[skill.Path]) == 0 {
			skill.AddObstacle(winners.Shadowed(skill, winner, "wins"))
		}
	}
}

// addStrays adds the skills that sessions read from elsewhere: another workspace, or wherever they were pointed.
func (d *discovery) addStrays() {
	for _, path := range d.search.Strays(&d.inventory) {
		if packageOf(path) != "" {
			continue
		}
		dir := ""
		if i := slices.IndexFunc(d.search.Places, func(p workdir.Place) bool {
			return !disk.SameDir(p.Dir, d.env.Home) && evidence.Within(path, p.Dir+"/skills")
		}); i >= 0 {
			dir = d.search.Places[i].Dir
		}
		const why = "It lies outside OpenClaw's skill folders: a session read it, but the listing does not offer it."
		d.search.AddStray(&d.inventory, d, path, dir).AddObstacle(discover.Outside(path, why, filepath.Join(d.managed, "skills")))
	}
}

// readLedger takes OpenClaw's own counter, which is kept by file.
func (d *discovery) readLedger() {
	rows, err := d.databases.Rows(d.stateDB(), sqlite.Query{Table: "skill_usage", Columns: []string{"skill_name", "use_count", "last_used_at_ms"}})
	if err != nil {
		return // listing the logs has reported it
	}
	d.inventory.Ledger = map[string]evidence.LedgerEntry{}
	for _, r := range rows {
		tally := d.inventory.Ledger[r[0].Text]
		tally.Count += int(r[1].Number)
		if time.UnixMilli(r[2].Number).After(tally.Last) {
			tally.Last = time.UnixMilli(r[2].Number).UTC()
		}
		d.inventory.Ledger[r[0].Text] = tally
	}
}
