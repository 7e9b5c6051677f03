package rank_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/st/evidence/rank"
)

var shelf = []rank.Document{
	{Name: "release-notes", Description: "Drafts release notes from the git history. Use when preparing a changelog."},
	{Name: "pdf", Description: "Fills, merges and splits PDF documents. Do not use for spreadsheets or charts."},
	{Name: "db-migrate", Description: "Plans schema migrations. For slow queries and indexes, use query-tuning.",
		Body: "# Migrations\n## When to use\n- A column is renamed or backfilled\n## When not to use\n- Restoring snapshots\n"},
	{Name: "query-tuning", Description: "Speeds up slow queries."},
	{Name: "rechnung", Description: "Erstellt Rechnungen und prüft die Umsatzsteuer für Kunden."},
	{Name: "resumen", Description: "Resume las reuniones y extrae los acuerdos."},
	{Name: "otchet", Description: "Составляет квартальные отчёты по продажам."},
	{Name: "fanyi", Description: "把技术文档翻译成英文。"},
	{Name: "gijiroku", Description: "会議の議事録を作成します。"},
	{Name: "yoyak", Description: "계약서를 검토하고 위험 조항을 찾습니다."},
}

func TestFits(t *testing.T) {
	index := rank.New(shelf)
	for prompt, want := range map[string]string{
		"can you draft the release note for 2.1?":           "release-notes",
		"merging these two PDFs":                            "pdf",
		"this query is slow":                                "query-tuning",
		"pruefe bitte die UMSATZSTEUER auf dieser Rechnung": "rechnung",
		"resume la reunión de ayer":                         "resumen",
		"составь квартальный отчет":                         "otchet",
		"请帮我翻译这份技术文档":                                       "fanyi",
		"昨日の会議の議事録をお願いします":                                  "gijiroku",
		"이 계약서의 위험 조항 검토해줘":                                 "yoyak",

		"make charts from these spreadsheets":  "",
		"restoring snapshots":                  "",
		"why is the history panel so narrow?":  "",
		"und was ist mit der anderen für dich": "",
		"":                                     "",
	} {
		got := ""
		if matches := index.Rank(prompt); len(matches) > 0 && matches[0].Fits {
			got = shelf[matches[0].Doc].Name
		}
		if got != want {
			t.Errorf("%q fits %q, want %q", prompt, got, want)
		}
	}
}

func TestBodyAloneFitsOnlyWithMoreWords(t *testing.T) {
	for prompt, fits := range map[string]bool{"the renamed column": false, "backfill the renamed column": true} {
		matches := rank.New(shelf).Rank(prompt)
		if len(matches) != 1 || shelf[matches[0].Doc].Name != "db-migrate" || matches[0].Fits != fits {
			t.Errorf("%q got %+v", prompt, matches)
		}
	}
}

func TestTheWordSkillCountsUnlessASkillMeansItself(t *testing.T) {
	index := rank.New([]rank.Document{
		{Name: "branches", Description: "This skill creates a new git branch. Use the skill for any branch."},
		{Name: "author", Description: "Writes new skills. Use when someone wants to create a skill."},
	})
	if best := index.Best("create a new skill", nil); best.Doc != 1 || !best.Plausible {
		t.Errorf("got %+v", best)
	}
	if got := index.Shared("a skill for branches", 0); !slices.Equal(got, []string{"branches"}) {
		t.Errorf("got %q", got)
	}
}

func TestShared(t *testing.T) {
	if got := rank.New(shelf).Shared("Please merge the PDFs and the history", 1); !slices.Equal(got, []string{"PDFs", "merge"}) {
		t.Errorf("got %q", got)
	}
}

func TestAnyTextRanksInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + rapid.String().Draw(t, "text")
		last := 1.0
		for _, m := range rank.New(append(slices.Clone(shelf), rank.Document{Name: text, Description: text, Body: text})).Rank(text + " slow pdf") {
			if !(m.Score > 0 && m.Score <= last) {
				t.Fatalf("score %v after %v", m.Score, last)
			}
			last = m.Score
		}
	})
}

func BenchmarkIndex2000(b *testing.B) {
	docs := make([]rank.Document, 2000)
	for i := range docs {
		var text strings.Builder
		for j := range 700 {
			fmt.Fprintf(&text, "%x%s", 0xa000+(i*31+j*j)%20000, []string{" ", "s ", " the ", ".\n"}[j%4])
		}
		docs[i] = rank.Document{Name: fmt.Sprint("skill-", i), Description: text.String()[:300], Body: text.String()}
	}
	for b.Loop() {
		rank.New(docs)
	}
}
