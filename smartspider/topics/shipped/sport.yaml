# Model-written, in English and Indonesian. Copy this file to adapt it.
name: sport
language: en
concepts:
  - sport:
      - football:
          - goalkeeper
          - striker
          - goal
      - badminton
      - tennis
      - basketball
      - volleyball
      - athletics
      - motor racing
      - boxing match
      - tournament:
          - championship
          - league
          - World Cup
          - Olympic
          - match
          - semi-final
          - medal
      - athlete:
          - coach
          - referee
          - stadium
synonyms:
  sport: [olahraga, olah raga]
  football: [soccer, sepak bola, sepakbola]
  goalkeeper: [kiper, penjaga gawang]
  striker: [midfielder, gelandang]
  goal: [gol]
  badminton: [bulu tangkis, bulutangkis]
  tennis: [tenis]
  basketball: [bola basket]
  volleyball: [voli]
  athletics: [marathon, atletik, maraton]
  motor racing: [Grand Prix, MotoGP, balap]
  boxing match: [boxer, tinju]
  tournament: [turnamen]
  championship: [champion, kejuaraan, juara]
  league: [liga, klasemen]
  World Cup: [Piala Dunia]
  Olympic: [Olimpiade]
  match: [pertandingan, laga]
  semi-final: [semifinal, quarter-final, perempat final]
  medal: [medali]
  athlete: [atlet]
  coach: [pelatih]
  referee: [umpire, wasit]
  stadium: [stadion]
