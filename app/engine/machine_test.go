package engine

import (
	"path/filepath"
	"testing"

	"example.com/st/evidence/scan"
)

func TestTheWindowOfAScope(t *testing.T) {
	for name, c := range map[string]struct {
		settings                   string
		days                       int
		other, ignoreErrors, fails bool
		want                       int
	}{
		"the default":                 {want: 14},
		"the project's":               {settings: "health.days = 30", want: 30},
		"the scope's comes first":     {settings: "health.days = 30", days: 3, want: 3},
		"another project has its own": {settings: "health.days = 30", other: true, want: 14},
		"a faulty file":               {settings: "days = ", fails: true, want: 14},
		"which may be ignored":        {settings: "days = ", ignoreErrors: true, want: 14},
	} {
		t.Run(name, func(t *testing.T) {
			e, scope := newEngine(t), scan.Scope{Days: c.days}
			writeFile(t, filepath.Join(e.Dir, ".st.toml"), c.settings)
			if c.other {
				scope.Project = t.TempDir()
			}
			e.IgnoreConfigErrors = c.ignoreErrors
			if window, err := e.Window(scope); window.Days != c.want || window.Past || err != nil != c.fails {
				t.Errorf("got %+v, %v; want %d days", window, err, c.want)
			}
		})
	}
}
