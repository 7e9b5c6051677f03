package sharing

import (
	"fmt"
	"path/filepath"
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// Target is one agent, as a plan to share one skill needs it.
type Target struct {
	*evidence.Inventory
	Hosting
	// Asked is set if it is to get the skill. The others are checked so that the link does not cost them a skill.
	Asked bool
	// Loaded is what its loader makes of the file.
	Loaded evidence.Skill
	// Taken is set if something else lies where the link would go.
	Taken bool
	// Reads has its roots, and RealFolder is Folder, with symbolic links resolved.
	Reads      []string
	RealFolder string
}

// Outcome is what sharing does for one agent.
type Outcome string

// The outcomes.
const (
	Linked Outcome = "link"
	// Has is an agent that needs no link of its own.
	Has Outcome = "has-it"
	// Skipped is an agent that takes no link for such a skill.
	Skipped Outcome = "skipped"
	Refused Outcome = "refused"
	// Unlinked and Kept are what becomes of a link that exists.
	Unlinked Outcome = "remove"
	Kept     Outcome = "keep"
)

// Placement is one agent's line of a plan.
type Placement struct {
	Agent   string  `json:"agent"`
	Title   string  `json:"-"`
	Outcome Outcome `json:"outcome"`
	// Path is the link, or the folder by which the agent has the skill, or the one in the way.
	Path string `json:"path"`
	// Notes are whole sentences.
	Notes   []string `json:"notes"`
	Command string   `json:"command,omitzero"`
}

// Plan is what sharing or unsharing one skill does.
type Plan struct {
	Skill string `json:"skill"`
	// Folder is the skill's own, with symbolic links resolved.
	Folder string `json:"folder"`
	// Project is the folder whose sessions get the skill, or empty for all.
	Project    string      `json:"project"`
	Placements []Placement `json:"agents"`
	// Applied is set once the links are made or removed.
	Applied bool `json:"applied"`
}

// With lists the placements with an outcome.
func (p *Plan) With(outcome Outcome) []Placement {
	return slices.DeleteFunc(slices.Clone(p.Placements), func(each Placement) bool { return each.Outcome != outcome })
}

// ProjectOf is the folder to which a skill stays confined when it is shared. A workspace
// inside an agent's own home is no project that other agents work in.
func ProjectOf(skill *evidence.Skill, homes []string) string {
	if slices.ContainsFunc(homes, func(home string) bool { return evidence.Within(skill.Project, home) }) {
		return ""
	}
	return skill.Dir
}

// Share decides on each agent that is asked for, in order: a link made for one may serve the next.
func (p *Plan) Share(skill *evidence.Skill, targets []*Target) {
	s := sharer{plan: p, skill: skill, targets: targets, gets: map[*Target]string{}}
	for _, target := range targets {
		if have := s.find(target, s.same); have != nil {
			s.gets[target] = have.Folder()
		}
	}
	for _, target := range targets {
		if target.Asked {
			placement := s.place(target)
			placement.Agent, placement.Title = target.Agent, target.Title
			p.Placements = append(p.Placements, placement)
		}
	}
}

type sharer struct {
	plan    *Plan
	skill   *evidence.Skill
	targets []*Target
	// gets has the folder by which each agent reaches the skill, or will.
	gets map[*Target]string
}

// find returns a skill that the agent would have in one session with the link.
func (s *sharer) find(target *Target, wanted func(*Target, *evidence.Skill) bool) *evidence.Skill {
	for i := range target.Skills {
		other, dir := &target.Skills[i], s.plan.Project
		meets := dir == "" || other.Dir == "" || evidence.Within(dir, other.Dir) || evidence.Within(other.Dir, dir)
		// A conditional skill outside the roots is known only from a past fire, so the agent would not find it.
		stray := !target.InRoot(other.Path) && other.Has(evidence.Conditional)
		if meets && !other.Has(evidence.Rejected) && !stray && wanted(target, other) {
			return other
		}
	}
	return nil
}

func (s *sharer) same(target *Target, other *evidence.Skill) bool {
	return other.RealPath == s.skill.RealPath || other.Version == s.skill.Version && s.sameName(target, other)
}

func (s *sharer) rival(target *Target, other *evidence.Skill) bool {
	return s.sameName(target, other) && !s.same(target, other)
}

// sameName ignores a name that the agent took from the skill's current folder, because the link has its own name.
func (s *sharer) sameName(target *Target, other *evidence.Skill) bool {
	return other.Name == s.plan.Skill || other.Name == target.Loaded.Name && target.Loaded.Name != filepath.Base(s.skill.Folder())
}

func placed(outcome Outcome, path, format string, args ...any) Placement {
	return Placement{Outcome: outcome, Path: path, Notes: []string{fmt.Sprintf(format, args...)}}
}

func (s *sharer) place(target *Target) Placement {
	if have := s.find(target, s.same); have != nil {
		return s.has(have)
	}
	link := filepath.Join(target.Folder, s.plan.Skill)
	switch o := target.Loaded.Obstacle(evidence.Rejected, evidence.Disabled); {
	case o != nil:
		return placed(Refused, "", "%s %s", o.Evidence, o.Fix)
	case s.gets[target] != "":
		return placed(Has, s.gets[target], "It reads this folder too, so it needs no link of its own.")
	case target.Folder == "":
		placement := placed(Skipped, "", "%s", target.Instead)
		if target.ReadWith != nil {
			placement.Command = wording.ShellCommand(append(slices.Clip(target.ReadWith), s.skill.Path)...)
		}
		return placement
	}
	readers := slices.DeleteFunc(slices.Clone(s.targets), func(other *Target) bool {
		return other != target && !slices.Contains(other.Reads, target.RealFolder)
	})
	if harm := s.harm(target, readers); harm != nil {
		return *harm
	}
	if target.Taken {
		return placed(Refused, link, "Something else is there, and st replaces nothing. Move it away first.")
	}
	placement := Placement{Outcome: Linked, Path: link}
	if target.Caveat != "" {
		placement.Notes = append(placement.Notes, target.Caveat)
	}
	for _, reader := range readers {
		switch had := s.gets[reader]; {
		case had != "" && reader.Duplicates == DuplicatesUnknown:
			placement.Notes = append(placement.Notes, fmt.Sprintf("%s reads this folder as well as %s and may show the skill twice.", reader.Title, filepath.Dir(had)))
		case had == "":
			s.gets[reader] = link
			if !reader.Asked {
				placement.Notes = append(placement.Notes, reader.Title+" reads this folder too, and gets the skill with it.")
			}
		}
	}
	return placement
}

func (s *sharer) has(have *evidence.Skill) Placement {
	placement := Placement{Outcome: Has, Path: filepath.Dir(have.Path)}
	if have.RealPath != s.skill.RealPath {
		placement.Notes = append(placement.Notes, "That is a copy with the same SKILL.md, so edits will not reach it.")
	}
	if have.Dir != "" && s.plan.Project == "" {
		placement.Notes = append(placement.Notes, "It has it in that project only. A second path to it would clash there.")
	}
	if o := have.Obstacle(evidence.Shadowed, evidence.Disabled); o != nil {
		placement.Notes = append(placement.Notes, o.Evidence+" "+o.Fix)
	}
	return placement
}

// harm returns the refusal of a link that would cost one of the folder's readers a skill.
func (s *sharer) harm(target *Target, readers []*Target) *Placement {
	for _, reader := range readers {
		who := reader.Title
		if reader != target {
			who += ", which reads the same folder,"
		}
		switch rival := s.find(reader, s.rival); {
		case rival != nil:
			return new(placed(Refused, filepath.Dir(rival.Path), "%s has another skill of that name. Rename or remove one of the two.", who))
		case slices.Contains(reader.Bundled, s.plan.Skill):
			return new(placed(Refused, "", "%s has a built-in skill of that name. Rename yours.", who))
		case s.gets[reader] != "" && reader.Duplicates == DuplicatesClash:
			return new(placed(Refused, s.gets[reader], "%s would have the skill twice. Move it to %s instead.", who, target.Folder))
		}
	}
	return nil
}

// Link is a symbolic link in an agent's skills folder.
type Link struct {
	Agent, Title string
	// Target is where it points, made absolute.
	Path, Target string
	// Ours is set if st made it, and Named if the user named its agent.
	Ours, Named bool
}

// Unshare decides on each link to the skill. One that leads out of all the agents' roots is how
// the user installed the skill, unless st made it.
func (p *Plan) Unshare(links []Link, roots []string) {
	for _, link := range links {
		placement := Placement{Outcome: Unlinked, Path: link.Path}
		if !link.Ours && !link.Named && !slices.ContainsFunc(roots, func(root string) bool { return evidence.Within(link.Target, root) }) {
			placement = placed(Kept, link.Path, "st did not make this link, and it may be how you installed the skill. To remove it too:")
			placement.Command = wording.ShellCommand("st", "unshare", p.Skill, "--from", link.Agent)
		}
		placement.Agent, placement.Title = link.Agent, link.Title
		p.Placements = append(p.Placements, placement)
	}
}
