-- Draws a reply as Rime's composition. The schema has no segmentor or translator; this makes the one menu itself.

local display = {}

local TAG = "imelm"

local labelled = {} -- the last labels set; every application shares the schema's configuration

local function segment(first, last)
  local made = Segment(first, last)
  made.status = "kGuess" -- or Rime would translate it
  return made
end

-- Only the page shown is known. Blanks on either side of it make the front end offer its arrows.
local function blanks_before(view)
  return (tonumber(view.page) or 0) > 0 and tonumber(view.page_size) or 0
end

local function menu_of(view, first, last, text, page_size)
  local texts, notes = { table.unpack(view.candidate) }, { table.unpack(view.note) }
  if view.tip ~= "" then -- not in the preedit, which some front ends commit when the focus leaves
    if #texts == 0 then texts[1], notes[1] = text, "" end
    notes[#notes] = notes[#notes] .. " " .. view.tip
  end
  local blanks_after = view.more_pages == "1" and #texts == page_size and 1 or 0
  local menu = Menu()
  menu:add_translation(Translation(function()
    for place = 1 - blanks_before(view), #texts + blanks_after do
      yield(Candidate(TAG, first, last, texts[place] or "", notes[place] or ""))
    end
  end))
  return menu
end

-- For a click, older Fcitx5 sends the place's one-byte key. A place that has none gets its number as a keysym.
local function set_labels(engine, labels)
  local joined = table.concat(labels, " ")
  if #labels == 0 or (labelled.engine == engine and labelled.joined == joined) then return end
  labelled = { engine = engine, joined = joined }
  local schema, keys = engine.schema, {}
  for place, label in ipairs(labels) do
    keys[place] = #label == 1 and label or string.char(place)
    local path = "menu/alternative_select_labels/@" .. place - 1
    if schema.config:get_string(path) ~= label then schema.config:set_string(path, label) end
  end
  schema.select_keys = table.concat(keys)
end

-- While a word is being mended, the preedit is the sentence, and that word is the part selected.
function display.draw(engine, view)
  local context, text = engine.context, view.sentence or view.typed
  context:clear()
  if text == "" and view.tip == "" then return end
  context.input = text
  local caret = view.sentence and #text or tonumber(view.caret)
  if caret < #text then context.caret_pos = caret end
  local first, last = tonumber(view.focus_start) or 0, tonumber(view.focus_end) or caret
  if first > 0 then context.composition:push_back(segment(0, first)) end
  local selected = segment(first, last)
  selected.tags = Set({ TAG })
  selected.menu = menu_of(view, first, last, text:sub(first + 1, last), engine.schema.page_size)
  selected.selected_index = blanks_before(view) + (tonumber(view.highlight) or 0)
  context.composition:push_back(selected)
  set_labels(engine, view.label)
end

-- The place that is highlighted now, and whether it has been chosen; nothing if Rime has dropped the menu.
function display.selection(context, view)
  local composition = context.composition
  while not composition:empty() do
    local last = composition:back()
    if last:has_tag(TAG) then return last.selected_index - blanks_before(view), last.status ~= "kGuess" end
    composition:pop_back()
  end
end

return display
