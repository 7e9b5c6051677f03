package codex

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

const (
	maxName = 64
	// maxDescription is how many characters of a description a listing shows.
	maxDescription = 1024
)

// Load implements agents.Agent. The entry is the one that a listing with descriptions
// and whole paths would have; Discover fits it to the version and the budget.
func (a *Agent) Load(file *skillfile.File) evidence.Skill {
	skill := file.Skill(a.Name())
	skill.BodyTokens = tokens(file.Raw)
	// Codex loads the target of a link, so that folder is the one that names a nameless skill.
	if skill.Folder() != "" {
		skill.Name = filepath.Base(filepath.Dir(file.RealPath))
	}
	front, fault := readFrontmatter(file)
	if fault == nil {
		name := cmp.Or(wording.OneLine(front.Text("name")), skill.Name)
		skill.Description = wording.OneLine(front.Text("description"))
		fault = checkFields(front, name, skill.Description)
		if utf8.RuneCountInString(name) <= maxName {
			skill.Name = name
		}
	}
	if fault = cmp.Or(linkedFile(file), fault); fault != nil {
		fault.Effect, fault.File = evidence.Rejected, file.Path
		skill.AddObstacle(*fault)
		return skill
	}
	setEntry(&skill, entryLine(skill.Name, listedDescription(skill.Description), file.Path))
	noteLosses(&skill, front.Field("description"))
	applyPolicy(&skill)
	return skill
}

func linkedFile(file *skillfile.File) *evidence.Obstacle {
	if file.Path == file.RealPath {
		return nil
	}
	if info, err := os.Lstat(file.Path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return nil
	}
	return &evidence.Obstacle{
		Cause:    evidence.WrongLayout,
		Evidence: "The SKILL.md is itself a symbolic link. Codex follows linked folders, but passes over linked files.",
		Fix:      fmt.Sprintf("Link the folder %s instead, or copy the file.", filepath.Dir(file.RealPath)),
	}
}

func checkFields(front *skillfile.Frontmatter, name, description string) *evidence.Obstacle {
	if n := utf8.RuneCountInString(name); n > maxName {
		return &evidence.Obstacle{
			Cause: evidence.BadFrontmatter, Line: front.Line("name"),
			Evidence: fmt.Sprintf("The name has %d characters, and Codex rejects one of more than %d.", n, maxName),
			Fix:      "Shorten the name.",
		}
	}
	if description == "" {
		return &evidence.Obstacle{
			Cause: evidence.BadDescription, Line: front.Line("description"),
			Evidence: "There is no description, and Codex rejects a skill without one.",
			Fix:      discover.FixDescribe,
		}
	}
	return nil
}

// noteLosses records the parts of a description that never reach a listing.
func noteLosses(skill *evidence.Skill, description *skillfile.Field) {
	lose := func(cause evidence.Cause, what, fix string) {
		skill.AddObstacle(evidence.Obstacle{Cause: cause, Effect: evidence.Degraded, File: skill.Path, Line: description.Line, Evidence: what, Fix: fix})
	}
	if value := description.Value; value.LineComment != "" && value.Style == 0 {
		lose(evidence.BadDescription, fmt.Sprintf("YAML takes %q for a comment, so Codex's description ends before it.", value.LineComment),
			"Put the description in double quotes.")
	}
	if n := utf8.RuneCountInString(skill.Description); n > maxDescription {
		lose(evidence.CutShort, fmt.Sprintf("The description has %d characters, and Codex lists at most %d.", n, maxDescription), evidence.FixShorten)
	}
}

// policyFile is where, in its folder, a skill tells Codex who may invoke it.
const policyFile = "agents/openai.yaml"

// LoadInputs implements discover.DependentLoader.
func (*Agent) LoadInputs(path string) string {
	text, _ := disk.ReadFile(filepath.Join(filepath.Dir(path), policyFile)) // most skills have none
	return text
}

// applyPolicy reads the policy file. Codex ignores one that it cannot parse.
func applyPolicy(skill *evidence.Skill) {
	path := filepath.Join(filepath.Dir(skill.Path), policyFile)
	text, err := disk.ReadFile(path)
	var metadata struct {
		Policy struct {
			Implicit yaml.Node `yaml:"allow_implicit_invocation"`
			Products yaml.Node `yaml:"products"`
		} `yaml:"policy"`
	}
	if err != nil || !strings.Contains(text, "policy") || skillfile.DecodeYAML(text, &metadata) != nil {
		return
	}
	isCodex := func(product *yaml.Node) bool { return strings.EqualFold(product.Value, "codex") }
	if products := metadata.Policy.Products; len(products.Content) > 0 && !slices.ContainsFunc(products.Content, isCodex) {
		skill.AddObstacle(evidence.Obstacle{
			Cause: evidence.Gated, Effect: evidence.Disabled, File: path, Line: products.Line,
			Evidence: policyFile + " limits the skill to products other than Codex.",
			Fix:      "Add codex to policy.products, or remove that list.",
		})
	}
	if implicit := metadata.Policy.Implicit; implicit.Tag == "!!bool" && strings.EqualFold(implicit.Value, "false") {
		skill.AddObstacle(evidence.Obstacle{
			Cause: evidence.ManualOnly, Effect: evidence.Unlisted, File: path, Line: implicit.Line,
			Evidence: policyFile + " sets allow_implicit_invocation to false, so the model is not told of the skill and only a $mention loads it.",
			Fix:      discover.FixManual,
		})
	}
}
