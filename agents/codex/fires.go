package codex

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"example.com/st/agents/disk"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/reach"
	"example.com/st/agents/shell"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

var lowerNeedle, upperNeedle = jsonl.NewNeedle("skill", 'k'), jsonl.NewNeedle("SKILL", 'K')

// mayReadSkill rules out, cheaply, a command that names no skill's file, not even by a glob.
func mayReadSkill(command, dir string) bool {
	return upperNeedle.In(command) || strings.IndexByte(command, '*') >= 0 && (lowerNeedle.In(command) || lowerNeedle.In(dir))
}

// skillReads returns the skill files that a command line prints, with globs expanded.
func (r *rollout) skillReads(c command) (reads []shell.Read) {
	// A call and then its item give the same command.
	if c != r.parsed {
		r.parsed = command{strings.Clone(c.text), strings.Clone(c.dir)}
		r.reads = shell.Parse(r.parsed.text, r.parsed.dir, r.agent.env.Home).Reads
	}
	for _, read := range r.reads {
		if isSkill, _ := path.Match(path.Base(read.Path), evidence.SkillFile); !isSkill || read.Executed {
			continue
		}
		pattern := path.Join(path.Dir(read.Path), evidence.SkillFile)
		var files []string
		// A folder's own name may have the characters of a glob.
		if !strings.ContainsAny(read.Path, "*?[") || r.skills().entry(read.Path) != nil || disk.Exists(read.Path) {
			files = []string{read.Path}
		} else {
			// The disk is searched only where Codex keeps skills.
			if _, inRoot := r.agent.nameByPlace(pattern); inRoot {
				files = reach.Glob(pattern)
			}
			for _, entry := range r.skills().entries {
				if matches, _ := path.Match(pattern, entry.Path); matches && !slices.Contains(files, entry.Path) {
					files = append(files, entry.Path)
				}
			}
			// What a glob matched back then, only the output can say.
			read.Sure, read.Maybe = read.Sure && len(files) == 0 && pattern == read.Path, true
		}
		if len(files) == 0 && !strings.ContainsAny(pattern, "*?") {
			files = []string{pattern}
		}
		for _, read.Path = range files {
			reads = append(reads, read)
		}
	}
	return reads
}

// countReads counts a fire for each read that its result proves. The turn is that
// of the command, which a slow one outlasts.
func (r *rollout) countReads(reads []shell.Read, res result, turnID, callID string) {
	for _, read := range reads {
		use, listed := r.identify(read.Path)
		if use.Path == "" || !res.proves(read, evidence.BareName(use.Name), listed || disk.Exists(use.Path), len(reads) == 1) {
			continue
		}
		use.By = evidence.ByModel
		if len(reads) == 1 {
			use.BodyTokens = tokens(res.output)
			// A fork has no listing of its own, and a folder need not bear its skill's name.
			if !listed && strings.HasPrefix(res.output, "---") {
				name := wording.OneLine(skillfile.New(use.Path, res.output).Frontmatter().Text("name"))
				use.Name = strings.TrimSuffix(use.Name, evidence.BareName(use.Name)) + cmp.Or(name, evidence.BareName(use.Name))
			}
		}
		switch {
		case turnID != "" && turnID != r.Current.ID && r.Current.ID != "":
			use.ID, use.Kind, use.Time = fireID(turnID, read.Path), evidence.Fire, r.time()
			earlier := r.Log.Uses[:r.Current.FirstUse]
			if !slices.ContainsFunc(earlier, func(u evidence.Use) bool { return strings.HasPrefix(u.ID, turnID) && sameSkill(&u, &use) }) {
				r.Log.Uses = append(r.Log.Uses, use)
			}
			continue
		case r.Current.ID == "":
			// Forks that go on from one point have the same stand-in for the turn's id.
			use.ID = fireID(r.Current.Key+callID, read.Path)
		default:
			use.ID = fireID(r.Current.Key, read.Path)
		}
		r.fire(use, r.Current.Response.ID)
	}
}

func fireID(turn, file string) string { return fmt.Sprintf("%s/%x", turn, xxhash.Sum64String(file)) }

// fire records a use, unless the turn has one of that skill.
func (r *rollout) fire(use evidence.Use, loader evidence.MessageID) {
	for i := range r.Log.Uses[r.Current.FirstUse:] {
		if other := &r.Log.Uses[r.Current.FirstUse+i]; strings.HasPrefix(other.ID, r.Current.Key) && sameSkill(other, &use) {
			return
		}
	}
	use.Kind, use.Time = evidence.Fire, r.time()
	if r.Current.Ended {
		r.Log.Uses = append(r.Log.Uses, use)
	} else {
		r.Current.Span.Load(r.Log, use, loader)
	}
}

// sameSkill allows for links: a mention names the target, and a read whatever path the model took.
func sameSkill(earlier, later *evidence.Use) bool {
	if earlier.Path == later.Path && (later.Path != "" || earlier.Name == later.Name) {
		return true
	}
	followsMention := earlier.By == evidence.ByUser && later.By == evidence.ByModel
	if !followsMention && earlier.Name != later.Name {
		return false
	}
	if a, b := targetOf(earlier.Path), targetOf(later.Path); a != "" && b != "" {
		return a == b
	}
	return followsMention && earlier.Name == later.Name
}

// identify says which of the session's skills a file is, and whether the listing
// had it. It has no path for any other SKILL.md: another agent's, or one being worked on.
func (r *rollout) identify(file string) (use evidence.Use, listed bool) {
	if entry := r.skills().entry(file); entry != nil {
		return evidence.Use{Name: entry.Name, Path: entry.Path}, true
	}
	name, ok := r.agent.nameByPlace(file)
	// A listing shows what the session was offered, and another checkout's skill was not.
	if dir := projectOf(file); !ok || dir != "" && r.Listing != 0 && !r.near(dir) {
		return use, false
	}
	return evidence.Use{Name: name, Path: file}, false
}

// near reports whether dir is the home, or on one line with the session's folder.
func (r *rollout) near(dir string) bool {
	return dir == r.agent.env.Home || dir == filepath.Dir(r.agent.home) ||
		evidence.Within(r.Dir, dir) || evidence.Within(dir, r.Dir)
}

// nameByPlace guesses the name of a file that lies where Codex keeps skills.
func (a *Agent) nameByPlace(file string) (string, bool) {
	name := path.Base(path.Dir(file))
	cached, inCache := strings.CutPrefix(file, a.pluginCache()+"/")
	if _, elsewhere, ok := strings.Cut(file, "/.codex/plugins/cache/"); ok || inCache {
		_, inMarket, _ := strings.Cut(cmp.Or(elsewhere, cached), "/")
		plugin, _, _ := strings.Cut(inMarket, "/")
		return plugin + ":" + name, true
	}
	return name, projectOf(file) != "" || evidence.Within(file, filepath.Join(a.home, "skills")) || evidence.Within(file, adminDir+"/skills")
}
