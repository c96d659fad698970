package remote

import (
	"context"
	"log/slog"
	"regexp"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/dicearena/dicearena/internal/usage"
	"github.com/dicearena/dicearena/results"
)

// open creates the tables if need be. It refuses the embedded file.
func open(ctx context.Context, db *results.DB) (*queues, error) {
	q := watching(db)
	if !q.store.IsPostgres() {
		return nil, &usage.Error{Message: "workers share their work through PostgreSQL, and " + db.Location() + " is an embedded file\n" +
			"give --db postgres://USER:PASSWORD@HOST/NAME, or set DICEARENA_DB; dicearena db copy moves results there"}
	}
	pool, schema := q.store.Queues.Pool()
	migrator, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Logger: quiet(), Schema: schema})
	if err != nil {
		return nil, err
	}
	q.sharedRiver, err = q.store.Queues.Migrate(ctx, func(dryRun bool) (int, error) {
		done, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, &rivermigrate.MigrateOpts{DryRun: dryRun})
		if err != nil {
			return 0, err
		}
		return len(done.Versions), nil
	})
	if err != nil {
		return nil, err
	}
	q.client, err = q.newClient(river.Config{})
	return q, err
}

// quiet is River's log. All that River would report is a database that is
// away, which the heartbeats notice too.
func quiet() *slog.Logger { return slog.New(slog.DiscardHandler) }

// riverSchema matches the names that River's client takes as its Schema. It finds
// a schema of any other name as the only one on the search path.
var riverSchema = regexp.MustCompile(`^[A-Za-z_]\w{0,45}$`)

// newClient gives a client whose jobs may take any time. Those that work jobs elect
// a leader, who does River's upkeep: it ends the cancelled jobs of dead workers, and
// removes old jobs and queues.
func (q *queues) newClient(config river.Config) (*river.Client[pgx.Tx], error) {
	pool, schema := q.store.Queues.Pool()
	config.Schema = riverSchema.FindString(schema)
	config.Logger = quiet()
	// Our leader would discard the stuck jobs of another program, whose kinds it does not know.
	config.LeaderElectionDisabled = q.sharedRiver
	config.RescueStuckJobsAfter = time.Minute
	config.JobTimeout = -1
	config.PollOnly = true
	config.FetchCooldown = time.Millisecond
	config.FetchPollInterval = tick
	return river.NewClient(riverpgxv5.New(pool), &config)
}
