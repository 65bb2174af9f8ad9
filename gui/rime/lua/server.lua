-- The connection to imelm's server, which every application shares. docs/rime-protocol.md describes it.

local installed = require("imelm.installed")

local VERSION = "1"
local WINDOWS = package.config:sub(1, 1) == "\\"
local START_INTERVAL = 10 -- seconds between attempts to start the server
local LONGEST_WAIT = 3 -- seconds after the first attempt, during which a key waits for the server
local LISTS = { candidate = true, note = true, label = true }

local server = { connections = 0 } -- the count tells callers that the server has forgotten them
local requests, replies, next_start, wait_until

local function disconnect()
  if requests then requests:close() end
  if replies then replies:close() end
  requests, replies = nil, nil
end

local function unescape(hex)
  return string.char(tonumber(hex, 16))
end

-- Returns the reply, or nothing if there is no server.
function server.ask(...)
  if not requests then return nil end
  local line = requests:write(table.concat({ ... }, " "), "\n") and requests:flush() and replies:read("*L")
  if not line or line:sub(-1) ~= "\n" then return disconnect() end
  local reply = { candidate = {}, note = {}, label = {} }
  for name, escaped in line:gmatch("([%w_]+)=([^\t\n]*)") do
    local value = escaped:gsub("%%(%x%x)", unescape)
    if LISTS[name] then table.insert(reply[name], value) else reply[name] = value end
  end
  return reply
end

-- Opened both ways, a FIFO neither waits for the server nor raises SIGPIPE. But the replies must be
-- held for reading alone, or the server's death would not end a read.
local function open_pipes(address)
  requests, replies = io.open(address .. ".requests", "r+b"), io.open(address .. ".replies", "r+b")
  if replies and not WINDOWS then
    local both_ways = replies
    replies = io.open(address .. ".replies", "rb")
    both_ways:close()
  end
  return requests and replies
end

local function try_to_connect()
  local file = io.open(installed.address_file, "rb")
  if not file then return false end
  local address = file:read("*a")
  file:close()
  local hello = address and open_pipes(address) and server.ask("hello", VERSION, installed.language)
  if not (hello and hello.version == VERSION) then
    disconnect()
    return false
  end
  server.connections, next_start, wait_until = server.connections + 1, nil, 0
  return true
end

local function start()
  local now = os.time()
  -- On Windows this flashes a console, so the watchdog and the start at login get their chance first.
  next_start = next_start or now + (WINDOWS and START_INTERVAL or 0)
  if now >= next_start then
    next_start, wait_until = now + START_INTERVAL, wait_until or now + LONGEST_WAIT
    os.execute(installed.start)
  end
end

-- Says whether there is a server, and starts one if not. The first key after logging in is `patient`.
function server.connect(patient)
  if requests or try_to_connect() then return true end
  start()
  while patient and not WINDOWS and os.time() < wait_until and os.execute("sleep 0.1") do
    if try_to_connect() then return true end
  end
  return false
end

return server
