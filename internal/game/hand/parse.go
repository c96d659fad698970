package hand

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

const standard = "standard"

// A word names an option or sets a number.
type word struct {
	name   string
	only   *scoring // nil if it applies to every game
	option Option

	number       func(*Rules) *uint16
	usual, limit int
}

// words is in the order of canonical names.
var words = []word{
	{name: "pointy", option: Pointy},
	{name: "players", number: func(r *Rules) *uint16 { return &r.players }, usual: defaultPlayers, limit: MaxPlayers},
	{name: "wins", only: dicePoker, number: func(r *Rules) *uint16 { return &r.wins }, usual: defaultWins, limit: 100},
	{name: "rounds", only: pointy, number: func(r *Rules) *uint16 { return &r.rounds }, usual: defaultRounds, limit: 50},
	{name: "ante", number: func(r *Rules) *uint16 { return &r.ante }, limit: 1000},
	{name: "aces-wild", option: AcesWild},
	{name: "dead-busts", only: dicePoker, option: DeadBusts},
	{name: "fewer-rolls", only: dicePoker, option: FewerRolls},
	{name: "roll-limit", option: RollLimit},
	{name: "short-straights", option: ShortStraights},
	{name: "straight-high", option: StraightHigh},
	{name: "wraparound", option: Wraparound},
}

// ParseRules reads a comma-separated list of rules, in any order and case.
func ParseRules(text string) (Rules, error) {
	var r Rules
	given := map[string]int{}
	for _, item := range splitRules(text) {
		if item == standard {
			continue
		}
		name, value, hasValue := strings.Cut(item, "=")
		w, ok := findWord(name)
		if !ok {
			return Rules{}, fmt.Errorf("unknown rule %q; did you mean %q?", item, nearestWord(name))
		}
		n, err := w.parse(value, hasValue)
		if err != nil {
			return Rules{}, err
		}
		if earlier, twice := given[name]; twice && earlier != n {
			return Rules{}, fmt.Errorf("rule %q is given twice, as %d and as %d", name, earlier, n)
		}
		given[name] = n
		r.options |= w.option
		if w.number != nil && n != w.usual {
			*w.number(&r) = uint16(n)
		}
	}
	if err := r.checkGame(given); err != nil {
		return Rules{}, err
	}
	return r, nil
}

// splitRules also reads "aces wild", "players = 3" and "pointy players=3".
func splitRules(text string) []string {
	var items []string
	for part := range strings.SplitSeq(strings.ToLower(text), ",") {
		fields := strings.Fields(strings.NewReplacer("=", " = ", "_", "-").Replace(part))
		for i, field := range fields {
			last := len(items) - 1
			if i == 0 {
				items = append(items, field)
			} else if field == "=" || fields[i-1] == "=" {
				items[last] += field
			} else if _, ok := findWord(items[last] + "-" + field); ok {
				items[last] += "-" + field
			} else {
				items = append(items, field)
			}
		}
	}
	return items
}

func findWord(name string) (word, bool) {
	for _, w := range words {
		if w.name == name {
			return w, true
		}
	}
	return word{}, false
}

func nearestWord(name string) string {
	name = name[:min(len(name), 64)]
	nearest := standard
	least := levenshtein.ComputeDistance(name, standard)
	for _, w := range words {
		distance := levenshtein.ComputeDistance(name, w.name)
		if len(name) >= 4 && strings.Contains(w.name, name) {
			distance = min(distance, 1)
		}
		if distance < least {
			nearest = w.name
			least = distance
		}
	}
	return nearest
}

func (w word) parse(value string, hasValue bool) (int, error) {
	if w.number == nil {
		if hasValue {
			return 0, fmt.Errorf("rule %q takes no value", w.name)
		}
		return 0, nil
	}
	n, err := strconv.Atoi(value)
	if err == nil && n >= 1 && n <= w.limit {
		return n, nil
	}
	span := fmt.Sprintf("1 to %d", w.limit)
	if w.name == "players" {
		span = fmt.Sprintf("2 to %d (in Pointy, %s)", w.limit, span)
	}
	if !hasValue {
		return 0, fmt.Errorf("rule %q needs a number from %s, as in %s=3", w.name, span, w.name)
	}
	return 0, fmt.Errorf("rule %q needs a number from %s, not %q", w.name, span, value)
}

// checkGame refuses the words that mean nothing in the chosen game.
func (r Rules) checkGame(given map[string]int) error {
	for _, w := range words {
		if _, ok := given[w.name]; !ok || w.only == nil || w.only == r.scoring() {
			continue
		}
		switch {
		case w.only == pointy:
			return fmt.Errorf(`rule %q means nothing in Dice Poker; add "pointy", or did you mean "wins"?`, w.name)
		case w.number != nil:
			return fmt.Errorf(`rule %q means nothing in Pointy; did you mean "rounds"?`, w.name)
		default:
			return fmt.Errorf("rule %q means nothing in Pointy, where only a hand's points count", w.name)
		}
	}
	switch {
	case r.Players() == 1 && r.HasHandToBeat():
		return errors.New(`rule "players=1" needs "pointy": Dice Poker is for 2 to 8 players`)
	case r.Players() == 1 && r.ante > 0:
		return errors.New(`rule "ante" needs two players or more`)
	}
	return nil
}

// ParseFaces reads any number of dice as people type them: "23455", "2-3-4",
// "2, 3, 4" or "a k q 10 9". It keeps their order.
func ParseFaces(text string) ([]int, error) {
	faces := []int{}
	cards := 0
	for _, c := range strings.ReplaceAll(strings.ToLower(text), "10", "t") {
		switch card := strings.IndexRune("9tjqka", c); {
		case c >= '1' && c <= '6':
			faces = append(faces, int(c-'0'))
		case c >= '⚀' && c <= '⚅':
			faces = append(faces, int(c-'⚀')+1)
		case card >= 0:
			faces = append(faces, card+1)
			cards++
		case !unicode.IsSpace(c) && !strings.ContainsRune(`-–,;[]"'`, c):
			return nil, fmt.Errorf("%q in %q is not a face: use 1 to 6, or 9, 10, J, Q, K, A", string(c), text)
		}
	}
	if cards > 0 && cards < len(faces) {
		return nil, fmt.Errorf("%q mixes pips with card faces: use 1 to 6, or 9, 10, J, Q, K, A", text)
	}
	return faces, nil
}

// ParseDice reads five dice as [ParseFaces] does, and gives their hand.
func ParseDice(text string) (uint8, error) {
	faces, err := ParseFaces(text)
	if err != nil {
		return 0, err
	}
	if len(faces) != 5 {
		return 0, fmt.Errorf("a hand has five dice, and %q has %d", text, len(faces))
	}
	h, _ := Of((*[5]int)(faces))
	return h, nil
}
