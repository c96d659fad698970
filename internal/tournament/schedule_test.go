package tournament

import (
	"fmt"
	"slices"
	"testing"

	"github.com/dicearena/dicearena/internal/bot/host"
	"github.com/dicearena/dicearena/internal/bot/process"
	"github.com/dicearena/dicearena/internal/game/hand"
	"github.com/dicearena/dicearena/internal/store/record"
	"github.com/dicearena/dicearena/internal/tournament/pairing"
)

func lineupOf(bots int, sets, chunkSets int64) *Lineup {
	plan := &record.Plan{Players: 2, Sets: sets}
	for i := range bots {
		plan.Entrants = append(plan.Entrants, record.Entrant{Name: fmt.Sprintf("%03d", i), ChunkSets: chunkSets})
	}
	plan.Seat(pairing.RoundRobin{}.Tables(bots, 2))
	return New(&host.Host{Limits: process.Limits{Workers: 2}, Processes: 28}, plan, hand.Rules{}, nil, nil)
}

func TestSmallTablesShareBatchesAndProcesses(t *testing.T) {
	l := lineupOf(200, 500, 8192)
	s := l.NewSchedule(nil)
	defer s.Close()
	tables, groups, starts := map[int]bool{}, 0, 0
	var pool []int
	for group := s.Group(); len(group) > 0; group = s.Group() {
		groups++
		for _, task := range group {
			if tables[task.Table] || task.Sets != 500 {
				t.Fatalf("%+v is scheduled twice, or in part", task)
			}
			tables[task.Table] = true
			for _, bot := range task.Bots {
				if !slices.Contains(pool, bot) {
					starts++
				}
				pool = append(slices.DeleteFunc(pool, func(b int) bool { return b == bot }), bot)
			}
		}
		pool = pool[max(0, len(pool)-l.poolSize()):]
	}
	if len(tables) != 19_900 || groups > len(tables)/10 || starts > len(tables)/8 {
		t.Errorf("%d tables take %d groups and %d starts", len(tables), groups, starts)
	}
}

func TestScheduleSkipsWhatIsRecorded(t *testing.T) {
	l := lineupOf(3, 20, 8)
	l.Plan.Entrants[2].Disqualified = &record.Disqualification{}
	s := l.NewSchedule(map[record.Key]bool{{First: 0, Sets: 8}: false, {First: 8, Sets: 8}: true, {First: 8, Sets: 4}: false})
	defer s.Close()
	var got []record.Key
	for group := s.Group(); len(group) > 0; group = s.Group() {
		for _, task := range group {
			got = append(got, task.Key)
		}
	}
	if want := []record.Key{{First: 12, Sets: 4}, {First: 16, Sets: 4}}; !slices.Equal(got, want) {
		t.Errorf("scheduled %v, want %v", got, want)
	}
}

func TestSlowBotsTasksComeBackOverweight(t *testing.T) {
	s := lineupOf(2, 64, 64).NewSchedule(nil)
	defer s.Close()
	s.Slow(1, s.Group())
	if group := s.Group(); len(group) != 1 || s.weight(group[0]) != 8 {
		t.Errorf("after an overrun the next group is %v", group)
	}
}
