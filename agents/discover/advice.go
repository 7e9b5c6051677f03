package discover

import "fmt"

// Fixes that hold for more than one agent's loader.
const (
	FixQuote    = "Put the value in double quotes, or write it as a block after `>-`."
	FixDescribe = "Add a description to the frontmatter that says what the skill does and when to use it."
	FixClash    = "Rename or remove one of the two."
	FixManual   = "Remove that line if the model should pick it by itself."
)

// FixRoom is the fix for a listing over budget, given a Budget's Raise.
func FixRoom(raise string) string {
	return "Switch off unused skills (`st budget` shows which). " + raise + " to make more room."
}

// FixLink is the fix for a skill that lies outside root, which every session reads.
func FixLink(root string) string {
	return fmt.Sprintf("Link its folder into %s to have it in every session.", root)
}
