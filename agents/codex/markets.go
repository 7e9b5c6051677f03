package codex

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/disk"
	"example.com/st/evidence"
)

// market is a [marketplaces.NAME] entry: where plugins were installed from.
type market struct {
	Type   string `toml:"source_type"`
	Source string `toml:"source"`
	Ref    string `toml:"ref"`
}

// markets returns the marketplaces that the configuration names.
func (d *discovery) markets() map[string]market {
	all := map[string]market{}
	for _, l := range d.here {
		maps.Copy(all, l.Markets)
	}
	return all
}

// marketRefused returns the obstacle of a plugin from a marketplace that the administrator does not allow, or nil.
// A marketplace's own file does not matter once a plugin is installed.
func (d *discovery) marketRefused(key string) *evidence.Obstacle {
	const restriction = "marketplaces.restrict_to_allowed_sources"
	_, name, _ := strings.Cut(key, "@")
	requirements := d.policy().requirements
	restricted := requirements.Get(restriction)
	// Codex has rules of its own for OpenAI's marketplaces.
	if !restricted.Bool() || strings.HasPrefix(name, "openai-") {
		return nil
	}
	from := d.markets()[name]
	for _, allowed := range requirements.Entries("marketplaces.allowed_sources") {
		if from.fits(allowed.Result) {
			return nil
		}
	}
	return &evidence.Obstacle{
		Cause: evidence.TurnedOff, Effect: evidence.Disabled, File: restricted.Layer.Path, Managed: true,
		Evidence: fmt.Sprintf("%s is set, and no allowed source covers the marketplace %s.", restricted.Rule(restriction), name),
		Fix:      "Ask your administrator to allow that marketplace.",
	}
}

func (m market) fits(allowed gjson.Result) bool {
	switch allowed.Get("source").Str {
	case "local":
		return m.Type == "local" && disk.SameDir(m.Source, allowed.Get("path").Str)
	case "git":
		ref := allowed.Get("ref").Str
		return m.Type == "git" && gitURL(m.Source) == gitURL(allowed.Get("url").Str) && (ref == "" || ref == m.Ref)
	case "host_pattern":
		// In git@host:path the colon ends the host.
		address, err := url.Parse(m.Source)
		if err != nil {
			address, err = url.Parse("ssh://" + strings.Replace(m.Source, ":", "/", 1))
		}
		if err == nil && m.Type == "git" {
			fits, _ := regexp.MatchString(allowed.Get("host_pattern").Str, strings.ToLower(address.Hostname()))
			return fits
		}
	}
	return false
}

// gitURL gives the spellings of a repository on GitHub one form.
func gitURL(source string) string {
	const github = "https://github.com/"
	if source = strings.TrimSuffix(source, "/"); !strings.Contains(source, ":") {
		source = github + source
	}
	if strings.HasPrefix(source, github) {
		return strings.TrimSuffix(source, ".git")
	}
	return source
}
