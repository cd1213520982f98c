package main

import "github.com/crafthost/crafthost/host/api"

func searchCommand() builder {
	return call(api.Search, "search TEXT", `crafthost search "rent deposit"`).with("q").
		shows("SLUG\tNAME\tIN\tADDRESS\tTEXT{{range .}}\n{{.Slug}}\t{{.Name}}\t{{.In}}\t{{.Address}}\t{{.Snippet}}{{end}}")
}

func indexCommands() builder {
	return group("index", "Look after the search index",
		call(api.RebuildSearch, "rebuild", "crafthost index rebuild").
			shows("{{.Pages}} pages are being indexed again, in the background."),
	)
}
