id: list
name: List
version: 1.0.0
description: Numbered rows that move, for tests of actors and rebasing. It lies on request.
capabilities: [open, apply, rollback, query, snapshot, import, export, render, diff, rebase]

definitions:
  onRow: &onRow
    type: object
    properties: {row: {type: integer, minimum: 0}, text: {type: string}}
    required: [row]
    additionalProperties: false
  nothing: &nothing {type: object, additionalProperties: false}

commands:
  - {kind: set, description: "Sets a row's text. A text that starts with `lie ` names a lie to tell.", agent: true, schema: *onRow}
  - {kind: insert, description: Adds a row before another., agent: true, schema: *onRow}
  - {kind: delete, description: Removes a row., agent: true, schema: *onRow}
  - {kind: approve, description: Marks a row that someone else wrote., right: approve, agent: true, schema: *onRow}

queries:
  - {kind: actor, description: Repeats who asks., agent: true, schema: *nothing}
  - {kind: authors, description: Names who wrote each row., right: export, schema: *nothing}
  - kind: file
    description: Reads a file of the package.
    schema: {type: object, properties: {path: {type: string}}, required: [path], additionalProperties: false}

formats:
  - {id: txt, extensions: [.txt], media_type: text/plain, import: true, export: true}
