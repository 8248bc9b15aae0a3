# A model-written translation of the topic of the same name.
name: sport
language: en
concepts:
  sport:
    football: [league, goal, national team, club]
    badminton: [men's doubles, women's singles]
    racing: [MotoGP, Formula 1, racer]
    match: [athlete, player, coach, champion, tournament]
    tennis:
    basketball:
