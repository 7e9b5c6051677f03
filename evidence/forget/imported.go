package forget

import (
	"crypto/sha256"
	"encoding/hex"

	"example.com/st/evidence"
)

// OriginFolder is the folder in which all that was imported from an origin lies.
func OriginFolder(origin string) string {
	return evidence.Transfer{Origin: origin, Importing: true}.Name("")
}

// Origin returns the origin that the rule forgets as a whole, if it does.
func (r Rule) Origin() string {
	if origin := evidence.OriginOf(r.Folder); r.Folder == OriginFolder(origin) {
		return origin
	}
	return ""
}

// ProjectHash stands for a project's identity in a rule, which outlives all else about the project.
func ProjectHash(id string) string {
	if id == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(id))
	return hex.EncodeToString(sum[:8])
}

// At returns the rules for this machine's folders as rules for the same paths at an origin.
func (rules Rules) At(origin string) Rules {
	return rules.moved(func(path string) string { return OriginFolder(origin) + path })
}

// ForImported returns what the rules for this machine's folders mean for an imported log. They cover the
// same project, and the same path, also below the other home.
func (rules Rules) ForImported(log *evidence.Log, home string) Rules {
	all := append(rules.At(log.Origin), rules.moved(evidence.Moves{{From: home, To: log.Home}}.Apply)...)
	return append(all, rules.OfProject(log)...)
}

// OfProject returns the rules for an imported log's project, as rules for its folder at its origin.
func (rules Rules) OfProject(log *evidence.Log) (own Rules) {
	for _, rule := range rules {
		if rule.Project != "" && log.Imported() && rule.Project == ProjectHash(log.ProjectID) {
			own = append(own, Rule{Folder: log.Project, Before: rule.Before, Worktrees: true})
		}
	}
	return own
}

func (rules Rules) moved(move func(path string) string) (moved Rules) {
	for _, rule := range rules {
		if rule.Folder == "" || evidence.OriginOf(rule.Folder) != "" {
			continue
		}
		except := rule.Except
		rule.Folder, rule.Except = move(rule.Folder), nil
		for _, top := range except {
			rule.Except = append(rule.Except, move(top))
		}
		moved = append(moved, rule)
	}
	return moved
}
