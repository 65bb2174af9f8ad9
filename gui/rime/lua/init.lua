-- The schema's one processor. It forwards keys, clicks and switches to imelm, and shows what comes back.

local display = require("imelm.display")
local installed = require("imelm.installed")
local server = require("imelm.server")

local REJECTED, ACCEPTED = 0, 1
local SWITCHES = { ascii_mode = true, traditional = true, ascii_punct = true, full_width = true, private = true }
local FIRST_MODIFIER, LAST_MODIFIER = 0xffe1, 0xffee
local SELECT = 0xff60 -- Weasel sends this key after a click, only to fetch the result

local fields_made = 0
local private = false -- kept here too, so that a new server does not begin to learn
local handed_over -- a field, while its schema is being applied again

local function nothing(tip)
  return { typed = "", caret = "0", tip = tip or "", candidate = {}, note = {}, label = {} }
end

local function draw(field)
  field.drawing = true -- so that the listeners know these changes for our own
  display.draw(field.engine, field.view)
  field.drawing = false
end

local function show(field, view, commit)
  local context, before = field.engine.context, field.view
  field.view, field.drawing = view, true
  if commit ~= "" then field.engine:commit_text(commit) end
  for name in pairs(SWITCHES) do
    local on = view[name] == "1"
    local changed = view[name] and view[name] ~= before[name]
    if changed and context:get_option(name) ~= on then context:set_option(name, on) end
  end
  draw(field)
end

-- A new server is first told what an earlier one knew.
local function ask(field, request, ...)
  if server.connect(request == "key") and field.connection ~= server.connections then
    field.connection = server.connections
    if field.engine.context:get_option("ascii_mode") then server.ask(field.number, "switch", "ascii_mode", 1) end
    if private then server.ask(field.number, "switch", "private", 1) end
  end
  return server.ask(field.number, request, ...)
end

-- Says whether a server answered. Letters that were lost with an earlier one are committed as they were typed.
local function forward(field, ...)
  local connection = field.connection
  local view = ask(field, ...) or ask(field, ...) -- the watchdog may have a new server waiting
  local lost = (not view or connection ~= field.connection) and field.view.typed or ""
  if view then
    private = view.private == "1"
    if lost ~= "" then view.tip = installed.notice end
  end
  show(field, view or nothing(), lost .. (view and view.commit or ""))
  return view ~= nil
end

-- A character is committed here, since an application might put the key itself before the letters so far.
local function type_without_server(field, key)
  local printable = key.keycode >= 0x20 and key.keycode < 0x7f and not (key:ctrl() or key:alt() or key:super())
  if not printable or field.engine.context:get_option("ascii_mode") then return REJECTED end
  show(field, nothing(installed.notice), string.char(key.keycode))
  return ACCEPTED
end

-- Rime reads the size of a page only when it loads a schema.
local function follow_page_size(field)
  local schema, size = field.engine.schema, tonumber(field.view.page_size)
  if #field.view.candidate > 0 and size ~= schema.page_size and size ~= field.page_size then
    field.page_size, field.drawing, handed_over = size, true, field
    schema.config:set_int("menu/page_size", size)
    field.engine:apply_schema(Schema(schema.schema_id))
    draw(field)
  end
end

local function process_key(key, env)
  local field = env.field
  local modifier = key.keycode >= FIRST_MODIFIER and key.keycode <= LAST_MODIFIER
  if key:release() and not modifier or key.keycode == SELECT then return REJECTED end
  if field.view.label[key.keycode] then -- a click, as display.lua has arranged
    forward(field, "select", key.keycode - 1)
    return ACCEPTED
  end
  if not forward(field, "key", key.keycode, key.modifier) then return type_without_server(field, key) end
  follow_page_size(field)
  return field.view.handled == "1" and ACCEPTED or REJECTED
end

-- The mouse has chosen a candidate, moved the highlight or turned the page.
local function on_select(field, context)
  local place, chosen = display.selection(context, field.view)
  if not place then
    draw(field)
  elseif chosen or place ~= (tonumber(field.view.highlight) or 0) then
    forward(field, chosen and "select" or "highlight", place)
  end
end

-- Front ends clear the composition when the focus moves, even an empty one.
local function on_update(field, context)
  if context:is_composing() then return on_select(field, context) end
  field.view = nothing()
  if field.connection == server.connections then server.ask(field.number, "reset") end
end

local function on_option(field, context, name)
  if not SWITCHES[name] then return end
  local on = context:get_option(name)
  if name == "private" then private = on end
  field.view[name] = on and "1" or "0"
  forward(field, "switch", name, on and 1 or 0)
end

local function init(env)
  fields_made = fields_made + 1
  local field, context = handed_over or { number = fields_made, view = nothing() }, env.engine.context
  field.engine = env.engine
  env.field, env.listeners, handed_over = field, {}, nil
  local handlers = { select_notifier = on_select, update_notifier = on_update, option_update_notifier = on_option }
  for notifier, handler in pairs(handlers) do
    table.insert(env.listeners, context[notifier]:connect(function(...)
      if not field.drawing then handler(field, ...) end
    end))
  end
  server.connect(false)
end

local function fini(env)
  for _, listener in ipairs(env.listeners) do listener:disconnect() end
  if env.field ~= handed_over then server.ask(env.field.number, "close") end
end

return { init = init, func = process_key, fini = fini }
