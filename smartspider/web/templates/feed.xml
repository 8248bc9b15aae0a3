<?xml version="1.0" encoding="utf-8"?>
{% set base = (request.base_url|string).rstrip("/") %}
<feed xmlns="http://www.w3.org/2005/Atom">
  {# A feed's id never changes, and this one has always named that order. #}
  <id>{{ base }}{{ asked.link("/feed.atom", sort="date") }}</id>
  <title>SmartSpider: {{ asked.q or asked.similar or asked.filters.values()|join(", ") or t("newest_articles") }}</title>
  <updated>{{ updated.isoformat() }}</updated>
  <author><name>SmartSpider</name></author>
  <link rel="self" href="{{ base }}{{ asked.link('/feed.atom') }}"/>
  <link rel="alternate" type="text/html" href="{{ base }}{{ asked.link() }}"/>
  {% for id, hit, published, moment in entries if hit.url|web_address or hit.url is stand_in %}
  <entry>
    <id>{{ id }}</id>
    <title type="text">{{ hit.title or t("untitled") }}</title>
    <link href="{{ hit.target|web_address or base ~ link('/article', url=hit.url) }}"/>
    <author><name>{{ hit.site }}</name></author>
    {% if published %}
    <published>{{ published.isoformat() }}</published>
    {% endif %}
    <updated>{{ moment.isoformat() }}</updated>
    {% for topic in hit.topics %}
    <category term="{{ topic }}"/>
    {% endfor %}
    {% if hit.by_meaning %}
    <category term="by-meaning" label="{{ t('by_meaning') }}"/>
    {% elif not hit.is_match %}
    <category term="related" label="{{ t('related') }}"/>
    {% endif %}
    <summary type="text">{{ hit.snippet }}</summary>
  </entry>
  {% endfor %}
</feed>
