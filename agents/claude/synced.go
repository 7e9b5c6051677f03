package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents/disk"
	"example.com/st/agents/layers"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// The skills of a claude.ai account cannot be had with a scripted model, so the rules for them are untested.
const (
	syncedFolder, syncedName = "synced", "anthropic-skills"
	syncKey                  = "syncClaudeAiSkills"
	// desktopFolder lies in the home, and has the skills of each account in <id>/<id>/skills.
	desktopFolder = "/Library/Application Support/Claude/local-agent-mode-sessions/skills-plugin/"
)

// fromDesktop reports whether the desktop app brings a skill. It does so as a plugin, which no setting of a skill reaches.
func fromDesktop(skill *evidence.Skill) bool {
	return skill.Source == evidence.SourceSynced && strings.Contains(skill.Path, desktopFolder)
}

// setAsideSynced takes what the client keeps in the user's skills folder out of the files found there.
func (d *discovery) setAsideSynced(root string, found []skillfile.Found) []skillfile.Found {
	return slices.DeleteFunc(found, func(f skillfile.Found) bool {
		folder, rest, _ := strings.Cut(strings.TrimPrefix(f.Path, root+"/"), "/")
		if folder == syncedFolder && f.Depth > 1 && f.Depth <= 3 && f.Fault == skillfile.TooDeep && !strings.Contains("/"+rest, "/.") {
			f.Fault = skillfile.NoFault
			d.synced = append(d.synced, f)
			return true
		}
		return f.Depth > 1 && (folder == syncedFolder || folder == ".trash" || folder == ".staging")
	})
}

// addSynced adds the skills of the user's accounts: those that the client has downloaded, then those of the
// desktop app. Copies of one name are one skill, for which the copy of the account in use stands.
func (d *discovery) addSynced(here layers.Stack) {
	root, desktop := filepath.Join(d.home, "skills", syncedFolder), filepath.Join(d.env.Home, desktopFolder)
	found := d.synced
	if disk.IsDir(desktop) {
		d.inventory.Roots = append(d.inventory.Roots, evidence.Root{Path: desktop, Source: evidence.SourceSynced})
		found = append(found, slices.DeleteFunc(skillfile.Walk(desktop, skillfile.Layout{Depth: 4}, d.addProblem), func(f skillfile.Found) bool {
			return f.Fault != skillfile.NoFault || filepath.Base(accountFolder(f.Path)) != "skills"
		})...)
	}
	if len(found) == 0 {
		return
	}
	d.inventory.Roots = append(d.inventory.Roots, evidence.Root{Path: root, Source: evidence.SourceSynced})
	login := d.login()
	ids := []string{login.Get("organizationUuid").Str, login.Get("accountUuid").Str}
	ofLogin := func(path string) bool {
		return ids[0] != "" && strings.Contains(path, ids[0]) && strings.Contains(path, ids[1]) || accountFolder(path) == root
	}
	// Where the files name no login, the account that was synced last is taken to be in use.
	newest := map[string]int64{}
	for _, f := range found {
		newest[accountFolder(f.Path)] = max(newest[accountFolder(f.Path)], f.Stamp.Modified)
	}
	rank := func(path string) int {
		return slices.Index([]bool{evidence.Within(path, root) && (ofLogin(path) || ids[0] == ""), ofLogin(path), true}, true)
	}
	slices.SortStableFunc(found, func(a, b skillfile.Found) int {
		return cmp.Or(rank(a.Path)-rank(b.Path), cmp.Compare(newest[accountFolder(b.Path)], newest[accountFolder(a.Path)]))
	})
	var first []skillfile.Found
	copies := map[string][]string{}
	for _, f := range found {
		name := filepath.Base(filepath.Dir(f.Path))
		if copies[name] = append(copies[name], f.Path); len(copies[name]) == 1 {
			first = append(first, f)
		}
	}
	skills := d.search.Add(&d.inventory, d, evidence.Root{Path: root, Source: evidence.SourceSynced}, first)
	for i := range skills {
		skill := &skills[i]
		skill.Name, skill.Aliases, skill.Links = syncedName+":"+skill.Name, []string{skill.Name}, copies[skill.Name][1:]
		if fromDesktop(skill) {
			skill.SwitchedIn = "the desktop app's list of skills"
		}
		for j := range skill.Obstacles {
			skill.Obstacles[j].Fix, skill.Obstacles[j].Untested = "If the skill is your own, change it on claude.ai. The next sync undoes an edit here.", true
		}
		inUse := ofLogin(skill.Path) || ids[0] == "" && accountFolder(skill.Path) == accountFolder(found[0].Path)
		if o := d.syncObstacle(here, skill, login.Exists(), inUse); o != nil {
			o.Untested = true
			skill.AddObstacle(*o)
		}
	}
}

func accountFolder(file string) string { return filepath.Dir(filepath.Dir(file)) }

// syncObstacle says why the next session would not get a skill of an account, if so.
func (d *discovery) syncObstacle(here layers.Stack, skill *evidence.Skill, signedIn, accountInUse bool) *evidence.Obstacle {
	for _, l := range here {
		if set := (layers.Stack{l}).Get(syncKey); set.Off() && l.Name != "project" && !fromDesktop(skill) {
			return new(set.Obstacle(evidence.Gated, evidence.Disabled, syncKey+" is false, which hides the skills of your claude.ai account", "Remove that entry."))
		}
	}
	o := &evidence.Obstacle{Cause: evidence.Gated, Effect: evidence.Conditional, File: skill.Path, Fix: "Sign in to that account with /login to have it."}
	switch listing := d.search.Listing; {
	case listing != nil && slices.ContainsFunc(listing.Entries, func(e evidence.Entry) bool { return e.Name == skill.Name }):
		return nil
	case fromDesktop(skill):
		o.Evidence, o.Fix = "The desktop app brings it, to its own sessions only.", "Start the session in the desktop app to have it."
	case !signedIn && cmp.Or(d.variable(here, "ANTHROPIC_API_KEY"), d.variable(here, "ANTHROPIC_AUTH_TOKEN")) != "":
		o.Evidence = "It was synced from a claude.ai account, and Claude Code is set to use an API key."
	case !accountInUse:
		o.Evidence = "It was synced from a claude.ai account other than the one in use."
	default:
		return nil
	}
	return o
}

// refuseReserved rejects the user's own skills, commands and workflows that use a name kept for synced skills.
func refuseReserved(skills []evidence.Skill) {
	for i := range skills {
		skill := &skills[i]
		for j, name := range append([]string{skill.Name}, skill.Aliases...) {
			prefix, _, _ := strings.Cut(name, ":")
			isFolder := j == 0 && skill.Folder() != "" && !isOwnCommand(skill)
			if strings.EqualFold(prefix, syncedName) || isFolder && strings.EqualFold(name, syncedFolder) {
				skill.AddObstacle(evidence.Obstacle{
					Cause: evidence.WrongLayout, Effect: evidence.Rejected, File: skill.Path,
					Evidence: fmt.Sprintf("Claude Code keeps the name %s for the skills of a claude.ai account, and loads no other under it.", prefix),
					Fix:      "Give it another name.",
				})
				break
			}
		}
	}
}
