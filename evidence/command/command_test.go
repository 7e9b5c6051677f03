package command

import (
	"strings"
	"testing"
)

func TestCleanName(t *testing.T) {
	for stored, want := range map[string]string{
		"git commit": "git commit", "npm run db:migrate": "npm run db:migrate", "gh pr create": "gh pr create", "mytool": "mytool", "deploy.sh": "deploy.sh", ".": ".",
		"make hunter": "make", "npm run build:acme": "npm run", "aws s3 acme": "aws s3", "mytool build": "mytool",
		"--password": "", "12345": "", "ghp_" + strings.Repeat("a1B2", 9): "", strings.Repeat("a1", 12): "", "": "",
	} {
		if got := CleanName(stored); got != want {
			t.Errorf("%q became %q, want %q", stored, got, want)
		}
	}
}

func TestCleanReads(t *testing.T) {
	const dir = "/my work: 2"
	for _, c := range []struct {
		program, file string
		stays         bool
	}{
		{"python3", dir + "/manage.py", true},
		{"bash", "/h/.claude/skills/a/run.sh", true},
		{"cat", dir + "/my notes.txt", true},
		{"cat", dir + "/Makefile", true},
		{"cat", "/h/.codex/skills/a/data", true},
		{"cat", dir + "/word", false},
		{"perl", dir + "/s/^API_KEY=.*/API_KEY=word", false},
		{"perl", dir + "/s/a/word.pl", false},
		{"sed", dir + "/s/a/word.txt", false},
		{"python3", dir + "/import db; db.connect('host=db.example password=word')", false},
		{"python3", dir + "/word.upper", false},
		{"sh", dir + "/curl -u admin:word https:/h.example/x", false},
		{"sh", dir + "/mytool word a.sh", false},
	} {
		if stays := len(CleanReads([]string{c.file}, []string{c.program}, dir)) == 1; stays != c.stays {
			t.Errorf("%s %q: stays is %t", c.program, c.file, stays)
		}
	}
}
