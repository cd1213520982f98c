package api_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/crafthost/crafthost/host/server/hosttest"
)

// Whatever mix of changes, refusals and restarts led to a version, it reads back as it did when it was the head.
func TestReplayEqualsTheLiveState(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			h, ada := startWithDocument(t)
			random := rand.New(rand.NewPCG(seed, 0))
			seen := map[string]string{"1": ""}
			for range 60 {
				key, text := fmt.Sprint("k", random.IntN(6)), strings.Repeat(fmt.Sprint(random.Int()), 1+random.IntN(80))
				switch random.IntN(14) {
				case 0:
					h.Run()
				case 1:
					ada.Do("POST /pages/doc/craft/restore", J{"version": fmt.Sprint(1 + random.IntN(len(seen)))}).Want(200)
				case 2:
					holder := holding(ada)
					holder.save(text).Want(200)
					holder.lease("release").Want(200)
				case 3:
					ada.Do("POST /pages/doc/craft/replace?fileName=new.txt", key+"="+text).Want(200)
				case 4:
					ada.Do("POST /pages/doc/craft/edits", with(setting(key, text), "baseVersion", "999")).Want(409)
				case 5:
					misbehave(ada, "doc", "trap").Want(422)
				case 6, 7:
					h.Clock.Advance(time.Second)
					ada.Do("POST /pages/doc/craft/edits", J{"commands": []J{{"kind": "stamp", "key": key}}}).Want(200)
				default:
					set(ada, key, text).Want(200)
				}
				head := export(ada)
				if before, known := seen[head.Text("version")]; known {
					head.Holds(before)
				}
				seen[head.Text("version")] = head.Content()
			}
			verify(ada).Has("ok", true, "revisions", len(seen))
			h.Run()
			for version, content := range seen {
				exportVersion(ada, version).Holds(content)
			}
		})
	}
}

func TestLongLogGetsACheckpoint(t *testing.T) {
	h, ada := startWithDocument(t)
	edits := 0
	hosttest.Eventually(t, "the log has a second checkpoint", func() bool {
		edits++
		batch := make([]J, 2000)
		for i := range batch {
			batch[i] = J{"kind": "set", "key": "a", "text": fmt.Sprint(edits, " ", i)}
		}
		ada.Do("POST /pages/doc/craft/edits", J{"commands": batch}).Want(200)
		return h.Count(`SELECT COUNT(*) FROM checkpoints`) > 1
	})
	set(ada, "b", "after").Want(200)
	h.Run()
	verify(ada).Has("ok", true)
	h.Tamper(`UPDATE revisions SET commands = NULL WHERE version = 2`)
	export(ada).Holds(fmt.Sprintf("a=%d 1999\nb=after\n", edits))
}

func TestDamagedHistoryIsReportedAndNeverServed(t *testing.T) {
	for statement, fault := range map[string]string{
		`UPDATE revisions SET commands = (SELECT commands FROM revisions WHERE version = 4) WHERE version = 3`: "version 3 is damaged: its commands",
		`UPDATE revisions SET seed = seed + 1 WHERE version = 4`:                                               "version 4 is damaged: its commands",
		`DELETE FROM revisions WHERE version = 3`:                                                              "version 3 is damaged: its revision",
		`UPDATE checkpoints SET data = SUBSTR(data, 1, 12) WHERE version = 2`:                                  "version 2 is damaged: its checkpoint",
		`DELETE FROM checkpoints WHERE version = 2`:                                                            "version 2 is damaged",
	} {
		t.Run(statement, func(t *testing.T) {
			h, ada := startWithDocument(t)
			ada.Do("POST /pages/doc/craft/replace", native("two")).Want(200)
			set(ada, "a", "three").Want(200)
			set(ada, "b", "four").Want(200)
			h.Tamper(statement)
			verify(ada).Want(200, fault).Has("ok", false)
			h.Run()
			export(ada).Want(500, fault)
			set(ada, "c", "five").Want(500, fault)
			ada.Do("POST /pages/doc/craft/restore", J{"version": "1"}).Want(200)
			set(ada, "a", "recovered").Want(200)
			export(ada).Holds("a=recovered\n")
		})
	}
}

func TestFaultFailsOneRequest(t *testing.T) {
	t.Parallel()
	h := hosttest.New(t, hosttest.Notes(t))
	h.Config.Sandbox.InstanceMemory = 64 << 20
	h.Run()
	h.Install(hosttest.Notes(t))
	create(h.Owner, "doc")
	create(h.Owner, "other")
	for how, cause := range map[string]string{
		"loop": "2s", "trap": "engine_trap", "hog": "64 MiB", "exit": "engine_exit", "shout": "engine_output_flood", "garble": "engine_malformed_reply",
	} {
		version := set(h.Owner, "a", "before "+how).Want(200).Text("version")
		misbehave(h.Owner, "doc", how).Want(422, cause, "nothing was changed")
		h.Owner.Do("POST /pages/other/craft/edits", setting("a", how)).Want(200)
		export(h.Owner).Holds("a=before "+how+"\n").Has("version", version)
	}
	verify(h.Owner).Has("ok", true)
}

func TestStuckEngineBlocksNeitherHistoryNorExportNorRestore(t *testing.T) {
	t.Parallel()
	patient := hosttest.Rebuilt(t, hosttest.Notes(t), func(m *hosttest.Manifest) { m.Budgets.CallMillis = 60_000 })
	h := hosttest.New(t, patient)
	h.Config.Sandbox.CallTimeout = time.Minute
	h.Run()
	h.Install(patient)
	ada := h.Add("ada", "member")
	create(ada, "doc")
	create(ada, "other")
	set(ada, "a", "two").Want(200)

	stuck := make(chan *Reply, 1)
	go func() { stuck <- misbehave(ada, "doc", "loop") }()
	hosttest.Eventually(t, "the engine is running", func() bool { return h.Sandbox.Usage().Parked == 1 })
	ada.Do("GET /pages/doc/craft/history", nil).Want(200).Has("head", "2")
	ada.Do("GET /pages/doc/craft/export?fileName=doc.json&version=1", nil).Holds(`{"version":1,"entries":{}}`)
	ada.Do("GET /pages/doc/craft/export?fileName=doc.json", nil).Holds(native("two"))
	ada.Do("POST /pages/doc/craft/restore", J{"version": "1"}).Want(200)
	export(ada).Holds("")
	ada.Do("POST /pages/other/craft/edits", setting("a", "answers")).Want(200)
	if len(stuck) > 0 {
		t.Error("the engine was not stuck for all of that")
	}
	_ = h.Sandbox.Close()
	(<-stuck).Want(503)
}

func TestEvictedDocumentsReopen(t *testing.T) {
	t.Parallel()
	h := hosttest.New(t, hosttest.Notes(t))
	h.Config.Sandbox.TotalMemory = 24 << 20
	h.Run()
	h.Install(hosttest.Notes(t))
	for round := range 3 {
		for i := range 12 {
			if round == 0 {
				create(h.Owner, fmt.Sprint("doc-", i))
			}
			h.Owner.Do(fmt.Sprintf("POST /pages/doc-%d/craft/edits", i), setting(fmt.Sprint(round), fmt.Sprint(i))).Want(200)
		}
	}
	h.Owner.Do("GET /pages/doc-3/craft/export?fileName=x.txt", nil).Holds("0=3\n1=3\n2=3\n")
	if usage := h.Sandbox.Usage(); usage.Evictions == 0 || usage.Used > usage.Total {
		t.Errorf("the budget is %+v", usage)
	}
}

func TestFilesAndBlobs(t *testing.T) {
	h, ada := startWithDocument(t)
	ada.Do("POST /documents?applicationId=notes&slug=bad&fileName=x.pdf", "%PDF").Want(422, ".txt")
	ada.Do("POST /documents?applicationId=notes&slug=bad&fileName=x.txt&option.colour=red", "a=1").Want(400, "--attachments")
	ada.Do("POST /documents?applicationId=notes&slug=bad&fileName=x.json", "").Want(422, "empty")
	ada.Do("POST /documents?applicationId=notes&slug=Not+a+slug", nil).Want(400, "slug")
	ada.Do("GET /pages/bad", nil).Want(404)
	ada.Do("GET /pages/doc/craft/original", nil).Want(404)

	const upload = "a=<b>1</b>\nstray line\n"
	ada.Do(`POST /pages/doc/craft/replace?fileName=C:%5Cnotes%5CMINE.TXT`, upload).Want(200).Has("notes.0.kind", "dropped", "notes.0.where", "stray line")
	attach := J{"commands": []J{{"kind": "attach", "key": "picture", "blob": digest("pixels")}}}
	ada.Do("POST /pages/doc/craft/edits", attach).Want(422, "upload it first")
	create(ada, "other")
	ada.Do("POST /pages/other/craft/blobs", "pixels").Want(201).Has("hash", digest("pixels"))
	ada.Do("POST /pages/doc/craft/edits", attach).Want(422, "upload it first")
	ada.Do("GET /pages/doc/craft/blobs/"+digest("pixels"), nil).Want(404)
	ada.Do("POST /pages/doc/craft/blobs", "pixels").Want(201)
	ada.Do("POST /pages/doc/craft/edits", attach).Want(200)

	h.Run()
	ada.Do("GET /pages/doc/craft/original", nil).Holds(upload).Has("name", "MINE.TXT", "notes.#", 1)
	ada.Do("GET /pages/doc/craft/export?fileName=x.txt&option.attachments=yes", nil).Holds("a=<b>1</b>\n[picture]\npixels\n[source]\n" + upload + "\n")
	ada.Do("GET /pages/doc/craft/view", nil).Has("html", "<div><p>a: &lt;b&gt;1&lt;/b&gt;</p></div>")
	h.Tamper(`UPDATE blob_contents SET data = 'other' WHERE hash = $1`, digest("pixels"))
	verify(ada).Want(200, "does not match its hash").Has("ok", false)
}

func usedBytes(t *testing.T, reply *Reply, path string) int {
	t.Helper()
	used, err := strconv.Atoi(reply.Text(path))
	if err != nil {
		t.Fatal(err)
	}
	return used
}

func TestQuotas(t *testing.T) {
	h, owner := startWithDocument(t)
	ada := holding(owner)
	ada.save("two").Want(200)
	read := func() *Reply { return ada.Do("GET /pages/doc/craft/document", nil) }
	used := usedBytes(t, read(), "quota.usedBytes")
	for percent, level := range map[int]string{79: "none", 81: "near", 96: "critical", 100: "full"} {
		h.Owner.Do("PATCH /quotas", J{"page": "doc", "document_limit": fmt.Sprint(used * 100 / percent)}).Want(200)
		read().Has("quota.level", level, "quota.warning", level != "none")
	}

	for scope, limits := range map[string]J{
		"document":  {"page": "doc", "document_limit": fmt.Sprint(used + 10), "workspace_limit": "1GiB"},
		"workspace": {"page": "doc", "document_limit": "1GiB", "workspace_limit": fmt.Sprint(used + 10)},
	} {
		h.Owner.Do("PATCH /quotas", limits).Want(200)
		for _, refused := range []*Reply{
			ada.save("three"), ada.target("restore", "1"), ada.Do("POST /pages/doc/craft/blobs", "pixels"),
			ada.Do("POST /pages/doc/craft/edits", with(setting("a", "three"), "generation", "1", "baseVersion", "2")),
		} {
			refused.Want(413, "the "+scope+"'s quota").Has("code", "quota_exceeded")
		}
		ada.save("two").Want(200).Has("unchanged", true)
		read().Holds(native("two")).Has("quota.level", "critical", "quota.usedBytes", fmt.Sprint(used))
		export(owner).Holds("a=two\n")
	}
	h.Owner.Do("PATCH /quotas", J{"workspace_limit": fmt.Sprint(used)}).Want(200)
	owner.Do("POST /documents?applicationId=notes&slug=other", nil).Want(413)
	owner.Do("GET /pages/other", nil).Want(404)
	h.Owner.Do("PATCH /quotas", J{"workspace_limit": "-5"}).Want(400)
	h.Owner.Do("PATCH /quotas", J{"workspace_limit": "1GiB", "page": "doc", "document_limit": "1GiB"}).Want(200)
	ada.save("three").Want(200)
	h.Owner.Do("POST /audit/verify", nil).Has("ok", true)
}

func TestCompaction(t *testing.T) {
	h, ada := startWithDocument(t)
	ada.Do("POST /pages/doc/craft/replace?fileName=old.txt", "a=two").Want(200)
	repeated := with(setting("a", "three"), "attemptId", "early")
	ada.Do("POST /pages/doc/craft/edits", repeated).Want(200)
	ada.Do("PUT /pages/doc/craft/shared", nil).Has("version", "3")
	ada.Do("POST /pages/doc/craft/replace?fileName=gone.txt", "a=four").Want(200)
	ada.Do("POST /pages/doc/craft/replace", native("five")).Want(200)
	h.Clock.Advance(time.Hour)
	cutoff := h.Clock.Wall()
	set(ada, "a", "six").Want(200)
	ada.Do("POST /pages/doc/craft/replace", native("seven")).Want(200)
	set(ada, "a", "eight").Want(200)

	compact := func(body J) *Reply { return ada.Do("POST /pages/doc/craft/compact", body) }
	compact(J{"beforeVersion": "1"}).Want(200).Has("deleted", 0, "freedBytes", "0")
	quotas := func() *Reply { return h.Owner.Do("GET /quotas", nil) }
	before := usedBytes(t, quotas(), "workspace.usedBytes")
	compact(J{}).Want(400)
	trial := compact(J{"beforeTime": cutoff, "dryRun": true}).Want(200).Has("deleted", 4, "oldest", "6", "sharedVersion", "3")
	exportVersion(ada, 2).Holds("a=two\n")
	freed := usedBytes(t, compact(J{"beforeVersion": "6"}).Has("deleted", 4, "freedBytes", trial.Text("freedBytes")), "freedBytes")
	quotas().Has("workspace.usedBytes", fmt.Sprint(before-freed), "pages.0.usedBytes", fmt.Sprint(before-freed))

	h.Run()
	for version, content := range map[int]string{3: "a=three\n", 6: "a=six\n", 7: "a=seven\n", 8: "a=eight\n"} {
		exportVersion(ada, version).Holds(content)
	}
	exportVersion(ada, 5).Want(404)
	ada.Do("GET /pages/doc/craft/blobs/"+digest("a=two"), nil).Want(200)
	ada.Do("GET /pages/doc/craft/blobs/"+digest("a=four"), nil).Want(404)
	ada.Do("GET /pages/doc/craft/commits?since=4", nil).Want(410).Has("min_since", 5)
	verify(ada).Has("ok", true, "revisions", 4)

	ada.Do("DELETE /pages/doc/craft/shared", nil).Want(204)
	compact(J{"beforeVersion": "99"}).Has("deleted", 3, "oldest", "8")
	ada.Do("POST /pages/doc/craft/edits", repeated).Want(200).Has("version", "3")
	export(ada).Holds("a=eight\n").Has("version", "8")
	verify(ada).Has("ok", true, "revisions", 1, "blobs", 0)
	h.Owner.Do("POST /audit/verify", nil).Has("ok", true)
}

func TestDeletedDocumentIsRecoverableFor30Days(t *testing.T) {
	h, ada := startWithDocument(t)
	id := set(ada, "a", "kept").Text("pageId")
	for _, text := range []string{"one", "two"} {
		ada.Do("POST /pages/doc/craft/replace", native(text)).Want(200)
	}
	pass := func(days time.Duration) {
		h.Clock.Advance(days * 24 * time.Hour)
		if err := h.Tidy(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	ada.Do("DELETE /pages/doc", nil).Want(204)
	ada.Do("GET /pages", nil).Has("#", 0)
	ada.Do("GET /pages?deleted=true", nil).Has("0.id", id)
	create(ada, "doc")
	ada.Do("GET /pages/@"+id, nil).Want(404)
	pass(29)
	ada.Do("POST /pages/doc/recover", nil).Want(409, "taken")
	ada.Do("POST /pages/doc/recover", J{"as": "old"}).Want(200).Has("id", id)
	ada.Do("GET /pages/old/craft/export?fileName=x.txt&version=2", nil).Holds("a=kept\n")

	ada.Do("DELETE /pages/old", nil).Want(204)
	ada.Do("DELETE /pages/doc", nil).Want(204)
	pass(30)
	ada.Do("POST /pages/old/recover", nil).Want(404)
	h.Owner.Do("GET /quotas", nil).Has("workspace.usedBytes", "0", "pages", []J{})
	if left := h.Count(`SELECT (SELECT COUNT(*) FROM revisions) + (SELECT COUNT(*) FROM checkpoints)`); left != 0 {
		t.Errorf("%d rows of history are left", left)
	}
	h.Owner.Do("GET /audit?page=@"+id, nil).Has("0.action", "page.purged")
	h.Owner.Do("POST /audit/verify", nil).Has("ok", true)
}
