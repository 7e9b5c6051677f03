package team

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/secret"
	"example.com/st/evidence/wording"
)

// FilePrefix and FileSuffix surround the id in the name of a file that st writes.
const (
	FilePrefix = "st-"
	FileSuffix = ".jsonl"
)

const tokenLength = 12

// token is a one-way mark of an installation. Two with different salts cannot be linked.
func token(origin, salt string) string {
	return fmt.Sprintf("%.*x", tokenLength/2, sha256.Sum256([]byte(origin+"\x00"+salt)))
}

// FileName is that of an installation's file for a project. Its second half signs its first, so that
// the installation can pick out its files with no other record.
func FileName(origin, project string) string {
	id := token(origin, "file "+project)
	return FilePrefix + id + token(origin, id) + FileSuffix
}

// Owns reports whether an installation wrote a file. A syncing program's copy of it counts too.
func Owns(origin, file string) bool {
	id, ok := strings.CutPrefix(file, FilePrefix)
	return ok && len(id) > tokenLength && strings.HasPrefix(id[tokenLength:], token(origin, id[:tokenLength]))
}

// ScopeOf is the scope under which a skill would be shared. It is zero for a personal skill.
func ScopeOf(skill *evidence.Skill) Scope {
	if skill.Plugin != "" {
		name, _, _ := strings.Cut(skill.Plugin, "@")
		return Scope{Plugin: shareable(name)}
	} else if skill.Project != "" {
		return Scope{Project: shareable(skill.ProjectID)}
	}
	return Scope{}
}

// NameOf is what a team calls a skill. Some agents name a project's skill by its folder and some by its
// frontmatter, and under two names one file would look unused under one of them.
func NameOf(skill *evidence.Skill) string {
	folder := filepath.Dir(skill.RealPath)
	if skill.Plugin != "" || filepath.Base(skill.RealPath) != evidence.SkillFile || folder == skill.Project {
		return shareable(skill.Name)
	}
	return shareable(strings.TrimSuffix(skill.Name, evidence.BareName(skill.Name)) + filepath.Base(folder))
}

// shareable makes a text fit for a file.
func shareable(text string) string {
	if text = strings.ToValidUTF8(secret.Mask(text), "\uFFFD"); len(text) > MaxText {
		return wording.Shorten(text, MaxText/4)
	}
	return text
}

// IsFileName reports whether st could have given a file its name.
func IsFileName(name string) bool {
	return len(name) == len(FileName("", "")) && strings.HasPrefix(name, FilePrefix) && strings.HasSuffix(name, FileSuffix)
}
