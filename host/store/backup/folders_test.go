package backup_test

import "testing"

func TestFoldersAndWhatTheyGrantComeBack(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db database) {
		s := start(t, sqlite)
		bob := s.Add("bob", "member")
		s.ada.Do("POST /folders", J{"slug": "outer"}).Want(201)
		s.ada.Do("POST /folders", J{"slug": "inner", "parent": "outer"}).Want(201)
		s.ada.Do("PUT /folders/outer/grants", J{"subject_type": "user", "subject": bob.ID, "level": "view"}).Want(200)
		review := s.ada.Do("POST /moves", J{"pages": []string{"doc"}, "folder": "inner", "dry_run": true}).Want(200)
		s.ada.Do("POST /moves", J{
			"pages": []string{"doc"}, "folder": "inner", "confirm": true, "review_token": review.Text("review_token"),
		}).Want(200)
		bob.Do("PUT /pages/doc/opened", nil).Want(204)

		h, restored := s.revive(mustTake(t, s.Host), db)
		var listed bool
		for _, grant := range restored.Grants {
			listed = listed || grant.Who == "user/bob@example.com" && grant.What == "view on the folder outer"
		}
		if !listed {
			t.Errorf("the grants that came back are listed as %v", restored.Grants)
		}
		bob = bob.On(h)
		bob.Do("GET /pages?recent=true", nil).Has("#", 1, "0.folder.slug", "inner")
		bob.Do("GET /pages/doc/craft/view?version=2", nil).Want(200)
		bob.Do("GET /pages/doc/craft/view?version=1", nil).Want(404)
		s.ada.On(h).Do("DELETE /folders/outer/grants?subject_type=user&subject="+bob.ID, nil).Want(200)
		bob.Do("GET /pages/doc", nil).Want(404)
	})
}
