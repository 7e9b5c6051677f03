// Package discover has what all agents share in finding their skills: the search of folders, the
// reading of settings, and the advice on common faults.
package discover

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/parallel"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/totals"
)

// Search is where to look for an agent's skills.
type Search struct {
	// Places are the current folder, then each that the agent's logs name and that still exists.
	Places []workdir.Place
	// ProjectOnly is set when the question is about the current project alone.
	ProjectOnly bool
	// Profile is the agent's home, if that is not the current one.
	Profile string
	// Adding, if set, is taken as installed.
	Adding *scan.Addition
	// Planned is as in scan.Scope. An agent hands it to its inventory before it reads any settings.
	Planned map[string]string
	// Fired are the skill files, and Roots the skill folders, that its logs name.
	Fired, Roots []string
	// Model, Version and Listing are those of its newest session, if any.
	Model, Version string
	Listing        *evidence.Listing
	// Listed is when that listing was sent, ListedIn the folder of its session, and Log that session's key.
	Listed        time.Time
	ListedIn, Log string
	// Now is the moment that the question is about.
	Now      time.Time
	Files    *skillfile.Cache
	Projects *workdir.ProjectResolver
	// Preloaded may be nil.
	Preloaded *Caches

	cache *skillCache
}

// findListing finds the last full one that the model got. Not every session has one on record.
func (s *Search) findListing(data *scan.AgentData) {
	var newest totals.LastListing
	for _, place := range data.Places {
		for _, last := range place.LastListings {
			if last.Model == s.Model && last.Compare(newest) > 0 {
				newest, s.ListedIn, s.Log = last, place.Dir, last.Log
			}
		}
	}
	s.Listing, s.Listed = data.Listings[newest.Listing], newest.Time.Time()
}

// NewSearch looks in dir and wherever the logs lead.
func NewSearch(dir string, data *scan.AgentData, files *skillfile.Cache, projects *workdir.ProjectResolver) *Search {
	search := &Search{Now: time.Now(), Files: files, Projects: projects, cache: &skillCache{}}
	dirs, fired := map[string]bool{}, map[string]bool{}
	var newest totals.SessionStart
	for _, place := range data.Places {
		dirs[place.Dir], dirs[place.Project] = true, true
		search.Roots = append(search.Roots, place.Session().Roots...)
		for i := range place.Uses {
			if use := &place.Uses[i]; !use.Kind.Indirect() {
				fired[use.Path] = true
			}
		}
		if place.LatestAnswered.After(newest) {
			newest = place.LatestAnswered
		}
	}
	if newest.Model != "" {
		search.Model, search.Version = newest.Model, newest.Version
		search.findListing(data)
	}
	delete(dirs, dir)
	for other := range dirs {
		if filepath.IsAbs(other) && disk.IsDir(other) {
			search.Places = append(search.Places, projects.Locate(other))
		}
	}
	// A main worktree comes before its linked ones, so that its copy stands for a skill.
	slices.SortFunc(search.Places, func(a, b workdir.Place) int { return cmp.Or(workdir.MainFirst(a, b), strings.Compare(a.Dir, b.Dir)) })
	search.Places = slices.Insert(search.Places, 0, projects.Locate(dir))
	for path := range fired {
		if filepath.IsAbs(path) {
			search.Fired = append(search.Fired, path)
		}
	}
	slices.Sort(search.Fired)
	slices.Sort(search.Roots)
	search.Roots = slices.Compact(search.Roots)
	return search
}

// AddProjects also looks in those of some projects that still exist.
func (s *Search) AddProjects(projects []string) {
	for _, project := range projects {
		if place := s.Projects.Locate(project); !slices.Contains(s.Places, place) && disk.IsDir(project) {
			s.Places = append(s.Places, place)
		}
	}
}

// Run runs an agent's discovery with the skills that earlier commands parsed, and keeps those that it parses.
// The result has one copy of each skill that a project's worktrees and clones share. Descriptions
// are masked, as those in recorded listings are, so that the two can be compared.
func (s *Search) Run(agent string, discover func(*Search) evidence.Inventory) evidence.Inventory {
	if s.Profile != "" {
		agent += fmt.Sprintf("-%x", checksum([]byte(s.Profile)))
	}
	s.cache = s.Preloaded.open(s.Files, agent)
	inventory := discover(s)
	inventory.Skills = s.joinCopies(&inventory)
	for i := range inventory.Skills {
		s.cache.mask(&inventory.Skills[i])
	}
	s.cache.save(!s.ProjectOnly)
	return inventory
}

// Here is the current place.
func (s *Search) Here() workdir.Place { return s.Places[0] }

// Collect adds a root to the inventory with the skills in it, unless it is there already.
// A file that misses the layout becomes a rejected skill. It returns the added skills
// for the caller to adjust; they stay valid until the inventory next grows.
func (s *Search) Collect(inventory *evidence.Inventory, agent Loader, root evidence.Root, layout skillfile.Layout) []evidence.Skill {
	if inventory.HasRoot(root.Path) {
		return nil
	}
	inventory.Roots = append(inventory.Roots, root)
	found := s.Walk(root.Path, layout, func(path string, err error) { AddProblem(inventory, path, err) })
	return s.Add(inventory, agent, root, found)
}

// Add loads files as skills of a root, and returns them as Collect does.
func (s *Search) Add(inventory *evidence.Inventory, agent Loader, root evidence.Root, found []skillfile.Found) []evidence.Skill {
	first := len(inventory.Skills)
	inventory.Skills = append(inventory.Skills, make([]evidence.Skill, len(found))...)
	skills := inventory.Skills[first:]
	parallel.For(len(found), func(i int) { skills[i] = s.load(agent, root, found[i]) })
	skills = slices.DeleteFunc(skills, func(skill evidence.Skill) bool { return skill.Path == "" })
	inventory.Skills = inventory.Skills[:first+len(skills)]
	return skills
}

// load returns the zero skill for a loose file that is not meant as one, such as a README.
func (s *Search) load(agent Loader, root evidence.Root, found skillfile.Found) evidence.Skill {
	skill := evidence.Skill{Name: filepath.Base(filepath.Dir(found.Path)), Path: found.Path}
	switch found.Fault {
	case skillfile.Dangling:
	case skillfile.Loose:
		file, err := s.Files.Read(found)
		if err != nil || !file.Frontmatter().Has("description") {
			return evidence.Skill{}
		}
		skill = agent.Load(file)
		skill.Name = file.Stem()
	default:
		if loaded, err := s.cache.load(agent, s.Files, found); err != nil {
			skill.AddObstacle(Unreadable(found.Path, err))
		} else {
			skill = loaded
		}
	}
	if found.Fault != skillfile.NoFault {
		skill.AddObstacle(Misplaced(agent.Title(), root.Path, found))
	}
	skill.Agent, skill.Source, skill.Project, skill.Dir = agent.Name(), root.Source, root.Project, root.Dir
	return skill
}

// Strays returns the files that logs show firing, that still exist, and that the
// inventory lacks: a launch flag or a folder that st does not know added them. One that
// is merely another way to a skill's file becomes a link of that skill.
func (s *Search) Strays(inventory *evidence.Inventory) []string {
	owners := health.Owners(inventory)
	return slices.DeleteFunc(slices.Clone(s.Fired), func(path string) bool {
		if owners[path] != nil {
			return true
		}
		target, err := reach.EvalSymlinks(path)
		owner := owners[target]
		if owner != nil {
			owner.Links = append(owner.Links, path)
		}
		return err != nil || owner != nil
	})
}

// AddStray adds one of the Strays: as a skill of the project in dir, or of the user if dir is empty.
func (s *Search) AddStray(inventory *evidence.Inventory, agent Loader, path, dir string) *evidence.Skill {
	root := evidence.Root{Source: evidence.SourceUser}
	if dir != "" {
		root = s.ProjectRoot(dir, "")
	}
	return &s.Add(inventory, agent, root, []skillfile.Found{{Path: path}})[0]
}

// DirAbove returns the part of a path before the first of some folders that occurs in it, or nothing.
func DirAbove(path string, folders ...string) string {
	for _, folder := range folders {
		if dir, _, ok := strings.Cut(path, "/"+folder+"/"); ok {
			return cmp.Or(dir, "/")
		}
	}
	return ""
}

// ProjectRoot is a folder of skills that holds for the sessions in and below dir.
func (s *Search) ProjectRoot(dir, folder string) evidence.Root {
	return evidence.Root{Path: filepath.Join(dir, folder), Source: evidence.SourceProject, Project: s.Projects.Locate(dir).Project, Dir: dir}
}

// ProjectRoots lists the given folders that exist in dirs, leaving out the home's. Those of
// the current folder and its worktree are roots even before they exist.
func (s *Search) ProjectRoots(dirs []string, home string, folders ...string) (roots []evidence.Root) {
	for _, dir := range dirs {
		for _, folder := range folders {
			if (dir == s.Here().Dir || dir == s.Here().Worktree || disk.IsDir(filepath.Join(dir, folder))) && !disk.SameDir(dir, home) {
				roots = append(roots, s.ProjectRoot(dir, folder))
			}
		}
	}
	return roots
}

// AddFormerBundles makes a root of each folder from which a bundled skill once fired, so that
// the skills of an earlier installation are no orphans.
func (s *Search) AddFormerBundles(inventory *evidence.Inventory, isBundled func(file string) bool) {
	for _, file := range s.Fired {
		if root := filepath.Dir(filepath.Dir(file)); isBundled(file) && !inventory.HasRoot(root) {
			inventory.Roots = append(inventory.Roots, evidence.Root{Path: root, Source: evidence.SourceBundled})
		}
	}
}

// joinCopies keeps one of the files that are one skill, and makes the others its links. Those are the files at one place in a
// project's worktrees and clones, of which that of the earliest of Places stays, and a user's skill that once fired from a
// folder of which the agent's is a copy.
func (s *Search) joinCopies(inventory *evidence.Inventory) []evidence.Skill {
	type location struct{ project, path string }
	first, own := map[location]int{}, map[[2]string]int{}
	kept, keptRank := inventory.Skills[:0], map[location]int{}
	for _, skill := range inventory.Skills {
		var same int
		var copied bool
		content := [2]string{skill.Name, skill.Version}
		if _, fired := slices.BinarySearch(s.Fired, skill.Path); fired && skill.Has(evidence.Conditional) && !inventory.InRoot(skill.Path) {
			same, copied = own[content]
		} else if skill.Source == evidence.SourceUser && skill.Version != "" && skill.Loads() {
			own[content] = len(kept)
		}
		if top := s.worktreeOf(&skill); top != "" && !copied {
			skill.ProjectID = s.Projects.ID(skill.Project)
			at := location{cmp.Or(skill.ProjectID, skill.Project), strings.TrimPrefix(skill.Path, top)}
			if skill.Dir == top {
				skill.Dir = skill.Project
			}
			rank := slices.IndexFunc(s.Places, func(place workdir.Place) bool { return place.Worktree == top })
			if same, copied = first[at]; !copied {
				first[at], keptRank[at] = len(kept), rank
			} else if rank >= 0 && rank < keptRank[at] {
				skill.Links = slices.Concat(skill.Links, kept[same].Links)
				kept[same], skill, keptRank[at] = skill, kept[same], rank
			}
		}
		if copied {
			kept[same].Links = append(kept[same].Links, skill.Path)
		} else {
			kept = append(kept, skill)
		}
	}
	return kept
}

func (s *Search) worktreeOf(skill *evidence.Skill) string {
	if skill.Dir == "" {
		return ""
	}
	return s.Projects.Locate(skill.Dir).Worktree
}

// Loader is the part of an agent that turns a file into a skill.
type Loader interface {
	Name() string
	Title() string
	Load(file *skillfile.File) evidence.Skill
}
