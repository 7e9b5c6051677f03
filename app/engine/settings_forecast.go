package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.com/st/agents/edit"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/wording"
)

// scanAfter judges the skills as they would be after some changes to settings.
func (s *Settings) scanAfter(scope scan.Scope, changes []edit.FileChange) (*health.Health, error) {
	scope.StoredOnly, scope.Needs, scope.Planned = true, false, map[string]string{}
	for _, change := range changes {
		scope.Planned[change.Path] = change.After
	}
	return s.scanner.Scan(scope)
}

// spareOtherAgents fails if one agent's changes would take a skill that is in use, and was not asked for,
// from another agent. That can happen in a project, where some agents read each other's settings.
func (s *Settings) spareOtherAgents(editor *edit.Editor, agent health.Coverage, report *health.Health, asked []*health.SkillHealth) error {
	changes, err := editor.Changes()
	if err != nil || !slices.ContainsFunc(changes, func(c edit.FileChange) bool { return !evidence.Within(c.Path, agent.Home) }) {
		return err
	}
	scope := report.Survey.Scope
	scope.Agents = slices.DeleteFunc(s.AgentNames(), func(name string) bool { return name == agent.Agent })
	scope.Needs = false
	before, beforeErr := s.scanner.Scan(scope)
	after, afterErr := s.scanAfter(scope, changes)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return err
	}
	wanted := map[string]bool{}
	for _, v := range before.Skills {
		wanted[v.Key()+v.Path] = v.MayBeInUse() && !v.Has(evidence.Disabled)
	}
	for _, v := range asked {
		delete(wanted, v.Key()+v.Path)
	}
	for _, v := range after.Skills {
		if o := v.Obstacle(evidence.Disabled); o != nil && wanted[v.Key()+v.Path] {
			return fmt.Errorf("nothing was changed, because %s reads %s too and would lose %s, which is in use there; leave %s out, or first run `%s`",
				after.Coverage(v.Agent).Title, o.File, v.Name, cmp.Or(v.Plugin, v.Name), wording.ShellCommand("st", "off", v.Name, "--agent", v.Agent))
		}
	}
	return nil
}
