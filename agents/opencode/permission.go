package opencode

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/discover"
	"example.com/st/agents/layers"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

const allow, ask, deny = "allow", "ask", "deny"

// rule is one entry of the permissions. The setting's text is its action.
type rule struct {
	layers.Setting
	permission, pattern string
	// key leads to it in its file. Whole is set if the permission has one action, and no object of patterns.
	key   []string
	whole bool
}

// rules are in the order in which OpenCode goes through them: the last that matches wins.
type rules []rule

// rulesOf returns those of the agent that sessions start with. Its own come after the general ones.
func rulesOf(stack layers.Stack) rules {
	return append(mergeRules(stack), mergeRules(stack, "agent", defaultAgent(stack))...)
}

func defaultAgent(stack layers.Stack) string { return cmp.Or(stack.Get("default_agent").Str, "build") }

// mergeRules merges the rules below a key as OpenCode merges objects: a key keeps the place that it has in the weakest
// layer. The older setting "tools" lies under all of them.
func mergeRules(stack layers.Stack, below ...string) (merged rules) {
	for _, key := range []string{"tools", "permission"} {
		path := append(slices.Clip(below), key)
		for _, l := range slices.Backward(stack) {
			value := gjson.Parse(l.Text)
			for _, name := range path {
				value = value.Get(gjson.Escape(name))
			}
			if value.Type == gjson.String {
				merged.put(rule{layers.Setting{Result: value, Layer: l}, "*", "*", path, true})
			} else if value.IsObject() {
				merged.putAll(l, path, value)
			}
		}
	}
	return merged
}

func (rs *rules) putAll(l *layers.Layer, path []string, permissions gjson.Result) {
	for name, value := range permissions.ForEach {
		key := append(slices.Clip(path), name.Str)
		if value.IsObject() {
			for pattern, action := range value.ForEach {
				rs.put(rule{layers.Setting{Result: action, Layer: l}, name.Str, pattern.Str, append(slices.Clip(key), pattern.Str), false})
			}
			continue
		}
		switch value.Type {
		case gjson.True:
			value.Str = allow
		case gjson.False:
			value.Str = deny
		default:
		}
		rs.put(rule{layers.Setting{Result: value, Layer: l}, name.Str, "*", key, true})
	}
}

func (rs *rules) put(r rule) {
	start := slices.IndexFunc(*rs, func(old rule) bool { return old.permission == r.permission })
	if start < 0 {
		*rs = append(*rs, r)
		return
	}
	end := start
	for end < len(*rs) && (*rs)[end].permission == r.permission {
		end++
	}
	if r.whole || (*rs)[start].whole {
		*rs = slices.Replace(*rs, start, end, r)
	} else if i := slices.IndexFunc((*rs)[start:end], func(old rule) bool { return old.pattern == r.pattern }); i >= 0 {
		(*rs)[start+i] = r
	} else {
		*rs = slices.Insert(*rs, end, r)
	}
}

// of returns the rules that bear on a permission.
func (rs rules) of(permission string) rules {
	return slices.DeleteFunc(slices.Clone(rs), func(r rule) bool { return !matches(r.permission, permission) })
}

// last returns the rule that decides on a name, or nil.
func (rs rules) last(name string) *rule {
	for i := range slices.Backward(rs) {
		if matches(rs[i].pattern, name) {
			return &rs[i]
		}
	}
	return nil
}

// denial returns the rule that denies a name, or nil.
func (rs rules) denial(name string) *rule {
	if r := rs.last(name); r != nil && r.Str == deny {
		return r
	}
	return nil
}

// matches knows the wildcards * and ?.
func matches(pattern, text string) bool {
	if !strings.ContainsAny(pattern, "*?") || pattern == "*" {
		return pattern == text || pattern == "*"
	}
	matched, _ := regexp.MatchString("(?s)^"+strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))+"$", text) // only text that is not UTF-8 fails
	return matched
}

// scope is the settings of the sessions that start in one place.
type scope struct {
	*configuration
	place   workdir.Place
	stack   layers.Stack
	rules   rules
	refused *evidence.Obstacle
}

func (c *configuration) scope(place workdir.Place) *scope {
	stack := c.settings(place)
	return &scope{c, place, stack, rulesOf(stack).of(skillTool), c.refusal(stack)}
}

// apply gives a skill the obstacles that the settings raise. A denied skill can still be typed, unless a command has its name.
func (s *scope) apply(skill *evidence.Skill) {
	add := func(o evidence.Obstacle) {
		if skill.Project != "" {
			o.Project = ""
		}
		skill.AddObstacle(o)
	}
	if s.refused != nil {
		add(*s.refused)
	}
	if skill.Has(evidence.Rejected) {
		return
	}
	r := s.rules.denial(skill.Name)
	file, taken := s.command(s.place, s.stack, skill.Name)
	typing := fmt.Sprintf("/%s runs the command of that name in %s", skill.Name, cmp.Or(file, "OpenCode itself"))
	if r == nil {
		if taken {
			add(evidence.Obstacle{
				Cause: evidence.NameClash, Effect: evidence.Degraded, File: file,
				Evidence: "Typing " + typing + ", so only the model can load this skill.", Fix: "If you want to type it, give the skill another name.",
			})
		}
		return
	}
	what := strings.Join(r.key, ".") + " denies it to the model"
	o := r.Obstacle(evidence.ManualOnly, evidence.Unlisted, fmt.Sprintf("%s, so only typing /%s loads it", what, skill.Name), r.SwitchOnFix(skill.Name))
	if taken {
		o = r.Obstacle(evidence.TurnedOff, evidence.Disabled, what+", and typing "+typing, o.Fix)
	}
	if r.Layer.Path == "" {
		o.Line, o.Fix = 0, "Take that entry out of the variable."
	} else {
		o = discover.Switchable(o, skill.Name)
	}
	add(o)
}
