package secret

// The words that end the name of a credential, and the starts of those words.
const (
	passwordNames = `passw(?:or)?d|passphrase`
	names         = `(?:` + passwordNames + `|secret|token|(?:api|access|account|private|secret|license|master|encryption|signing|subscription)[_ -]?key|credentials?)`
	nameStarts    = "passw passphrase secret token api access account private license master encryption signing subscription credential"
)

// value is what may follow a name: a text in quotes, or a word up to the punctuation that closes it.
const value = `\\?"([^"\\\n]{4,300})\\?"|'([^'\n]{4,300})'|` + "`([^`\\s]{4,300})`" +
	`|["']?([^\s"'\x60,;&|()<>{}\[\]\\=:*](?:[^\s"'\x60,;()<>{}\[\]\\]*[^\s"'\x60,;&|()<>{}\[\]\\.:?*])?)`

// assigned is what stands between a name and its value, in code, Markdown or a sentence.
const assigned = `(?:\\?["']|[*\x60]{1,2})?(?:[ \t]*(?::=|=>|[:=|])(?:\*\*)?[ \t]*|(?: for [\w.@-]+(?: [\w.@-]+)?)? (?:is|was):? +| +|>)`

// assignedLoosely is what less surely ties a value to a name: more of the name, a subscript or a type
// before the sign, the next argument of a call, the next line of YAML, or a longer phrase.
const assignedLoosely = `(?:[\w-]{0,24}(?:\\?["']\]?)?(?:: ?[\w\[\]]{2,24})?[ \t]*[:=][ \t]*|\w{0,24}["'], ?` +
	`|\w{0,24}["']?\r?\n[ \t]*value: *|\w{0,24}: *(?:[>|]-?)?\r?\n[ \t]+| for [^\n:.]{1,48}?(?::| is| was) +)`

// vendorPrefixes start the keys of services that mark theirs so.
const vendorPrefixes = "sk- sk_ rk_live_ rk_test_ whsec_ npm_ hf_ pypi- gsk_ xai- pplx- r8_ tvly- nvapi- dop_v1_ doo_v1_ shpat_ shpss_ lin_api_ ntn_ secret_ " +
	"dckr_pat_ sbp_ sb_secret_ sntrys_ sntryu_ glsa_ glc_ tskey- PMAK- figd_ nfp_ pul- rubygems_ lsv2_ pcsk_ sq0atp- sq0csp- xkeysib- NRAK- ATATT ATBB dapi AGE-SECRET-KEY-"

func credentials() []rule {
	return []rule{
		{kind: PrivateKey, starts: "-----BEGIN", inWord: true, plausible: always,
			shape: `(-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?:[\s>]|\\[nr])*(?:[\w-]+: .{0,100}?(?:\s|\\[nr])+){0,3}[A-Za-z0-9+/=]{20}` +
				`(?:[A-Za-z0-9+/=\s\\>]*-----END [A-Z0-9 ]*-----|(?:(?:[\s>]|\\[nr])*[A-Za-z0-9+/=]{20,})*[A-Za-z0-9+/=]*))`},
		{kind: "an AWS access key", starts: "AKIA ASIA", shape: `((?:AKIA|ASIA)[A-Z0-9]{16})\b`, plausible: valueIs(filledIn)},
		{kind: "a GitHub token", starts: "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", inWord: true, shape: `(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{30,})`, plausible: valueIs(filledIn)},
		{kind: "a GitLab token", starts: "glpat- glrt- gldt- glptt- glcbt-", shape: `(gl[a-z]+-[\w-]{20,}(?:\.[\w-]+)*)`, plausible: valueIs(filledIn)},
		{kind: "a Slack token", starts: "xox xapp- hooks.slack.com/", shape: `((?:xox[a-z]|xapp)-\d[\w-]{10,}|hooks\.slack\.com/services/T\w+/B\w+/\w{20,})`, plausible: valueIs(filledIn)},
		{kind: "a Google API key", starts: "AIza", shape: `(AIza[\w-]{35,})`, plausible: valueIs(filledIn)},
		{kind: "an API key", starts: vendorPrefixes, shape: `((?:` + alternatives(vendorPrefixes) + `)[\w-]{16,}=*)`, plausible: valueIs(generated)},
		{kind: "an API key", starts: "SG. ya29. GOCSPX- hvs. dp.pt. dp.st.", shape: `((?:SG\.|ya29\.|GOCSPX-|hvs\.|dp\.[ps]t\.)[\w.-]{20,}[\w-])`, plausible: valueIs(generated)},
		{kind: "a bot's token", starts: "/api/webhooks/ :AA", inWord: true, shape: `/api/webhooks/\d+/([\w-]{30,})|:(AA[\w-]{33})\b`, plausible: valueIs(generated)},
		{kind: "a signed token", starts: "eyJ", shape: `(eyJ[\w.-]{36,}[\w-])`, plausible: valueIs(signed)},
		{kind: Password, starts: "://", inWord: true, shape: `://[^\s/:"'<>]*:([^\s/"'<>]{3,})@`, plausible: valueIs(filledIn)},
		{kind: Credential, starts: "://", inWord: true, shape: `://([\w.-]{16,})(?::[\w-]*)?@`, plausible: valueIs(generated)},
		{kind: Credential, starts: "bearer basic", shape: `(?i:bearer|basic) +([\w.~+/-]{16,}=*)`, plausible: valueIs(generated)},
		{kind: Credential, starts: "authorization", plausible: valueIs(notWords),
			shape: `(?i:authorization["']?: *["']?(?:(?:bearer|basic|token|bot|apikey) +)?)([\w.~+/-]{8,}=*)`},
		{kind: Credential, starts: "cookie:", shape: `(?i:cookie): *([\w.-]+=[^\s"';]+(?:; *[\w.-]+=[^\s"';]+)*)`, plausible: valueIs(random)},
		{kind: Credential, starts: nameStarts, inWord: true, harmless: inProse, shape: `(?i:` + names + `(?:_base)?` + assigned + `)(?:` + value + `)`, plausible: namedValue},
		{kind: Credential, starts: nameStarts, inWord: true, harmless: inProse, shape: `(?i:` + names + assignedLoosely + `)(?:` + value + `)`, plausible: looselyNamedValue},
		// These names also have harmless meanings, so only a value that looks generated counts.
		{kind: Credential, starts: "key auth sig pat", shape: `(?i:key|auth|sig|signature|pat)(?:["']\]?)? ?[:=] ?["']?([\w+/%-]{18,}=*)`, plausible: valueIs(generated)},
		{kind: Credential, starts: `pass pwd pw= pw: pw" pw'`, shape: `(?i:pass|pwd|pw)["']?(?:=|: *)(?:` + value + `)`, plausible: shortNamedValue},
		{kind: Credential, starts: "curl", shape: `curl\b(?:[^\n]|\\\n){0,300}?\s(?:-u *|--user[ =])["']?[^\s:"']*:([^\s"'\x60]{3,})`, plausible: valueIs(filledIn)},
		{kind: Credential, starts: "mysql mariadb sshpass redis-cli docker mongo", plausible: valueIs(filledIn),
			shape: `(?:(?:mysql|mariadb)\w* (?:[^\n|;&]{0,200}? )?-p|sshpass -p *|redis-cli (?:[^\n|;&]{0,200}? )?-a +|(?:docker login|mongosh) (?:[^\n|;&]{0,200}? )?-p +)["']?([^\s"'\x60]{3,})`},
		{kind: Credential, starts: "machine", shape: `machine\s+\S+\s+login\s+\S+\s+password\s+(\S{3,})`, plausible: valueIs(filledIn)},
	}
}

func homePaths() []rule {
	const user = `[\pL\d][\pL\d._-]*`
	var drives string
	for drive := 'A'; drive <= 'Z'; drive++ {
		drives += string(drive) + `:\ `
	}
	return []rule{
		{kind: HomePath, starts: "/Users/ /home/", inWord: true, shape: `((?:/Users/|/home/)` + user + `)`, plausible: isPersonalHome},
		{kind: HomePath, starts: drives, shape: `([A-Za-z]:\\+Users\\+` + user + `)`, plausible: isPersonalHome},
	}
}
