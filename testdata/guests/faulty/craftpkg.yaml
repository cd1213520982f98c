id: faulty
name: Faulty
version: 2.0.0
description: Named texts, with one way to break each promise of the ABI. A test keeps the sound kinds, and one other.
capabilities: [open, apply, rollback, query, snapshot, import, export, migrate, render, clean, rebase, text]
files: [words]
budgets: {memory_mib: 64, call_ms: 10000, bulk_ms: 10000}

definitions:
  entry: &entry
    schema:
      type: object
      required: [key, text]
      additionalProperties: false
      properties: {key: {type: string, pattern: "^[a-z]{1,8}$"}, text: {type: string}}
    examples: [{key: title, text: Shopping}, {key: item, text: Milk}]
  row: &row
    schema:
      type: object
      required: [row, text]
      additionalProperties: false
      properties: {row: {type: integer, minimum: 0, maximum: 198}, text: {type: string}}
    examples: [{row: 1, text: Tea}]
  label: &label
    schema: {type: object, required: [text], additionalProperties: false, properties: {text: {type: string}}}
    examples: [{text: Open}]

commands:
  - {kind: set, <<: *entry}
  - {kind: loops, <<: *entry}
  - {kind: hoards, <<: *entry}
  - {kind: panics, <<: *entry}
  - {kind: counts-in-instance, <<: *entry}
  - {kind: counts-since-open, <<: *entry}
  - {kind: is-lost-on-open, <<: *entry}
  - {kind: needs-order, <<: *entry}
  - {kind: drops-unknown, <<: *entry}
  - {kind: outlasts-refusal, <<: *entry}
  - {kind: outlasts-rollback, <<: *entry}
  - {kind: reports-nothing, <<: *entry}
  - {kind: reports-elsewhere, <<: *entry}
  - {kind: understates-size, <<: *entry}
  - {kind: takes-anything, <<: *entry}
  - {kind: opens-anything, <<: *entry}
  - {kind: draws-script, <<: *entry}
  - {kind: exports-noise, <<: *entry}
  - {kind: spoils-export, <<: *entry}
  - {kind: blocks-migration, <<: *entry}
  - {kind: outlasts-cleaning, <<: *entry}
  - {kind: refuses, <<: *entry}
  - {kind: signs, <<: *entry}
  - {kind: remembers-actor, <<: *entry}
  - {kind: forbids-too-late, <<: *entry}
  - {kind: varies-details, <<: *entry}
  - {kind: varies-result, <<: *entry}
  - {kind: stores-name, <<: *entry}
  - {kind: keeps-name, <<: *entry}
  - {kind: reads-file, <<: *entry}
  - {kind: reads-missing-file, <<: *entry}
  - {kind: writes-before-need, <<: *entry}
  - {kind: writes-in-render, <<: *entry}
  - {kind: has-endless-text, <<: *entry}
  - {kind: repeats-address, <<: *entry}
  - {kind: invents-address, <<: *entry}
  - {kind: varies-text, <<: *entry}
  - {kind: put, <<: *row}
  - {kind: insert, <<: *row}
  - {kind: delete, <<: *row}
  - {kind: misreports-move, <<: *row}
  - {kind: moves-by-writing, <<: *row}
  - {kind: puts-in-place, <<: *row}
  - {kind: deletes-in-place, <<: *row}
  - {kind: stamps-in-place, <<: *row}
  - {kind: ignores-removal, <<: *row}
  - {kind: drops-command, <<: *row}
  - {kind: refuses-rebase, <<: *row}
  - {kind: clashes-elsewhere, <<: *row}
  - {kind: raises-right, <<: *row}
  - {kind: rewrites-needlessly, <<: *row}
  - {kind: writes-in-rebase, <<: *row}
  - {kind: varies-in-rebase, <<: *row}
  - {kind: counts-rebases, <<: *row}
  - {kind: approve, right: approve, <<: *row}

queries:
  - {kind: owner, schema: {type: object, additionalProperties: false}}
  - {kind: concealed, schema: {type: object, additionalProperties: false}}

panels:
  - {kind: label, <<: *label}
  - {kind: draws-link, <<: *label}
  - {kind: draws-anything, <<: *label}

formats:
  - {id: txt, extensions: [.txt], media_type: text/plain, import: true, export: true}
