id: "APPLICATION_ID"
name: "APPLICATION_NAME"
version: 1.0.0
description: A board of cards in columns.
capabilities: [open, apply, rollback, rebase, query, text, snapshot, import, export, render, diff]
budgets: {memory_mib: 128}
editor: editor
editor_entry: main.ts

definitions:
  id: &id {type: string, pattern: "^[a-z0-9-]{1,64}$", description: "The card's id, which is also its address."}
  title: &title {type: string, minLength: 1, maxLength: 200, pattern: '^[^\x00-\x1f]*$'}
  column: &column {enum: [todo, doing, done]}
  position: &position
    type: integer
    minimum: 0
    maximum: 2000
    description: How many of the column's cards stand above that place, as the batch finds them. The default is the end.

# `agent: true` offers a command or a query to agents. `craftpkg test` runs the examples.
commands:
  - kind: card.add
    description: Adds a card, under an id that no other card has.
    agent: true
    schema:
      type: object
      properties: {id: *id, title: *title, column: *column, position: *position}
      required: [id, title, column]
      additionalProperties: false
    examples:
      - {id: plan, title: Plan the launch, column: todo}
      - {id: venue, title: Book a venue, column: doing}
      - {id: badges, title: Print the badges, column: todo, position: 0}
  - kind: card.move
    description: Moves a card to a column, or within its own.
    agent: true
    schema:
      type: object
      properties: {id: *id, column: *column, position: *position}
      required: [id, column]
      additionalProperties: false
    examples: [{id: plan, column: done}, {id: venue, column: done, position: 0}]
  - kind: card.rename
    description: Changes a card's title.
    agent: true
    schema:
      type: object
      properties: {id: *id, title: *title}
      required: [id, title]
      additionalProperties: false
    examples: [{id: venue, title: Book the town hall}]
  - kind: card.remove
    description: Removes a card. Only whoever added it, or manages the board, may.
    schema:
      type: object
      properties: {id: *id}
      required: [id]
      additionalProperties: false
    examples: [{id: badges}]

queries:
  - kind: board
    description: Lists the columns and their cards.
    agent: true
    schema: {type: object, additionalProperties: false}
    examples: [{}]

formats:
  - {id: txt, extensions: [.txt], media_type: text/plain; charset=utf-8, import: true, export: true}
