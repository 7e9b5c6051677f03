package secret_test

import (
	"strings"
	"testing"

	"example.com/st/evidence/secret"
)

// The tokens are put together here, so that no scanner takes this file for a leak.
var tail = strings.Repeat("a1B2c3", 6)

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"gh auth login ghp_" + tail:                 "gh auth login <secret>",
		"KEY=sk-ant-" + tail + " make":              "KEY=<secret> make",
		"id AKIA" + "Q7W2E9R4T1Y6U3I8":              "id <secret>",
		"psql postgres://app:hunter2@db/app":        "psql postgres://app:<secret>@db/app",
		"-H 'Authorization: Bearer " + tail + "'":   "-H 'Authorization: Bearer <secret>'",
		`"api_key": "` + tail + `",`:                `"api_key": "<secret>",`,
		"deploy --token " + tail:                    "deploy --token <secret>",
		"cat /Users/ada/notes /home/ada/x":          "cat ~/notes ~/x",
		`C:\Users\ada\x`:                            `~\x`,
		"-----BEGIN PRIVATE" + " KEY-----\n" + tail: "<secret>\n",
	} {
		if got := secret.Redact(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

// In these texts, « and » mark the credential.
func credentials() []string {
	return []string{
		"«github_" + "pat_" + tail + "»", "«glpat" + "-" + tail + "»", "«xoxb" + "-1234567890-" + tail + "»", "«AIza" + tail + "»", "«sk_" + "live_" + tail + "»",
		"«sk-" + "proj-QwErTyUiOpAsDfGhJkLzXcVb»", "«SG." + tail + "." + tail + "»", "«dop_v1_" + tail + "»", "«ya29." + tail + "»", "«hf" + "_QwErTyUiOpAsDfGhJkLzXcVbNmQwErTyUi»",
		"«eyJ" + "hbGciOiJI.eyJzdWIiOiIx." + tail + "»", "https://discord.com/api/webhooks/123/«" + tail + "»", `one\n«gh` + "p_" + tail + `»\ntwo`,
		"https://«" + tail + "»@example.com/a.git", "redis://:«p@ss»@db:6379", "https://h/x?a=1&sig=«" + tail + "»", "https://h/x?key=«" + tail + "»&a=1",
		"aws_secret_access_key = «wJalrXUtnFEMI/K7MDENG/bPxRfiCYzQ8mN2kLp0»", "AccountKey=«" + tail + "==»;Endpoint=core",
		"DB_PASSWORD=«correcthorse»", "PGPASSWORD=«horse» psql", `export API_TOKEN="«correcthorse»"`, "DB_PASS=«correcthorse»", "password=«hunter2» host=db",
		`{"password": "«horse!»"}`, "password: «correcthorse»", "**Password:** «Tr0ub4dor&3»", "The password is «hunter2».", "the password for staging is `«swordfish»`",
		"my API key is «" + tail + "», use it", "| token | «" + tail + "» |", "<password>«hunter2»</password>", `passphrase = "«correct horse battery»"`,
		"login --password «hunter2»", "--client-secret=«swordfish»", "curl -s -u admin:«horse» https://h", "mysql -u root -p«horse» shop", "sshpass -p '«horse»' ssh h",
		"Authorization: Basic «YWRhOmhvcnNl»", "X-Api-Key: «abc123def456»", "Cookie: «sid=a1b2c3d4; theme=dark»", "machine h login ada password «horse»",
		"the token «" + tail + "» works", "a --password «swordfish» here", "a --db-password «swordfish» here", "the api key «" + tail + "» works", "db pw=«hunter2»", `{"pw": "«hunter2»"}`,
		"//registry.example/:_authToken=«" + tail + "»",
		"API_KEY_PROD=«" + tail + "»", "TOKEN_STAGING: «" + tail + "»", "PASSWORD2=«hunter2»", "GH_PAT=«" + tail + "»", "OPENAI_KEY=«" + tail[:18] + "»",
		`os.environ["API_KEY"] = "«` + tail + `»"`, `config['password'] = '«hunter2»'`, `API_KEY: str = "«` + tail + `»"`, "const apiKey: string = '«" + tail + "»'",
		`os.getenv("API_KEY", "«` + tail + `»")`, "define('DB_PASSWORD','«hunter2»');", "- name: DB_PASSWORD\n  value: «hunter2»", "client_secret: >\n  «" + tail + "»",
		"API key for staging: «" + tail + "»", "The password for the staging database is «hunter2».",
	}
}

func TestMask(t *testing.T) {
	for _, marked := range credentials() {
		before, rest, _ := strings.Cut(marked, "«")
		value, after, _ := strings.Cut(rest, "»")
		want := before + secret.Placeholder + after
		if got := secret.Mask(before + value + after); got != want {
			t.Errorf("%q became %q", marked, got)
		}
		if again := secret.Mask(want); again != want {
			t.Errorf("%q, masked again, became %q", want, again)
		}
	}
}

func TestMaskKeepsLinesAndPaths(t *testing.T) {
	text := "In /home/ada:\n-----BEGIN RSA PRIVATE" + " KEY-----\nProc-Type: 4,ENCRYPTED\n\n" + tail + "\nab==\n-----END RSA PRIVATE KEY-----\nThen log in.\n"
	if got, want := secret.Mask(text), "In /home/ada:\n<secret>\n\n\n\n\n\nThen log in.\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzMask(f *testing.F) {
	for _, text := range credentials() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if masked := secret.Redact(text); strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Errorf("%q became %q, which has other lines", text, masked)
		}
	})
}

func TestExamplesAreNoSecrets(t *testing.T) {
	for _, text := range []string{
		"API_KEY=your-key-here", "token: $GITHUB_TOKEN", "postgres://user:password@host/db", "https://a:${PASS}@host",
		"/home/user/project", "https://example.org/home/page", "src/home/index.ts", "token = base64url2text(x)",
		"the token expires", "risk-assessment-for-the-whole-team", "AKIAIOSFODNN7EXAMPLE",
		"The password is required.", "password: string", "Ask for the password twice", "connect(password=db_password, token=token)", "max_tokens=4096", "120 tokens each",
		"/work/sk-learn-v2-notes-2024/x", "TOKEN=$(gh auth token)", "api_key = os.environ['KEY']", "PASSWORD_FILE=/run/secrets/db", "First pass: cleanup", "token: ${{ secrets.GH }}",
		"Use a password manager", "basic internationalization", "ssh://git@example.com:22/a.git", "http://localhost:3000/@ada", "mysql -p shop", "docker run -p 80:80 web",
		"commit 47efdc1a9b8c7d6e5f4a3b2c1d0e9f8a7b6c5d4e", "session 0c33029c-1b2a-4c3d-8e9f-0a1b2c3d4e5f", "The password is 12-character text",
		"token_id=" + tail, `"public_key": "` + tail[:16] + `..."`, "tokenAddress = '0x" + tail + "'", "secretName: tls-cert-prod-2", "PASSWORD_MIN_LENGTH=12", "tokenizer: cl100k_base", "path=" + tail,
		`["API_KEY", "OTHER_KEY2"]`, "password_hash = sha256(x)", "api_key: Optional[str] = None", "The token for this step is short-lived.",
	} {
		if hits := secret.Find(text); len(hits) > 0 {
			t.Errorf("%q holds %s", text, hits[0].Kind)
		}
	}
}

func TestLines(t *testing.T) {
	hits := secret.Find("one\n/home/ada\n\nghp_" + tail)
	if len(hits) != 2 || hits[0].Line != 2 || hits[0].Kind != secret.HomePath || hits[1].Line != 4 {
		t.Errorf("got %+v", hits)
	}
}
