-- One round of drawing a page. No request leaves Splash: each is answered from the arguments, or noted and dropped.

-- A long number in a query is usually the time, which differs in the next round. Splash's sandbox has no gsub.
local function without_time(url)
  local from, to = url:find("%d%d%d%d%d%d%d%d%d%d%d%d%d+", url:find("?", 1, true) or #url)
  return from and url:sub(1, from - 1) .. url:sub(to + 1) or url
end

function main(splash, args)
  local wanted, destinations = {}, {}
  splash.images_enabled = false
  splash:set_user_agent(args.agent)
  splash:autoload(args.xhr)

  splash:on_request(function(request)
    local url = request.url
    -- First, because Splash sends the request if this function fails. Setting an address takes it back.
    request:abort()
    local key, accept = without_time(url), request.headers["Accept"] or ""
    if url:find("^data:") then
      request:set_url(url)
    elseif accept:find("^text/css") then
      request:set_url("data:text/css,")
    elseif accept:find("^text/html") and request.method == "GET" and url ~= args.url then
      -- Whether this is a frame or the page itself shows in where the stand-in turns up.
      destinations[#destinations + 1] = url
      request:set_url("data:text/html,<body data-smartspider-moved=" .. #destinations .. ">")
    elseif args.scripts[key] and args.scripts[key] ~= "" then
      request:set_url(args.scripts[key])
    elseif accept == "*/*" and request.method == "GET" and not args.scripts[key] then
      wanted[key] = {url = url, script = true, method = "GET", body = "", headers = {}}
    end
  end)

  splash:set_content{args.html, mime_type = "text/html; charset=utf-8", baseurl = args.url}
  local size, quiet = 0, 0
  for _ = 1, args.most_ticks do
    splash:wait{args.tick, cancel_on_error = false}
    local number = splash:evaljs("+(document.body && document.body.getAttribute('data-smartspider-moved'))")
    for key, ask in pairs(splash:evaljs("window.smartspiderWanted || {}")) do
      wanted[key] = ask
    end
    if next(wanted) and not args.last then
      return {wanted = wanted}
    elseif destinations[number] then
      return {moved_to = destinations[number]}
    end
    local before = size
    size = splash:evaljs(args.drawn_size)
    quiet = (size ~= 0 and size == before) and quiet + 1 or 0
    if quiet >= args.quiet_ticks then
      break
    end
  end
  return {html = splash:html()}
end
