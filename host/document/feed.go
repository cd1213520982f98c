package document

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/crafthost/crafthost/abi"
	"github.com/crafthost/crafthost/host/access"
	"github.com/crafthost/crafthost/host/api/problem"
	"github.com/crafthost/crafthost/host/document/history"
	"github.com/crafthost/crafthost/host/lease"
	"github.com/crafthost/crafthost/host/store"
	"github.com/crafthost/crafthost/host/store/clock"
)

// Entry describes one version, without its content.
type Entry struct {
	Version      lease.Number `json:"version"`
	Kind         history.Kind `json:"kind" jsonschema:"create, edit, save, import, restore or upgrade"`
	ActorID      string       `json:"actorId"`
	ActorLabel   string       `json:"actorLabel"`
	AgentID      string       `json:"agentId,omitempty" jsonschema:"the agent that wrote it for the actor, or that proposed it"`
	RunID        string       `json:"runId,omitempty"`
	CreatedAt    clock.Time   `json:"createdAt"`
	EnginePin    string       `json:"enginePin"`
	Hash         string       `json:"hash" jsonschema:"of the native bytes or, for an edit, of its commands and effects"`
	RestoredFrom lease.Number `json:"restoredFrom,omitempty"`
	Shared       bool         `json:"shared,omitempty"`
}

func entryOf(at lease.Handle, r history.Revision) Entry {
	return Entry{
		Version: lease.Number(r.Version), Kind: r.Kind, ActorID: r.ActorID, ActorLabel: r.Author(), AgentID: r.AgentID, RunID: r.TaskID,
		CreatedAt: r.At(), EnginePin: r.Pin,
		Hash: r.Hash, RestoredFrom: lease.Number(r.Effects.RestoredFrom), Shared: r.Version == at.Content.SharedVersion,
	}
}

// Versions is a stretch of history, newest first.
type Versions struct {
	Head     lease.Number `json:"head"`
	Versions []Entry      `json:"versions"`
	// NextBefore is the value of before that continues the listing.
	NextBefore lease.Number `json:"nextBefore,omitempty" jsonschema:"pass this as before to go on; left out at the end"`
}

// History lists at most limit of the versions before one, or with 0, from the head. It needs no engine.
func (s *Service) History(ctx context.Context, ref lease.Ref, before, limit int64) (list Versions, err error) {
	_, err = s.read(ctx, ref, access.ReadPrivate, "history", func(tx *store.Tx, at lease.Handle) error {
		list = Versions{Head: lease.Number(at.Content.Version), Versions: []Entry{}}
		span := history.Span{PageID: at.PageID, First: at.HistoryFrom, Last: at.Content.Version, Limit: limit}
		if before != 0 {
			span.Last = before - 1
		}
		for _, revision := range span.Newest(tx) {
			list.Versions = append(list.Versions, entryOf(at, revision))
			span.Last = revision.Version - 1
		}
		span.Limit = 1
		if len(span.Newest(tx)) > 0 {
			list.NextBefore = lease.Number(span.Last + 1)
		}
		return nil
	})
	return list, err
}

// Commit is a version with what an editor needs to follow it. One without commands replaced the whole document.
type Commit struct {
	Entry
	Own       bool            `json:"own" jsonschema:"the caller wrote it; only then are its session and attempt named"`
	SessionID string          `json:"sessionId,omitempty"`
	AttemptID string          `json:"attemptId,omitempty"`
	Commands  json.RawMessage `json:"commands,omitempty"`
	Moves     []abi.Move      `json:"moves,omitempty"`
	Written   []abi.Region    `json:"written,omitempty"`
	Changed   []abi.Region    `json:"changed,omitempty"`
}

// How many commits one request lists when it names no limit, and at most.
const (
	UsualCommits = 100
	MaxCommits   = 200
)

// Commits is a stretch of the feed, oldest first.
type Commits struct {
	Head     lease.Number `json:"head"`
	Epoch    int64        `json:"epoch"`
	MinSince int64        `json:"minSince" jsonschema:"the least since that the caller may ask for"`
	Commits  []Commit     `json:"commits"`
}

// wroteIt tells a person from their agents.
func wroteIt(at lease.Handle, r history.Revision) bool {
	if r.Kind == history.Edit {
		return r.ActorID == at.UserID && r.TaskID == at.TaskID() && r.Effects.Proposal == ""
	}
	return r.ActorID == at.UserID && at.Task == nil
}

// Commits lists at most limit of the versions after since.
func (s *Service) Commits(ctx context.Context, ref lease.Ref, since, limit int64) (Commits, error) {
	var revisions []history.Revision
	var feed Commits
	at, err := s.read(ctx, ref, access.ReadPrivate, "commits", func(tx *store.Tx, at lease.Handle) error {
		c := at.Content
		feed = Commits{Head: lease.Number(c.Version), Epoch: c.Epoch, MinSince: max(c.Oldest-1, at.HistoryFrom), Commits: []Commit{}}
		next, behind := history.After(tx, at.PageID, min(since, c.Version))
		if since < feed.MinSince || since > c.Version || behind && !next.Follows(since) {
			return problem.New(http.StatusGone, "snapshot_required", "the feed covers since from %d to %d; read the document again", feed.MinSince, c.Version).
				With("head_rev", c.Version).With("generation", c.Epoch).With("min_since", feed.MinSince)
		}
		revisions = history.Span{PageID: at.PageID, First: since + 1, Last: c.Version, Limit: limit}.WithCommands(tx)
		return nil
	})
	if err != nil {
		return Commits{}, err
	}
	held := 0
	for _, r := range revisions {
		commit := Commit{Entry: entryOf(at, r), Own: wroteIt(at, r)}
		commit.Moves, commit.Written, commit.Changed = r.Effects.Moves, r.Effects.Written, r.Effects.Changed
		if commit.Own {
			commit.SessionID, commit.AttemptID = r.SessionID, r.AttemptID
		}
		if r.Kind == history.Edit {
			commit.Commands, err = r.Commands()
			if err != nil {
				return Commits{}, err
			}
		}
		feed.Commits = append(feed.Commits, commit)
		held += len(commit.Commands)
		if held > abi.MaxBatchBytes {
			break
		}
	}
	return feed, nil
}
