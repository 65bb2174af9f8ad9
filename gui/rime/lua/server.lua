-- The connection to imelm's server, which every application shares. docs/rime-protocol.md describes it.

local installed = require("imelm.installed")

local VERSION = "1"
local WINDOWS = package.config:sub(1, 1) == "\\"
local START_INTERVAL = 10 -- seconds between attempts to start the server
local LISTS = { candidate = true, note = true, label = true }

local server = { connections = 0 } -- the count tells callers that the server has forgotten them
local requests, replies, last_start
local watchdog, watchdog_status -- its process, and on Linux its file in /proc
local waits_left = WINDOWS and 0 or 15 -- tenths of a second

local function disconnect()
  for _, file in pairs({ requests, replies, watchdog_status }) do file:close() end
  requests, replies, watchdog_status = nil, nil, nil
end

-- Only the watchdog can end a read from a stuck server, so it must not be suspended as well.
local function wake_watchdog()
  local status = watchdog_status and watchdog_status:seek("set") and watchdog_status:read(64)
  if status and status:find(") T ", 1, true) then os.execute("kill -CONT " .. watchdog) end
end

local function unescape(hex)
  return string.char(tonumber(hex, 16))
end

-- Returns the reply, or nothing if there is no server.
function server.ask(...)
  if not requests then return nil end
  wake_watchdog()
  local line = requests:write(table.concat({ ... }, " "), "\n") and requests:flush() and replies:read("*L")
  if not line or line:sub(-1) ~= "\n" then return disconnect() end
  local reply = { candidate = {}, note = {}, label = {} }
  local escaped = line:find("%", 1, true)
  for name, text in line:gmatch("([^\t=]+)=([^\t\n]*)") do
    local value = escaped and text:gsub("%%(%x%x)", unescape) or text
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
  watchdog = tonumber(hello.watchdog)
  watchdog_status = not WINDOWS and io.open("/proc/" .. watchdog .. "/stat", "rb") or nil
  if watchdog_status then watchdog_status:setvbuf("no") end
  server.connections, last_start, waits_left = server.connections + 1, nil, 0
  return true
end

local function start()
  -- On Windows this flashes a console, so the watchdog and the start at login get their chance first.
  if WINDOWS and not last_start then last_start = os.time() end
  if not last_start or math.abs(os.time() - last_start) >= START_INTERVAL then
    last_start = os.time()
    os.execute(installed.start)
  end
end

-- Says whether there is a server, and starts one if not. A key is `patient` with the first start after logging in.
function server.connect(patient)
  if requests or try_to_connect() then return true end
  start()
  while patient and waits_left > 0 do
    waits_left = waits_left - 1
    os.execute("sleep 0.1")
    if try_to_connect() then return true end
  end
  return false
end

return server
