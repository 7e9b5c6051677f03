package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

const (
	maxFile = 1 << 20
	// userOnly and teamTable make st reach out. A cloned repository must not steer that.
	userOnly, teamTable = "find.catalogues", "team."
	// profilesTable names folders to read, which a cloned repository must not choose either.
	profilesTable = "profiles."
	// runTable decides what the user's model is told, and at what cost.
	runTable = "run."
)

// A setter takes a key's value, or says what that has to be.
type setter func(value any) (want string)

func (c *Config) setters(path string) map[string]setter {
	p := &c.Patterns
	setters := map[string]setter{
		"health.days":             number(&c.Days, 1, MaxDays),
		"patterns.min_sessions":   number(&p.MinSessions, 2, 10000),
		"patterns.min_length":     number(&p.MinLength, 2, 20),
		"patterns.max_length":     number(&p.MaxLength, 2, 20),
		"patterns.lookback_days":  number(&p.LookbackDays, 1, MaxDays),
		"patterns.min_confidence": fraction(&p.MinConfidence),
		"patterns.ignored_tools":  names(&p.IgnoredTools),
		userOnly:                  names(&c.Catalogues),
		teamTable + "push":        address(&c.Team.Push),
		teamTable + "read":        address(&c.Team.Read),
		"lint.agents":             names(&c.Lint.Agents),
		"lint.ignore":             names(&c.Lint.Ignore),
		"lint.exclude":            c.Lint.setExclude,
		"inject.skills":           names(&c.Inject),
	}
	setters[runTable+"mode"] = func(value any) string {
		mode, _ := value.(string)
		if c.RunMode = evidence.Mode(mode); !c.RunMode.Instructs() && c.RunMode != evidence.ModePassive {
			return fmt.Sprintf("%q, %q or %q", evidence.ModeFull, evidence.ModeReflection, evidence.ModePassive)
		}
		return ""
	}
	setters[runTable+"tui"] = func(value any) string {
		var ok bool
		if c.RunTUI, ok = value.(bool); !ok {
			return "true or false"
		}
		return ""
	}
	setters["off.keep"] = func(value any) string {
		var kept []string
		want := names(&kept)(value)
		for _, name := range kept {
			c.Keep[name] = path
		}
		return want
	}
	for agent := range c.Profiles {
		setters[profilesTable+agent] = func(value any) string {
			var homes []string
			want := names(&homes)(value)
			if c.Profiles[agent] = homes; want != "" || slices.ContainsFunc(homes, func(home string) bool { return !filepath.IsAbs(strings.TrimPrefix(home, "~")) }) {
				return `a list of folders that start with / or ~/, such as ["~/work/home"]`
			}
			return ""
		}
	}
	return setters
}

func number(to *int, least, most int64) setter {
	return func(value any) string {
		n, ok := value.(int64)
		if !ok || n < least || n > most {
			return fmt.Sprintf("a whole number from %d to %d", least, most)
		}
		*to = int(n)
		return ""
	}
}

func fraction(to *float64) setter {
	return func(value any) string {
		f, ok := value.(float64)
		if n, whole := value.(int64); whole {
			f, ok = float64(n), true
		}
		*to = f
		if ok && f >= 0 && f <= 1 {
			return ""
		}
		return "a number from 0 to 1"
	}
}

func names(to *[]string) setter {
	return func(value any) string {
		list, ok := value.([]any)
		*to = make([]string, len(list))
		for i, each := range list {
			(*to)[i], _ = each.(string)
		}
		if !ok || slices.Contains(*to, "") {
			return `a list of texts, such as ["one", "two"]`
		}
		return ""
	}
}

// read takes all of a file's settings, or none and says what is wrong with each.
func (c *Config) read(path string) error {
	raw, _, err := skillfile.ReadRegular(path, maxFile)
	if skillfile.Absent(err) {
		return nil
	} else if err != nil {
		return fmt.Errorf("%s: %s", path, disk.Problem(path, err).Message)
	}
	text, values := skillfile.Decode(raw), map[string]any{}
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		line := 1
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = located.Position()
		}
		return fmt.Errorf("%s:%d: this is not valid TOML: %s", path, line, strings.TrimPrefix(err.Error(), "toml: "))
	}

	const most = 10
	next := *c
	next.Profiles, next.Keep = maps.Clone(c.Profiles), maps.Clone(c.Keep)
	setters := next.setters(path)
	var faults []error
	fault := func(key []string, message string) {
		if len(faults) < most {
			faults = append(faults, fmt.Errorf("%s:%d: %s", path, edit.TOMLLine(text, key...), message))
		}
	}
	walk(nil, values, func(key []string, value any) {
		name := strings.Join(key, ".")
		switch set := setters[name]; {
		case set == nil:
			fault(key, unknown(name, slices.Sorted(maps.Keys(setters))))
		case (name == userOnly || strings.HasPrefix(name, teamTable)) && path != c.UserFile:
			fault(key, fmt.Sprintf("a project's file can never name a URL or a command; move %s to %s", name, c.UserFile))
		case strings.HasPrefix(name, profilesTable) && path != c.UserFile:
			fault(key, fmt.Sprintf("a project's file can never name an agent's folder; move %s to %s", name, c.UserFile))
		case strings.HasPrefix(name, runTable) && path != c.UserFile:
			fault(key, fmt.Sprintf("how a run is traced is each user's own choice; move %s to %s", name, c.UserFile))
		default:
			if want := set(value); want != "" {
				fault(key, name+" must be "+want)
			}
		}
	})
	if p := next.Patterns; p.MinLength > p.MaxLength {
		key := []string{"patterns", "max_length"}
		if p.MinLength != c.Patterns.MinLength {
			key[1] = "min_length"
		}
		fault(key, fmt.Sprintf("patterns.min_length (%d) must not be above patterns.max_length (%d)", p.MinLength, p.MaxLength))
	}
	if t := next.Team; t.Push != "" && t.Read != "" && t.Push != t.Read {
		fault([]string{"team", "read"}, "team.push is read as well, and there is one team; remove team.read")
	}
	if len(faults) == 0 {
		*c = next
	}
	return errors.Join(faults...)
}

// walk visits each key of each top-level table, and whatever else stands at the top.
func walk(parent []string, table map[string]any, visit func(key []string, value any)) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		key := append(slices.Clip(parent), name)
		if inner, ok := table[name].(map[string]any); ok && parent == nil {
			walk(key, inner, visit)
		} else {
			visit(key, table[name])
		}
	}
}

func unknown(name string, known []string) string {
	nearest := wording.Nearest(name, known)
	for _, key := range known {
		if strings.HasSuffix(key, "."+name[strings.LastIndexByte(name, '.')+1:]) {
			nearest = key
		}
	}
	if table, key, ok := strings.Cut(nearest, "."); ok {
		return fmt.Sprintf("unknown key %q; did you mean %s under [%s]?", name, key, table)
	}
	return fmt.Sprintf("unknown key %q; the keys are %s", name, strings.Join(known, ", "))
}
