package health

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
)

// Folder is one skill file with its record in each agent that reads it, the agent
// that uses it most first, and those that say nothing of it last. It is a row of the health table.
type Folder []*SkillHealth

// Folders groups skills that are one file, keeping their order. With apart set,
// each agent's skill stays on its own.
func Folders(skills []*SkillHealth, apart bool) []Folder {
	folders := make([]Folder, 0, len(skills))
	at := make(map[string]int, len(skills))
	for _, v := range skills {
		i, seen := at[v.RealPath]
		if !seen || apart || v.RealPath == "" || folders[i].In(v.Agent) != nil {
			if !seen {
				at[v.RealPath] = len(folders)
			}
			folders = append(folders, Folder{v})
			continue
		}
		folders[i] = append(folders[i], v)
		slices.SortStableFunc(folders[i], func(a, b *SkillHealth) int { return cmp.Or(a.silence()-b.silence(), ByStatus.Compare(a, b)) })
	}
	return folders
}

// silence ranks a record by how little it says of the skill's use.
func (v *SkillHealth) silence() int {
	switch {
	case v.Unseen():
		return 2
	case v.noHistory && v.LastSeen.IsZero():
		return 1
	}
	return 0
}

// In returns the folder's record in one agent, or nil.
func (f Folder) In(agent string) *SkillHealth {
	if i := slices.IndexFunc(f, func(v *SkillHealth) bool { return v.Agent == agent }); i >= 0 {
		return f[i]
	}
	return nil
}

// Main is the record whose costs stand for the folder: that of the agent that uses it most, or
// for an idle one, of the agent that pays most for it.
func (f Folder) Main() *SkillHealth {
	if len(f) > 1 && f[0].Status.Idle() {
		return f.In(Costliest(f).Agent)
	}
	return f[0]
}

// Sum is the folder's record over all agents: the best status, the summed counts, and the costs of Main.
func (f Folder) Sum() *SkillHealth {
	if len(f) == 1 {
		return f[0]
	}
	sum, main := *f[0], f.Main()
	sum.AlwaysTokens, sum.BodyTokens = main.AlwaysTokens, main.BodyTokens
	for _, v := range f[1:] {
		sum.Fires += v.Fires
		sum.FiresInWindow += v.FiresInWindow
		sum.FiresByModel += v.FiresByModel
		sum.FiresByUser += v.FiresByUser
		sum.FiresInferred += v.FiresInferred
		sum.FiresUnlogged += v.FiresUnlogged
		sum.Preloads += v.Preloads
		sum.FailedCalls += v.FailedCalls
		sum.Engaged += v.Engaged
		sum.Spent.Add(v.Spent)
		sum.SessionsListed += v.SessionsListed
		sum.SessionsNameOnly += v.SessionsNameOnly
		sum.SessionsUnrecorded += v.SessionsUnrecorded
		if v.LastSeen.After(sum.LastSeen) {
			sum.LastSeen, sum.DaysIdle = v.LastSeen, v.DaysIdle
		}
		sum.LastFired = evidence.Later(sum.LastFired, v.LastFired)
	}
	return &sum
}

// markShared tells the records of each file what the other agents make of it, by whichever path they reach it.
func markShared(skills []*SkillHealth, window evidence.Window) {
	byFile := make(map[string][]*SkillHealth, len(skills))
	for _, v := range skills {
		if v.RealPath != "" {
			byFile[v.RealPath] = append(byFile[v.RealPath], v)
		}
	}
	for _, v := range skills {
		for _, other := range byFile[v.RealPath] {
			var list *[]string
			switch {
			case other.Agent == v.Agent:
			case !other.LastSeen.IsZero() && window.Contains(other.LastSeen):
				list = &v.UsedIn
			case other.Status == StatusUnknown && other.Unseen():
				list = &v.UnseenIn
			case other.Status == StatusUnknown:
				list = &v.UnknownIn
			}
			if list != nil && !slices.Contains(*list, other.Agent) {
				*list = append(*list, other.Agent)
			}
		}
	}
}

// Order is a way to sort skills.
type Order string

// The orders. Figures sort largest first, and times newest first.
const (
	ByStatus  Order = "status"
	ByName    Order = "name"
	BySource  Order = "source"
	ByFires   Order = "fires"
	ByEngaged Order = "engaged"
	ByAlways  Order = "ctx"
	ByBody    Order = "body"
	ByLast    Order = "last"
)

// Compare orders two skills.
func (o Order) Compare(a, b *SkillHealth) int {
	var first int
	switch o {
	case ByStatus:
		first = cmp.Or(a.Status.Rank()-b.Status.Rank(), b.Fires-a.Fires, b.Engaged-a.Engaged, b.AlwaysTokens-a.AlwaysTokens)
	case BySource:
		first = cmp.Compare(a.Source, b.Source)
	case ByFires:
		first = cmp.Or(b.Fires-a.Fires, b.FiresUnlogged-a.FiresUnlogged)
	case ByEngaged:
		first = b.Engaged - a.Engaged
	case ByAlways:
		first = b.AlwaysTokens - a.AlwaysTokens
	case ByBody:
		first = b.BodyTokens - a.BodyTokens
	case ByLast:
		first = time.Time.Compare(b.LastSeen, a.LastSeen)
	case ByName:
	}
	if first != 0 {
		return first
	}
	return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Agent, b.Agent), strings.Compare(a.Path, b.Path))
}

// SortSkills sorts skills in place.
func SortSkills(skills []*SkillHealth, order Order) { slices.SortStableFunc(skills, order.Compare) }

// SortFolders sorts folders in place, by their sums.
func SortFolders(folders []Folder, order Order) {
	slices.SortStableFunc(folders, func(a, b Folder) int { return order.Compare(a.Sum(), b.Sum()) })
}

// InsideAnother reports whether a skill that does not load lies in the folder of one that does. It is then
// most likely a sample or a test's input, which nobody wants to load.
func (h *Health) InsideAnother(v *SkillHealth) bool {
	return v.Status == StatusBroken && slices.ContainsFunc(h.Skills, func(other *SkillHealth) bool {
		folder := other.Folder()
		return other.Loads() && other.Plugin == v.Plugin && folder != "" && folder != v.Folder() && evidence.Within(v.Path, folder)
	})
}
