package pane

import (
	tea "charm.land/bubbletea/v2"

	"example.com/st/tui/style"
)

// Lazy builds its screen off the program's goroutine, when it comes into view and whenever the data changes.
type Lazy struct {
	// Build may return nil while what it needs is not there yet.
	Build func() (Screen, error)
	// Waiting says what the first build is doing.
	Waiting string
	// Costly screens are built again only when the user asks.
	Costly bool

	screen  Screen
	built   *Epoch
	loading bool
	err     error
}

// Load makes a Lazy.
func Load(build func() (Screen, error)) *Lazy { return &Lazy{Build: build, Waiting: "Loading…"} }

// Sync implements Screen.
func (l *Lazy) Sync(epoch Epoch) tea.Cmd {
	var inner tea.Cmd
	if l.screen != nil {
		inner = l.screen.Sync(epoch)
	}
	if l.loading || l.upToDate(epoch) {
		return inner
	}
	l.loading, l.built = true, &epoch
	build := l.Build
	return tea.Batch(inner, func() tea.Msg {
		screen, err := build()
		return Applied(func() {
			l.loading, l.err = false, err
			if err == nil && screen != nil {
				screen.Adopt(l.screen)
				l.screen = screen
			}
		})
	})
}

func (l *Lazy) upToDate(epoch Epoch) bool {
	switch {
	case l.built == nil:
		return false
	case l.Costly && l.screen != nil:
		return l.built.Asked == epoch.Asked
	}
	return *l.built == epoch
}

// Draw implements Screen.
func (l *Lazy) Draw(page style.Page, height int) []string {
	switch {
	case l.err != nil:
		return indented(page, func(p *style.Page) { p.Styledf(style.Bad, "%s", l.err) }, height)
	case l.screen == nil:
		return indented(page, func(p *style.Page) { p.Styledf(style.Faint, "%s", l.Waiting) }, height)
	}
	return l.screen.Draw(page, height)
}

// Controls implements Screen.
func (l *Lazy) Controls() Controls {
	if l.screen == nil || l.err != nil {
		return Controls{Loading: l.err == nil}
	}
	return l.screen.Controls()
}

// Mouse implements Screen.
func (l *Lazy) Mouse(mouse tea.Mouse) tea.Msg {
	if l.screen == nil || l.err != nil {
		return nil
	}
	return l.screen.Mouse(mouse)
}

// Adopt implements Screen. The old screen stays on view until the new one is built.
func (l *Lazy) Adopt(old Screen) {
	if old, ok := old.(*Lazy); ok {
		l.screen = old.screen
		if l.Costly && !old.loading {
			l.built = old.built
		}
	}
}
