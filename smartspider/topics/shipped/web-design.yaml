# Model-written, in English and Indonesian. Copy this file to adapt it.
name: web design
language: en
concepts:
  - web design:
      - website:
          - web page
          - home page
          - browser
          - hyperlink
      - visual design:
          - layout
          - typography
          - color scheme
          - responsive design
          - wireframe
      - user experience:
          - user interface
          - usability
          - accessibility
          - navigation
      - web development:
          - HTML
          - CSS
          - JavaScript
          - template
          - content management system
          - search engine optimization
synonyms:
  web design: [website design, desain web, desain situs]
  website: [web site, situs web]
  web page: [webpage, halaman web]
  home page: [homepage, landing page, halaman beranda]
  browser: [peramban]
  hyperlink: [tautan]
  visual design: [graphic design, desain grafis, desain visual]
  layout: [tata letak]
  typography: [font, tipografi]
  color scheme: [colour scheme, color palette, colour palette, skema warna, palet warna]
  responsive design: [desain responsif]
  wireframe: [mockup, purwarupa]
  user experience: [UX, pengalaman pengguna]
  user interface: [UI, antarmuka]
  usability: [kemudahan penggunaan]
  accessibility: [aksesibilitas]
  navigation: [navigasi]
  web development: [front-end, frontend, pengembangan web]
  HTML: [HTML5]
  CSS: [stylesheet, style sheet, lembar gaya]
  template: [templat]
  content management system: [CMS, WordPress, sistem manajemen konten]
  search engine optimization: [search engine optimisation, SEO, optimasi mesin pencari]
