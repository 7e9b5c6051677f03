package discover

import (
	"path/filepath"
	"slices"

	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// Walk lists the skills below a root, with those that the search is to add to it.
func (s *Search) Walk(root string, layout skillfile.Layout, onError func(string, error)) []skillfile.Found {
	found := skillfile.Walk(root, layout, onError)
	if s.Adding == nil || s.Adding.Root != root {
		return found
	}
	for _, file := range s.Adding.Skills {
		added := skillfile.Found{Path: filepath.Join(root, filepath.Base(filepath.Dir(file)), evidence.SkillFile), RealPath: skillfile.RealPath(file), Depth: 1}
		// The cache of files goes by real paths, so it then has the text for a path that does not exist.
		_, _ = s.Files.Read(skillfile.Found{Path: file, RealPath: added.RealPath})
		found = append(slices.DeleteFunc(found, func(f skillfile.Found) bool { return f.Path == added.Path }), added)
	}
	return found
}
