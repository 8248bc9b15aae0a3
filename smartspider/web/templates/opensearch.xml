<?xml version="1.0" encoding="utf-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>SmartSpider</ShortName>
  <Description>{{ t("search_label") }}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image type="image/svg+xml">{{ request.base_url }}static/icon.svg</Image>
  <Url type="text/html" template="{{ request.base_url }}?q={searchTerms}"/>
  <Url type="application/atom+xml" template="{{ request.base_url }}feed.atom?q={searchTerms}"/>
  <Url type="application/json" template="{{ request.base_url }}api/search?q={searchTerms}"/>
  <Url type="application/x-suggestions+json" template="{{ request.base_url }}api/suggest/opensearch?q={searchTerms}"/>
</OpenSearchDescription>
