package gemini

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/tidwall/gjson"

	"example.com/st/agents/discover"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// applyRefusals disables the skills of sessions that cannot start, because the CLI refuses a settings file or
// two extensions clash. A skill of every project is judged in the current folder.
func (d *discovery) applyRefusals(clash *evidence.Obstacle) {
	here, byDir := d.search.Here(), map[string]*evidence.Obstacle{}
	for i := range d.inventory.Skills {
		skill := &d.inventory.Skills[i]
		dir := cmp.Or(skill.Dir, here.Dir)
		if _, known := byDir[dir]; !known {
			byDir[dir] = cmp.Or(d.refusedSettings(dir), clash)
		}
		if byDir[dir] == nil {
			continue
		}
		o := *byDir[dir]
		if skill.Project == "" && o.File != d.settingsPath() && o.File == filepath.Join(dir, ".gemini", "settings.json") {
			o.Project = here.Project
		}
		// What followed from the file's missing values, such as a lack of trust, is no cause of its own.
		skill.Obstacles = slices.DeleteFunc(skill.Obstacles, func(other evidence.Obstacle) bool { return other.File == o.File })
		skill.AddObstacle(o)
	}
}

// refusedSettings returns the obstacle of a file that keeps the CLI from starting in a folder, or nil.
// It parses a workspace's settings even where it does not trust them.
func (d *discovery) refusedSettings(dir string) *evidence.Obstacle {
	for _, l := range d.settings(dir) {
		if fault := d.notAnObject(l.Path, l.Text); fault != nil {
			return new(discover.NoStart(d.Title(), l.Path, fault))
		}
	}
	if d.untrusted(dir); !d.usesTrustFile {
		return nil
	}
	path := d.trustPath()
	fault := d.notAnObject(path, d.files.Text(path))
	for folder, level := range gjson.Parse(d.files.Text(path)).ForEach {
		if !slices.Contains([]string{"TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST"}, level.Str) {
			fault = cmp.Or(fault, fmt.Errorf("the value for %s is not TRUST_FOLDER, TRUST_PARENT or DO_NOT_TRUST", folder.Str))
		}
	}
	if fault == nil {
		return nil
	}
	return new(discover.NoStart(d.Title(), path, fault))
}

func (d *discovery) notAnObject(path, text string) error {
	if text != "" && !gjson.Parse(text).IsObject() {
		return errors.New("it does not hold a JSON object")
	}
	return d.files.Faults[path]
}

// skipsSystemFile reports whether the CLI passes over an administrator's file, because somebody other than root
// could change it or a folder above it. It says so among the problems.
func (c *configuration) skipsSystemFile(file string) bool {
	if _, err := os.Stat(file); err != nil {
		return false
	}
	for _, path := range []string{file, skillfile.RealPath(file)} {
		for last := ""; path != last; last, path = path, filepath.Dir(path) {
			info, err := os.Stat(path)
			if err != nil {
				continue
			}
			if stat, ok := info.Sys().(*syscall.Stat_t); ok && (stat.Uid != 0 || info.Mode()&0o022 != 0) {
				if !slices.ContainsFunc(c.inventory.Problems, func(p evidence.Problem) bool { return p.Path == file }) {
					discover.AddProblem(c.inventory, file, fmt.Errorf("its settings do not apply, because users other than root can change %s", path))
				}
				return true
			}
		}
	}
	return false
}
