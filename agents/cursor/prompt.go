package cursor

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"example.com/st/agents/chars"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/reach"
)

// prompt is what Cursor wraps around the user's words: the skills that they typed, and the time.
type prompt struct {
	attached []attachedSkill
	// time is zero if the prompt gives none.
	time  time.Time
	query string
}

type attachedSkill struct {
	path       string
	bodyTokens int
}

var (
	skillHeader = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^Skill Name: .+\nPath: (.+SKILL\.md)\r?\nSKILL\.md content:`)
	})
	timestamp = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`<timestamp>\w+, ([A-Z][a-z]{2})[a-z]* (\d+, 2\d{3}, \d+:\d\d)[\s\pZ]([AP]M) \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)</timestamp>`)
	})
)

// parsePrompt takes nothing from the user's own words, which may quote a transcript.
func parsePrompt(text string) (p prompt) {
	if rest, opens := strings.CutPrefix(strings.TrimSpace(text), "<manually_attached_skills>"); opens {
		var skills string
		skills, text, _ = strings.Cut(rest, "\n</manually_attached_skills>")
		headers := skillHeader().FindAllStringSubmatchIndex(skills, -1)
		for i, at := range headers {
			end := len(skills)
			if i+1 < len(headers) {
				end = headers[i+1][0]
			}
			p.attached = append(p.attached, attachedSkill{skills[at[2]:at[3]], chars.AnyModel.Tokens(skills[at[1]:end])})
		}
	}
	before, query, wrapped := strings.Cut(text, "<user_query>")
	if !wrapped {
		query = text
	}
	p.time, p.query = parseTime(before), strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(query), "</user_query>"))
	return p
}

// parseTime finds a time such as "Monday, Aug 31, 2026, 8:50 AM (UTC-5)".
func parseTime(text string) time.Time {
	parts := timestamp().FindStringSubmatch(text)
	if parts == nil {
		return time.Time{}
	}
	hours, _ := strconv.Atoi(parts[4] + parts[5]) // a part that is left out is zero
	minutes, _ := strconv.Atoi(parts[4] + parts[6])
	at, err := time.ParseInLocation("Jan 2, 2006, 3:04 PM", strings.Join(parts[1:4], " "), time.FixedZone("", 3600*hours+60*minutes))
	if err != nil {
		return time.Time{}
	}
	return at.UTC()
}

// turnID names the turn that is the nth of a session. Transcripts have no ids, so a prompt's minute and words
// tell a copy of it in another chat. Too little of their hash is kept for the words to be guessed from it.
func (p *prompt) turnID(session string, n int) string {
	if p.time.IsZero() {
		return fmt.Sprintf("%s/%d", session, n)
	}
	return fmt.Sprintf("%d/%x", p.time.Unix()/60, xxhash.Sum64String(p.query)>>48)
}

// turnAt returns the id of the turn of a session's transcript that was under way at a time, or nothing.
func turnAt(path, session string, at time.Time) (id string) {
	if info, err := reach.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := reach.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	var parser jsonl.Parser
	n := 0
	// That transcript's own reading reports its faults.
	_, _ = jsonl.Scan(file, nil, func(line string, _ error) {
		if !strings.Contains(line, `"user"`) {
			return
		}
		record, _ := parser.Parse(line)
		if text := record.Get("message", "content").Text(); record.Str("role") == "user" && text != "" {
			n++
			if p := parsePrompt(text); !p.time.After(at) {
				id = p.turnID(session, n)
			}
		}
	})
	return id
}
