package openclaw

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/st/agents/logfile"
	"example.com/st/evidence"
)

func drawStory(t *rapid.T) *story {
	s, names := newStory("s"), rapid.SampledFrom([]string{"notes", "mail-digest", "triage"})
	for range rapid.IntRange(1, 5).Draw(t, "turns") {
		typed, loaded := "", map[string]bool{}
		if form := rapid.SampledFrom([]string{"", "/%s now", "/skill %s", "use $%s."}).Draw(t, "form"); form == "" {
			s.prompt("look at skills/notes/SKILL.md")
		} else {
			typed = names.Draw(t, "typed")
			s.prompt(fmt.Sprintf(form, commandName(typed)))
		}
		for range rapid.IntRange(0, 5).Draw(t, "calls") {
			name, wrapped := names.Draw(t, "name"), rapid.Bool().Draw(t, "wrapped")
			switch rapid.IntRange(0, 5).Draw(t, "kind") {
			case 0:
				s.read(name, wrapped)
			case 1:
				s.call("exec", `{"command":"cd skills && cat dir-`+name+`/SKILL.md; false"}`, skillText(name), `{"exitCode":1}`, wrapped)
			case 2:
				s.call("read", `{"path":"skills/gone/SKILL.md"}`, "File not found", `{"status":"error"}`, wrapped)
				continue
			case 3:
				s.call("exec", `{"command":"wc -l skills/dir-`+name+`/SKILL.md"}`, "4", `{"exitCode":0}`, wrapped)
				continue
			case 4:
				s.add("compaction", `"summary":"Read skills/notes/SKILL.md"`)
				continue
			default:
				s.add("custom", `"customType":"note"`)
				continue
			}
			if !loaded[name] {
				loaded[name], s.fires = true, append(s.fires, name+map[bool]string{true: "/user", false: "/model"}[name == typed])
			}
		}
		s.reply(`{"type":"text","text":"Done."}`, "stop")
	}
	return s
}

// A session grows in a file, is imported, grows in rows, and is then put away in one of
// OpenClaw's ways. However often it is scanned on the way, it stays one log with the same facts.
func TestScanningAnyNumberOfTimesGivesTheSameFacts(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		must(t, errors.Join(flag.Set("rapid.seed", "6"), flag.Set("rapid.checks", "40"), flag.Set("rapid.nofailfile", "true")))
	}
	tempDir := t.TempDir
	rapid.Check(t, func(t *rapid.T) {
		s, h, logs := drawStory(t), newHome(t, tempDir()), map[string]*evidence.Log{}
		defer func() { _ = h.db.Close() }()
		agent, n := h.agent(), len(s.events)
		early := s.lines(rapid.IntRange(1, n).Draw(t, "in the file"))
		for size := 0; size < len(early); {
			size = rapid.IntRange(min(size+200, len(early)), len(early)).Draw(t, "bytes")
			h.write("sessions/s.jsonl", early[:size])
			scan(t, agent, logs)
		}
		must(t, os.Remove(h.path("sessions/s.jsonl")))
		h.write("session-sqlite-import-archive/s.jsonl.imported-1", early)
		for done, next := 0, strings.Count(early, "\n"); done < n; done, next = next, rapid.IntRange(min(next+1, n), n).Draw(t, "rows") {
			h.insert("s", done, s.events[done:next])
			scan(t, agent, logs)
		}
		whole := scan(t, h.agent(), map[string]*evidence.Log{})
		if grown := scan(t, agent, logs); len(grown) != 1 || !reflect.DeepEqual(grown[0].Uses, whole[0].Uses) || len(grown[0].LostUses) > 0 {
			t.Fatalf("step by step: %+v\nat once: %+v", grown[0], whole[0])
		}

		h.exec("DELETE FROM transcript_events")
		switch rapid.IntRange(0, 3).Draw(t, "end") {
		case 0:
			h.exec("DELETE FROM session_windows; INSERT INTO session_transcript_archives VALUES ('s', 'agent:main:s', x'%x', 's.jsonl.deleted.1.zst', 2)", pack(s.lines(n)))
			h.write("sessions/s.jsonl.deleted.1.zst", string(pack(s.lines(n))))
		case 1:
			h.write("sessions/s.jsonl.reset.1", s.lines(n))
		case 2:
			cold := `{"kind":"header","version":1}` + "\n"
			for i, event := range s.events {
				cold += fmt.Sprintf(`{"kind":"event","row":{"seq":%d,"event_json":%s}}`+"\n", i, quote(event))
			}
			h.exec("INSERT INTO session_transcript_cold_archives VALUES ('s', 'hash.jsonl.zst', %d, 2, NULL)", len(cold))
			h.write("sessions/cold/hash.jsonl.zst", string(pack(cold)))
		default:
			var starts []int
			for i, event := range s.events {
				if strings.Contains(event, `"role":"user"`) {
					starts = append(starts, i)
				}
			}
			h.insert("s", 0, slices.Concat(s.events[:1], s.events[rapid.SampledFrom(starts).Draw(t, "cut"):]))
			h.exec("INSERT INTO transcript_rewrite_watermarks VALUES ('s', 'second')")
		}
		final := scan(t, agent, logs)
		if got := firesOf(final); len(final) != 1 || !slices.Equal(got, s.fires) || final[0].BadLines > 0 || final[0].Label != "agent:main:s" {
			t.Fatalf("got %v, want %v, in %+v", got, s.fires, final[0])
		}
	})
}

func TestALongTranscriptIsReadInPages(t *testing.T) {
	h, s := tempHome(t), newStory("long")
	for range 200 {
		s.prompt("again")
		s.read("notes", false)
	}
	h.insert(s.id, 0, s.events)
	agent, sessions := h.agent(), &evidence.StepLog{}
	sources, _ := agent.Logs()
	log, err := logfile.Steps(agent, sources[0], &logfile.Listings{}, sessions.Add)
	must(t, err)
	var spent evidence.Tokens
	for i := range sessions.Steps {
		spent.Add(sessions.Steps[i].Tokens)
	}
	if len(log.Uses) != 200 || len(sessions.Steps) != 600 || spent.CostUSD != s.cost {
		t.Errorf("%d fires, %d steps and $%v", len(log.Uses), len(sessions.Steps), spent.CostUSD)
	}
}

func TestADatabaseAtRestIsLeftAloneAndAWriterIsNoticed(t *testing.T) {
	h, s := newHome(t, t.TempDir()+"/odd #?% name"), newStory("s")
	s.prompt("go")
	s.read("notes", false)
	h.insert(s.id, 0, s.events)
	must(t, h.db.Close())
	agent, logs := h.agent(), map[string]*evidence.Log{}
	scan(t, agent, logs)
	if files, _ := os.ReadDir(h.path("agent")); len(files) != 1 {
		t.Errorf("reading left files behind: %v", files)
	}

	h.open()
	defer func() { _ = h.db.Close() }()
	before := len(s.events)
	s.read("triage", false)
	h.insert(s.id, before, s.events[before:])
	if got := firesOf(scan(t, agent, logs)); !slices.Equal(got, []string{"notes/model", "triage/model"}) {
		t.Errorf("got %v", got)
	}
}

func TestADamagedRowCostsOnlyItself(t *testing.T) {
	h, s := tempHome(t), newStory("s")
	s.prompt("go")
	s.add("custom", `"customType":"note"`)
	s.read("notes", false)
	h.insert(s.id, 0, s.events)
	h.exec("UPDATE transcript_events SET event_json = NULL, event_zstd = x'28b52ffd00' WHERE seq = 2")
	if logs := scan(t, h.agent(), map[string]*evidence.Log{}); logs[0].BadLines != 1 || len(firesOf(logs)) != 1 {
		t.Errorf("got %+v", logs[0])
	}
}

// OpenClaw deletes a sub-agent's session soon after it ends, and its link with it.
func TestADeletedSubagentFindsItsParent(t *testing.T) {
	h, parent, child := tempHome(t), newStory("parent"), newStory("child")
	parent.prompt("delegate")
	parent.call("sessions_spawn", `{"task":"Sort.","label":"sorter"}`, "", `{"status":"accepted","childSessionKey":"agent:main:subagent:1"}`, true)
	child.prompt("[Subagent Context] Sort.")
	child.reply("", "error")
	h.insert(parent.id, 0, parent.events)
	h.exec("INSERT INTO session_transcript_archives VALUES ('child', 'agent:main:subagent:1', x'%x', 'child.jsonl.deleted.1.zst', 2)", pack(child.lines(3)))
	logs := map[string]*evidence.Log{}
	evidence.LinkThreads(scan(t, h.agent(), logs))
	if log := logs[h.path("")+"#child"]; log.Session != "parent" || log.Thread != "agent:main:subagent:1" || log.Label != "sorter" || log.Outcome != evidence.Failed {
		t.Errorf("got %+v", log)
	}
}

// BenchmarkScan reads 500 sessions of 240 events, and then finds them unchanged.
func BenchmarkScan(b *testing.B) {
	h, size := tempHome(b), 0
	for i := range 500 {
		s := newStory(strconv.Itoa(i))
		for range 10 {
			s.prompt("go")
			s.read("notes", false)
			for range 10 {
				s.call("exec", `{"command":"make test"}`, strings.Repeat("ok  example.com/package 0.1s\n", 100), `{"exitCode":0}`, false)
			}
			s.reply("", "stop")
		}
		h.insert(s.id, 0, s.events)
		size += len(s.lines(len(s.events)))
	}
	var logs map[string]*evidence.Log
	b.Run("first", func(b *testing.B) {
		b.SetBytes(int64(size))
		for b.Loop() {
			logs = map[string]*evidence.Log{}
			scan(b, h.agent(), logs)
		}
	})
	b.Run("later", func(b *testing.B) {
		for b.Loop() {
			scan(b, h.agent(), logs)
		}
	})
}
