id: notes
name: Notes
version: 1.0.0
description: Named text entries, for tests of the host.
capabilities: [open, apply, rollback, query, snapshot, import, export, migrate, render, diff, clean, text]
budgets: {memory_mib: 256, call_ms: 2000, bulk_ms: 60000}

definitions:
  key: &key {type: string, minLength: 1, description: The entry's name.}

commands:
  - kind: set
    description: Sets an entry's text.
    agent: true
    schema:
      type: object
      properties: {key: *key, text: {type: string}}
      required: [key, text]
      additionalProperties: false
    examples: [{key: title, text: Shopping}]
  - kind: stamp
    description: Writes the time and the seed into an entry.
    agent: true
    schema: &keyOnly
      type: object
      properties: {key: *key}
      required: [key]
      additionalProperties: false
    examples: [{key: when}]
  - kind: attach
    description: Attaches a blob to an entry.
    schema:
      type: object
      properties: {key: *key, blob: {type: string, pattern: "^[0-9a-f]{64}$"}}
      required: [key, blob]
      additionalProperties: false
  - kind: misbehave
    description: Makes the guest fail.
    schema:
      type: object
      properties: {how: {enum: [loop, count, toil, trap, hog, exit, flood, shout, garble]}}
      required: [how]
      additionalProperties: false

queries:
  - kind: get
    description: Reads an entry's text, or null.
    agent: true
    schema: *keyOnly
    examples: [{key: title}]
  - kind: concealed
    description: Names the entries that are not drawn, which are those whose keys start with an underscore.
    schema: {type: object, additionalProperties: false}
    examples: [{}]

formats:
  - id: txt
    extensions: [.txt]
    media_type: text/plain
    import: true
    export: true
    options:
      - name: attachments
        description: With "yes", the export ends with each attachment's content.
