package switching

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
)

const syncedWarning = "A synced skill stays on in your account, and hiding it here is not tested against the agent. After the next session, `st scan` shows whether it is still listed."

// Warn tells what the switches of one agent take that is in use, what else goes with them, and what relies on their skills.
func (p *Preview) Warn(h *health.Health, switches []Switch, reach Reach) {
	var used []string
	for _, each := range switches {
		if each[0].Source == evidence.SourceSynced && !slices.Contains(p.Warnings, syncedWarning) {
			p.Warnings = append(p.Warnings, syncedWarning)
		}
		if len(each) > 1 || goesWhole(h, each[0]) {
			p.warnOfReach(h, each, reach)
		} else if each[0].InUse() && !each[0].Status.Idle() {
			used = append(used, each[0].Name)
		}
	}
	if len(used) > 0 {
		p.warnf("In use in %s: %s.", h.Coverage(switches[0][0].Agent).Title, strings.Join(used, ", "))
	}
	p.warnOfDependents(h, switches)
	p.warnOfCallers(h)
}

func (p *Preview) warnf(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

func goesWhole(h *health.Health, v *health.SkillHealth) bool {
	return v.Plugin != "" && h.Survey.Agent(v.Agent).Traits.WholePlugins
}

// warnOfReach tells what goes with a switch that is not one skill's alone.
func (p *Preview) warnOfReach(h *health.Health, each Switch, reach Reach) {
	var text, used, unknown []string
	var wanted []*health.SkillHealth
	kept := p.Of(Kept)
	for _, v := range each {
		switch {
		case slices.Contains(kept, v):
			wanted = append(wanted, v)
		case v.InUse():
			used, wanted = append(used, v.Name), append(wanted, v)
		case v.MayBeInUse():
			unknown = append(unknown, v.Name)
		}
	}
	if besides := reach.AlsoSwitched(&each[0].Skill); len(besides) > 0 {
		text = append(text, "Its "+wording.List(besides)+" go too.")
	}
	for _, group := range []struct {
		title string
		names []string
	}{{"Used subagents", h.SubagentsInUse(each[0])}, {"Skills whose use is unknown", unknown}, {"Used skills", used}} {
		if len(group.names) > 0 {
			text = append(text, group.title+" go too: "+strings.Join(group.names, ", ")+".")
		}
	}
	switch title := h.Coverage(each[0].Agent).Title; {
	case len(text) == 0:
	case each[0].IsPlugin():
		p.warnf("The plugin %s has no skill. %s", each[0].Plugin, strings.Replace(strings.Join(text, " "), " go too.", " go.", 1))
	case each[0].Plugin != "" && each[0].Plugin == each[len(each)-1].Plugin:
		p.warnf("%s can switch off only the whole plugin %s. %s", title, each[0].Plugin, strings.Join(text, " "))
	default:
		p.warnf("%s switches every skill named %s at once. %s", title, each[0].Name, strings.Join(text, " "))
	}
	if len(used) > 0 && len(wanted) < len(each) && goesWhole(h, each[0]) && len(Dependents(h, each[0])) == 0 {
		p.offerToKeep(Keep(h, reach, wanted))
	}
}

func (p *Preview) offerToKeep(k *Keeping) {
	var blocked []string
	for _, b := range k.Blocked {
		blocked = append(blocked, b.Name)
	}
	if len(blocked) > 0 {
		p.warnf("--keep cannot copy %s out of the plugin.", wording.List(blocked))
	} else if !k.Whole {
		p.warnf("To keep copies of what you use, run `%s`.", k.Command())
	}
}

// warnOfCallers tells what calls for the skills that go, unless that goes with them.
func (p *Preview) warnOfCallers(h *health.Health) {
	byReason, manual := map[string][]string{}, false
	for _, line := range p.Skills {
		if line.Way != Off && line.Way != Manual {
			continue
		}
		v, reason := line.Skill, line.Skill.KeepBecause
		if slices.ContainsFunc(v.Callers, func(c health.Caller) bool { return c.Reason == reason }) {
			reason = ""
		}
		for _, caller := range v.Callers {
			switch {
			case caller.Plugin == v.Plugin && goesWhole(h, v):
			case caller.Preloads:
				p.warnf("%s is %s, which will start without it: see %s.", v.Name, caller.Reason, caller.Place())
			default:
				if manual = manual || line.Way == Manual; reason == "" {
					reason = caller.Reason
				}
			}
		}
		if reason != "" && v.Status.Idle() {
			byReason[reason] = append(byReason[reason], v.Name)
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		p.warnf("%s may be in use without firing: %s.", wording.List(byReason[reason]), reason)
	}
	if manual {
		p.warnf("The model cannot load a manual skill, even where a text tells it to.")
	}
}
