-- The script for wrk. It sends each request under a random UUID and compares each answer with the
-- right one. At the end it waits for the last answer, so that the counts are exact.
local ffi = require('ffi')
ffi.cdef [[
  typedef struct { long seconds, nanoseconds; } instant;
  int clock_gettime(int clock, instant *now);
]]

local CLOCK_MONOTONIC = 1
local instant = ffi.new('instant')
local random = math.random

local head, body, answer, rightStatus, seconds, limit
local keys = {} -- The keys to repeat. Without any, each request has a new one.
local waiting = {} -- For each key, when its unanswered requests were sent.
local latencies = {}
local sent, started, probed = 0, nil, false

local function now()
  ffi.C.clock_gettime(CLOCK_MONOTONIC, instant)
  return tonumber(instant.seconds) + tonumber(instant.nanoseconds) / 1e9
end

local function uuid()
  return string.format('%08x-%04x-4%03x-%04x-%06x%06x', random(0, 0xffffffff), random(0, 0xffff),
    random(0, 0xfff), random(0x8000, 0xbfff), random(0, 0xffffff), random(0, 0xffffff))
end

local function read(path)
  return assert(io.open(path, 'rb')):read('*a')
end

local function template(path)
  return { before = read(path .. '.before'), after = read(path .. '.after') }
end

local function finish(time)
  table.sort(latencies)
  local function percentile(share) return latencies[math.ceil(#latencies * share)] * 1000 end
  print(string.format('{"requests":%d,"seconds":%f,"medianMs":%f,"p99Ms":%f}',
    sent, time - started, percentile(0.5), percentile(0.99)))
  os.exit(0)
end

function init(args)
  local folder = args[1]
  head, body, answer = read(folder .. '/head'), template(folder .. '/body'), template(folder .. '/answer')
  seconds, limit = tonumber(args[2]), tonumber(args[3])
  math.randomseed(tonumber(args[4]))
  for index = 1, tonumber(args[5]) do keys[index] = uuid() end
  rightStatus = tonumber(args[6])
end

function request()
  if not probed then -- wrk asks for one request that it only parses.
    probed = true
    return wrk.format()
  end
  local time = now()
  started = started or time
  if sent >= limit or time - started >= seconds then
    if #latencies == sent then finish(time) end
    return '' -- This connection rests while the others get their answers.
  end

  sent = sent + 1
  local key = #keys > 0 and keys[sent % #keys + 1] or uuid()
  waiting[key] = waiting[key] or {}
  table.insert(waiting[key], time)
  return head .. 'X-Account: acct_' .. key:sub(-3) .. '\r\nIdempotency-Key: ' .. key .. '\r\n\r\n'
    .. body.before .. key .. body.after
end

function response(status, _, text)
  local time = now()
  local key = text:sub(#answer.before + 1, #answer.before + 36)
  local since = waiting[key]
  if status ~= rightStatus or not since or text ~= answer.before .. key .. answer.after then
    io.stderr:write(string.format('Wrong answer: %d %s\n', status, text:sub(1, 300)))
    os.exit(1)
  end

  latencies[#latencies + 1] = time - table.remove(since, 1)
  if #since == 0 then waiting[key] = nil end
end
