package catalogue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/st/agents/disk"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

const ignoreFile = ".gitignore"

// checkout is where a skill's folder lies as git sees it.
type checkout struct {
	// top is the top of the work tree, and prefix the folder's path from there. Outside git the folder is its own top.
	top, prefix string
	// exclude is the repository's info/exclude, and settings has its values for the options that bear on ignoring.
	exclude  string
	settings []string
	// tracked has the folder's files that are in the index. Git ignores none of those.
	tracked []string
}

// ignored asks git which of the paths in the skill's folder it ignores: where the folder really
// lies, and also where the agent finds it, if that is a link in another checkout.
func (d *Draft) ignored(ctx context.Context, found string, paths []string) (map[string]bool, error) {
	folder := d.publication.Folder
	actual, err := findCheckout(ctx, folder, "")
	if err != nil {
		return nil, err
	}
	checkouts := []*checkout{actual}
	if actual == nil {
		checkouts[0] = &checkout{top: folder}
	}
	if parent, rest := beforeLink(found); parent != "" {
		linked, err := findCheckout(ctx, parent, rest)
		if err != nil {
			return nil, err
		} else if linked != nil {
			checkouts = append(checkouts, linked)
		}
	}
	ignored := map[string]bool{}
	for i, c := range checkouts {
		rules, err := copyRules(ctx, c, folder, paths, filepath.Join(d.scratch, "rules-"+strconv.Itoa(i)))
		if err != nil {
			return nil, err
		}
		matches, err := rules.match(ctx, paths)
		if err != nil {
			return nil, err
		}
		for _, m := range matches {
			ignored[m.path] = true
		}
	}
	for _, file := range checkouts[0].tracked {
		for ; file != "."; file = path.Dir(file) {
			delete(ignored, file)
		}
	}
	return ignored, addNested(ctx, ignored, folder, paths)
}

// addNested adds what the repositories inside the skill's folder ignore by rules of their own.
func addNested(ctx context.Context, ignored map[string]bool, folder string, paths []string) error {
	for _, dir := range paths {
		if !strings.HasSuffix(dir, "/") || ignored[path.Clean(dir)] || !disk.Exists(filepath.Join(folder, dir, ".git")) {
			continue
		}
		out, err := askGit(ctx, filepath.Join(folder, dir), "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
		if err != nil {
			return unknownRules(filepath.Join(folder, dir), err)
		}
		for file := range strings.FieldsFuncSeq(out, isNull) {
			ignored[path.Join(dir, file)] = true
		}
	}
	return nil
}

// askGit runs a command that only reads in one of the user's repositories.
func askGit(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := runGit(ctx, dir, []string{"LC_ALL=C", "GIT_OPTIONAL_LOCKS=0"}, "", append([]string{"-c", "core.fsmonitor=false"}, args...))
	return strings.TrimSuffix(out, "\n"), err
}

func unknownRules(dir string, err error) error {
	return fmt.Errorf("nothing was sent, because git cannot tell which files in %s it ignores: %w", dir, err)
}

func isNull(r rune) bool { return r == 0 }

// beforeLink splits a path before its last link. Without a link, parent is empty.
func beforeLink(folder string) (parent, rest string) {
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		rest = path.Join(filepath.Base(dir), rest)
		if info, err := os.Lstat(dir); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return filepath.Dir(dir), rest
		}
	}
	return "", ""
}

// findCheckout describes the folder at rest below dir. It returns nil if dir is in no repository.
func findCheckout(ctx context.Context, dir, rest string) (*checkout, error) {
	ask := func(args ...string) (string, error) { return askGit(ctx, dir, args...) }
	top, err := ask("rev-parse", "--show-toplevel")
	if err != nil && strings.Contains(err.Error(), "not a git repository (or any") {
		return nil, nil
	}
	prefix, prefixErr := ask("rev-parse", "--show-prefix")
	exclude, excludeErr := ask("rev-parse", "--path-format=absolute", "--git-path", "info/exclude")
	tracked, trackedErr := ask("--literal-pathspecs", "ls-files", "-z", "--", path.Join(".", rest))
	if err := cmp.Or(err, prefixErr, excludeErr, trackedErr); err != nil {
		return nil, unknownRules(dir, err)
	}
	c := &checkout{top: top, prefix: path.Join(prefix, rest), exclude: exclude, tracked: strings.FieldsFunc(tracked, isNull)}
	// Git fails when a setting is unset.
	if value, err := ask("config", "--type=bool", "core.ignoreCase"); err == nil {
		c.settings = append(c.settings, "-c", "core.ignoreCase="+value)
	}
	if file, err := ask("config", "--type=path", "core.excludesFile"); err == nil {
		if file != "" && !filepath.IsAbs(file) {
			file = filepath.Join(top, file)
		}
		c.settings = append(c.settings, "-c", "core.excludesFile="+file)
	}
	return c, nil
}

// ruleCopy is a scratch repository with copies of the ignore files that bear on a skill's folder.
// There a rule can be taken out, which git has no option for.
type ruleCopy struct {
	top, prefix string
	settings    []string
}

// copyRules leaves out each rule around the folder that ignores SKILL.md itself, as `.claude/` does. The
// user has asked to publish what that rule covers, and behind it git would look at no other rule.
func copyRules(ctx context.Context, c *checkout, folder string, paths []string, top string) (*ruleCopy, error) {
	rules := &ruleCopy{top: top, prefix: c.prefix, settings: c.settings}
	if _, err := runGit(ctx, filepath.Dir(top), nil, "", []string{"init", "--quiet", "--template=", top}); err != nil {
		return nil, err
	}
	err := errors.Join(os.MkdirAll(filepath.Join(top, c.prefix), 0o700), copyFile(c.exclude, filepath.Join(top, ".git", "info", "exclude")))
	for dir := c.prefix; dir != "" && dir != "."; {
		dir = path.Dir(dir)
		err = errors.Join(err, copyFile(filepath.Join(c.top, dir, ignoreFile), filepath.Join(top, dir, ignoreFile)))
	}
	for err == nil && !slices.Contains(c.tracked, evidence.SkillFile) {
		var matches []match
		if matches, err = rules.match(ctx, []string{evidence.SkillFile}); len(matches) == 0 {
			break
		}
		err = rules.remove(matches[0])
	}
	for _, file := range paths {
		// A rule that ends in a slash matches only what git can see to be a folder.
		if dir, isDir := strings.CutSuffix(file, "/"); isDir {
			err = errors.Join(err, os.MkdirAll(filepath.Join(top, c.prefix, dir), 0o700))
		} else if path.Base(file) == ignoreFile {
			err = errors.Join(err, copyFile(filepath.Join(folder, file), filepath.Join(top, c.prefix, file)))
		}
	}
	return rules, err
}

// copyFile does nothing if there is no such file.
func copyFile(from, to string) error {
	text, _, err := skillfile.ReadRegular(from, maxBytes)
	if skillfile.Absent(err) {
		return nil
	} else if err != nil {
		return fmt.Errorf("nothing was sent, because the ignore rules in %s cannot be read: %w", from, err)
	}
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), os.WriteFile(to, []byte(text), 0o600))
}

// match is an ignored path within the skill's folder, and the file and line of the rule that ignores it.
type match struct {
	path, file string
	line       int
}

func (r *ruleCopy) match(ctx context.Context, paths []string) (matches []match, err error) {
	// With ./ in front, git reads no name as a pathspec's magic.
	start := "./" + strings.TrimPrefix(r.prefix+"/", "/")
	var query strings.Builder
	for _, file := range paths {
		query.WriteString(start + strings.TrimSuffix(file, "/") + "\x00")
	}
	out, err := runGit(ctx, r.top, nil, query.String(), slices.Concat(r.settings, []string{"check-ignore", "--no-index", "--stdin", "-z", "--verbose"}))
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return nil, nil // nothing is ignored
	}
	for fields := strings.Split(out, "\x00"); len(fields) > 4; fields = fields[4:] {
		if line, _ := strconv.Atoi(fields[1]); !strings.HasPrefix(fields[2], "!") {
			matches = append(matches, match{path: strings.TrimPrefix(fields[3], start), file: fields[0], line: line})
		}
	}
	return matches, err
}

// remove takes a rule out. The user's global file is not changed, but replaced by a copy.
func (r *ruleCopy) remove(rule match) error {
	from := filepath.Join(r.top, rule.file)
	to := from
	if filepath.IsAbs(rule.file) {
		from, to = rule.file, filepath.Join(r.top, ".git", "global-ignore")
		r.settings = append(slices.Clip(r.settings), "-c", "core.excludesFile="+to)
	}
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	lines := strings.Split(string(text), "\n")
	if rule.line < 1 || rule.line > len(lines) {
		return fmt.Errorf("%s changed while it was read; publish again", from)
	}
	return os.WriteFile(to, []byte(strings.Join(slices.Delete(lines, rule.line-1, rule.line), "\n")), 0o600)
}
