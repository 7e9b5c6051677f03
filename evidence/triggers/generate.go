package triggers

import (
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/rank"
)

// everyday are requests that no skill should answer.
var everyday = []string{"What is 17 times 23?", "Which river flows through Vienna?", "Thanks, that is all for now."}

// Generate makes up to n prompts that should fire a skill and up to n that should not.
// The same skills always give the same prompts. It is not safe for concurrent use.
func (c *Candidates) Generate(skill *evidence.Skill, bodies Bodies, n int) []Prompt {
	var prompts []Prompt
	add := func(query string, should bool, origin Origin) {
		if !slices.ContainsFunc(prompts, func(p Prompt) bool { return strings.EqualFold(p.Query, query) }) {
			prompts = append(prompts, Prompt{query, should, origin})
		}
	}
	wanted, refused := c.topics(skill, bodies)
	for round := range rounds {
		for i, t := range wanted {
			if len(prompts) < n {
				add(t.ask(round, i), true, t.origin)
			}
		}
	}
	limit := len(prompts) + n
	nearMisses := limit - min(n/4, len(everyday))
	for i, t := range refused[:min(len(refused), n/3)] {
		add(t.ask(0, i), false, FromRefusal)
	}
	for i, t := range c.rivalTopics(skill, n) {
		if len(prompts) < nearMisses {
			add(t.ask(0, i), false, FromRival)
		}
	}
	for _, query := range everyday {
		if len(prompts) < limit {
			add(query, false, FromEveryday)
		}
	}
	return prompts
}

// topics returns what a skill says it is for, and what it says it is not for. The body's
// topics alternate with the description's: the model never sees them before it chooses,
// so they show whether the description covers the skill's purpose.
func (c *Candidates) topics(skill *evidence.Skill, bodies Bodies) (wanted, refused []topic) {
	var described, whenToUse, opening []topic
	rank.Passages(bodies.document(skill), c.names, func(part rank.Part, text string) {
		if strings.HasPrefix(text, "#") || strings.HasPrefix(text, "|") || strings.HasSuffix(text, ":") {
			return
		}
		switch part {
		case rank.PartDescription:
			described = append(described, topicsIn(text, FromDescription)...)
		case rank.PartWhenToUse:
			// Other lines there give background, or are half of a wrapped sentence.
			if task, listed := strings.CutPrefix(strings.Replace(text, "* ", "- ", 1), "- "); listed && !strings.HasPrefix(task, "Before") && !strings.HasPrefix(task, "After") {
				whenToUse = append(whenToUse, slices.DeleteFunc(topicsIn(task, FromBody), topic.unclear)...)
			}
		case rank.PartOpening:
			if len(described)+len(opening) == 0 {
				opening = slices.DeleteFunc(topicsIn(text, FromBody), topic.unclear)
			}
		case rank.PartWhenNotToUse:
			if strings.HasPrefix(text, "- ") || strings.Contains(skill.Description, text) {
				refused = append(refused, refusedIn(text)...)
			}
		case rank.PartName, rank.PartBody:
		}
	})
	// A phrase of unknown grammar makes a poor sentence, so it is used only if there is no other.
	if !slices.ContainsFunc(described, func(t topic) bool { return !t.unclear() }) {
		described = slices.DeleteFunc(described, func(t topic) bool { return len(strings.Fields(t.text)) < leastWords })
		described = described[:min(len(described), 1)]
	} else {
		described = slices.DeleteFunc(described, topic.unclear)
	}
	if wanted = alternate(described, whenToUse); len(wanted) == 0 {
		wanted = opening[:min(len(opening), 1)]
	}
	if len(wanted) == 0 {
		wanted = []topic{{text: strings.NewReplacer("-", " ", "_", " ").Replace(evidence.BareName(skill.Name)), form: formUnclear, origin: FromDescription}}
	}
	return wanted, refused
}

// rivalTopics takes topics in turn from the descriptions of the skills most like this one.
func (c *Candidates) rivalTopics(skill *evidence.Skill, most int) []topic {
	var lists [][]topic
	for _, rival := range c.Nearest(skill, (most+1)/2) {
		if c.described[rival] == nil {
			c.described[rival], _ = c.topics(rival, nil)
		}
		lists = append(lists, c.described[rival])
	}
	return alternate(lists...)
}

// Nearest returns up to n other candidates, those most like the given one first.
func (c *Candidates) Nearest(skill *evidence.Skill, n int) []*evidence.Skill {
	var nearest []*evidence.Skill
	add := func(other *evidence.Skill) {
		if len(nearest) < n && evidence.BareName(other.Name) != evidence.BareName(skill.Name) && !slices.Contains(nearest, other) {
			nearest = append(nearest, other)
		}
	}
	for _, m := range c.index.Rank(skill.Name + " " + skill.Description) {
		add(c.skills[m.Doc])
	}
	for _, other := range c.skills {
		add(other)
	}
	return nearest
}

func alternate(lists ...[]topic) []topic {
	var all []topic
	for i, more := 0, true; more; i++ {
		more = false
		for _, list := range lists {
			if i < len(list) {
				all, more = append(all, list[i]), true
			}
		}
	}
	return all
}
