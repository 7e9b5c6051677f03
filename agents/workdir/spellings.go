package workdir

import (
	"path/filepath"
	"slices"

	"example.com/st/agents/disk"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/totals"
)

// otherSpellings finds the folders that sessions spell in several ways, such as ~/code and ~/Code, and moves
// each to one spelling: the disk's, or else that of the first paths. It looks at the disk only for such a pair.
func otherSpellings(places []*totals.PlaceTotals, first []string) (moves evidence.Moves) {
	met, byFolded := map[string]bool{}, map[string][]string{}
	var meet func(dir string)
	meet = func(dir string) {
		if met[dir] || !filepath.IsAbs(dir) {
			return
		}
		met[dir] = true
		parent, _ := evidence.Split(dir)
		meet(parent)
		path, folded := moves.Apply(dir), evidence.Folded(dir)
		alike := byFolded[folded]
		if slices.Contains(alike, path) {
			return
		}
		if i := slices.IndexFunc(alike, func(other string) bool { return disk.SameDir(other, path) }); i >= 0 {
			moves = slices.Insert(moves, 0, evidence.Move{From: dir, To: skillfile.RealPath(alike[i])})
		} else {
			byFolded[folded] = append(alike, path)
		}
	}
	for _, dir := range first {
		meet(dir)
	}
	for _, place := range places {
		meet(place.Project)
		meet(place.Dir)
		for i := range place.Uses {
			// Of a touched file only the folder matters, and there are many to a folder.
			if folder, _ := evidence.Split(place.Uses[i].Path); place.Uses[i].Kind.Indirect() {
				meet(folder)
			} else {
				meet(place.Uses[i].Path)
			}
		}
	}
	return moves
}
