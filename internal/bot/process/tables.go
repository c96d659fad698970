package process

import "github.com/dicearena/dicearena/internal/game/hand"

// Tables let the Python package read packed views without knowing the rules.
// Installed packages read these JSON names, so they never change.
type Tables struct {
	Rules   string `json:"rules"`
	Players int    `json:"players"`
	// Faces and Hands, the names of the categories, are by the number of a hand.
	Faces [256][5]int `json:"faces"`
	Hands [256]string `json:"hands"`
	// Strength is [hand.Ranking.Strength].
	Strength [hand.MaxRolls + 1][256]uint16 `json:"strength"`
}

// TablesOf gives the tables of some rules.
func TablesOf(rules hand.Rules) Tables {
	ranking := rules.Ranking()
	t := Tables{Rules: rules.String(), Players: rules.Players(), Faces: hand.Faces, Strength: ranking.Strength}
	for h, category := range ranking.Category {
		t.Hands[h] = category.String()
	}
	return t
}
