package solver_test

// These values come from two independent solvers that agree.

// vsReference is each built-in's chance in a standard match against reference, by seat.
var vsReference = map[string][2]float64{
	"optimal":       {0.609288488, 0.693776637},
	"guide":         {0.561991906, 0.565413665},
	"largest-group": {0.558135073, 0.558135073},
	"reference":     {0.5, 0.5},
	"stand":         {0.021467867, 0.021467867},
}

var houseRules = []struct {
	rules          string
	perfect        [2]float64 // the first seat's chance in a round, and in a match
	largestGroup   [2]float64 // against reference, by seat
	referenceFinal [8]float64 // by category
}{
	{"standard", [2]float64{0.462354861, 0.408054309}, [2]float64{0.558135073, 0.558135073},
		[8]float64{0.015609976, 0.107560741, 0.202727114, 0.133854816, 0.082437126, 0.296427249, 0.131351305, 0.030031673}},
	{"straight-high", [2]float64{0.459090617, 0.400217771}, [2]float64{0.538257804, 0.538257804},
		[8]float64{0.015609976, 0.107560741, 0.202727114, 0.133854816, 0.082437126, 0.296427249, 0.131351305, 0.030031673}},
	{"aces-wild", [2]float64{0.466903083, 0.419024524}, [2]float64{0.530395784, 0.530395784},
		[8]float64{0.0, 0.030721308, 0.037722908, 0.051261717, 0.226658951, 0.216501867, 0.223035106, 0.214098143}},
	{"roll-limit", [2]float64{0.589641645, 0.711417534}, [2]float64{0.558439406, 0.439656128},
		[8]float64{0.015609976, 0.107560741, 0.202727114, 0.133854816, 0.082437126, 0.296427249, 0.131351305, 0.030031673}},
	{"fewer-rolls", [2]float64{0.461511864, 0.40602743}, [2]float64{0.55737693, 0.55737693},
		[8]float64{0.015609976, 0.107560741, 0.202727114, 0.133854816, 0.082437126, 0.296427249, 0.131351305, 0.030031673}},
	{"dead-busts", [2]float64{0.462354879, 0.408054352}, [2]float64{0.558135451, 0.558135451},
		[8]float64{0.015609976, 0.107560741, 0.202727114, 0.133854816, 0.082437126, 0.296427249, 0.131351305, 0.030031673}},
	{"wraparound", [2]float64{0.450740369, 0.380330304}, [2]float64{0.484009149, 0.484009149},
		[8]float64{0.0, 0.077398643, 0.194568282, 0.127886374, 0.150605853, 0.291098283, 0.128719898, 0.029722667}},
	{"short-straights", [2]float64{0.438622581, 0.351947912}, [2]float64{0.441868354, 0.441868354},
		[8]float64{2.9401e-05, 0.021780993, 0.202727114, 0.133854816, 0.183797449, 0.296427249, 0.131351305, 0.030031673}},
}

var advice = []struct {
	dice      string
	rollsLeft int
	toBeat    string
	keeps     [3]string
	worths    [3]float64
}{
	{"23455", 2, "", [3]string{"55", "455", "355"}, [3]float64{0.440654998, 0.39416731, 0.389853349}},
	{"22466", 2, "", [3]string{"66", "466", "266"}, [3]float64{0.480305457, 0.435767167, 0.425371038}},
	{"11444", 2, "", [3]string{"444", "11444", "1444"}, [3]float64{0.634848549, 0.59765999, 0.587549502}},
	{"12456", 2, "", [3]string{"6", "56", "5"}, [3]float64{0.346051555, 0.337443204, 0.335906281}},
	{"23455", 1, "12666", [3]string{"2345", "55", ""}, [3]float64{0.333333333, 0.166666667, 0.114037153}},
}

var (
	threeBots    = []string{"largest-group", "reference", "stand"}
	threeChances = []float64{0.554626485, 0.444067201, 0.001306315}
)

// pointyFirstSeat is the first seat's chance between perfect players, by rounds.
var pointyFirstSeat = map[int]float64{1: 0.489257242, 2: 0.491827683, 3: 0.493507705, 5: 0.49526796, 10: 0.496720387}

var pointsPerTurn = map[string]float64{"optimal": 4.054987701, "reference": 3.814888729}

// pointyLargestGroup is its chance against reference over five rounds.
const pointyLargestGroup = 0.510028919
