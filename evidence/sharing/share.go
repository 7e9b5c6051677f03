package sharing

import (
	"fmt"
	"path/filepath"
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// Seat is one agent, as a plan to share one skill needs it.
type Seat struct {
	*evidence.Inventory
	Hosting
	// Asked is set if it is to get the skill. The others must only not be harmed.
	Asked bool
	// View is what its loader makes of the file.
	View evidence.Skill
	// Taken is set if something lies where the link would go.
	Taken bool
	// Reads has its roots, and RealFolder is Folder, with symbolic links resolved.
	Reads      []string
	RealFolder string
}

// Outcome is what sharing comes to for one agent.
type Outcome string

// The outcomes.
const (
	Linked Outcome = "link"
	// Has is an agent that needs no link of its own.
	Has Outcome = "has-it"
	// Skipped is an agent that takes no link for such a skill.
	Skipped Outcome = "skipped"
	Refused Outcome = "refused"
	// Unlinked and Kept are the fates of a link that exists.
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
func (p *Plan) Share(skill *evidence.Skill, seats []*Seat) {
	s := sharer{plan: p, skill: skill, seats: seats, gets: map[*Seat]string{}}
	for _, seat := range seats {
		if have := s.find(seat, s.same); have != nil {
			s.gets[seat] = have.Folder()
		}
	}
	for _, seat := range seats {
		if seat.Asked {
			placement := s.place(seat)
			placement.Agent, placement.Title = seat.Agent, seat.Title
			p.Placements = append(p.Placements, placement)
		}
	}
}

type sharer struct {
	plan  *Plan
	skill *evidence.Skill
	seats []*Seat
	// gets has the folder by which each agent reaches the skill, or will.
	gets map[*Seat]string
}

// find returns a skill that the agent would have in one session with the link.
func (s *sharer) find(seat *Seat, wanted func(*Seat, *evidence.Skill) bool) *evidence.Skill {
	for i := range seat.Skills {
		other, dir := &seat.Skills[i], s.plan.Project
		meets := dir == "" || other.Dir == "" || evidence.Within(dir, other.Dir) || evidence.Within(other.Dir, dir)
		// A stray fired once, from a folder that the agent does not read.
		stray := !slices.ContainsFunc(seat.Roots, func(r evidence.Root) bool { return evidence.Within(other.Path, r.Path) })
		if meets && !other.Has(evidence.Rejected) && (!stray || !other.Has(evidence.Conditional)) && wanted(seat, other) {
			return other
		}
	}
	return nil
}

func (s *sharer) same(seat *Seat, other *evidence.Skill) bool {
	return other.RealPath == s.skill.RealPath || other.Version == s.skill.Version && s.namesake(seat, other)
}

func (s *sharer) rival(seat *Seat, other *evidence.Skill) bool {
	return s.namesake(seat, other) && !s.same(seat, other)
}

// namesake passes over a name that the agent took from the present folder, as the link has its own.
func (s *sharer) namesake(seat *Seat, other *evidence.Skill) bool {
	return other.Name == s.plan.Skill || other.Name == seat.View.Name && seat.View.Name != filepath.Base(s.skill.Folder())
}

func placed(outcome Outcome, path, format string, args ...any) Placement {
	return Placement{Outcome: outcome, Path: path, Notes: []string{fmt.Sprintf(format, args...)}}
}

func (s *sharer) place(seat *Seat) Placement {
	if have := s.find(seat, s.same); have != nil {
		return s.has(have)
	}
	link := filepath.Join(seat.Folder, s.plan.Skill)
	switch o := seat.View.Obstacle(evidence.Rejected, evidence.Disabled); {
	case o != nil:
		return placed(Refused, "", "%s %s", o.Evidence, o.Fix)
	case s.gets[seat] != "":
		return placed(Has, s.gets[seat], "It reads this folder too, so it needs no link of its own.")
	case seat.Folder == "":
		placement := placed(Skipped, "", "%s", seat.Instead)
		if seat.ReadWith != nil {
			placement.Command = wording.ShellLine(append(slices.Clip(seat.ReadWith), s.skill.Path)...)
		}
		return placement
	}
	readers := slices.DeleteFunc(slices.Clone(s.seats), func(other *Seat) bool {
		return other != seat && !slices.Contains(other.Reads, seat.RealFolder)
	})
	if harm := s.harm(seat, readers); harm != nil {
		return *harm
	}
	if seat.Taken {
		return placed(Refused, link, "Something else is there, and st replaces nothing. Move it away first.")
	}
	placement := Placement{Outcome: Linked, Path: link}
	if seat.Caveat != "" {
		placement.Notes = append(placement.Notes, seat.Caveat)
	}
	for _, reader := range readers {
		switch had := s.gets[reader]; {
		case had != "" && reader.Repeats == RepeatsUnknown:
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
func (s *sharer) harm(seat *Seat, readers []*Seat) *Placement {
	for _, reader := range readers {
		who := reader.Title
		if reader != seat {
			who += ", which reads the same folder,"
		}
		switch rival := s.find(reader, s.rival); {
		case rival != nil:
			return new(placed(Refused, filepath.Dir(rival.Path), "%s has another skill of that name. Rename or remove one of the two.", who))
		case slices.Contains(reader.Bundled, s.plan.Skill):
			return new(placed(Refused, "", "%s has a built-in skill of that name. Rename yours.", who))
		case s.gets[reader] != "" && reader.Repeats == RepeatsClash:
			return new(placed(Refused, s.gets[reader], "%s would have the skill twice. Move it to %s instead.", who, seat.Folder))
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
			placement.Command = wording.ShellLine("st", "unshare", p.Skill, "--from", link.Agent)
		}
		placement.Agent, placement.Title = link.Agent, link.Title
		p.Placements = append(p.Placements, placement)
	}
}
