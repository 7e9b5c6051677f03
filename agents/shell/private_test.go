package shell

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

const planted = "planted"

// lines generates command lines in which every word that is no program, subcommand or file has the planted word in it.
type lines struct{ *rand.Rand }

func (g lines) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// argument is often shaped like a subcommand, a program or a path.
func (g lines) argument() string {
	return wording.ShellQuote(strings.ReplaceAll(g.pick(
		"@", "@", "@.txt", "@.py", "./@.sh", "/@/a.js", "skills/@", "s/a/@.pl/", "s/KEY=.*/KEY=@/", "https://a:@"+"h.example/@.sh",
		"db.connect('host=h.example password=@')", "echo @ > a.txt", "build:@", "@\n@.md",
	), "@", planted))
}

// simple has commands in which each ? is an argument.
func (g lines) simple() string {
	return g.pick(
		"python3 -c ?", "python3 -u -c ? ?", "python3.12 -Buc ?", "python3 -W ? a.py ?", "python3 - ?", "python3 -m pytest ?", "python3 --odd ? ?",
		"perl -pi -e ? ?", "perl -ne ?", "perl -I ? a.pl", "perl -E ?", "ruby -rjson -e ?", "ruby -ne ?", "php -r ?", "php -d ? a.php", "Rscript -e ?",
		"node -e ?", "node --no-warnings -p ?", "node --eval ?", "node --eval=1 ?", "node --title ? a.js", "bun -e ?", "deno eval ?", "pwsh -NoProfile -Command ?",
		"bash a.sh -c ?", "bash -s ?", "bash -o ? a.sh", "bash --odd -c ?", "sh -c true ? ?", "fish -c ?", "./a.sh ?", "source a.sh ?", "eval ?",
		"env -S ?", "npx -c ?", "sudo -e ?", "command -v ?", "xargs -I ? echo ?", "ssh ? ?", "docker exec ? sh -c ?", "docker run -e ? ?", "kubectl --token ? get ?",
		"git ?", "git -c ? commit -m ?", "git --odd ? push", "make ?", "just ?", "yarn ?", "npm run ?", "aws s3 ?", "gh api ?", "gcloud ? ?", "docker compose ?", "mytool ? ?",
		"grep -e ? a.txt", "rg ?", "find . -exec cat ? +", "curl -u ? ?", "echo ? | sh", "st exec --skill a -- mytool ?",
		"sed ? a.txt", "sed -n -e p -ne ? a.txt", "sed -l 5 ? a.txt", "sed -i ? ?", "sed --expression ? a.txt", "awk -v ? ? a.txt", "awk --source ? -e ?", "awk 1 a=? a.txt",
		"less -p ? a.txt", "less +/? a.txt", "tac -s ? a.txt", "head -n ? a.txt", "nl -s ? a.txt", "nl -d ? a.txt", "bat --file-name ? a.txt", "cat <<< ?",
		"cat "+planted, "cat https://"+planted+".example/a.md", "'mytool "+planted+".sh'", "bash 'mytool "+planted+" a.sh'", "https://h.example/"+planted, "--"+planted+" ?",
	)
}

func (g lines) wrapper() string {
	return g.pick(
		"env A=?", "env -u ?", "env --odd ?", "sudo -u ?", "sudo -Eu ? A=?", "sudo -D ?", "nice -n ?", "nohup", "timeout ?", "timeout -s ? 5", "timeout --kill-after ? 5",
		"exec -a ?", "/usr/bin/time -o ?", "npx -p ?", "npx --registry ?", "uvx --from ?", "uv run --with ?", "uv run --index ?", "poetry run", "npm exec --call ?", "xargs", "ssh ?",
	)
}

func (g lines) command() string {
	text := g.simple()
	for range g.IntN(3) {
		text = g.wrapper() + " " + text
	}
	return g.fill(text)
}

func (g lines) fill(text string) string {
	for strings.Contains(text, "?") {
		text = strings.Replace(text, "?", g.argument(), 1)
	}
	return text
}

func (g lines) line(depth int) string {
	if depth == 0 {
		return g.command()
	}
	inner := g.line(depth - 1)
	switch g.IntN(8) {
	case 0:
		return inner + g.pick(" && ", " | ", "; ", "\n", " || ") + g.command()
	case 1:
		return g.pick("sh -c ", "sh -exc ", "bash -euo pipefail -c ", "/bin/zsh -l -c ") + wording.ShellQuote(inner)
	case 2:
		return "{ " + g.pick("cat", "python3", "bash") + " <<'END'\n" + planted + ".sh\ncat " + planted + ".md\nEND\n}; " + inner
	case 3:
		return g.fill("KEY=? ") + g.command()
	case 4:
		return "V=" + planted + g.pick("; $V; ", `; sudo "$V" a; `, `; sh -c "$V"; `, "; git $V; ", `; sh -c "$UNSET `+planted+`"; `) + inner
	case 5:
		return "for v in a " + planted + "; do sudo -u $v mytool; " + inner + "; done"
	}
	return inner
}

func TestNoArgumentIsKept(t *testing.T) {
	g, programs, files := lines{rand.New(rand.NewPCG(1, 2))}, 0, 0
	for range 20_000 {
		step := evidence.ToolStep("Bash", "/p")
		Describe(&step, g.line(g.IntN(4)), "/h")
		kept := step.Public()
		if strings.Contains(fmt.Sprint(kept), planted) {
			t.Fatalf("%s\nis kept as %v and %q", step.Text, kept.Commands, kept.Reads)
		}
		programs, files = programs+len(kept.Commands), files+len(kept.Reads)
	}
	if programs < 20_000 || files < 1000 {
		t.Errorf("only %d programs and %d files were kept, so the lines test too little", programs, files)
	}
}

func TestWordThatIsNoProgramIsNotKept(t *testing.T) {
	step := evidence.Step{Private: evidence.Private{Output: "bash: hunter2: command not found\nbash: pytest: command not found"}}
	Describe(&step, "hunter2; pytest; mytool", "/h")
	if kept := step.Public().Commands; len(kept) != 2 || kept[0].Name != "pytest" || kept[1].Name != "mytool" {
		t.Errorf("kept %v, want pytest and mytool", kept)
	}
}
