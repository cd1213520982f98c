package access

// DecidingQueries are those of a decision, by slug and by id. Their arguments are a person's, and the page.
var DecidingQueries = []string{rightsBySlug, rightsByID}
