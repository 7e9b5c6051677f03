package tui

import (
	"slices"

	"example.com/st/tui/pane"
)

// terms takes words, each followed by what it means. The help shows those of the view.
func terms(pairs ...string) (all []pane.Term) {
	for pair := range slices.Chunk(pairs, 2) {
		all = append(all, pane.Term{Word: pair[0], Means: pair[1]})
	}
	return all
}

// Words that several views share.
var (
	ctxTerm     = terms("CTX", "Tokens that its entry in the listing adds to every session of the AGENT named, used or not. +2 there means that two more agents have the skill.")
	sourceTerm  = terms("SOURCE", "Where it comes from: your own folder, a project, a plugin, or bundled with the agent. A name with / is another project or profile.")
	engagedTerm = terms("ENGAGED", "The model's messages written under the skill.")
	basisTerms  = terms("certain", "Files or logs prove it.", "unconfirmed", "It is a prediction, or a guess from comparing words.", "self-report", "It rests on what the model said in traced runs.")
	idleTerms   = terms("dormant", "It has fired, but not within the window.", "never-fired", "No fire is on record, as far back as the evidence reaches.")
)

// Health, and the panes of a skill.
var (
	healthTerms = slices.Concat(terms(
		"the gauge", "The listing is the skills' names and descriptions, sent in every request. █ is what it takes of the agent's limit │, and ▒ what does not fit and is cut.",
		"FIRES", "Times that the skill was loaded, by the model or by you: in the window, and in all time. With several agents each has a column, if there is room. 3+2 is two more that only the agent's own count shows. ~ marks inferred fires, and ? logs that cannot show a lack.",
		"BY DAY", "The window's fires, oldest first. A longer window has several days to a bar."),
		engagedTerm, ctxTerm, terms("CTX/FIRE", "Tokens that a fire loads.", "LAST SEEN", "When it last fired or was preloaded."), sourceTerm, terms(
			"STATUS", "The first of these that holds:",
			"orphan", "A log shows it firing, and its file is gone.",
			"broken", "The agent's loader rejects or misses it.",
			"shadowed", "Another copy of that name wins.",
			"disabled", "A setting or an unmet requirement keeps it out.",
			"unknown", "The logs cannot tell whether it is used."), idleTerms, terms(
			"misfiring", "The model writes fewer than 2 messages after loading it, on average.",
			"healthy", "It is in use.",
			"pruning", "Taking unused skills out of the listing. Where the agent can, they stay yours to call by name."))
	whyTerms = slices.Concat(terms(
		"the chain", "What must hold for the skill to work, in order. The first ✗ is the reason that it does not.",
		"✓ ! ✗ ? ·", "Passes; passes with a problem; fails; unknown; not reached.",
		"listed", "Its entry is in the listing that the model is sent."), basisTerms)
	usageTerms = terms(
		"Ctx", ctxTerm[0].Means, "On fire", "Tokens that a fire loads.", "Fires", "Loads in all time, and calls that were refused.",
		"Work", "The model's messages written under the skill, and the tokens that they used.", "Listed", "Sessions in which the model was offered it.",
		"PER SESSION", "The model's fires for each session that listed that version.")
	fireTerms = slices.Concat(terms(
		"BY", "Who loaded it: the model, you, or a subagent or hook as a preload. A self-report comes from `st record` or `st exec`, and shows only within the window.",
		"OUTCOME", "How the work under it ended, or why the call was refused."), engagedTerm, terms(
		"TOKENS", "What those messages used."))
	fixTerms  = slices.Concat(terms("error", "It keeps the skill from working.", "warning", "It costs tokens or fires.", "info", "It is worth knowing."), basisTerms)
	lintTerms = terms("FILE:4:20", "The line and column of a fault in the file.", "[rule]", "The rule's name, for `st lint --ignore`.")
	testTerms = terms(
		"SHOULD", "Whether the prompt ought to fire this skill.", "PICKED", "The skill that shares most words with the prompt. No model is called; `st test --live` asks one.",
		"RESULT", "Whether the two agree.")
	fileTerms   = terms("frontmatter", "The lines between the two ---. The listing is made from it, and the rest loads when the skill fires.")
	changeTerms = terms(
		"manual", "Out of the listing, so it costs nothing. You can still call it by name.", "off", "Neither you nor the model can call it.",
		"[x] [ ]", "The change covers the skill; it is left as it is, for the reason given.", "+ -", "A setting or a line that comes; one that goes.")
)

// Runs.
var (
	resultTerms = terms(
		"pass", "What was observed and what the model said agree.",
		"warning", "One of observed, declared and reflected is missing or partial.",
		"mismatch", "Two or more of them are. Nothing crashed; JSON calls it error.",
		"captured", "It was observed, and the model was not asked.",
		"unverified", "Nothing could observe it, so there is only the model's word.")
	modeTerm  = terms("MODE", "What the model was asked: to declare and reflect (full), only to reflect (passive_reflection), or nothing (passive_only).")
	runsTerms = slices.Concat(terms("SKILLS", "Those that the log or a hook shows firing.", "RESULT", "The worst verdict in the run's matrix:"), resultTerms, terms(
		"no-skill-used", "The log was understood, and shows no skill.", "interrupted", "st was killed before the run ended."), modeTerm)
	answerTerms = terms("Used", "The log or the probe saw the skill load.", "Claimed", "The model declared it, or named it in a reflection. Never loaded means not in this run.")
	matrixTerms = slices.Concat(terms(
		"PROBE", "Observed: the system saw the file being read.", "LOG", "Observed: the agent's log or hooks show it. ×4 counts fires.",
		"DECLARED", "The model's word: it told st as it started and finished. 1 of 4 counts declared fires.", "REFLECTED", "The model's word: its account of the task names it.",
		"seen, missing", "The source has it; it could have, and has not.", "partial", "It has a part, such as a start with no finish.",
		"n/a", "It could not have seen the file, or was not asked.", "VERDICT", "One of these:"), resultTerms, terms(
		"working", "The model is still using it, so it is not judged yet.", "unattributed", "Only the probe saw it, so anything may have read it.",
		"sweep", "Many skills read at once, as an agent does when it starts. That does not count as using them."))
	timelineTerms = terms(
		"the lanes", "Each source's events over time. ▲ is the selected one.",
		"◆ ● ≡ ✗ •", "A fire; another event of a skill, or a reflection; a sweep; a failure; anything else.",
		"┆", "30 seconds or more with no event, cut short.", "Turn", "A prompt, and all that came of it.", "┌ │ └", "The events of one subagent.",
		"SOURCE", "Where the event comes from. probe, log and hook are observed; declared and reflected are the model's word; run is st itself.",
		"fire", "A skill was loaded.", "sweep", "Many skills read at once, as an agent does when it starts.", "refused", "A declaration that did not reach st, or that st could not read.")
	reflectionTerms = terms("reflection", "The model's own account of a task. The matrix checks it against what was observed.")
	contextTerms    = slices.Concat(modeTerm, terms(
		"tracing", "What st's instructions and tools added to the agent's requests.", "checks", "How the test, lint and build commands last ended.",
		"observers", "What watched file reads, and whether the agent's log was understood."))
	snapshotTerms = terms("STATE", "How git saw the instruction file as the run began.", "+ -", "A line that was not committed; one removed since the commit.")
	compareTerms  = terms(
		"used", "The file was observed in that run.", "claimed", "There is only the model's word for it.", "unused", "It was neither observed nor claimed.",
		"n/a", "Nothing could have observed it.", "aligned", "Every run did the same with it.", "different", "They did not.", "unknown", "A run could not tell.")
)

// Advice, activity and patterns.
var (
	prescriptionTerms = slices.Concat(terms(
		"SAVES", "Tokens that it saves in each request.", "WHO", "Who can make the fix: st, you, or each a part of it.", "SEVERITY", "One of these:"), fixTerms)
	budgetTerms = terms(
		"the listing", "The skills' names and descriptions, sent in every request. The agent cuts it to a limit.",
		"CHARS, NEEDS", "The characters that it gets, and those that its whole entry needs.",
		"LISTED", "in-full, cut-short, name-only or omitted: how much of its entry the model sees.", "IN USE", "It fired within the window.")
	dormantTerms = slices.Concat(ctxTerm, terms(
		"DAYS IDLE", "Days since it was last used. ≥ is as far back as the evidence reaches.", "LISTED IN", "Sessions in which the model was offered it."), sourceTerm, idleTerms)
	scoreTerm   = terms("SCORE", "How well the prompt's words match the skill's. No model is called.")
	missedTerms = slices.Concat(scoreTerm, terms("INSTEAD", "The skill that fired in that turn.", "PROMPT", "It is read from the agent's log, and not stored."))
	matchTerms  = slices.Concat(scoreTerm, terms("good match", "The score is high, and enough words are shared.", "SHARED WORDS", "The prompt's words that the skill has too."))
	doctorTerms = terms("ok, warning, failed", "How each check of st and your agents came out. What to do stands below it.")

	traceTerms = terms(
		"fire", "One load of a skill, with the work that followed. What it started is shown below it.", "STATUS", "How it ended, where the log says.",
		"TOKENS", "What its messages used.", "CALLS", "Its tool calls.", "COST", "Shown only where the agent or a report gives it.")
	cronTerms = terms(
		"SUCCESS", "The share of successes among the runs that succeeded or failed.", "MEAN", "How long a run takes on average.",
		"HISTORY", "The latest runs, oldest first: ✓ succeeded, ✗ failed, ! succeeded though a command failed, … running, · anything else.")
	memoryTerms = terms(
		"BY", "Who changed the memory file, as far as a log or a report tells.", "ADDED, REMOVED", "Lines. ? means that the earlier text is not known.",
		"SKILL", "The skill that was at work.")
	patternTerms = terms(
		"STEPS", "Commands and edits that recur in this order.", "SESSIONS", "How many sessions have them.",
		"CONFIDENCE", "A score for sorting, from how often they recur compared with chance. It is not a probability.", "INTENT", "The kind of work, where prompts and steps clearly show it.",
		"STATUS", "suggested, accepted or rejected; or covered, by a skill that you have.")
	occurrenceTerms = terms("BETWEEN", "Other steps that came between the pattern's own.", "OUTCOME", "It failed if the last try of one of its steps did.")
)
