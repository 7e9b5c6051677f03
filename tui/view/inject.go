package view

import (
	"example.com/st/tui/style"
)

// Injection is what `st inject` does to one skill's file.
type Injection struct {
	Skill, Path string
	Changed     bool
	// Tokens is what the block costs each time the skill fires.
	Tokens int
}

// Injections says which skills have the block or lose it, and what it costs.
func Injections(p *style.Page, injections []Injection, removing bool) {
	p.Gap()
	switch {
	case len(injections) == 0 && removing:
		p.Textf("No skill here has st's block.")
		return
	case len(injections) == 0:
		p.Textf("No skill to wrap. st wraps the skills that lie in this project and are chosen in .st.toml; name one, or give --all.")
		return
	}
	table := &style.Table{Columns: []style.Column{{Title: "SKILL", Min: 12}, {Title: "BLOCK"}, {Title: "TOKENS", Right: true}, {Title: "FILE", Min: 16, Tail: true}}}
	for _, each := range injections {
		state, sign := "up to date", "+"
		if removing {
			state, sign = "removed", "-"
		} else if each.Changed {
			state = "changed"
		}
		table.Add(style.Text(each.Skill), style.Text(state), style.Textf("%s%d", sign, each.Tokens), style.Dim(p.Path(each.Path)))
	}
	p.Table(table)
	if !removing {
		p.Gap()
		p.Textf("The block adds those tokens each time its skill fires, and a call of st record; it adds nothing to the listing.")
	}
}
