# A model-written topic for the demo. Its synonyms give each concept an Indonesian name too.
name: web design
language: en
concepts:
  web design:
    layout: [responsive, grid, breakpoint, navigation]
    typography: [font]
    color: [contrast, palette]
    website: [browser, HTML, CSS, accessibility]
synonyms:
  web design: [desain web]
  layout: [tata letak]
  responsive: [responsif]
  navigation: [navigasi]
  typography: [tipografi]
  font: [typeface, fon]
  color: [colour, warna]
  contrast: [kontras]
  palette: [palet]
  website: [situs web]
  browser: [peramban]
  accessibility: [aksesibilitas]
