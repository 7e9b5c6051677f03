package claude

import (
	"fmt"
	"maps"
	"slices"

	"example.com/st/agents/disk"
	"example.com/st/evidence"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/wording"
)

// FindPlugin implements agents.PluginFinder.
func (*Agent) FindPlugin(dir, entry string) (bool, error) {
	p, err := pluginAt(dir, entry)
	return p != nil, err
}

// pluginAt returns the plugin that an install from a folder would get, or nil if the folder is no plugin and no marketplace.
func pluginAt(dir, name string) (*plugin, error) {
	m := readMarket("", dir, marketPath(dir))
	m.name = m.file.fields["name"].Str
	names := slices.Sorted(maps.Keys(m.entries))
	if name == "" && len(names) == 1 {
		name = names[0]
	}
	switch entry, faults := m.entry(name); {
	case name == "" && disk.Exists(manifestPath(dir)):
		return folderPlugin(dir, inlineMarket, evidence.Root{}), nil
	case !m.file.exists():
		return nil, nil //nolint:nilnil // another agent may know the folder
	case len(m.faults) > 0 || len(faults) > 0:
		return nil, fmt.Errorf("%s", append(m.faults, faults...)[0].Evidence)
	case name == "":
		return nil, fmt.Errorf("%s is a marketplace; choose one of its plugins with --plugin: %s", dir, wording.Some(names, 12))
	case !entry.exists():
		return nil, wording.UnknownName("plugin", name, names, "")
	default:
		if p := m.offer(entry); p != nil {
			return p, nil
		}
		return nil, fmt.Errorf("the files of %s are not in this marketplace; get them from its source, %s, and name that folder", name, wording.OneLine(entry.fields["source"].Raw))
	}
}

// withAdded puts the plugin that the search is to take as installed after the others, or in the place of the one that it updates.
func withAdded(plugins []*plugin, adding *scan.Addition) []*plugin {
	if adding == nil || adding.Plugin == "" {
		return plugins
	}
	p, _ := pluginAt(adding.Plugin, adding.Entry) // FindPlugin has reported the error
	if p == nil {
		return plugins
	}
	p.added = true
	if i := slices.IndexFunc(plugins, func(old *plugin) bool { return old.name == p.name }); i >= 0 {
		return slices.Replace(plugins, i, i+1, p)
	}
	return append(plugins, p)
}
