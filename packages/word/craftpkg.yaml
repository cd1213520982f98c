id: word
name: Word
version: 1.1.0
description: Documents, with .docx, Markdown and plain text in and out.
capabilities: [open, apply, rollback, query, snapshot, import, export, migrate, render, diff, clean, text]
budgets: {memory_mib: 1024, call_ms: 10000, bulk_ms: 120000}
editor: editor
editor_entry: main.ts

formats:
  - id: docx
    extensions: [.docx]
    media_type: application/vnd.openxmlformats-officedocument.wordprocessingml.document
    import: true
    export: true
  - id: dotx
    extensions: [.dotx, .docm, .dotm, .doc]
    unlisted: [.doc]
    media_type: application/vnd.openxmlformats-officedocument.wordprocessingml.template
    import: true
  - id: md
    extensions: [.md, .markdown]
    media_type: text/markdown
    import: true
    export: true
    options:
      - name: pictures
        description: Whether exported Markdown holds its pictures. By default it does.
        only: export
        choices: [{value: embed, label: Embed them}, {value: omit, label: Leave them out}]
      - &encoding {name: encoding, description: "The encoding of a file that is not Unicode, such as windows-1250.", only: import}
  - {id: txt, extensions: [.txt], media_type: text/plain, import: true, export: true, options: [*encoding]}
  - {id: html, extensions: [.html, .htm], media_type: text/html, export: true}

definitions:
  nothing: &nothing {type: object, additionalProperties: false}
  id: &id {type: string, pattern: "^[A-Za-z0-9_-]{1,64}$", description: "A block's id, from the text, outline or search query."}
  ids: &ids {type: array, items: *id}
  count: &count {type: integer, minimum: 0}
  flag: &flag {type: boolean}
  name: &name {type: string, minLength: 1}
  text: &text {type: string, description: "Plain text. A newline ends a paragraph, and a vertical tab breaks a line."}
  texts: &texts {type: array, items: {type: string}}
  track: &track {type: string, minLength: 1, description: "Makes it a tracked change by this author."}
  offset: &offset {type: integer, minimum: 0, description: "Code points into the paragraph's text, as the text and search queries count them."}
  quote: &quote {type: string, minLength: 1, description: "Exact text of the paragraph, in place of offsets."}
  occurrence: &occurrence {type: integer, minimum: 1, description: "Which occurrence of the quote, from 1. Needed if there are several."}
  point: &point {block: *id, offset: *offset, quote: *quote, occurrence: *occurrence}
  range: &range {block: *id, from: *offset, to: *offset, quote: *quote, occurrence: *occurrence}
  endBlock: &endBlock {type: string, description: "A later paragraph in which the range ends; `to` counts in it."}
  position: &position
    before: *id
    after: *id
    at: {enum: [start, end], description: "Of the body. With no position at all, the end."}
  content: &content
    text: *text
    markdown: {type: string, description: "CommonMark with tables, strikethrough and footnotes."}
    nodes: {type: array, items: {type: object}, description: "Blocks in the native format, as the value query gives them. Ids may be left out."}
  oneContent: &oneContent [{required: [text]}, {required: [markdown]}, {required: [nodes]}]
  row: &row {type: integer, minimum: 0, description: Counted from 0.}
  slot: &slot {table: *id, row: *row, column: *row}
  switch: &switch {type: [boolean, "null"]}
  color: &color {type: [string, "null"], pattern: "^#[0-9A-Fa-f]{6}$"}
  points: &points {type: [number, "null"], description: In points.}
  style: &style {type: [string, "null"], description: "A style's name or title, from the styles query, or a built-in one such as Title or Quote."}
  align: &align {enum: [start, center, end, justify, null]}
  verdict: &verdict
    type: object
    additionalProperties: false
    dependentRequired: {block: [index], index: [block]}
    properties: {block: *id, index: *count, blocks: *ids, author: {type: string}}
  margin: &margin
    type: object
    additionalProperties: false
    required: [text]
    properties:
      text: {type: string, description: "Plain text, in which {page} and {pages} become page numbers."}
      section: *id
      firstPage: *flag
      align: *align
  page: &page
    skip: *count
    limit: {type: integer, minimum: 1, maximum: 2000, description: The default is 200.}
  list: &list {type: object, additionalProperties: false, properties: *page}

commands:
  - {kind: caret.docStart, description: "Puts the caret at the start of the body, where each batch begins.", agent: true, schema: *nothing, examples: [{}]}
  - {kind: caret.docEnd, description: Puts the caret at the end of the body., agent: true, schema: *nothing, examples: [{}]}
  - kind: caret.set
    description: Puts the caret in a paragraph, at an offset, after a quote, or at its end. The caret lasts for one batch.
    agent: true
    schema: {type: object, additionalProperties: false, required: [block], properties: *point}
    examples: [{block: 1A2B3C4D, offset: 0}, {block: 1A2B3C4D, quote: "Dear "}]
  - kind: text.insert
    description: Types text at the caret, in the format of the text around it.
    agent: true
    schema: {type: object, additionalProperties: false, required: [text], properties: {text: *text, track: *track}}
    examples: [{text: "Hello\nA second paragraph"}]
  - kind: text.replace
    description: Replaces a range of one paragraph, by default all of it, changing only the words that differ. Empty text deletes the range.
    agent: true
    schema: {type: object, additionalProperties: false, required: [block, text], properties: {<<: *range, text: *text, track: *track}}
    examples: [{block: 1A2B3C4D, quote: thirty days, text: sixty days, track: Legal}, {block: 1A2B3C4D, from: 0, to: 4, text: ""}]
  - kind: text.replaceAll
    description: Finds and replaces across formatting, in the given blocks or everywhere but in comments.
    agent: true
    schema:
      type: object
      additionalProperties: false
      required: [find, replace]
      properties: {find: *name, replace: *text, matchCase: *flag, wholeWord: *flag, blocks: *ids, track: *track}
    examples: [{find: "{{customer}}", replace: Example Ltd, matchCase: true}]
  - kind: text.format
    description: Formats or links a range, by default a whole paragraph. A null goes back to what the style gives.
    agent: true
    schema:
      type: object
      additionalProperties: false
      required: [block]
      properties:
        <<: *range
        endBlock: *endBlock
        bold: *switch
        italic: *switch
        underline: *switch
        strike: *switch
        code: *flag
        script: {enum: [baseline, subscript, superscript, null]}
        fontFamily: {type: [string, "null"]}
        fontSize: *points
        color: *color
        background: *color
        highlight:
          enum: ["#ffff00", "#00ff00", "#00ffff", "#ff00ff", "#0000ff", "#ff0000", "#000080", "#008080", "#008000", "#800080", "#800000", "#808000", "#808080", "#c0c0c0", "#000000", "#ffffff", null]
        style: *style
        link: {type: [string, "null"], description: "An address, or # and a bookmark's name."}
        clear: {type: boolean, description: Removes the present formatting first.}
    examples: [{block: 1A2B3C4D, quote: must, bold: true, color: "#c00000"}, {block: 1A2B3C4D, from: 0, to: 7, link: "https://example.com"}]
  - kind: block.insert
    description: Inserts blocks. Plain text takes the look of the paragraph that it is put beside, so it can extend a list.
    agent: true
    schema: {type: object, additionalProperties: false, oneOf: *oneContent, properties: {<<: [*position, *content], track: *track}}
    examples: [{after: 1A2B3C4D, markdown: "## Next steps\n\n- Sign\n- Send"}, {at: start, text: Draft}]
  - kind: block.replace
    description: Replaces a block; the first new one keeps its id. Markdown keeps a paragraph's comments, and any object that it names as the text query did.
    agent: true
    schema: {type: object, additionalProperties: false, required: [block], oneOf: *oneContent, properties: {<<: *content, block: *id, track: *track}}
    examples: [{block: 1A2B3C4D, markdown: "Payment is due in **sixty** days."}]
  - kind: block.move
    description: Moves blocks, in the order given, within their story.
    agent: true
    schema: {type: object, additionalProperties: false, required: [blocks], properties: {<<: *position, blocks: *ids}}
    examples: [{blocks: [1A2B3C4D], before: 5E6F7A8B}]
  - kind: block.delete
    description: Deletes blocks, with the notes and comments that only they refer to.
    agent: true
    schema: {type: object, additionalProperties: false, required: [blocks], properties: {blocks: *ids, track: *track}}
    examples: [{blocks: [1A2B3C4D, 5E6F7A8B]}]
  - kind: block.join
    description: Joins the next paragraph onto the end of this one.
    agent: true
    schema:
      type: object
      additionalProperties: false
      required: [block]
      properties:
        block: *id
        next: {<<: *id, description: "The next paragraph's id. Without it, the join conflicts with any change since its base."}
    examples: [{block: 1A2B3C4D}, {block: 1A2B3C4D, next: 5E6F7A8B}]
  - kind: block.format
    description: Formats the paragraphs at or inside blocks. For a cell or a row, background shades the cells.
    agent: true
    schema:
      type: object
      additionalProperties: false
      required: [blocks]
      properties:
        blocks: *ids
        heading: {type: integer, minimum: 0, maximum: 9, description: 0 is body text.}
        style: *style
        align: *align
        direction: {enum: [ltr, rtl, null]}
        list: {enum: [bullet, number, none], description: "Makes the paragraphs one new list, or takes them out of theirs."}
        sameListAs: *id
        listLevel: {type: [integer, "null"], minimum: 0, maximum: 8}
        indent: *points
        firstLine: *points
        hanging: *points
        spaceBefore: *points
        spaceAfter: *points
        background: *color
    examples: [{blocks: [1A2B3C4D], heading: 2}, {blocks: [1A2B3C4D, 5E6F7A8B], list: number}]
  - kind: table.insert
    description: Inserts a ruled table across the page.
    agent: true
    schema:
      type: object
      additionalProperties: false
      required: [rows]
      properties: {<<: *position, rows: {type: array, minItems: 1, items: *texts}, header: *flag, track: *track}
    examples: [{after: 1A2B3C4D, header: true, rows: [[Item, Price], [Tea, "3"]]}]
  - kind: table.insertRow
    description: Inserts a row so that it has this index, by default at the end.
    agent: true
    schema: {type: object, additionalProperties: false, required: [table], properties: {table: *id, row: *row, cells: *texts, track: *track}}
    examples: [{table: 2B3C4D5E, cells: [Coffee, "4"]}]
  - kind: table.deleteRow
    description: Deletes a row. Deleting the only one deletes the table.
    agent: true
    schema: {type: object, additionalProperties: false, required: [table, row], properties: {table: *id, row: *row, track: *track}}
    examples: [{table: 2B3C4D5E, row: 1}]
  - kind: table.insertColumn
    description: Inserts a column so that it has this index, by default at the end, with a text for each row.
    agent: true
    schema: {type: object, additionalProperties: false, required: [table], properties: {table: *id, column: *row, cells: *texts}}
    examples: [{table: 2B3C4D5E, column: 1, cells: [Amount, "2"]}]
  - kind: table.deleteColumn
    description: Deletes a column. Deleting the only one deletes the table.
    agent: true
    schema: {type: object, additionalProperties: false, required: [table, column], properties: {table: *id, column: *row}}
    examples: [{table: 2B3C4D5E, column: 0}]
  - kind: table.setCell
    description: Replaces all that a cell holds with text, in the format of its first paragraph.
    agent: true
    schema: {type: object, additionalProperties: false, required: [table, row, column, text], properties: {<<: *slot, text: *text, track: *track}}
    examples: [{table: 2B3C4D5E, row: 1, column: 1, text: "5"}]
  - kind: table.mergeCells
    description: Merges a rectangle of cells into its first, which takes their content.
    agent: true
    schema:
      type: object
      additionalProperties: false
      required: [table, row, column, rows, columns]
      properties: {<<: *slot, rows: {type: integer, minimum: 1}, columns: {type: integer, minimum: 1}}
    examples: [{table: 2B3C4D5E, row: 0, column: 0, rows: 1, columns: 2}]
  - kind: table.splitCell
    description: Splits a merged cell. Its content stays in the first.
    agent: true
    schema: {type: object, additionalProperties: false, required: [table, row, column], properties: *slot}
    examples: [{table: 2B3C4D5E, row: 0, column: 0}]
  - kind: comment.add
    description: Comments on a range, by default a whole paragraph.
    agent: true
    schema: {type: object, additionalProperties: false, required: [block, author, text], properties: {<<: *range, endBlock: *endBlock, author: *name, text: *text}}
    examples: [{block: 1A2B3C4D, quote: thirty days, author: Legal, text: "Too short?"}]
  - kind: comment.reply
    description: Adds a reply to a comment's thread.
    agent: true
    schema: {type: object, additionalProperties: false, required: [comment, author, text], properties: {comment: *id, author: *name, text: *text}}
    examples: [{comment: 3C4D5E6F, author: Sales, text: Agreed.}]
  - kind: comment.resolve
    description: Marks a comment and its replies as resolved, or with false as open again.
    agent: true
    schema: {type: object, additionalProperties: false, required: [comment], properties: {comment: *id, resolved: *flag}}
    examples: [{comment: 3C4D5E6F}]
  - kind: comment.delete
    description: Deletes a comment and its replies.
    agent: true
    schema: {type: object, additionalProperties: false, required: [comment], properties: {comment: *id}}
    examples: [{comment: 3C4D5E6F}]
  - kind: change.accept
    description: Accepts one tracked change, by the block and index that the changes query gives, or all those in some blocks, by some author, or anywhere. A move is decided whole.
    agent: true
    schema: *verdict
    examples: [{}, {author: Legal}, {block: 1A2B3C4D, index: 0}]
  - kind: change.reject
    description: Rejects tracked changes, chosen as for change.accept.
    agent: true
    schema: *verdict
    examples: [{blocks: [1A2B3C4D]}]
  - kind: note.insert
    description: Inserts a footnote or an endnote at an offset, after a quote, or at the end of a paragraph.
    agent: true
    schema: {type: object, additionalProperties: false, required: [block, text], properties: {<<: *point, text: *text, endnote: *flag}}
    examples: [{block: 1A2B3C4D, quote: thirty days, text: Calendar days.}]
  - kind: bookmark.add
    description: Names a range, so that links can lead to it.
    agent: true
    schema: {type: object, additionalProperties: false, required: [block, name], properties: {<<: *range, endBlock: *endBlock, name: {type: string, minLength: 1, maxLength: 40}}}
    examples: [{block: 1A2B3C4D, name: terms}]
  - kind: break.insert
    description: Inserts a line, page or column break at an offset, after a quote, or at the end of a paragraph.
    agent: true
    schema: {type: object, additionalProperties: false, required: [block, break], properties: {<<: *point, break: {enum: [line, page, column]}}}
    examples: [{block: 1A2B3C4D, break: page}]
  - kind: picture.set
    description: Sets the alt text, title or size of a paragraph's picture. One side alone keeps the proportions.
    agent: true
    schema:
      type: object
      additionalProperties: false
      required: [block]
      properties:
        block: *id
        index: {type: integer, minimum: 0, description: "Which of the paragraph's pictures, from 0."}
        alt: {type: [string, "null"]}
        title: {type: [string, "null"]}
        width: {type: number, minimum: 0, description: In points.}
        height: {type: number, minimum: 0, description: In points.}
    examples: [{block: 1A2B3C4D, alt: A map of the site, width: 200}]
  - kind: page.set
    description: Sets up the pages of a section, by default the last. An orientation also turns the page.
    agent: true
    schema:
      type: object
      additionalProperties: false
      properties:
        section: *id
        pageWidth: *points
        pageHeight: *points
        orientation: {enum: [portrait, landscape, null]}
        marginTop: *points
        marginRight: *points
        marginBottom: *points
        marginLeft: *points
        marginHeader: *points
        marginFooter: *points
        gutter: *points
        columns: {type: [integer, "null"], minimum: 1, maximum: 45}
        starts: {enum: [nextPage, nextColumn, continuous, evenPage, oddPage, null]}
        titlePage: *switch
    examples: [{orientation: landscape, marginLeft: 54, marginRight: 54}, {pageWidth: 612, pageHeight: 792}]
  - {kind: page.setHeader, description: "Gives a section, by default the last, a new header.", agent: true, schema: *margin, examples: [{text: Confidential}]}
  - {kind: page.setFooter, description: "Gives a section, by default the last, a new footer.", agent: true, schema: *margin, examples: [{text: "Page {page} of {pages}", align: center}]}

queries:
  - kind: text
    description: Reads paragraphs in order with their ids, as text or Markdown. If the answer has `next`, ask again with its fields.
    agent: true
    schema:
      type: object
      additionalProperties: false
      properties:
        within: {type: string, description: "The id of a table, note, header or other block to read in place of the body."}
        from: *id
        offset: *offset
        limit: {type: integer, minimum: 1, maximum: 200000, description: "In characters. The default is 20,000."}
        format: {enum: [text, markdown]}
    examples: [{}, {from: 1A2B3C4D, limit: 4000, format: markdown}]
  - kind: outline
    description: Lists the headings.
    agent: true
    schema: {type: object, additionalProperties: false, properties: {<<: *page, depth: {type: integer, minimum: 1, maximum: 9}}}
    examples: [{depth: 2}]
  - kind: search
    description: Finds text across formatting, and gives each match's block and offsets.
    agent: true
    schema: {type: object, additionalProperties: false, required: [text], properties: {<<: *page, text: *name, matchCase: *flag, wholeWord: *flag, within: *id}}
    examples: [{text: days, wholeWord: true}]
  - kind: wordCount
    description: Counts the words, characters and paragraphs of the body, or of one block.
    agent: true
    schema: {type: object, additionalProperties: false, properties: {within: *id}}
    examples: [{}]
  - {kind: comments, description: "Lists the comments, each with the text that it is about.", agent: true, schema: *list, examples: [{}]}
  - kind: changes
    description: Lists the tracked changes.
    agent: true
    schema: {type: object, additionalProperties: false, properties: {<<: *page, within: *id}}
    examples: [{}]
  - {kind: styles, description: Lists the styles., agent: true, schema: *list, examples: [{}]}
  - {kind: stories, description: "Lists the headers, footers and notes, and gives the last section's page set-up.", agent: true, schema: *list, examples: [{}]}
  - kind: concealed
    description: Says what the document holds that a reader would not see at a glance, such as comments and tracked deletions.
    schema: *nothing
    examples: [{}]
  - kind: regions
    description: Gives the regions of block ids, of ranges such as A..B, or of * for the whole document.
    schema: {type: object, additionalProperties: false, required: [address], properties: {address: *name}}
    examples: [{address: 1A2B3C4D..5E6F7A8B}]
  - kind: value
    description: Gives a block in the native format.
    agent: true
    schema:
      type: object
      additionalProperties: false
      required: [region]
      properties:
        region: {type: object, required: [scope], properties: {scope: {type: string, description: "A block's id."}}}
    examples: [{region: {scope: 1A2B3C4D}}]
