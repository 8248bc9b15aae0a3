// An XMLHttpRequest for Splash that answers from what the crawler has fetched, and notes what it has not. ES5.
function (replies) {
  var wanted = window.smartspiderWanted = {}, times = {};

  function Request() {
    this.readyState = this.status = 0;
    this.responseText = this.response = this.responseType = this.statusText = "";
    this.withCredentials = false;
    this.onreadystatechange = this.onload = this.onerror = this.onloadend = this.onabort = null;
    this.upload = {addEventListener: function () {}, removeEventListener: function () {}};
    this._listeners = [];
    this._headers = {};
  }

  function finish(request, reply) {
    request.readyState = 4;
    request.status = reply.status;
    request.responseURL = request._ask.url;
    request.responseText = request.response = reply.text;
    request._headers = reply.headers;
    if (request.responseType === "json") {
      try { request.response = JSON.parse(reply.text); } catch (error) { request.response = null; }
    }
    if (/xml/.test(reply.headers["content-type"])) {
      request.responseXML = new DOMParser().parseFromString(reply.text, "text/xml");
    }
    ["readystatechange", reply.status ? "load" : "error", "loadend"].forEach(function (type) {
      var event = {type: type, target: request, currentTarget: request};
      if (request["on" + type]) request["on" + type](event);
      request._listeners.forEach(function (pair) { if (pair[0] === type) pair[1].call(request, event); });
    });
  }

  Request.prototype = {
    open: function (method, url, async) {
      var link = document.createElement("a");
      link.href = url;
      this._ask = {url: link.href, script: false, method: method.toUpperCase(), headers: {}};
      this._async = async !== false;
      this.readyState = 1;
    },
    send: function (body) {
      var request = this, ask = this._ask;
      ask.body = typeof body === "string" ? body : "";
      // A long number is usually the time, which differs in the next round; the count tells such requests apart.
      var like = [ask.method, ask.url, ask.body].join(" ").replace(/\d{13,}/g, "");
      var key = like + " " + (times[like] = (times[like] || 0) + 1);
      if (!replies[key]) wanted[key] = ask;
      else if (this._async) this._timer = setTimeout(function () { finish(request, replies[key]); }, 0);
      else finish(request, replies[key]);
    },
    abort: function () { clearTimeout(this._timer); },
    setRequestHeader: function (name, value) { this._ask.headers[name] = String(value); },
    overrideMimeType: function () {},
    getResponseHeader: function (name) { return this._headers[name.toLowerCase()] || null; },
    getAllResponseHeaders: function () {
      var headers = this._headers;
      return Object.keys(headers).map(function (name) { return name + ": " + headers[name] + "\r\n"; }).join("");
    },
    addEventListener: function (type, listener) { this._listeners.push([type, listener]); },
    removeEventListener: function (type, listener) {
      this._listeners = this._listeners.filter(function (pair) { return pair[0] !== type || pair[1] !== listener; });
    }
  };
  ["UNSENT", "OPENED", "HEADERS_RECEIVED", "LOADING", "DONE"].forEach(function (name, state) {
    Request[name] = Request.prototype[name] = state;
  });
  window.XMLHttpRequest = Request;
  // Splash has no hook for WebSockets. A worker would have them again.
  window.WebSocket = window.EventSource = window.Worker = undefined;
}
