package contest

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/dicearena/dicearena/internal/bot/manifest"
	"github.com/dicearena/dicearena/internal/store/record"
)

// entrantNames says whose each bot is. A platform spells a student's name in its own way, so a
// bot from a class goes to the one invited entrant whose name has the same letters.
func entrantNames(r *record.Contest, bots []manifest.Manifest) []string {
	names := make([]string, len(bots))
	invited := map[string][]string{}
	for i, bot := range bots {
		names[i] = bot.Name
	}
	for _, e := range r.Entrants {
		if e.Link != "" {
			for _, spelling := range spellings(e.Name) {
				invited[spelling] = append(invited[spelling], e.Name)
			}
		}
	}
	for i, bot := range bots {
		if !bot.HandedIn() || named(r, bot.Name) != nobody {
			continue
		}
		if same := invited[letters(bot.Name)]; len(same) == 1 && !slices.Contains(names, same[0]) {
			names[i] = same[0]
			continue
		}
		// One student's name must not stop the class.
		for n := 2; looksLikeAnother(r, names[i]) || slices.Index(names, names[i]) != i; n++ {
			names[i] = numbered(bot.Name, n)
		}
	}
	return names
}

// looksLikeAnother reports whether a name is no entrant's, but could be taken for one's.
func looksLikeAnother(r *record.Contest, name string) bool {
	return named(r, name) == nobody && refuseAlike(r, name, "") != nil
}

// numbered makes a name distinct, and no longer than a name may be.
func numbered(name string, n int) string { return fmt.Sprintf("%.58s-%d", name, n) }

// spellings gives the letters of a name with its words in each rotation: Ana Ruiz is ruizana to Canvas.
func spellings(name string) (all []string) {
	words := strings.FieldsFunc(name, func(c rune) bool { return c == ',' || unicode.IsSpace(c) })
	for i := range words {
		rotated := slices.Concat(words[i:], words[:i])
		spelling := letters(strings.Join(rotated, ""))
		if spelling != "" && !slices.Contains(all, spelling) {
			all = append(all, spelling)
		}
	}
	return all
}

// letters gives a name's letters and digits, in lower case and without accents.
func letters(name string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, norm.NFD.String(name))
}
