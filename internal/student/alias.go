package student

import (
	"math/rand/v2"
	"strconv"
	"strings"
)

// None of these words says anything of a person's looks, origin or ability.
var (
	colours = strings.Fields(`Amber Aqua Azure Bronze Cedar Cherry Cobalt Copper Coral Crimson Emerald Frosty Garnet Golden
		Granite Hazel Indigo Jade Lemon Lilac Lunar Maple Marble Mint Misty Mossy Ochre Opal Polar Quartz Ruby Saffron
		Scarlet Silver Slate Solar Teal Topaz Velvet Violet`)
	animals = strings.Fields(`Albatross Alpaca Antelope Badger Bison Condor Cricket Curlew Dolphin Dragonfly Eagle Egret
		Elk Falcon Finch Firefly Gazelle Gecko Hedgehog Heron Ibex Ibis Jaguar Kestrel Kingfisher Koala Lark Leopard Lynx
		Magpie Marmot Marten Meerkat Moose Narwhal Ocelot Orca Osprey Otter Owl Pelican Penguin Plover Puffin Quail
		Raven Salmon Seal Sparrow Starling Swift Tapir Tern Tiger Toucan Wombat Wren`)
)

// NewAlias draws a name for public pages that is not taken, such as Amber Otter.
func NewAlias(isTaken func(alias string) bool) string {
	const plainTries = 20
	for try := 0; ; try++ {
		alias := colours[rand.IntN(len(colours))] + " " + animals[rand.IntN(len(animals))]
		if try >= plainTries {
			alias += " " + strconv.Itoa(try)
		}
		if !isTaken(alias) {
			return alias
		}
	}
}
