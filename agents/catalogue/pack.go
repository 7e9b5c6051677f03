package catalogue

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
	"example.com/st/evidence/secret"
	"example.com/st/evidence/sharing"
)

// The limits of one skill.
const maxFiles, maxBytes, maxUnpacked = 2000, 32 << 20, 128 << 20

// neverSent holds for what tools leave in a folder, and for files of local settings.
func neverSent(name string) bool {
	name = strings.ToLower(name)
	if rest, ok := strings.CutPrefix(name, ".env."); ok {
		return !slices.Contains([]string{"example", "sample", "template"}, rest)
	}
	return slices.Contains([]string{".git", ".ds_store", "node_modules", "__pycache__", ".venv", ".env", ".envrc"}, name) || strings.HasSuffix(name, ".swp")
}

// Pack reads the files of the publication's folder, and objects to those that must not be sent.
// Found is that folder's path as the agent finds it, which may lead through a link. It follows no link inside.
func (d *Draft) Pack(ctx context.Context, found, home string) error {
	p := d.publication
	ignored, err := d.ignored(ctx, found, contents(p.Folder))
	if err != nil {
		return err
	}
	total := 0
	err = filepath.WalkDir(p.Folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == p.Folder {
			return err
		}
		file := sharing.File{Path: strings.TrimPrefix(path, p.Folder+"/")}
		switch {
		case file.Path != evidence.SkillFile && (ignored[file.Path] || neverSent(entry.Name())):
			p.LeftOut = append(p.LeftOut, file.Path)
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		case entry.IsDir():
			return nil
		}
		if err := read(&file, path, entry); err != nil {
			return err
		}
		if main := skillfile.New(path, file.Content); file.Path == evidence.SkillFile && main.HasBlock() {
			file.Content, p.Stripped = main.WithoutBlocks().Raw, true
		}
		file.Size = len(file.Content)
		p.Files, total = append(p.Files, file), total+file.Size
		if len(p.Files) > maxFiles || total > maxBytes {
			return fmt.Errorf("%s is past st's limit of %d files or %d MiB for a skill; name what is no part of it in a .gitignore there", p.Folder, maxFiles, maxBytes>>20)
		}
		return nil
	})
	if err != nil {
		return err
	}
	objections := make([][]sharing.Objection, len(p.Files))
	parallel.For(len(p.Files), func(i int) {
		file := &p.Files[i]
		if file.Link {
			objections[i] = d.checkLink(file)
		}
		objections[i] = slices.Concat(objections[i], sharing.Leaks(file.Path, skillfile.Decode(file.Content), home), checkArchive(file))
	})
	p.Objections = slices.Concat(objections...)
	return nil
}

func read(file *sharing.File, path string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	file.Link = info.Mode()&fs.ModeSymlink != 0
	if !file.Link {
		file.Executable = info.Mode()&0o100 != 0
		file.Content, _, err = skillfile.ReadRegular(path, maxBytes)
	}
	return err
}

// checkArchive objects to a compressed file that holds a credential, or that cannot be searched for one.
func checkArchive(file *sharing.File) []sharing.Objection {
	var what string
	u := unpacker{room: maxUnpacked, visit: func(content string) {
		if secret.Holds(skillfile.Decode(content)) {
			what = "holds a credential in a compressed file"
		}
	}}
	if !u.unpack(file.Content, 0) && what == "" {
		what = fmt.Sprintf("is an archive that cannot be checked, being damaged, encrypted or over %d MiB unpacked; unpack it, or have git ignore it", maxUnpacked>>20)
	}
	if what == "" {
		return nil
	}
	return []sharing.Objection{{File: secret.Redact(file.Path), What: what}}
}

// checkLink lets a link be sent, as a relative one, if it leads to something that is sent too.
func (d *Draft) checkLink(link *sharing.File) []sharing.Objection {
	p := d.publication
	path := filepath.Join(p.Folder, link.Path)
	target, err := filepath.EvalSymlinks(path)
	what := "is a link that leads out of the skill's folder; copy in what it needs"
	switch {
	case err != nil:
		what = "is a link that leads nowhere"
	case evidence.Within(path, target) && evidence.Within(target, p.Folder):
		what = "is a link to a folder that holds it"
	case slices.ContainsFunc(p.LeftOut, func(left string) bool { return evidence.Within(target, filepath.Join(p.Folder, left)) }):
		what = "is a link to a file that is left out"
	case evidence.Within(target, p.Folder):
		link.Content, _ = filepath.Rel(filepath.Dir(path), target) // both are absolute
		link.Size = len(link.Content)
		return nil
	}
	return []sharing.Objection{{File: link.Path, What: what}}
}

// contents lists the paths in a folder, with a slash after each folder's. It does not look into those that are never sent.
func contents(folder string) (paths []string) {
	// What cannot be read is reported by Pack, unless it is ignored.
	_ = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case path == ".":
		case !entry.IsDir():
			paths = append(paths, path)
		case neverSent(entry.Name()):
			return fs.SkipDir
		default:
			paths = append(paths, path+"/")
		}
		return nil
	})
	return paths
}
