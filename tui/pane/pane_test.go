package pane

import (
	"errors"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"example.com/st/tui/style"
)

// press sends keys, given by their names with spaces between.
func press(screen Screen, keys string) {
	named := map[string]tea.KeyPressMsg{
		"enter": {Code: tea.KeyEnter}, "esc": {Code: tea.KeyEscape}, "space": {Code: tea.KeySpace, Text: " "},
		"backspace": {Code: tea.KeyBackspace}, "left": {Code: tea.KeyLeft}, "ctrl+w": {Code: 'w', Mod: tea.ModCtrl},
	}
	for name := range strings.FieldsSeq(keys) {
		key, ok := named[name]
		if !ok {
			key = tea.KeyPressMsg{Code: rune(name[0]), Text: name}
		}
		screen.Controls().Press(key)
		screen.Draw(style.Page{Width: 40}, 10)
	}
}

// listOf takes rows such as "lint=20".
func listOf(rows ...string) *List {
	return &List{
		Columns: []style.Column{{Title: "NAME"}, {Title: "FIRES", Right: true}}, Len: len(rows), Markable: true,
		ID: func(i int) string { return rows[i] },
		Row: func(i int) []style.Cell {
			name, fires, _ := strings.Cut(rows[i], "=")
			return []style.Cell{style.Text(name), style.Text(fires)}
		},
	}
}

// state gives the first letter of each row, with > before the cursor's and * after a marked one.
func state(l *List) (text string) {
	selected := l.Selected()
	for _, i := range l.order {
		if i == selected {
			text += ">"
		}
		text += l.ID(i)[:1]
		if l.IsMarked(i) {
			text += "*"
		}
	}
	return text
}

func TestListKeys(t *testing.T) {
	for keys, want := range map[string]string{
		"j j j j":             "lc>n",
		"G g":                 ">lcn",
		"S":                   ">ncl",
		"/ ! n o":             ">lc",
		"/ ! enter":           ">lcn",
		"/ i space ! l i":     ">c",
		"/ o left n":          ">n",
		"v j":                 "l*>c*n",
		"j v j k k":           ">l*c*n",
		"v j v j":             "l*c*>n",
		"G space g v":         ">l*cn*",
		"v j esc j":           "lc>n",
		"*":                   ">l*c*n*",
		"* *":                 ">lcn",
		"/ ! n o enter * esc": ">l*c*n",
		"/ n o":               ">n",
		"/ c s t":             ">c",
		"/ z":                 "",
		"/ n o esc":           "lc>n",
		"/ n o enter esc":     "lc>n",
		"/ n o backspace":     ">ln",
		"/ t space z ctrl+w":  ">lcn",
		"space space":         "l*c*>n",
		"space k space":       "l>cn",
		"space space esc j k": "l>cn",
	} {
		l := listOf("lint=20", "commit-style=3", "notes=1.5k")
		if press(l, keys); state(l) != want {
			t.Errorf("after %q the list is %q, want %q", keys, state(l), want)
		}
	}
}

func TestSortingByAPickedColumn(t *testing.T) {
	for keys, want := range map[string]string{"": ">lcn", "j": ">cln", "j j": ">nlc", "j j j": ">lcn", "/ f i": ">nlc"} {
		l := listOf("lint=20", "commit-style=3", "notes=1.5k")
		picker := l.Controls().Press(tea.KeyPressMsg{Code: 's', Text: "s"}).(Popup)
		if press(picker.Screen, keys+" enter"); state(l) != want {
			t.Errorf("after %q the list is %q, want %q", keys, state(l), want)
		}
	}
}

func TestARebuiltListKeepsItsPlace(t *testing.T) {
	for _, c := range []struct {
		keys   string
		follow bool
		want   string
	}{
		{"", false, ">zabc"},
		{"space", false, "za*>bc"},
		{"", true, "zab>c"},
		{"k", true, ">zabc"},
	} {
		old, fresh := listOf("a", "b"), listOf("z", "a", "b", "c")
		old.Follow, fresh.Follow = c.follow, c.follow
		press(old, c.keys)
		if fresh.Adopt(old); state(fresh) != c.want {
			t.Errorf("%+v: got %q", c, state(fresh))
		}
	}
}

func TestLazyBuildsWhenDue(t *testing.T) {
	for _, c := range []struct {
		costly bool
		next   Epoch
		due    bool
	}{
		{false, Epoch{}, false}, {false, Epoch{Changed: 1}, true}, {true, Epoch{Changed: 1}, false}, {true, Epoch{Asked: 1}, true},
	} {
		lazy := &Lazy{Costly: c.costly, Build: func() (Screen, error) { return &Doc{}, nil }}
		lazy.Sync(Epoch{})().(Applied)()
		if due := lazy.Sync(c.next) != nil; due != c.due {
			t.Errorf("%+v: built again: %t", c, due)
		}
	}
}

func TestLazyShowsItsError(t *testing.T) {
	lazy := Load(func() (Screen, error) { return nil, errors.New("no store") })
	lazy.Sync(Epoch{})().(Applied)()
	if got := ansi.Strip(strings.Join(lazy.Draw(style.Page{Width: 40}, 5), "\n")); got != " no store" {
		t.Errorf("got %q", got)
	}
}
