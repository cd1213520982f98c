id: sheet
name: Sheet
version: 1.1.0
description: Spreadsheets with Excel's formulas, up to a million cells and more.
capabilities: [open, apply, rollback, query, snapshot, import, export, migrate, render, diff, clean, rebase, text]
budgets: {memory_mib: 1024, call_ms: 30000, bulk_ms: 120000}
editor: editor
editor_entry: main.ts

definitions:
  object: &object {type: object, additionalProperties: false}
  flag: &flag {type: boolean}
  text: &text {type: string}
  sheet: &sheet {type: string, description: The sheet's name.}
  sheetOrActive: &sheetOrActive {type: string, description: The sheet's name. The default is the active sheet.}
  cell: &cell {type: string, description: A cell such as B2.}
  range: &range {type: string, description: "Cells such as B2, A1:C9, A:C or 2:5."}
  ranges: &ranges {type: array, minItems: 1, items: *range}
  row: &row {type: integer, minimum: 1, maximum: 1048576}
  column: &column {type: string, pattern: "^[A-Za-z]{1,3}$", description: A column's letters.}
  count: &count {type: integer, minimum: 1, default: 1}
  position: &position {type: integer, minimum: 1, description: "The place among the sheets, from 1."}
  formula: &formula {type: string, pattern: "^="}
  formulas: &formulas {type: array, maxItems: 2, items: *text, description: "Written as for the top left cell of the ranges. A bound may also be a typed value, such as $100."}
  time: &time {type: integer, minimum: 0, description: "Now in Unix milliseconds, for formulas that read the clock."}
  visibleOnly: &visibleOnly {type: boolean, description: Leaves out the rows that a filter hides.}
  input: &input
    type: [string, number, boolean]
    description: Text is read as if typed, so =A1*2 is a formula, 2024-03-01 a date and '007 text. An empty text clears the cell.
  color: &color
    type: [string, object, "null"]
    pattern: "^#[0-9a-fA-F]{6}$"
    description: "#rrggbb, or null for none."
  edge: &edge
    type: [object, "null"]
    additionalProperties: false
    properties:
      style: {enum: [thin, medium, thick, hair, dotted, dashed, double, dashDot, dashDotDot, mediumDashed, mediumDashDot, mediumDashDotDot, slantDashDot, null]}
      color: *color
  style: &style
    type: object
    description: A field that is left out stays as it is, and null resets one. The format's documentation lists the rarer fields.
    properties:
      number_format: {type: [string, "null"], description: "An Excel format code such as #,##0.00 or yyyy-mm-dd."}
      font:
        type: [object, "null"]
        properties:
          name: {type: [string, "null"]}
          size: {type: [number, "null"], minimum: 1, maximum: 409}
          bold: *flag
          italic: *flag
          strike: *flag
          underline: {enum: [single, double, singleAccounting, doubleAccounting, null]}
          color: *color
      fill: {type: [object, "null"], properties: {color: *color}}
      border: {type: [object, "null"], properties: {left: *edge, right: *edge, top: *edge, bottom: *edge}}
      alignment:
        type: [object, "null"]
        properties:
          horizontal: {enum: [left, center, right, fill, justify, centerContinuous, distributed, null]}
          vertical: {enum: [top, center, bottom, justify, distributed, null]}
          wrap: *flag
          indent: {type: integer, minimum: 0, maximum: 250}
      unlocked: *flag
      formula_hidden: *flag
  comparison: &comparison {enum: [equal, notEqual, lessThan, lessThanOrEqual, greaterThan, greaterThanOrEqual]}
  operator: &operator {enum: [between, notBetween, equal, notEqual, lessThan, lessThanOrEqual, greaterThan, greaterThanOrEqual]}
  search: &search
    find: {type: string, minLength: 1, description: "Plain text, with no wildcards."}
    sheet: {type: string, description: The default is every visible sheet.}
    range: *range
    match_case: *flag
    whole_cell: *flag
  onSheet: &onSheet {<<: *object, required: [sheet], properties: {sheet: *sheet}}
  onRange: &onRange {<<: *object, required: [sheet, range], properties: {sheet: *sheet, range: *range}}
  onSomeRange: &onSomeRange {<<: *object, required: [sheet], properties: {sheet: *sheet, range: *range}}
  onRows: &onRows {<<: *object, required: [sheet, row], properties: {sheet: *sheet, row: *row, count: *count}}
  onColumns: &onColumns {<<: *object, required: [sheet, column], properties: {sheet: *sheet, column: *column, count: *count}}
  ofRange: &ofRange {<<: *object, required: [range], properties: {sheet: *sheetOrActive, range: *range}}
  nameScope: &nameScope {type: string, description: The sheet that the name belongs to. The default is the whole workbook.}

commands:
  - kind: cell.set
    description: Enters a value or formula in one cell. The cell's validation applies.
    agent: true
    schema: {<<: *object, required: [sheet, cell, input], properties: {sheet: *sheet, cell: *cell, input: *input}}
    examples: [{sheet: Sheet1, cell: B2, input: "42"}, {sheet: Sheet1, cell: B3, input: "=B2*2"}]
  - kind: range.set
    description: Enters rows of values or formulas from a first cell on, as a paste does. A null skips a cell, and an object also replaces its style.
    agent: true
    schema:
      <<: *object
      required: [sheet, cell, inputs]
      properties:
        sheet: *sheet
        cell: *cell
        lenient: {type: boolean, description: Keeps as text a formula that would be refused.}
        inputs:
          type: array
          items:
            type: array
            items: {anyOf: [*input, {type: "null"}, {<<: *object, properties: {input: *input, style: {type: object}}}]}
    examples: [{sheet: Sheet1, cell: A1, inputs: [[Item, Price], [Tea, 3.5], [Total, "=SUM(B2:B2)"]]}]
  - kind: range.array
    description: Enters one formula over a fixed range, as Ctrl+Shift+Enter does. A formula set in one cell spills by itself.
    schema: {<<: *object, required: [sheet, range, input], properties: {sheet: *sheet, range: *range, input: *formula}}
    examples: [{sheet: Sheet1, range: "D1:D3", input: "=B1:B3*2"}]
  - kind: range.clear
    description: Clears contents, formats, or all, which also removes validations, notes and links.
    agent: true
    schema:
      <<: *object
      required: [sheet, range]
      properties: {sheet: *sheet, range: *range, what: {enum: [contents, formats, all], default: contents}, visible_only: *visibleOnly}
    examples: [{sheet: Sheet1, range: "A2:C9"}]
  - kind: range.fill
    description: Repeats the source over a range that holds it, adjusting relative references. With series, it continues numbers, dates and names.
    agent: true
    schema:
      <<: *object
      required: [sheet, source, range]
      properties: {sheet: *sheet, source: *range, range: *range, series: *flag, visible_only: *visibleOnly}
    examples: [{sheet: Sheet1, source: C2, range: "C2:C100"}]
  - kind: range.copy
    description: Copies a range to a cell, or as many times as fit in a range.
    agent: true
    schema:
      <<: *object
      required: [sheet, range, to]
      properties:
        sheet: *sheet
        range: *range
        to: *range
        to_sheet: *sheet
        what: {enum: [all, formulas, values, formats], default: all}
        transpose: *flag
        visible_only: *visibleOnly
    examples: [{sheet: Sheet1, range: "A1:B3", to: E1, what: values}]
  - kind: range.move
    description: Cuts a range and pastes it at a cell. References to it follow.
    agent: true
    schema: {<<: *object, required: [sheet, range, to], properties: {sheet: *sheet, range: *range, to: *cell, to_sheet: *sheet}}
    examples: [{sheet: Sheet1, range: "A1:B3", to: E1}]
  - kind: range.sort
    description: Sorts the rows of a range. Blanks go last, and rows that a filter hides stay in place.
    agent: true
    schema:
      <<: *object
      required: [sheet, range, keys]
      properties:
        sheet: *sheet
        range: *range
        header: {type: boolean, description: Leaves the first row in place.}
        keys: {type: array, minItems: 1, maxItems: 64, items: {<<: *object, required: [column], properties: {column: *column, descending: *flag}}}
    examples: [{sheet: Sheet1, range: "A1:C9", header: true, keys: [{column: B, descending: true}]}]
  - kind: range.reorder
    description: Puts the rows of a range in a given order. They move as in a sort.
    schema:
      <<: *object
      required: [sheet, range, rows]
      properties:
        sheet: *sheet
        range: *range
        rows: {type: array, items: *row, description: "Each of the range's rows once, in their new order."}
    examples: [{sheet: Sheet1, range: "A2:C3", rows: [3, 2]}]
  - kind: range.style
    description: Changes number format, font, fill, borders or alignment. An outline is drawn around the whole range.
    agent: true
    schema:
      <<: *object
      required: [sheet, range]
      properties: {sheet: *sheet, range: *range, style: *style, outline: {<<: *edge, type: object}, visible_only: *visibleOnly}
    examples: [{sheet: Sheet1, range: "A1:C1", style: {font: {bold: true}, fill: {color: "#ddeeff"}}, outline: {style: thin}}]
  - kind: range.merge
    description: Merges cells. All but the first must be empty.
    agent: true
    schema: *onRange
    examples: [{sheet: Sheet1, range: "G1:H1"}]
  - kind: range.unmerge
    description: Splits every merge that touches a range.
    agent: true
    schema: *onRange
    examples: [{sheet: Sheet1, range: "G1:H1"}]
  - kind: rows.insert
    description: Inserts rows before a row. References follow.
    agent: true
    schema:
      <<: *onRows
      properties:
        sheet: *sheet
        row: *row
        count: *count
        keep_references:
          type: boolean
          description: References to all of a table's rows do not take in rows inserted at its first or last.
    examples: [{sheet: Sheet1, row: 2, count: 3}]
  - kind: rows.delete
    description: Deletes rows from a row on. References follow.
    agent: true
    schema: *onRows
    examples: [{sheet: Sheet1, row: 2}]
  - kind: rows.set
    description: Sets the height of rows, or hides or shows them.
    agent: true
    schema:
      <<: *onRows
      properties:
        sheet: *sheet
        row: *row
        count: *count
        height: {type: [number, "null"], exclusiveMinimum: 0, maximum: 409, description: "Points, or null for the default."}
        hidden: *flag
    examples: [{sheet: Sheet1, row: 1, height: 24}]
  - kind: columns.insert
    description: Inserts columns before a column. References follow.
    agent: true
    schema: *onColumns
    examples: [{sheet: Sheet1, column: B}]
  - kind: columns.delete
    description: Deletes columns from a column on. References follow.
    agent: true
    schema: *onColumns
    examples: [{sheet: Sheet1, column: B, count: 2}]
  - kind: columns.set
    description: Sets the width of columns, or hides or shows them.
    agent: true
    schema:
      <<: *onColumns
      properties:
        sheet: *sheet
        column: *column
        count: *count
        width: {type: [number, "null"], exclusiveMinimum: 0, maximum: 255, description: "Characters, or null for the default."}
        hidden: *flag
    examples: [{sheet: Sheet1, column: A, width: 30}]
  - kind: sheet.add
    description: Adds an empty sheet, by default at the end.
    agent: true
    schema: {<<: *object, properties: {name: *text, position: *position}}
    examples: [{name: Summary}]
  - kind: sheet.copy
    description: Adds a copy of a sheet, by default after it.
    agent: true
    schema: {<<: *object, required: [sheet, name], properties: {sheet: *sheet, name: *text, position: *position}}
    examples: [{sheet: Sheet1, name: Next year}]
  - kind: sheet.delete
    description: "Deletes a sheet. References to it become #REF!."
    agent: true
    schema: *onSheet
    examples: [{sheet: Other}]
  - kind: sheet.rename
    description: Renames a sheet. References follow.
    agent: true
    schema: {<<: *object, required: [sheet, name], properties: {sheet: *sheet, name: *text}}
    examples: [{sheet: Sheet1, name: Budget}]
  - kind: sheet.move
    description: Moves a sheet among the others.
    agent: true
    schema: {<<: *object, required: [sheet, position], properties: {sheet: *sheet, position: *position}}
    examples: [{sheet: Other, position: 1}]
  - kind: sheet.set
    description: Hides or shows a sheet, colours its tab, freezes its panes or changes how it is shown.
    agent: true
    schema:
      <<: *onSheet
      properties:
        sheet: *sheet
        hidden: *flag
        tab_color: *color
        view:
          <<: *object
          properties:
            frozen_rows: {type: integer, minimum: 0}
            frozen_columns: {type: integer, minimum: 0}
            hide_grid_lines: *flag
            hide_headings: *flag
            hide_zeros: *flag
            right_to_left: *flag
            zoom: {type: [integer, "null"], minimum: 10, maximum: 400}
    examples: [{sheet: Sheet1, view: {frozen_rows: 1}}]
  - kind: sheet.restore
    description: Puts back cells or parts of a sheet's layout, as the undo query gives them.
    schema:
      <<: *object
      required: [sheet, part]
      properties:
        sheet: *sheet
        part: {type: object, description: "A native workbook, whose first sheet holds what is put back."}
        was: {type: object, description: "Another such workbook. Of the layout, only what differs between the two is changed."}
        clear: {anyOf: [*range, {type: array, items: *range}]}
        layout: {type: array, items: {enum: [all, names, lines, merges, rules, notes, headers, tables, filters, view]}}
    examples:
      - sheet: Sheet1
        clear: "H1:H9"
        part: {format: crafthost-sheet, version: 1, settings: {locale: en-US, time_zone: UTC}, sheets: [{name: Part}]}
  - kind: name.set
    description: Defines a name, or changes what it stands for. Relative references are written as seen from A1.
    agent: true
    schema: {<<: *object, required: [name, formula], properties: {name: *text, formula: *formula, sheet: *nameScope, comment: *text}}
    examples: [{name: Tax, formula: "=Sheet1!$G$1"}]
  - kind: name.rename
    description: Renames a defined name. Formulas follow.
    agent: true
    schema: {<<: *object, required: [name, to], properties: {name: *text, to: *text, sheet: *nameScope}}
    examples: [{name: Rate, to: Interest}]
  - kind: name.delete
    description: Deletes a defined name.
    agent: true
    schema: {<<: *object, required: [name], properties: {name: *text, sheet: *nameScope}}
    examples: [{name: Rate}]
  - kind: table.set
    description: Makes a table of a range whose first row is its header, or resizes the table with that name.
    agent: true
    schema: {<<: *object, required: [sheet, name, range], properties: {sheet: *sheet, name: *text, range: *range}}
    examples: [{sheet: Sheet1, name: Orders, range: "A1:C9"}]
  - kind: table.delete
    description: Turns a table back into a plain range, and references to it into plain ones.
    agent: true
    schema: {<<: *object, required: [name], properties: {name: *text}}
    examples: [{name: Sales}]
  - kind: filter.set
    description: Filters the rows below a range's header, or those of the table in which the range starts. Without columns it applies the same tests again.
    agent: true
    schema:
      <<: *onRange
      properties:
        sheet: *sheet
        range: *range
        columns:
          type: array
          items:
            <<: *object
            properties:
              offset: {type: integer, minimum: 0, default: 0, description: Columns from the range's left edge.}
              values: {type: array, items: *text, description: The displayed texts that pass.}
              blanks: {type: boolean, description: Lets empty cells pass.}
              conditions: {type: array, maxItems: 2, items: {<<: *object, properties: {operator: *comparison, value: *text}}}
              all: {type: boolean, description: Both conditions must hold.}
    examples: [{sheet: Sheet1, range: "A1:C9", columns: [{offset: 1, conditions: [{operator: greaterThan, value: "5"}]}]}]
  - kind: filter.clear
    description: Removes the sheet's filter, or that of the table in which the range starts, and shows its rows.
    agent: true
    schema: *onSomeRange
    examples: [{sheet: Other, range: A1}]
  - kind: conditional.add
    description: Adds a rule of conditional formatting, by default with the highest priority.
    agent: true
    schema:
      <<: *object
      required: [sheet, rule]
      properties:
        sheet: *sheet
        priority: {type: integer, minimum: 1}
        rule:
          type: object
          required: [ranges, type]
          properties:
            ranges: *ranges
            type:
              enum: [cellIs, expression, containsText, notContainsText, beginsWith, endsWith, containsBlanks, notContainsBlanks, containsErrors,
                notContainsErrors, duplicateValues, uniqueValues, top10, aboveAverage, timePeriod, colorScale, dataBar, iconSet]
            operator: {type: string, description: "For cellIs: between, notBetween, equal, notEqual, lessThan, lessThanOrEqual, greaterThan or greaterThanOrEqual."}
            formulas: *formulas
            style: *style
            stop_if_true: *flag
            text: *text
            period: {enum: [today, yesterday, tomorrow, last7Days, thisWeek, lastWeek, nextWeek, thisMonth, lastMonth, nextMonth]}
            rank: {type: integer, minimum: 1, maximum: 1000}
            percent: *flag
            bottom: {type: boolean, description: "For top10 and aboveAverage: the low end."}
            stops:
              type: array
              items: {type: object, required: [type], properties: {type: {enum: [min, max, num, percent, percentile, formula]}, value: *formula, color: *color}}
            icons: {type: string, description: An icon set such as 3Arrows or 3TrafficLights1.}
    examples: [{sheet: Sheet1, rule: {ranges: ["B2:B9"], type: cellIs, operator: lessThan, formulas: ["=0"], style: {font: {color: "#cc0000"}}}}]
  - kind: conditional.clear
    description: Takes a range, by default the whole sheet, out of every rule or out of the one with a given priority.
    agent: true
    schema: {<<: *onSheet, properties: {sheet: *sheet, range: *range, priority: {type: integer, minimum: 1}}}
    examples: [{sheet: Other}]
  - kind: validation.set
    description: Limits what may be typed into cells, in place of any earlier limit on them.
    agent: true
    schema:
      <<: *object
      required: [sheet, rule]
      properties:
        sheet: *sheet
        rule:
          type: object
          required: [ranges]
          properties:
            ranges: *ranges
            type: {enum: [list, whole, decimal, date, time, textLength, custom]}
            operator: *operator
            formulas: *formulas
            severity: {enum: [stop, warning, information], default: stop}
            prompt: *text
            error_message: *text
    examples: [{sheet: Sheet1, rule: {ranges: ["D2:D9"], type: list, formulas: ['="Yes,No"']}}]
  - kind: validation.clear
    description: Removes the validation of a range, by default the whole sheet.
    schema: *onSomeRange
    examples: [{sheet: Other}]
  - kind: note.set
    description: Sets a cell's note. An empty text removes it.
    agent: true
    schema: {<<: *object, required: [sheet, cell, text], properties: {sheet: *sheet, cell: *cell, text: *text, author: *text}}
    examples: [{sheet: Sheet1, cell: B2, text: Checked against the invoice.}]
  - kind: link.set
    description: Links cells to a web or mail address, or to a place in the workbook. With neither it removes their links.
    agent: true
    schema: {<<: *onRange, properties: {sheet: *sheet, range: *range, url: *text, location: *text, tooltip: *text}}
    examples: [{sheet: Sheet1, range: A1, url: "https://example.com/"}]
  - kind: text.replace
    description: Replaces text in what was typed into cells, formulas included.
    agent: true
    schema: {<<: *object, required: [find, replace], properties: {<<: *search, replace: *text}}
    examples: [{find: Tea, replace: Coffee}]
  - kind: protection.set
    description: Protects a sheet's locked cells or, with no sheet, the workbook's structure, or ends that protection.
    schema: {<<: *object, required: [protected], properties: {sheet: *sheet, protected: *flag}}
    examples: [{sheet: Sheet1, protected: true}]
  - kind: workbook.set
    description: Changes the workbook's locale, time zone, date system or handling of cycles.
    agent: true
    schema:
      <<: *object
      required: [settings]
      properties:
        settings:
          <<: *object
          properties:
            locale: {type: string, description: A tag such as en-US or de-DE. The workbook query lists them.}
            time_zone: {type: string, description: An IANA name such as Europe/Prague.}
            date_1904: *flag
            precision_as_displayed: {type: boolean, description: Rounds every number for good to what its format shows.}
            iterate: {type: boolean, description: Calculates cycles by iteration.}
            max_iterations: {type: integer, minimum: 1, maximum: 32767}
            max_change: {type: number, minimum: 0}
            active_sheet: {type: integer, minimum: 0, description: "The sheet that opens first, from 0."}
    examples: [{settings: {locale: de-DE, time_zone: Europe/Berlin}}]
  - kind: workbook.recalculate
    description: Calculates every formula again, which renews NOW and RAND.
    schema: *object
    examples: [{}]

queries:
  - kind: workbook
    description: Lists the sheets with their used sizes, and the names, tables and settings. Start here.
    agent: true
    schema: *object
    examples: [{}]
  - kind: range.get
    description: Reads rows of cells, by default the whole sheet. If the answer has next, ask for that range to go on.
    agent: true
    schema:
      <<: *object
      properties:
        sheet: *sheetOrActive
        range: *range
        show:
          enum: [values, text, inputs, entries]
          default: values
          description: Results, formatted text, what was typed (formulas included), or inputs with styles as range.set takes them.
        limit: {type: integer, minimum: 1, maximum: 100000, default: 2000, description: The most cells in one answer.}
    examples: [{sheet: Sheet1, range: "A1:C9", show: inputs}]
  - kind: cell.get
    description: Reads one cell's input, value, text, style, note, link and validation.
    agent: true
    schema: {<<: *object, required: [cell], properties: {sheet: *sheetOrActive, cell: *cell, time: *time}}
    examples: [{sheet: Sheet1, cell: B2}]
  - kind: sheet.get
    description: Reads a sheet's layout, merges, tables, filter and rules.
    agent: true
    schema: {<<: *object, properties: {sheet: *sheetOrActive, from_row: *row}}
    examples: [{sheet: Sheet1}]
  - kind: viewport
    description: Reads all that is needed to draw a range, with formatted text and conditional formats.
    schema: {<<: *ofRange, properties: {sheet: *sheetOrActive, range: *range, time: *time}}
    examples: [{sheet: Sheet1, range: "A1:Z50"}]
  - kind: range.summary
    description: Counts and sums the visible cells of a range.
    agent: true
    schema: *ofRange
    examples: [{sheet: Sheet1, range: "B:B"}]
  - kind: range.edge
    description: Finds the cell that Ctrl and an arrow key lead to.
    schema: {<<: *object, required: [cell], properties: {sheet: *sheetOrActive, cell: *cell, direction: {enum: [down, up, left, right], default: down}}}
    examples: [{sheet: Sheet1, cell: A1, direction: down}]
  - kind: range.block
    description: Finds the list around a cell, or takes a range, and guesses whether its first row is a header and how many last rows are totals.
    schema: {<<: *object, anyOf: [{required: [cell]}, {required: [range]}], properties: {sheet: *sheetOrActive, cell: *cell, range: *range}}
    examples: [{sheet: Sheet1, cell: A1}]
  - kind: text.find
    description: Finds text in what was typed, in what cells show, or in both.
    agent: true
    schema:
      <<: *object
      required: [find]
      properties:
        <<: *search
        in: {enum: [inputs, values, both], default: inputs}
        skip: {type: integer, minimum: 0}
        limit: {type: integer, minimum: 1, maximum: 1000, default: 100}
    examples: [{find: Tea}]
  - kind: filter.values
    description: Lists the distinct displayed texts of a range.
    agent: true
    schema: *ofRange
    examples: [{sheet: Sheet1, range: "A2:A9"}]
  - kind: formula.evaluate
    description: Calculates a formula without entering it, as if it were in a cell, by default A1.
    agent: true
    schema: {<<: *object, required: [formula], properties: {sheet: *sheetOrActive, formula: *formula, cell: *cell, time: *time}}
    examples: [{sheet: Sheet1, formula: "=SUM(B:B)"}]
  - kind: concealed
    description: Says what the workbook holds that a reader would not see at a glance, such as hidden sheets and notes.
    schema: *object
    examples: [{}]
  - kind: undo
    description: Asked of the version before an edit, gives the commands that take the edit back. If the answer has next, ask again from there.
    schema:
      <<: *object
      required: [commands, written]
      properties:
        commands: {type: array, items: {type: object}, description: "The edit's commands, with only kind, sheet, to_sheet, name, to, range, row, column, count, what, protected, keys and header."}
        written: {type: array, items: {<<: *object, required: [region], properties: {region: {type: object}}}, description: What its receipt lists.}
        from: {type: integer, minimum: 0}
    examples: [{commands: [{kind: cell.set}], written: [{region: {scope: Sheet1, box: [2, 2, 2, 2]}}]}]
  - kind: functions
    description: Lists the functions, and how many arguments each takes.
    schema: *object
    examples: [{}]

formats:
  - id: xlsx
    extensions: [.xlsx]
    media_type: application/vnd.openxmlformats-officedocument.spreadsheetml.sheet
    import: true
    export: true
    options:
      - &locale
        name: locale
        description: The workbook's locale, which decides how numbers and dates are written.
        only: import
        choices: &locales
          - {value: bg-BG, label: "Bulgarian (Bulgaria): 1 234,5 and 31.12.2024"}
          - {value: zh-CN, label: "Chinese (China): 1,234.5 and 2024/12/31"}
          - {value: zh-TW, label: "Chinese (Taiwan): 1,234.5 and 2024/12/31"}
          - {value: hr-HR, label: "Croatian (Croatia): 1.234,5 and 31.12.2024."}
          - {value: cs-CZ, label: "Czech (Czechia): 1 234,5 and 31.12.2024"}
          - {value: da-DK, label: "Danish (Denmark): 1.234,5 and 31-12-2024"}
          - {value: nl-BE, label: "Dutch (Belgium): 1.234,5 and 31/12/2024"}
          - {value: nl-NL, label: "Dutch (Netherlands): 1.234,5 and 31-12-2024"}
          - {value: en-AU, label: "English (Australia): 1,234.5 and 31/12/2024"}
          - {value: en-CA, label: "English (Canada): 1,234.5 and 2024-12-31"}
          - {value: en-IN, label: "English (India): 1,234.5 and 31-12-2024"}
          - {value: en-IE, label: "English (Ireland): 1,234.5 and 31/12/2024"}
          - {value: en-NZ, label: "English (New Zealand): 1,234.5 and 31/12/2024"}
          - {value: en-GB, label: "English (United Kingdom): 1,234.5 and 31/12/2024"}
          - {value: en-US, label: "English (United States): 1,234.5 and 12/31/2024"}
          - {value: fi-FI, label: "Finnish (Finland): 1 234,5 and 31.12.2024"}
          - {value: fr-BE, label: "French (Belgium): 1.234,5 and 31/12/2024"}
          - {value: fr-CA, label: "French (Canada): 1 234,5 and 2024-12-31"}
          - {value: fr-FR, label: "French (France): 1 234,5 and 31/12/2024"}
          - {value: de-AT, label: "German (Austria): 1.234,5 and 31.12.2024"}
          - {value: de-DE, label: "German (Germany): 1.234,5 and 31.12.2024"}
          - {value: de-CH, label: "German (Switzerland): 1’234.5 and 31.12.2024"}
          - {value: el-GR, label: "Greek (Greece): 1.234,5 and 31/12/2024"}
          - {value: he-IL, label: "Hebrew (Israel): 1,234.5 and 31/12/2024"}
          - {value: hu-HU, label: "Hungarian (Hungary): 1 234,5 and 2024.12.31"}
          - {value: id-ID, label: "Indonesian (Indonesia): 1.234,5 and 31/12/2024"}
          - {value: it-IT, label: "Italian (Italy): 1.234,5 and 31/12/2024"}
          - {value: ja-JP, label: "Japanese (Japan): 1,234.5 and 2024/12/31"}
          - {value: ko-KR, label: "Korean (South Korea): 1,234.5 and 2024-12-31"}
          - {value: nb-NO, label: "Norwegian Bokmål (Norway): 1 234,5 and 31.12.2024"}
          - {value: pl-PL, label: "Polish (Poland): 1 234,5 and 31.12.2024"}
          - {value: pt-BR, label: "Portuguese (Brazil): 1.234,5 and 31/12/2024"}
          - {value: pt-PT, label: "Portuguese (Portugal): 1 234,5 and 31/12/2024"}
          - {value: ro-RO, label: "Romanian (Romania): 1.234,5 and 31.12.2024"}
          - {value: ru-RU, label: "Russian (Russia): 1 234,5 and 31.12.2024"}
          - {value: sk-SK, label: "Slovak (Slovakia): 1 234,5 and 31.12.2024"}
          - {value: sl-SI, label: "Slovenian (Slovenia): 1.234,5 and 31.12.2024"}
          - {value: es-MX, label: "Spanish (Mexico): 1,234.5 and 31/12/2024"}
          - {value: es-ES, label: "Spanish (Spain): 1.234,5 and 31/12/2024"}
          - {value: sv-SE, label: "Swedish (Sweden): 1 234,5 and 2024-12-31"}
          - {value: th-TH, label: "Thai (Thailand): 1,234.5 and 31/12/2024"}
          - {value: tr-TR, label: "Turkish (Türkiye): 1.234,5 and 31.12.2024"}
          - {value: uk-UA, label: "Ukrainian (Ukraine): 1 234,5 and 31.12.2024"}
          - {value: vi-VN, label: "Vietnamese (Vietnam): 1.234,5 and 31/12/2024"}
      - &timeZone {name: time-zone, description: "The workbook's time zone, such as Europe/Prague. The default is UTC.", only: import}
  - id: xlsm
    extensions: [.xlsm, .xltx, .xltm, .xls, .xlsb]
    unlisted: [.xls, .xlsb]
    media_type: application/vnd.ms-excel.sheet.macroenabled.12
    import: true
    options: [*locale, *timeZone]
  - id: csv
    extensions: [.csv]
    media_type: text/csv; charset=utf-8
    import: true
    export: true
    options: &delimitedOptions
      - {name: encoding, description: "The encoding of a file that is not Unicode, such as windows-1250.", only: import}
      - {name: locale, description: "How numbers and dates are written. An import makes it the workbook's locale.", choices: *locales}
      - name: delimiter
        description: What separates fields.
        choices:
          - {value: comma, label: Commas}
          - {value: semicolon, label: Semicolons}
          - {value: tab, label: Tabs}
          - {value: "|", label: Bars}
          - {value: none, label: "Nothing: there is one column"}
      - name: quotes
        description: What a quote at the start of a field means.
        only: import
        choices:
          - {value: standard, label: "It encloses the field, even over many lines"}
          - {value: none, label: It is part of the text}
      - name: read-as
        description: What fields become. By default all the fields of a column are read one way.
        only: import
        choices:
          - {value: typed, label: Each field is read by itself}
          - {value: text, label: "All is text, with no numbers, dates or formulas"}
      - name: write-as
        description: How numbers and dates are written. By default they keep their formats and all their digits.
        only: export
        choices:
          - {value: shown, label: As the cells show them}
          - {value: plain, label: "Without formats, and dates as 2024-12-31"}
      - *timeZone
      - {name: sheet, description: "The sheet to export, if the workbook has several.", only: export}
  - id: tsv
    extensions: [.tsv, .tab]
    media_type: text/tab-separated-values; charset=utf-8
    import: true
    export: true
    options: *delimitedOptions
